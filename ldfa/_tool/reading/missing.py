"""What becomes of rows with missing values."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._neighbours.space_choice import has_features
from ldfa._tool.reading.fill_values import without_fill_values
from ldfa._tool.reading.samples import ReadOptions, Samples, listed, plural, warn
from ldfa._types import Array


def missing_in(values: Any) -> Any:
    """Mark the missing values, in a matrix that is sparse if `values` is."""
    if not sparse.issparse(values):
        return np.isnan(values)
    # SciPy sorts a matrix in place, which would scramble another that shared its indices.
    parts = np.isnan(values.data), values.indices, values.indptr
    return sparse.csr_array(parts, values.shape, copy=True)


def _replaced(values: Any, test: Callable[[Array], Array], value: float) -> Any:
    """The matrix with `value` in the cells that pass the test, copied if there are any."""
    if not test(values.data if sparse.issparse(values) else values).any():
        return values
    values = values.copy()
    cells = values.data if sparse.issparse(values) else values
    cells[test(cells)] = value
    return values


def _check_gaps_are_no_zeros(samples: Samples) -> None:
    """Stop if most columns are amounts that come down towards 0, and are often empty, never 0."""
    values = samples.values[:, : samples.values.shape[1] - samples.n_indicators]
    empty = np.isnan(values).mean(axis=0)
    if np.count_nonzero(empty > 0.25) <= max(2, len(empty) / 2):
        return
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.mean((empty > 0.25) & (low > 0) & (low <= np.maximum(1, high / 10))) > 0.5:
        raise ValueError(
            f"{empty.mean():.0%} of the cells are empty, in columns that never hold 0. If an empty "
            "cell means absent, pass --missing zero. If it means unknown, pass --missing impute."
        )


def missing_by_column(samples: Samples) -> tuple[Any, list[Any]]:
    """The missing cells and the columns' names, where a column of categories counts once."""
    missing = missing_in(samples.values)
    names = list(samples.columns or samples.schema.genes or range(missing.shape[1]))
    categories = samples.schema.categories
    if not categories:
        return missing, names
    n_numeric = missing.shape[1] - samples.n_indicators
    first_indicators = n_numeric + np.cumsum([0, *map(len, categories.values())])[:-1]
    return missing[:, np.r_[:n_numeric, first_indicators]], [*names[:n_numeric], *categories]


def _counted(missing: Any, columns: list[Any]) -> str:
    """A phrase such as "3 missing cells (2 in 'ash', 1 in 'alcohol')"."""
    per_column = np.ravel(missing.sum(axis=0))
    worst = np.argsort(-per_column, kind="stable")[: np.count_nonzero(per_column)]
    where = listed((f"{per_column[n]:,} in {columns[n]!r}" for n in worst), 3)
    return f"{per_column.sum():,} missing {plural('cell', per_column.sum())} ({where})"


def settle_missing(samples: Samples, options: ReadOptions) -> Samples:
    """Follow --missing, or the model's choice. Cells to impute stay NaN, for the model to fill."""
    are_distances = not has_features(options.metric)
    choice = options.missing or (options.fitted.missing if options.fitted else "")
    if not are_distances:
        if not (choice or options.fitted or sparse.issparse(samples.values)):
            _check_gaps_are_no_zeros(samples)
        values = _replaced(samples.values, np.isnan, 0) if choice == "zero" else samples.values
        samples = replace(samples, values=_replaced(values, np.isinf, np.nan))  # as a ratio to 0 is
    samples, had_fill_values = without_fill_values(samples, options)
    if had_fill_values and not choice:
        choice = "impute"
    samples = replace(samples, schema=replace(samples.schema, missing=choice))
    missing, columns = missing_by_column(samples)
    per_row = np.ravel(missing.sum(axis=1))
    if not per_row.any():
        return samples
    count = _counted(missing, columns)
    if choice == "refuse" or are_distances:
        row = np.flatnonzero(per_row)[:1]
        column = columns[int(np.ravel(missing[row].sum(axis=0)).argmax())]
        raise ValueError(
            f"{samples.where(row).capitalize()}, column {column!r}: the value is missing. The "
            f"input has {count}, in {np.count_nonzero(per_row):,} of {len(per_row):,} rows."
        )
    # A row with nothing in it would be made up entirely.
    kept = per_row == 0 if choice == "drop" else per_row < len(columns)
    if not kept.any():
        raise ValueError(f"No row is left, as every row lacks values. The input has {count}.")
    if not kept.all():
        why = f"because of {count}" if choice == "drop" else "with no values at all"
        which = samples.where(np.flatnonzero(~kept))
        warn(f"Left out {(~kept).sum():,} of {len(kept):,} rows, {why}: {which}.")
    if per_row[kept].any():
        count = _counted(missing[kept], columns)
        warn(f"Filled in {count}. --missing drop leaves their rows out.")
    return samples.only(kept)
