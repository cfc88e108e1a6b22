"""Generated data whose groups, copies, outliers and wrong labels are known.

Each half draws its own sizes, widths and rows. Thresholds are chosen on the first alone.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.datasets import make_s_curve, make_swiss_roll

from ldfa._types import Array

Rng = np.random.Generator
TAILS = ("normal", "uniform", "exponential", "t(3)", "lognormal", "Poisson")


def _between(low: int, high: int, rng: Rng) -> int:
    """A whole number, drawn evenly on a logarithmic scale."""
    return round(np.exp(rng.uniform(np.log(low), np.log(high))))


def cells(tails: str, shape: tuple[int, int], rng: Rng) -> Array:
    draw = {
        "normal": lambda: rng.normal(size=shape),
        "uniform": lambda: rng.uniform(-1.7, 1.7, shape),
        "exponential": lambda: rng.exponential(size=shape),
        "t(3)": lambda: rng.standard_t(3, shape),
        "lognormal": lambda: rng.lognormal(size=shape),
        "Poisson": lambda: rng.poisson(2, shape) * 1.0,
    }
    return draw[tails]()


def noise(count: int, rng: Rng) -> Iterator[tuple[str, Array]]:
    """Independent columns, and Gaussian ones that are mixed with one another."""
    for kind in np.resize([*TAILS, "correlated"], count):
        shape = _between(50, 2000, rng), _between(2, 150, rng)
        if kind == "correlated":
            yield kind, rng.normal(size=shape) @ rng.normal(size=(shape[1],) * 2)
        else:
            yield kind, cells(kind, shape, rng)


def continua(count: int, rng: Rng) -> Iterator[tuple[str, Array]]:
    for kind in np.resize(["curve", "ring", "roll", "S"], count):
        size = _between(200, 2000, rng)
        blur = rng.uniform(0, 0.1)
        seed = rng.integers(2**31)
        along = rng.random((size, 1))
        if kind == "curve":
            rows = np.sin(along * rng.uniform(2, 9, _between(3, 60, rng)))
        elif kind == "ring":
            rows = np.sin(2 * np.pi * along + [0, np.pi / 2])
        else:
            rows = (make_swiss_roll if kind == "roll" else make_s_curve)(size, random_state=seed)[0]
        yield kind, rows + rng.normal(0, blur, rows.shape)


def planted(n_groups: int, sizes: Array, tails: str, rng: Rng) -> tuple[Array, Array]:
    """Groups whose nearest centres are eight deviations apart, beyond a group's own radius."""
    width = _between(2, 100, rng)
    candidates = rng.normal(size=(20 * n_groups, width))
    centres = candidates[:1]
    # Each is the furthest yet, so that few dimensions can hold them.
    while len(centres) < n_groups:
        distances = np.linalg.norm(candidates[:, None] - centres, axis=2).min(axis=1)
        centres = np.r_[centres, candidates[[distances.argmax()]]]
    labels = rng.permutation(np.repeat(np.arange(n_groups), sizes))
    within = cells(tails, (len(labels), width), rng)
    centres *= (8 + np.sqrt(width)) * within.std() / pdist(centres).min()
    return centres[labels] + within, labels


def groups(count: int, rng: Rng) -> Iterator[tuple[Array, Array]]:
    """Sets of 2 to 60 groups of 8 rows or more. In every other set, they are all of one size."""
    for case, tails in enumerate(np.resize(TAILS[:4] * 2 + TAILS[:1], count)):
        n_groups = _between(2, 60, rng)
        most = max(16, 1500 // n_groups)
        sizes = [_between(8, most, rng) for _ in range(n_groups if case % 2 else 1)]
        yield planted(n_groups, np.resize(sizes, n_groups), tails, rng)


def with_faults(tails: str, rng: Rng) -> tuple[Array, Array, dict[str, Array]]:
    """A large class, a small and a rare one; their labels; and the spoilt rows, by fault."""
    size = _between(200, 1500, rng)
    rows, labels = planted(3, np.array([size, size // 5, rng.integers(3, 11)]), tails, rng)
    chosen = rng.permutation(np.flatnonzero(labels == 0))[:20].reshape(4, 5)
    originals, copies = np.sort(chosen[:2], axis=0)
    outliers, wrong = chosen[2:]
    spread, width = rows[labels == 0].std(axis=0), rows.shape[1]
    rows[copies] = rows[originals] + spread * rng.normal(0, 1e-4 * width, (5, width))
    directions = rng.normal(size=(5, width))
    reach = 2 * np.linalg.norm(rows - rows.mean(axis=0), axis=1).max()
    rows[outliers] += reach * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    labels[wrong] = 1
    return rows, labels, {"duplicates": copies, "outliers": outliers, "suspect labels": wrong}
