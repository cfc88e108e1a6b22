"""Weakening the attraction between samples of different classes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._types import Array

# Under full supervision, rows of different classes keep this share of their attraction.
_LEAST_SHARE = 0.01
_NO_CLASS = (-1, "-1", "")


def class_numbers(y: Any, n_rows: int) -> Array:
    """From 0, and -1 for a row whose label is -1, None, NaN or empty."""
    if y is None or np.shape(y) not in ((n_rows,), (n_rows, 1)):
        raise ValueError(f"With supervision, y must hold a label for each of the {n_rows:,} rows.")
    labels = pd.Series(np.asarray(y, object).ravel())
    numbers = pd.factorize(labels.mask(labels.isin(_NO_CLASS)))[0]
    if numbers.max() >= max(20, np.sum(numbers >= 0) / 2):
        raise ValueError(
            f"Supervision needs classes, and most of these {numbers.max() + 1:,} labels are of a "
            "single row. Cut a measurement into a few ranges first."
        )
    return numbers


def supervised(graph: sparse.csr_array, classes: Array, strength: float) -> sparse.csr_array:
    """Each sample keeps about its former total, so that none is left to drift."""
    ends = np.repeat(np.arange(len(classes)), np.diff(graph.indptr)), graph.indices
    own, other = classes[ends[0]], classes[ends[1]]
    differ, weakened = (own != other) & (own >= 0) & (other >= 0), graph.copy()
    weakened.data[differ] *= _LEAST_SHARE**strength
    gains = np.sqrt(graph.sum(axis=1) / weakened.sum(axis=1).clip(1e-30))
    weakened.data *= gains[ends[0]] * gains[ends[1]]
    weakened.data *= graph.sum() / weakened.sum()
    return weakened
