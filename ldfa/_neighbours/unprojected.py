"""Each sample's nearest on all its features, of which the principal axes keep only a part."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from ldfa._compute.kernels import reordering_kernel
from ldfa._compute.threads import for_each_chunk
from ldfa._input.data import densified
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import EXACT_SEARCH_LIMIT, NeighbourIndex, own_neighbours, random_ranks
from ldfa._neighbours.projection import Projection
from ldfa._types import Array

MOST_EXACT_WORK = 1e11  # rows, times the cells stored: a few seconds


def _best(indices: Array, squared: Array, count: int) -> Neighbours:
    places = np.argsort(squared, axis=1, kind="stable")[:, :count]
    return Neighbours(*(np.take_along_axis(table, places, axis=1) for table in (indices, squared)))


def nearest_of_all(values: Any, count: int, n_jobs: int | None) -> Neighbours:
    """Each row's nearest others."""
    if not sparse.issparse(values):
        rows = Projection.to_unit_range(values).apply(values, n_jobs).astype(np.float32)
        return Neighbours(*(table[:, 1:] for table in own_neighbours(rows, count, n_jobs)))
    rows = sparse.csr_array(values, dtype=np.float64) / abs(values).max()
    size = rows.shape[0]
    ranks, norms = random_ranks(size), row_norms(rows, squared=True)
    order = np.argsort(ranks)  # so that ties do not follow the rows' positions
    columns = sparse.csr_array(rows[order].T)
    found = Neighbours(np.empty((size, count), int), np.empty((size, count)))

    def search(part: slice) -> None:
        block = norms[part, None] + norms[order] - 2 * (rows[part] @ columns).toarray()
        block[np.arange(len(block)), ranks[part]] = np.inf
        near = np.argpartition(block, count - 1, axis=1)[:, :count]
        squared = np.take_along_axis(block, near, axis=1).clip(0)
        found.indices[part], found.squared_distances[part] = _best(order[near], squared, count)

    for_each_chunk(search, size, 2**21 // size, n_jobs)
    return found


@reordering_kernel
def _measure(values: Array, factor: Array, rows: Array, candidates: Array, out: Array) -> None:
    for i in rows:
        own = values[i] * factor[0]
        for place, j in enumerate(candidates[i]):
            other, total = values[j], own[0] - own[0]
            for k in range(len(own)):
                gap = own[k] - other[k] * factor[0]
                total += gap * gap
            out[i, place] = total


def nearest_among(
    values: Any, scale: float, candidates: Array, order: Array, count: int, n_jobs: int | None
) -> Neighbours:
    """The nearest of each row's `candidates`. In `order`, successive rows share many of them."""
    squared = np.empty(candidates.shape)
    if sparse.issparse(values):
        rows = sparse.csr_array(values, dtype=np.float64) / scale
        for place, others in enumerate(candidates.T):
            squared[:, place] = row_norms(rows[others] - rows, squared=True)
    else:
        rows, candidates = np.ascontiguousarray(values), np.ascontiguousarray(candidates)
        # A power of two rounds nothing, so a large offset keeps its digits.
        factor = np.array([2.0 ** -np.ceil(np.log2(scale))], rows.dtype)

        def measure(part: slice) -> None:
            _measure(rows, factor, order[part], candidates, squared)

        for_each_chunk(measure, len(rows), 1024, n_jobs)
    return _best(candidates, squared, count)


def neighbours_twice(
    values: Any, projection: Projection, index: NeighbourIndex, count: int, n_jobs: int | None
) -> tuple[Neighbours, Neighbours]:
    """Each sample and its `count` nearest in the index, and half as many on all its features.

    `values` are the samples as they were given, and the index holds their projections.
    """
    few = max(2, count // 2)
    if projection.axes is None:
        found = index.query_own(count, n_jobs)
        return found, Neighbours(*(table[:, 1 : few + 1].copy() for table in found))
    values = values if projection.keeps_sparse else densified(values)
    if values.shape[0] <= EXACT_SEARCH_LIMIT and values.shape[0] * values.size <= MOST_EXACT_WORK:
        return index.query_own(count, n_jobs), nearest_of_all(values, few, n_jobs)
    found = index.query_own(min(2 * count, len(index.points) - 1), n_jobs)
    candidates, order = found.indices[:, 1:], index.local_order()
    nearest = nearest_among(values, projection.scale, candidates, order, few, n_jobs)
    return Neighbours(*(table[:, : count + 1] for table in found)), nearest
