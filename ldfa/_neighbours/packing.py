"""How closely rows pack, beside the same rows with each column shuffled, which have no clusters."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import euclidean_distances
from sklearn.utils.extmath import row_norms

from ldfa._neighbours.novelty import SCORED_NEIGHBOURS
from ldfa._types import Array

_CLUMPED = 0.7


class Packing(NamedTuple):
    ratio: float  # of the rows' usual squared distance to a neighbour, to that of shuffled rows
    standard_errors: float  # by which the rows are the closer

    @property
    def is_clumped(self) -> bool:
        """Whether the rows pack far closer than those of any cloud do, as texts on topics do."""
        return self.ratio < _CLUMPED


def _log_spacings(rows: Array, by_direction: bool) -> Array:
    if by_direction:
        rows = rows / (row_norms(rows)[:, None] + 1e-300)
    squared = euclidean_distances(rows, squared=True)
    # Shuffling sparse columns makes many empty rows, and copies are no neighbours.
    squared[squared <= 1e-10 * squared.max()] = squared.max()
    rank = min(SCORED_NEIGHBOURS, len(rows) - 1) - 1
    return np.log(np.partition(squared, rank, axis=1)[:, rank] + 1e-30)


def packing(rows: Array, seed: int, by_direction: bool = False) -> Packing:
    """Compare some centred rows with a shuffle of them. All their pairs are measured."""
    real = _log_spacings(rows, by_direction)
    shuffled = _log_spacings(np.random.default_rng(seed).permuted(rows, axis=0), by_direction)
    excess = shuffled.mean() - real.mean()
    return Packing(np.exp(-excess), excess * np.sqrt(len(rows)) / (real.std() + 1e-30))


def packing_on_principal_axes(points: Array, seed: int) -> Packing:
    """The same on the rows' principal axes, so that correlated columns make no difference."""
    centred = points - points.mean(axis=0, dtype=np.float64)
    directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    return packing(directions * sizes, seed)
