"""What becomes of rows with missing cells."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._tool.reading.fill_values import without_fill_values
from ldfa._tool.reading.samples import ReadOptions, Samples, listed, plural, warn
from ldfa._types import Array


def gaps_in(values: Any) -> Any:
    if not sparse.issparse(values):
        return np.isnan(values)
    # SciPy sorts a matrix in place, so with shared indices it would deal out the other's cells.
    parts = np.isnan(values.data), values.indices, values.indptr
    return sparse.csr_array(parts, values.shape, copy=True)


def _without_infinity(values: Any) -> Any:
    """A ratio to zero says no more than a gap does."""
    if not np.isinf(values.data if sparse.issparse(values) else values).any():
        return values
    values = values.copy()
    cells = values.data if sparse.issparse(values) else values
    cells[np.isinf(cells)] = np.nan
    return values


def _gaps_by_column(samples: Samples) -> tuple[Any, list[Any]]:
    """The missing cells and the columns' names, where a column of categories counts once."""
    gaps, categories = gaps_in(samples.values), samples.schema.categories
    names = list(samples.columns or samples.schema.genes or range(gaps.shape[1]))
    if not categories:
        return gaps, names
    n_numeric = gaps.shape[1] - samples.n_indicators
    firsts = n_numeric + np.cumsum([0, *map(len, categories.values())])[:-1]
    return gaps[:, np.r_[:n_numeric, firsts]], [*names[:n_numeric], *categories]


def _counted(per_column: Array, columns: list[Any]) -> str:
    worst = np.argsort(-per_column, kind="stable")[: np.count_nonzero(per_column)]
    where = listed([f"{per_column[n]:,} in {columns[n]!r}" for n in worst], 6)
    return f"{per_column.sum():,} missing {plural('cell', per_column.sum())} ({where})"


def settle_gaps(samples: Samples, options: ReadOptions) -> Samples:
    """Follow --missing, or the model's choice. Cells to impute stay NaN, for the model to fill."""
    of_features = options.metric != "precomputed"
    if of_features:
        samples = replace(samples, values=_without_infinity(samples.values))
    samples, has_codes = without_fill_values(samples, options)
    choice = options.missing or (options.fitted and options.fitted.missing) or "impute" * has_codes
    samples = replace(samples, schema=replace(samples.schema, missing=choice))
    gaps, columns = _gaps_by_column(samples)
    per_row, per_column = np.ravel(gaps.sum(axis=1)), np.ravel(gaps.sum(axis=0))
    if not per_row.any():
        return samples
    count = _counted(per_column, columns)
    if choice == "refuse" or not of_features:
        row = np.flatnonzero(per_row)[:1]
        column = columns[int(np.ravel(gaps[row].sum(axis=0)).argmax())]
        raise ValueError(
            f"{samples.where(row).capitalize()}, column {column!r}: the value is missing. The "
            f"input has {count}, in {np.count_nonzero(per_row):,} of {len(per_row):,} rows."
        )
    # A row with nothing in it would be made up entirely.
    kept = per_row == 0 if choice == "drop" else per_row < len(columns)
    if not kept.any():
        raise ValueError(f"No row is left without the {count}.")
    if not kept.all():
        why = f"for {count}" if choice == "drop" else "with no values at all"
        which = samples.where(np.flatnonzero(~kept))
        warn(f"Left out {(~kept).sum():,} of {len(kept):,} rows, {why}: {which}.")
    if per_row[kept].any():
        count = _counted(np.ravel(gaps[kept].sum(axis=0)), columns)
        warn(f"Filled in {count} from similar rows. --missing drop leaves their rows out.")
    return samples.only(kept)
