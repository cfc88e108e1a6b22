"""What becomes of rows with missing cells."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._io.readers.fill_values import without_fill_values
from ldfa._io.readers.samples import ReadOptions, Samples, listed, plural, warn


def gaps_in(values: Any) -> Any:
    if not sparse.issparse(values):
        return np.isnan(values)
    return sparse.csr_array((np.isnan(values.data), values.indices, values.indptr), values.shape)


def _gaps_by_column(samples: Samples) -> tuple[Any, list[Any]]:
    """The missing cells and the columns' names, where a column of categories counts once."""
    gaps, categories = gaps_in(samples.values), samples.schema.categories
    names = list(samples.columns or samples.schema.genes or range(gaps.shape[1]))
    if not categories:
        return gaps, names
    n_numeric = gaps.shape[1] - samples.n_indicators
    firsts = n_numeric + np.cumsum([0, *map(len, categories.values())])[:-1]
    return gaps[:, np.r_[:n_numeric, firsts]], [*names[:n_numeric], *categories]


def settle_gaps(samples: Samples, options: ReadOptions) -> Samples:
    """Follow --missing, or the model's choice. Cells to impute stay NaN, for the model to fill."""
    samples, n_fills = without_fill_values(samples, options)
    gaps, columns = _gaps_by_column(samples)
    per_row, per_column = np.ravel(gaps.sum(axis=1)), np.ravel(gaps.sum(axis=0))
    fitted = options.fitted.missing if options.fitted else None
    choice = options.missing or fitted
    if fitted is None and not choice and 0 < n_fills == per_row.sum():
        choice = "impute"  # the file has no gap that its user could have seen
    samples = replace(samples, schema=replace(samples.schema, missing=choice or ""))
    if not per_row.any():
        return samples
    worst = np.argsort(-per_column, kind="stable")[: np.count_nonzero(per_column)]
    where = listed([f"{per_column[n]:,} in {columns[n]!r}" for n in worst], 6)
    count = f"{per_row.sum():,} missing {plural('cell', per_row.sum())} ({where})"

    if not choice or (choice == "impute" and fitted not in (None, "impute")):
        row = np.flatnonzero(per_row)[:1]
        column = columns[int(np.ravel(gaps[row].sum(axis=0)).argmax())]
        impute = "--missing impute" if fitted is None else "fit the model with --missing impute"
        raise ValueError(
            f"{samples.where(row).capitalize()}, column {column!r}: the value is missing. The "
            f"input has {count}, in {np.count_nonzero(per_row):,} of {len(per_row):,} rows. Pass "
            f"--missing drop to leave those rows out, or {impute} to fill in each column's median."
        )
    if fitted is None and per_column.max() == len(per_row):
        raise ValueError(f"Column {columns[worst[0]]!r} holds no values. Leave it out with --id.")
    # A row with nothing in it would be made up entirely.
    kept = per_row == 0 if choice == "drop" else per_row < len(columns)
    if not kept.any():
        raise ValueError(f"No row is left without the {count}. Try --missing impute.")
    if not kept.all():
        why = f"for {count}" if choice == "drop" else "with no values at all"
        which = samples.where(np.flatnonzero(~kept))
        warn(f"Left out {(~kept).sum():,} of {len(kept):,} rows, {why}: {which}.")
    if filled := per_row[kept].sum():
        warn(f"Filled in {filled:,} missing cells with the medians of the training columns.")
    return samples.only(kept)
