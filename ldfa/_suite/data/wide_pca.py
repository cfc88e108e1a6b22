"""Exact PCA of a table too wide to hold, read from disk a strip of columns at a time."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from ldfa._compute.threads import chunks
from ldfa._layout.eigenvectors import fix_signs
from ldfa._types import Array

_STRIP_ENTRIES = 2**25


def _strips(values: Array, rows: Array, train: Array) -> Iterator[tuple[Array, Array]]:
    """The training rows and the others, centred on the former, some columns at a time."""
    for columns in chunks(values.shape[1], _STRIP_ENTRIES // len(rows)):
        strip = values[rows, columns].astype(np.float32)
        strip -= strip[train].mean(axis=0)
        yield strip[train], strip[~train]


def principal_components(values: Array, rows: Array, train: Array, count: int) -> Array:
    """The scores of `values[rows]` on the leading axes of its training rows alone."""
    n_train = int(train.sum())
    count = min(count, n_train - 1, values.shape[1])
    gram = np.zeros((n_train, n_train), np.float32)
    cross = np.zeros((len(rows) - n_train, n_train), np.float32)
    for fitted, held_out in _strips(values, rows, train):
        gram += fitted @ fitted.T
        cross += held_out @ fitted.T
    top = (n_train - count, n_train - 1)
    squares, vectors = linalg.eigh(gram.T, subset_by_index=top, overwrite_a=True)
    sizes = np.sqrt(np.maximum(squares[::-1], 1e-7 * squares[-1]))
    vectors = fix_signs(vectors[:, ::-1])
    scores = np.empty((len(rows), count), np.float32)
    scores[train] = vectors * sizes
    scores[~train] = cross @ vectors / sizes
    return scores
