"""Warnings about coordinates that would mislead."""

import warnings

import numpy as np

from ldfa._neighbours.index import random_ranks
from ldfa._neighbours.metrics import OF_AMOUNTS
from ldfa._neighbours.novelty import SAMPLED_ROWS, mean_distances
from ldfa._neighbours.space import Matches, Space, distinct_rows
from ldfa._types import Array
from ldfa._warnings import MapWarning, NoveltyWarning

TAKEN_SHARE = 0.25  # A row takes an axis if it holds this share of its variance.
_USUAL_REMEDY = "If that row is an outlier, correct or drop it; if not, try fewer n_components."


def largest_shares(coordinates: Array) -> tuple[Array, Array]:
    """For each axis, the largest share of its variance that one row holds, and that row."""
    squares = np.square(coordinates - coordinates.mean(axis=0, dtype=np.float64))
    return squares.max(axis=0) / (squares.sum(axis=0) + 1e-300), squares.argmax(axis=0)


def warn_of_taken_axes(coordinates: Array, remedy: str = "") -> None:
    """Warn if one row holds much of an axis. Copies of a row count once."""
    rows = distinct_rows(coordinates)[0]
    shares, holders = largest_shares(coordinates[rows])
    # Among a few dozen rows, one holds a quarter by chance.
    n_taken = np.sum(shares > np.clip(16 / len(rows), TAKEN_SHARE, 0.9))
    if n_taken:
        axis = shares.argmax()
        others = ""
        if n_taken > 1:
            others = f" Single rows dominate {n_taken} of the {len(shares)} axes in this way."
        remedy = remedy or _USUAL_REMEDY
        warnings.warn(
            f"Row {rows[holders[axis]]} (counting from 0) holds {shares[axis]:.0%} of the variance "
            f"along axis {axis}.{others} {remedy}",
            MapWarning,
            stacklevel=2,
        )


def out_of_reach(space: Space, matches: Matches) -> Array:
    """Mark the rows whose nearest is as far as the metric allows, unless that is usual."""
    nearest = np.sqrt(matches.found.squared_distances[:, 0])
    has_limit = space.metric in OF_AMOUNTS or not space.has_features
    return has_limit & (nearest > max(1 - 1e-6, space.typical))


def _why_rows_are_far(space: Space, matches: Matches, numbers: Array) -> str:
    """Say which of the new rows with these `numbers` lie far out, or "" if no test finds any."""
    indices, squared_distances = matches.found.indices, matches.distances
    new = np.flatnonzero(squared_distances[:, 0] > 0)
    if not len(new):
        return ""
    # A large batch is judged on some of its rows, and searched for strangers among its furthest.
    furthest = np.argsort(-mean_distances(squared_distances))[:SAMPLED_ROWS]
    some = np.sort(new[random_ranks(len(new))[:SAMPLED_ROWS]])
    batch = space.belonging(indices[some], squared_distances[some])
    lone = furthest[space.belonging(indices[furthest], squared_distances[furthest]).very_far]
    of_all = f"of {len(indices):,} rows are far"
    causes = []
    if len(lone):
        count = f"At least {len(lone):,}" if len(lone) == SAMPLED_ROWS else f"{len(lone):,}"
        causes.append(
            f"{count} {of_all} from every training row, such as row {numbers[lone.min()]} "
            "(counting from 0)."
        )
    if batch.has_shifted:
        ratio = np.median(batch.isolation) / np.median(batch.usual)
        causes.append(
            f"As a whole, the rows are far from the training rows: {ratio:.2f} times as far as "
            "those are from one another."
        )
    elif batch.has_many_rare and not len(lone):
        causes.append(
            f"About {batch.rare.mean() * len(new):,.0f} {of_all} out, beyond 99% of the training "
            f"rows, such as row {numbers[some[batch.rare.argmax()]]} (counting from 0)."
        )
    return " ".join(causes)


def warn_of_far_rows(space: Space, matches: Matches, numbers: Array | None = None) -> bool:
    """Warn if new rows lie far from the training rows, and return whether they do.

    `numbers` are the rows' places in the input, if some of its rows were left out.
    """
    numbers = np.arange(len(matches.distances)) if numbers is None else numbers
    cause = _why_rows_are_far(space, matches, numbers)
    if cause:
        warnings.warn(
            f"{cause} Check their units, or fit on data that includes their kind. To rate each "
            "row, call score_samples or pass --scores.",
            NoveltyWarning,
            stacklevel=2,
        )
    return bool(cause)
