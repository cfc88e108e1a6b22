"""Rows that are unlike the others: far from their neighbours, or with no true neighbour at all."""

import numpy as np

from ldfa._layout.misleading import out_of_reach
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.novelty import mean_distances
from ldfa._neighbours.space import Matches, Space
from ldfa._tool.reading import Samples
from ldfa._types import Array

OUTLYING = 2  # An outlier is more remote than this.


def remoteness(space: Space, matches: Matches, alone: Array) -> Array:
    """Each row's distance to its nearest, over their own spacing or the typical, if that is wider.

    It is infinite for the rows that are `alone`.
    """
    indices, squared = matches.found
    around = space.spacing_of(np.where(np.isfinite(squared), indices, indices[:, :1]))
    usual = np.maximum(np.median(around, axis=1), space.typical)
    return np.where(alone, np.inf, mean_distances(matches.distances) / usual)


def samples_alone(graph: NeighbourGraph, rows: Samples) -> Array:
    """Mark the samples with no true neighbour, which share nothing with any other row."""
    alone = out_of_reach(graph.space, graph.matches)
    values = rows.values
    # Nearly always, a few rows show that every row has a column in common with another.
    common = np.ravel((values[:: values.shape[0] // 200 + 1] != 0).sum(axis=0)) > 1
    if rows.schema.zero_is_blank and not (values @ common.astype(values.dtype)).all():
        present = values != 0
        alone |= ~(present @ (np.ravel(present.sum(axis=0)) > 1))[graph.first_rows]
    return alone & (np.bincount(graph.sample_of_row) == 1)
