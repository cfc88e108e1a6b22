"""Each sample's nearest on all its features, of which the principal axes keep only a part."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from ldfa._checks.data import densified
from ldfa._compute.kernels import reordering_kernel
from ldfa._compute.threads import for_each_chunk, library_threads
from ldfa._neighbours.exact import Neighbours, nearest
from ldfa._neighbours.index import NeighbourIndex, random_ranks
from ldfa._neighbours.projection import Projection
from ldfa._types import Array

# Work is the rows times the cells stored, and this much takes a few seconds.
MOST_EXACT_WORK = 1e11
MOST_EXACT_ROWS = 20_000
_LEAST_SHADOWED_ROWS, _SHADOW_AXES = 2500, 127
_TRIED_ROWS = 32
_SPARSE_SHARE = 0.05
_MOST_MEASURED = 0.03  # If shadows leave over this share of the pairs, they save no time.


def _best(indices: Array, squared: Array, count: int) -> Neighbours:
    return Neighbours(indices, squared).at(np.argsort(squared, axis=1, kind="stable")[:, :count])


@library_threads(1)
def _shadows(rows: Array, count: int) -> tuple[Array, Any] | None:
    """Rows that are quicker to multiply, if there are any, for `nearest` to rule pairs out by.

    They are the rows' filled cells, or their places on some leading axes and lengths off those.
    """
    if np.count_nonzero(rows) < _SPARSE_SHARE * rows.size:
        return rows, sparse.csr_array(rows)
    if len(rows) < _LEAST_SHADOWED_ROWS or rows.shape[1] < 2 * _SHADOW_AXES:
        return None
    some = rows[random_ranks(len(rows))[:1000]]
    axes = np.linalg.qr((some.T @ (some @ some[:_SHADOW_AXES].T)).astype(np.float64))[0]
    along, norms = rows @ axes, np.einsum("ij,ij->i", rows, rows, dtype=np.float64)
    shadows = np.c_[along, np.sqrt((norms - row_norms(along, squared=True)).clip(0))]
    shadows = shadows.astype(np.float32)
    tried = random_ranks(len(rows))[-_TRIED_ROWS:]
    furthest = np.partition(norms - 2 * (rows[tried] @ rows.T), count, axis=1)[:, [count]]
    measured = norms - 2 * (shadows[tried] @ shadows.T) <= furthest
    return (shadows, shadows) if measured.mean() < _MOST_MEASURED else None


def nearest_of_all(values: Any, count: int, n_jobs: int | None) -> Neighbours:
    """Each row's nearest others, found by comparing every pair."""
    if not sparse.issparse(values):
        rows = Projection.to_unit_range(values).apply(values, n_jobs).astype(np.float32)
        ranks, shadows = random_ranks(len(rows)), _shadows(rows, count)
        return nearest(rows, rows, count + 1, n_jobs, ranks, shadows).without(np.arange(len(rows)))
    # Without a copy they would share indices, which SciPy sorts in place for either.
    rows = sparse.csr_array(values, dtype=np.float64, copy=True) / abs(values).max()
    size = rows.shape[0]
    norms = row_norms(rows, squared=True)
    ranks = random_ranks(size)
    order = np.argsort(ranks)  # so that ties do not follow the rows' positions
    columns = sparse.csr_array(rows[order].T)
    found = Neighbours.empty(size, count)

    def search(part: slice) -> None:
        block = norms[part, None] + norms[order] - 2 * (rows[part] @ columns).toarray()
        block[np.arange(len(block)), ranks[part]] = np.inf
        near = np.argpartition(block, count - 1, axis=1)[:, :count]
        squared = np.take_along_axis(block, near, axis=1).clip(0)
        found.put(part, _best(order[near], squared, count))

    for_each_chunk(search, size, 2**21 // size, n_jobs)
    return found


@reordering_kernel
def _measure(values: Array, factor: Array, rows: Array, candidates: Array) -> Array:
    """The squared distances from each of `rows` to its candidates, all scaled by `factor[0]`."""
    squared = np.empty(candidates.shape)
    last = candidates.shape[1] - 1
    for i in range(len(rows)):
        row = values[rows[i]] * factor[0]
        # Four rows come from memory at once, in little more time than one.
        for a in range(0, last + 1, 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            first, second = values[candidates[i, a]], values[candidates[i, b]]
            third, fourth = values[candidates[i, c]], values[candidates[i, d]]
            to_a = to_b = to_c = to_d = row[0] - row[0]  # This zero has the rows' precision.
            for k in range(len(row)):
                gap_a, gap_b = row[k] - first[k] * factor[0], row[k] - second[k] * factor[0]
                gap_c, gap_d = row[k] - third[k] * factor[0], row[k] - fourth[k] * factor[0]
                to_a, to_b = to_a + gap_a * gap_a, to_b + gap_b * gap_b
                to_c, to_d = to_c + gap_c * gap_c, to_d + gap_d * gap_d
            squared[i, a], squared[i, b], squared[i, c], squared[i, d] = to_a, to_b, to_c, to_d
    return squared


@reordering_kernel
def _measure_sparse(
    values: tuple[Array, Array, Array], width: int, rows: Array, candidates: Array
) -> Array:
    """As `_measure`, for a CSR matrix, but less each row's own squared length."""
    starts, columns, cells = values
    squared, spread = np.empty(candidates.shape), np.zeros(width)
    for i, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            spread[columns[entry]] = cells[entry]
        for place, other in enumerate(candidates[i]):
            total = 0.0
            for entry in range(np.uint64(starts[other]), np.uint64(starts[other + 1])):
                total += cells[entry] * (cells[entry] - 2 * spread[np.uint64(columns[entry])])
            squared[i, place] = total
        for entry in range(starts[row], starts[row + 1]):
            spread[columns[entry]] = 0
    return squared


def nearest_among(
    values: Any, scale: float, candidates: Array, order: Array, count: int, n_jobs: int | None
) -> Neighbours:
    """The nearest of each row's `candidates`. In `order`, successive rows share many of them."""
    if sparse.issparse(values):
        rows = sparse.csr_array(values, dtype=np.float64, copy=True) / scale
        rows.sum_duplicates()
        parts, norms = (rows.indptr, rows.indices, rows.data), row_norms(rows, squared=True)
    else:
        rows = np.ascontiguousarray(values)
        # A power of two rounds nothing, so a large offset keeps its digits.
        factor = np.array([2.0 ** -np.ceil(np.log2(scale))], rows.dtype)
    found = Neighbours.empty(rows.shape[0], count)

    def measure(part: slice) -> None:
        chosen = order[part]
        others = candidates[chosen]
        if sparse.issparse(rows):
            squared = norms[chosen, None] + _measure_sparse(parts, rows.shape[1], chosen, others)
        else:
            squared = _measure(rows, factor, chosen, others)
        found.put(chosen, _best(others, squared.clip(0), count))

    for_each_chunk(measure, rows.shape[0], 1024, n_jobs)
    return found


def neighbours_twice(
    values: Any, projection: Projection, index: NeighbourIndex, count: int, n_jobs: int | None
) -> tuple[Neighbours, Neighbours]:
    """Each sample's `count` nearest others in the index, and half as many on all its features.

    `values` are the samples as they were given, and the index holds their projections.
    """
    few = max(2, count // 2)
    if projection.axes is None:
        found = index.self_and_nearest(count, n_jobs).without_self()
        return found, found.first(few)
    values = values if projection.keeps_sparse else densified(values)
    if values.shape[0] <= MOST_EXACT_ROWS and values.shape[0] * values.size <= MOST_EXACT_WORK:
        return index.self_and_nearest(count, n_jobs).without_self(), nearest_of_all(
            values, few, n_jobs
        )
    found = index.self_and_nearest(min(2 * count, len(index.points) - 1), n_jobs).without_self()
    order = index.local_order()
    closest = nearest_among(values, projection.scale, found.indices, order, few, n_jobs)
    return found.first(count), closest
