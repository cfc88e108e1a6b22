"""Checks on X, with messages that name the cause."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms
from sklearn.utils.validation import validate_data

from ldfa._checks.forms import unmasked
from ldfa._compute.memory import check_memory
from ldfa._compute.threads import chunks
from ldfa._types import Array
from ldfa._warnings import DataWarning

METRICS = (
    "euclidean",
    "cosine",
    "correlation",
    "manhattan",
    "jaccard",
    "braycurtis",
    "precomputed",
)
BY_ANGLE = ("cosine", "correlation")
_EXTREME = 50  # An extreme cell is so many times as far out as the furthest of most rows.
_BYTES_A_DENSE_ENTRY = 40  # This covers the dense copy, and those that a fit makes of it.


def _cell_name(data: Any, row: int, column: int) -> str:
    # The `columns` of an Arrow table are its cells.
    names = getattr(data, "column_names", getattr(data, "columns", None))
    name = column if names is None else repr(names[column])
    return f"row {row}, column {name} (counting from 0)"


def _refuse_text(data: Any) -> None:
    cells = np.asarray(data)
    if cells.ndim != 2 or cells.dtype.kind not in "OSU":
        return
    for (row, column), cell in np.ndenumerate(cells.astype(object)):
        if isinstance(cell, str | bytes):
            try:
                float(cell)
            except ValueError:
                message = f"X holds the text {cell!r} at {_cell_name(data, row, column)}."
                raise ValueError(f"{message} Every cell must be a number.") from None


def _refuse_gaps(data: Any, values: Any) -> None:
    cells = values.data if sparse.issparse(values) else values
    parts = chunks(len(cells), 2**18 // max(1, cells[:1].size))
    if all(np.isfinite(cells[part]).all() for part in parts):
        return
    if sparse.issparse(values):
        entries = values.tocoo()
        gaps = ~np.isfinite(entries.data)
        row, column = min(zip(entries.row[gaps], entries.col[gaps], strict=True))
    else:
        row, column = divmod(int(np.isfinite(values).argmin()), values.shape[1])
    kind = "NaN" if np.isnan(values[row, column]) else "infinity"
    where = _cell_name(data, row, column)
    raise ValueError(f"X holds {kind} at {where}. Fill it in or drop the row.")


def checked_data(estimator: Any, data: Any, reset: bool) -> Any:
    """A finite float array or CSR matrix. Records or checks the columns, as `reset` says."""
    if hasattr(type(data), "obsm"):  # NumPy would take minutes to find that it is no array
        raise TypeError(f"X is an {type(data).__name__}. Pass its .X, or one of its .obsm.")
    data = unmasked(data)
    if sparse.issparse(data):
        data = data.copy()  # SciPy sorts a matrix in place, even to answer a question about it
    try:
        values = validate_data(
            estimator,
            data,
            reset=reset,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,
        )
    except ValueError:
        _refuse_text(data)
        if isinstance(data, np.ndarray) and data.dtype.kind == "f" and data.ndim == 2 and data.size:
            _refuse_gaps(data, data)  # as scikit-learn does, before it counts the columns
        raise
    _refuse_gaps(data, values)
    return values


def as_matrix(values: Any) -> Any:
    """Checked values as a plain array or CSR matrix, without their column names."""
    values = sparse.csr_array(values) if sparse.issparse(values) else np.asarray(values)
    return values if values.dtype.kind == "f" else values.astype(float)


def densified(values: Any) -> Any:
    """A sparse matrix as an array, if memory allows. Anything else is returned as it is."""
    if not sparse.issparse(values):
        return values
    check_memory(
        _BYTES_A_DENSE_ENTRY * values.shape[0] * values.shape[1],
        f"Working on a dense copy of this {values.shape[0]:,} x {values.shape[1]:,} sparse matrix",
        "Drop the empty columns, or reduce the matrix with TruncatedSVD. FastLDFA needs no dense "
        "copy of a matrix with over 51 rows.",
    )
    return values.toarray()


def unit_rows(values: Any, centred: bool = False) -> Any:
    """Rows of length one, whose distances rank as their cosines or, if `centred`, correlations."""
    if centred:
        values = densified(values)
        values = values - values.mean(axis=1, keepdims=True)
        values[np.ptp(values, axis=1) == 0] = 0
    # Rows are first divided by their largest cell, so that no square overflows.
    if sparse.issparse(values):
        largest = abs(values).max(axis=1).toarray().ravel()
        return normalize(sparse.diags_array(1 / np.where(largest > 0, largest, 1)) @ values)
    largest = np.maximum(values.max(axis=1), -values.min(axis=1))
    rows = np.multiply(values, 1 / np.where(largest > 0, largest, 1)[:, None], order="C")
    rows /= np.where(largest > 0, row_norms(rows), 1)[:, None]
    return rows


def warn_of_zero_rows(values: Any, what: str) -> None:
    empty = np.ravel(abs(values).sum(axis=1)) == 0
    if empty.any():
        warnings.warn(
            f"{empty.sum():,} rows {what}, so they have no direction; the first is row "
            f"{empty.argmax()} (counting from 0). The map puts them all in one arbitrary place.",
            DataWarning,
            stacklevel=2,
        )


def _furthest_cells(values: Any) -> tuple[Array, Array]:
    """Each row's cell furthest from its column's usual value: how far, and which column."""
    if sparse.issparse(values):
        sizes = sparse.csr_array(abs(values))
        return sizes.max(axis=1).toarray().ravel(), np.ravel(sizes.argmax(axis=1))
    usual = np.median(values[:: max(1, len(values) // 200)], axis=0) / 2
    furthest, columns = np.empty(len(values)), np.empty(len(values), int)
    for part in chunks(len(values), 2**18 // values.shape[1]):
        gaps = np.abs(values[part] / 2 - usual)  # halved, so that no difference overflows
        columns[part] = gaps.argmax(axis=1)
        furthest[part] = gaps[np.arange(len(gaps)), columns[part]]
    return furthest, columns


def warn_of_extreme_cells(data: Any, values: Any) -> None:
    """Warn of cells far beyond all others: one 9999 sets the scale on which all rows are seen."""
    furthest, columns = _furthest_cells(values)
    if not furthest.any():
        return
    extreme = furthest / _EXTREME > np.quantile(furthest[furthest > 0], 0.75, method="lower")
    if extreme.any():
        row = int(furthest.argmax())
        n_others = extreme.sum() - 1
        others = f" Such cells are in {n_others:,} more rows." if n_others else ""
        warnings.warn(
            f"X holds {values[row, columns[row]]:g} at {_cell_name(data, row, columns[row])}, over "
            f"{_EXTREME} times as far out as the cells of most rows.{others} That can spoil the "
            "whole map. Correct any fill values, or take logarithms of skewed columns.",
            DataWarning,
            stacklevel=2,
        )


def warn_of_a_graph(values: Any) -> None:
    """Warn if X looks like distances or links between samples, which are seldom meant as rows."""
    size = values.shape[0]
    if values.shape[1] != size or size < 20 or values.min() < 0 or np.ptp(values.diagonal()):
        return
    if sparse.issparse(values) or np.allclose(values[0], values[:, 0]):
        warnings.warn(
            f"X is {size:,} x {size:,} with a constant diagonal, like a neighbour graph or a "
            f"matrix of distances, but is read as {size:,} features. Pass the samples' features, "
            "or give FastLDFA metric='precomputed' (--metric precomputed).",
            DataWarning,
            stacklevel=2,
        )


def warn_of_suspect_data(data: Any, values: Any, metric: str) -> None:
    """Warn of whatever would spoil a map by this metric. `values` are `data`, once checked."""
    if metric in ("euclidean", "manhattan"):
        warn_of_a_graph(values)
        warn_of_extreme_cells(data, values)
    elif metric == "cosine":
        warn_of_zero_rows(values, "hold only zeros")
    elif metric == "correlation":
        warn_of_zero_rows(np.ptp(densified(values), axis=1)[:, None], "have one value throughout")


def row_totals(values: Any) -> Array:
    return np.ravel(values.sum(axis=1, dtype=np.float64))
