"""Labelled sets for development: any in the data folder's `fields/`, and four public ones."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks import common
from ldfa._neighbours.space import distinct_rows
from ldfa._tool.preparing.counts import are_whole
from ldfa._types import Array

_PUBLIC = {"mnist": "digits.MNIST", "usps": "digits.USPS", "posts": "text.RELATHE"}
_WORDS = 1000  # columns, from which whole numbers are counts of words


def _sample(values: Array, labels: Array, most_rows: int) -> tuple[Array, Array]:
    rows = np.random.default_rng(0).permutation(len(labels))[: 3 * most_rows]
    rows = rows[distinct_rows(values[rows].reshape(len(rows), -1))[0][:most_rows]]
    drawn = values[rows].reshape(len(rows), -1).astype(np.float32)
    if drawn.shape[1] >= _WORDS and are_whole(drawn):
        drawn = TfidfTransformer().fit_transform(drawn).toarray()
    return drawn, np.unique(labels[rows], return_inverse=True)[1]


def fields(data_dir: Path, most_rows: int) -> dict[str, tuple[Array, Array]]:
    """Each .npz file there holds rows in `X` and their classes in `y`."""
    files = {path.stem: np.load(path) for path in sorted(data_dir.glob("fields/*.npz"))}
    return {name: _sample(file["X"], file["y"], most_rows) for name, file in files.items()}


def public(data_dir: Path, most_rows: int) -> dict[str, tuple[Array, Array]]:
    sets = {name: common.load_pixels(source, data_dir) for name, source in _PUBLIC.items()}
    sets["digits"] = load_digits(return_X_y=True)
    return {name: _sample(*rows, most_rows) for name, rows in sets.items()}
