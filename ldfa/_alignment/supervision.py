"""Weakening the attraction between samples of different classes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._checks.forms import unmasked
from ldfa._types import Array

# Under full supervision, rows of different classes keep this share of their attraction.
_LEAST_SHARE = 0.01
_NO_CLASS = (-1, "-1", "")


def class_numbers(y: Any, n_rows: int) -> Array:
    """Number the classes from 0. A row whose label is -1, None, NaN or empty gets -1."""
    given = np.asarray(unmasked(y), object)
    if given.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(f"With supervision, y must hold a label for each of the {n_rows:,} rows.")
    labels = pd.Series(given.ravel())
    numbers = pd.factorize(labels.mask(labels.isin(_NO_CLASS)))[0]
    if numbers.max() >= max(20, np.sum(numbers >= 0) / 2):
        raise ValueError(
            f"Supervision needs classes, but there are {numbers.max() + 1:,} different labels, "
            "most with only a row or two. If they are measurements, cut them into a few ranges."
        )
    return numbers


def supervised(graph: sparse.csr_array, classes: Array, strength: float) -> sparse.csr_array:
    """Weaken the links between classes. Each sample keeps about its total, so that none drifts."""
    rows, columns = np.repeat(np.arange(len(classes)), np.diff(graph.indptr)), graph.indices
    both_labelled = (classes[rows] >= 0) & (classes[columns] >= 0)
    weakened = graph.copy()
    weakened.data[both_labelled & (classes[rows] != classes[columns])] *= _LEAST_SHARE**strength
    gains = np.sqrt(graph.sum(axis=1) / weakened.sum(axis=1).clip(1e-30))
    weakened.data *= gains[rows] * gains[columns]
    weakened.data *= graph.sum() / weakened.sum()
    return weakened
