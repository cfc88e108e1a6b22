"""Each row's nearest rows in the data, for the page and for scanpy."""

from typing import Any

import numpy as np

from ldfa._findings.clusters import NEIGHBOURS
from ldfa._mapping.judging import FittedRows
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.space import DistanceSpace, distinct_rows
from ldfa._types import Array


def _for_every_row(found: Neighbours, space: Any, blank: Array) -> Neighbours:
    """In the data's own unit. A blank row's neighbours are all at infinity."""
    unit = space.unit if isinstance(space, DistanceSpace) else space.projection.scale
    shape = len(blank), found.indices.shape[1]
    every = Neighbours(np.zeros(shape, np.int32), np.full(shape, np.inf))
    every.indices[~blank] = found.indices
    every.squared_distances[~blank] = found.squared_distances.astype(float) * unit**2
    return every


def among_fitted_rows(rows: FittedRows, blank: Array) -> Neighbours:
    """Of equal rows, the first stands for all."""
    indices, squared = (table[rows.sample_of_row] for table in rows.neighbours)
    places = np.flatnonzero(~blank)[rows.first]
    return _for_every_row(Neighbours(places[indices], squared), rows.space, blank)


def to_training_rows(estimator: Any, values: Any, blank: Array) -> Neighbours:
    """Of new rows, among the rows of the estimator's `embedding_`."""
    found = estimator._space.search(values, NEIGHBOURS, -1).found
    first, inverse = distinct_rows(np.r_[estimator.embedding_, estimator._coordinates])
    row_of_sample = first[inverse[len(estimator.embedding_) :]]
    return _for_every_row(
        found._replace(indices=row_of_sample[found.indices]), estimator._space, blank
    )
