"""The Manhattan, Jaccard and Bray-Curtis distances, between dense rows or sparse ones."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from ldfa._checks.data import row_totals
from ldfa._compute.kernels import inner_kernel, kernel, reordering_kernel
from ldfa._compute.simd import prefetch
from ldfa._compute.threads import chunks, for_each_chunk
from ldfa._types import Array

OF_AMOUNTS = ("jaccard", "braycurtis")  # These take no negative values.
PAIRWISE = ("manhattan", *OF_AMOUNTS)
_MANHATTAN, _JACCARD = map(PAIRWISE.index, ("manhattan", "jaccard"))
_SPARSE_SHARE = 0.1  # Rows are compared quicker as sparse ones if fewer of their cells are filled.
_MOST_IN_SINGLE = 1e30  # Sums of larger cells could overflow in single precision.
_CACHED_CELLS = 2**16


def comparable(values: Any, metric: str, like: Any = None) -> Any:
    """The rows as the distance sees them. For Jaccard's, only whether a cell is zero counts.

    They are dense or sparse `like` some others, or else whichever is quicker.
    """
    lowest = values.min()
    if metric in OF_AMOUNTS and lowest < 0:
        rows, columns = (values < 0).nonzero()
        raise ValueError(
            f"Negative values in data: the {metric} distance is for amounts, and row {rows[0]}, "
            f"column {columns[0]} (counting from 0) holds {values[rows[0], columns[0]]:g}."
        )
    filled = values != 0
    if metric == "jaccard":
        values = filled.astype(np.float32)
    elif values.dtype != np.float32 or max(values.max(), -lowest) > _MOST_IN_SINGLE:
        values = values.astype(np.float64, copy=False)
    n_filled = filled.nnz if sparse.issparse(filled) else np.count_nonzero(filled)
    mostly_zero = n_filled < _SPARSE_SHARE * values.shape[0] * values.shape[1]
    if not (mostly_zero if like is None else sparse.issparse(like)):
        return np.ascontiguousarray(values.toarray() if sparse.issparse(values) else values)
    rows = sparse.csr_array(values, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows


class Rows(NamedTuple):
    """Some `comparable` rows, as the kernels take them."""

    cells: Array
    starts: Array  # of each row in `cells`
    columns: Array  # of the cells, or none if the rows are dense
    totals: Array
    width: int
    is_sparse: bool
    metric: int  # its place in `PAIRWISE`

    @classmethod
    def of(cls, rows: Any, metric: str) -> Self:
        size, width = rows.shape
        if sparse.issparse(rows):
            parts = rows.data, rows.indptr.astype(np.int64), rows.indices
        else:
            parts = rows.ravel(), width * np.arange(size + 1), np.empty(0, np.int32)
        return cls(*parts, row_totals(rows), width, sparse.issparse(rows), PAIRWISE.index(metric))


@reordering_kernel
def _dense_gaps(cells: Array, others: Array, chosen: Array, apart: Array) -> None:
    """Manhattan distances. Four rows come from memory at once, in little more time than one."""
    width, last = len(cells), len(chosen) - 1
    for a in range(0, len(chosen), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        first, second = others[chosen[a] * width :], others[chosen[b] * width :]
        third, fourth = others[chosen[c] * width :], others[chosen[d] * width :]
        to_a = to_b = to_c = to_d = cells[0] - cells[0]  # This zero has the cells' precision.
        for k in range(width):
            to_a, to_b = to_a + abs(cells[k] - first[k]), to_b + abs(cells[k] - second[k])
            to_c, to_d = to_c + abs(cells[k] - third[k]), to_d + abs(cells[k] - fourth[k])
        apart[a], apart[b], apart[c], apart[d] = to_a, to_b, to_c, to_d


@inner_kernel
def _sparse_gaps(cells: Array, columns: Array, filled: Array, start: int, stop: int) -> float:
    """The Manhattan distance from a dense row to a sparse one, less that to a row of zeros."""
    total = 0.0
    for entry in range(np.uint64(start), np.uint64(stop)):
        cell = cells[np.uint64(columns[entry])]
        total += abs(cell - filled[entry]) - abs(cell)
    return total


@inner_kernel
def spread(rows: Rows, row: int, cells: Array) -> float:
    """Write a row over the zeros in `cells`. Returns the `offset` that `measure` needs."""
    start, stop = rows.starts[row], rows.starts[row + 1]
    if not rows.is_sparse:
        for column in range(rows.width):
            cells[column] = rows.cells[np.uint64(start + column)]
        return 0.0
    for entry in range(start, stop):
        cells[rows.columns[entry]] = rows.cells[entry]
    # Summed in the same way as the gaps, it leaves exactly nothing between equal rows.
    return -_sparse_gaps(cells, rows.columns, rows.cells, start, stop)


@inner_kernel
def wipe(rows: Rows, row: int, cells: Array) -> None:
    """Make `cells` fit for the next row to be spread over them."""
    if rows.is_sparse:
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            cells[rows.columns[entry]] = 0


@inner_kernel
def measure(
    cells: Array, offset: float, total: float, others: Rows, chosen: Array, apart: Array
) -> None:
    """Write the distances to the `chosen` others from the row in `cells`, which sums to `total`."""
    filled, starts, columns, totals, _, is_sparse, metric = others
    if is_sparse:
        for other in chosen:
            for entry in range(starts[other], min(starts[other + 1], starts[other] + 64), 8):
                prefetch(filled, entry)
                prefetch(columns, entry)
        for slot, other in enumerate(chosen):
            gaps = _sparse_gaps(cells, columns, filled, starts[other], starts[other + 1])
            apart[slot] = max(0.0, offset + gaps)
    else:
        _dense_gaps(cells, filled, chosen, apart)
    if metric == _MANHATTAN:
        return
    for slot, other in enumerate(chosen):
        both = total + totals[other]
        if both > 0:
            apart[slot] /= (both + apart[slot]) / 2 if metric == _JACCARD else both


@kernel
def to_chosen(rows: Rows, which: Array, others: Rows, chosen: Array) -> Array:
    """The distances from each row `which[i]` to the others `chosen[i]`, or to its only row."""
    found = np.empty((len(which), chosen.shape[1]))
    cells = np.zeros(rows.width, rows.cells.dtype)
    for place, row in enumerate(which):
        offset = spread(rows, row, cells)
        measure(cells, offset, rows.totals[row], others, chosen[place % len(chosen)], found[place])
        wipe(rows, row, cells)
    return found


def between(rows: Rows, which: Array, others: Rows) -> Array:
    """The distances from the rows `which` to all the others, taken a cacheful at a time."""
    every = np.arange(len(others.totals))
    parts = chunks(len(every), max(64, _CACHED_CELLS * len(every) // (len(others.cells) + 1)))
    return np.hstack([to_chosen(rows, which, others, every[None, part]) for part in parts])


def from_all(rows: Rows, others: Rows, n_jobs: int | None) -> Array:
    """The distances from all the rows to a few others."""
    every = np.arange(len(rows.totals))
    found = np.empty((len(every), len(others.totals)))

    def fill(part: slice) -> None:
        found[part] = between(rows, every[part], others)

    for_each_chunk(fill, len(every), 1024, n_jobs)
    return found
