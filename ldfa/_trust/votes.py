"""The label that a row's nearest labelled neighbours give it."""

import numpy as np
import pandas as pd

from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import NeighbourIndex
from ldfa._types import Array

VOTERS = 10
_REACH = 3  # times the nearest voter's distance, or the typical spacing if that is more


def count_votes(found: Neighbours, labels: Array, typical: float) -> tuple[Array, Array]:
    """Each row's winning label and its share of the votes. The nearer of two that tie wins.

    `labels` are those that `found` indexes. An empty one does not vote, and nor does one far
    beyond the nearest, so that a small class that lies apart is not outvoted.
    """
    codes, names = pd.factorize(labels)
    ballots = codes[found.indices]
    counted = (labels != "")[found.indices] & np.isfinite(found.squared_distances)
    nearest = np.where(counted, found.squared_distances, np.inf).min(axis=1, keepdims=True)
    counted &= found.squared_distances <= _REACH**2 * np.maximum(nearest, typical**2)
    counted &= counted.cumsum(axis=1) <= VOTERS
    support = np.column_stack(
        [((ballots == ballot[:, None]) & counted).sum(axis=1) for ballot in ballots.T]
    )
    winners = (support * counted).argmax(axis=1)[:, None]
    shares = np.take_along_axis(support, winners, axis=1)[:, 0] / counted.sum(axis=1).clip(1)
    votes = names[np.take_along_axis(ballots, winners, axis=1)[:, 0]]
    return np.where(counted.any(axis=1), votes, ""), shares


def vote(
    points: Array, labels: Array, queries: Array | None = None, typical: float = np.inf
) -> tuple[Array, Array]:
    """The votes of the labelled `points` on each query, or on each point, but for its own."""
    voters = np.flatnonzero(labels != "")
    index = NeighbourIndex.build(points[voters].astype(np.float32)).approximate_if_large(0, -1)
    rows = (points if queries is None else queries).astype(np.float32)
    found = index.query(rows, min(VOTERS + 1, len(voters)), -1)
    if queries is None:
        found.squared_distances[voters[found.indices] == np.arange(len(points))[:, None]] = np.inf
    return count_votes(found, labels[voters], typical)
