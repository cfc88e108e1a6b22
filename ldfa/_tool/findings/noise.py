"""Telling noise from rows that have clusters, and rounding from gaps."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import Normalizer

from ldfa._checks.data import as_matrix, densified
from ldfa._neighbours.novelty import SAMPLED_ROWS
from ldfa._neighbours.packing import packing, packing_on_principal_axes
from ldfa._neighbours.projection import LEAST_AXES
from ldfa._tool.preparing.features import Prepared
from ldfa._types import Array

_CLOSER = 2.5  # Rows must pack closer than shuffled ones by so many standard errors.
_TIGHT = 0.93  # Small clusters bring the ratio of the packing below this.

NOISE, BROAD, FINE = range(3)


def unmixed(data: Prepared) -> Any:
    """The rows' features before any step that would make them depend on one another."""
    if data.preparation.step(Normalizer) and not data.preparation.imputes:
        return data.rows.values
    features = as_matrix(data.features)
    if not data.corrector or sparse.issparse(features):
        return as_matrix(data.fitted)
    means = pd.DataFrame(features).groupby(data.corrector.batches_).transform("mean")
    return features - means.to_numpy()


def rounding_steps(cells: Array) -> Array:
    """The usual step between each column's values. A column of two is a category, so has none."""
    by_column = (np.diff(np.unique(column)) for column in cells[: 2 * SAMPLED_ROWS].T)
    return np.array([np.median(jumps) if len(jumps) > 1 else 0 for jumps in by_column])


def jittered(cells: Array, seed: int) -> Array:
    """The cells as they might have been before they were rounded."""
    errors = np.random.default_rng(seed).uniform(-0.5, 0.5, cells.shape)
    return cells + rounding_steps(cells) * errors


def _centred(cells: Array) -> Array:
    cells = cells / np.float64(abs(cells).max() or 1)
    return cells - cells.mean(axis=0)


def scale_of_structure(features: Any, points: Array, seed: int) -> int:
    """Whether rows are `NOISE`, or else may have `BROAD` clusters alone, or `FINE` ones too.

    Noise is a cloud with independent principal axes, or independent features. Any metric would bend
    it, so the rows' `points` are used only where they are the axes of many features.
    """
    is_wide = features.shape[1] > LEAST_AXES
    if is_wide:
        filled = np.ravel((features != 0).sum(axis=0))
        fullest = np.argsort(-filled, kind="stable")[: 2 * SAMPLED_ROWS]
        cells = _centred(densified(features[:, fullest]))
    else:
        points = cells = _centred(jittered(densified(features), seed))
    on_axes = packing_on_principal_axes(points, seed)
    if on_axes.standard_errors < _CLOSER:
        return NOISE
    # Shuffling many or sparse features alters the rows' lengths, which outweighs all else. And it
    # does no harm to a text's topic that is one word, but such rows clump on the axes.
    is_closer = on_axes.is_clumped if is_wide else packing(cells, seed).standard_errors > _CLOSER
    if not is_closer and packing(cells, seed, by_direction=True).standard_errors < _CLOSER:
        return NOISE
    return FINE if on_axes.ratio < _TIGHT else BROAD
