"""Checks on an estimator's parameters, with messages that name the cause."""

import warnings
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state, check_scalar

from ldfa._compute.memory import check_memory
from ldfa._types import Seed
from ldfa._warnings import LDFAWarning

_MANY_NEIGHBOURS, _MOST_PAIRS = 500, 2 * 10**9


def draw_seed(random_state: Seed) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))


def check_count(value: Any, name: str, least: int = 1) -> None:
    check_scalar(value, name, Integral, min_val=least)


def check_positive(value: Any, name: str, or_zero: bool = False) -> None:
    check_scalar(value, name, Real, min_val=0, include_boundaries="left" if or_zero else "neither")
    if not np.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}.")


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_widths(hidden_layers: Any) -> None:
    if np.ndim(hidden_layers) != 1:
        raise TypeError(f"hidden_layers must be a sequence of widths, not {hidden_layers!r}.")
    for width in hidden_layers:
        check_count(width, "each of hidden_layers")


def check_jobs(n_jobs: Any) -> None:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None or an integer other than 0, not {n_jobs!r}.")


def check_neighbour_work(n_neighbors: int, n_rows: int) -> None:
    """Refuse neighbourhoods too large to finish: the work grows with the square of their size."""
    count = min(n_neighbors, n_rows)
    if count > _MANY_NEIGHBOURS and n_rows * count**2 > _MOST_PAIRS:
        raise ValueError(
            f"n_neighbors={n_neighbors} on {n_rows:,} rows means {n_rows * count**2 / 1e9:,.1f} "
            f"billion pairs of neighbours, {count**2 // 400:,} times the work of 20 neighbours. "
            f"Use at most {_MANY_NEIGHBOURS}."
        )
    what = f"{count} neighbours for each of {n_rows:,} rows"
    check_memory(100 * n_rows * count, what, "Lower n_neighbors, or fit on a sample.")


def usable_neighbours(n_neighbors: int, n_samples: int) -> int:
    """`n_neighbors`, lowered with a warning if there are too few samples."""
    if n_neighbors >= n_samples:
        warnings.warn(
            f"n_neighbors={n_neighbors} needs {n_neighbors + 1} distinct rows, but there are "
            f"{n_samples}. Using n_neighbors={n_samples - 1}.",
            LDFAWarning,
            stacklevel=2,
        )
    return min(n_neighbors, n_samples - 1)
