"""Real labelled sets as a user would pass them to `embed`, for judging its clusters.

The rule for clusters was chosen without the sets that are `PUT_ASIDE`.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.io import loadmat
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

from benchmarks import common
from ldfa._types import Array

PUT_ASIDE = {
    *("UMist", "Isolet", "YaleB", "USPS", "BASEHOCK", "PCMAC", "warpPIE10P", "pbmc"),
    *("pbmc_facs", "dry_bean", "cora", "tumours"),
}
MANY_CLASSES = 15
_MOST_ROWS = 4000
_SOURCES = {
    "Olivetti": "faces.OLIVETTI",
    "UMist": "faces.UMIST",
    "MNIST": "digits.MNIST",
    "USPS": "digits.USPS",
}
_WORD_COUNTS = {"RELATHE", "BASEHOCK", "PCMAC", "reuters_r8", "cora"}


class ClassSet(NamedTuple):
    name: str
    data: Any
    labels: Array
    keywords: dict[str, Any]  # of `embed`

    @property
    def has_many_classes(self) -> bool:
        return len(np.unique(self.labels)) >= MANY_CLASSES


def _arrays(data_dir: Path) -> Iterator[tuple[str, Array, Array]]:
    for name, source in _SOURCES.items():
        yield name, *common.load_pixels(source, data_dir)
    for path in sorted(data_dir.glob("more/*.mat")):
        arrays = loadmat(path)
        values, labels = ("X", "Y") if "X" in arrays else ("fea", "gnd")
        yield path.stem, arrays[values], arrays[labels].ravel()
    for path in sorted(data_dir.glob("fields/*.npz")):
        arrays = np.load(path)
        yield path.stem, arrays["X"], arrays["y"]
    digits = load_digits()
    yield "digits", digits.data, digits.target


def _everyday(folder: Path) -> Iterator[ClassSet]:
    if (folder / "banking77.csv").exists():
        questions = pd.read_csv(folder / "banking77.csv")
        labels = questions.pop("category").to_numpy()
        yield ClassSet("banking77", questions, labels, {"text": "text"})
    if (folder / "pbmc_facs.npz").exists():
        cells = np.load(folder / "pbmc_facs.npz")
        counts = sparse.csr_array((cells["data"], cells["indices"], cells["indptr"]))
        yield ClassSet("pbmc_facs", counts, cells["y"], {"counts": True})


def class_sets(data_dir: Path) -> Iterator[ClassSet]:
    """Four public sets, four of scikit-learn's, and any others that the data folder has."""
    for name, values, labels in _arrays(data_dir):
        rows = np.sort(np.random.default_rng(0).permutation(len(labels))[:_MOST_ROWS])
        drawn = values[rows].reshape(len(rows), -1).astype(np.float32)
        keywords = {"tfidf": True} if name in _WORD_COUNTS else {"standardize": False}
        yield ClassSet(name, drawn, labels[rows], {"counts": False} | keywords)
    for name, load in {"iris": load_iris, "wine": load_wine, "tumours": load_breast_cancer}.items():
        table = load()
        yield ClassSet(name, table.data, table.target, {})
    yield from _everyday(data_dir / "everyday")
