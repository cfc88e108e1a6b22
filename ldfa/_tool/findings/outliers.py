"""Rows that lie far from their neighbours, compared with how those neighbours are spaced."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from ldfa._neighbours.novelty import mean_distances
from ldfa._neighbours.space import Matches
from ldfa._types import Array

_LEAST_RATIO = 1.5


def outliers(matches: Matches, spacing_of: Callable[[Array], Array], typical: float) -> Array:
    """Mark the rows that stand further from their surroundings than chance would put any row.

    A row at a `typical` distance from its nearest is never an outlier, however densely those lie.
    """
    distances = mean_distances(matches.distances)
    known = np.isfinite(matches.found.squared_distances)
    neighbours = np.where(known, matches.found.indices, matches.found.indices[:, :1])
    ratios = distances / (np.median(spacing_of(neighbours), axis=1) + 1e-300)
    logs = np.log(ratios[ratios > 0] if ratios.any() else [1])
    deviations = 1 + stats.norm.isf(0.5 / (len(logs) + 1))  # one more than chance would reach
    limit = np.exp(np.median(logs) + deviations * stats.median_abs_deviation(logs, scale="normal"))
    return (ratios > max(limit, _LEAST_RATIO)) & (distances > _LEAST_RATIO * typical)
