"""Approximate neighbours for large data: a query scans only its nearest k-means cells."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import leaves_list, ward

from ldfa._compute.kernels import inner_kernel, kernel
from ldfa._compute.simd import (
    LANES,
    aligned,
    lanes_within,
    load,
    lowest_bit,
    multiply_add,
    splat,
    store,
)
from ldfa._compute.threads import for_each_chunk
from ldfa._neighbours.exact import Neighbours, nearest
from ldfa._types import Array

PROBED_CELLS = 16
_OWN_PROBED_CELLS = 12  # Fewer serve a fit, where a link needs only one end to find it.
_K_MEANS_ROUNDS = 5
_QUERIES_A_TASK = 1024
_STRIP = 2 * LANES  # So many points are measured at once. Cells are padded to whole strips.
_NO_POINT = 0x7F800000_FFFFFFFF  # This key is an infinite distance with the rank -1.
_CENTRES_A_CELL = 128  # So many stay in the fastest cache.
_MOST_SCANNED_CENTRES = 1000


@inner_kernel
def _enter(keys: Array, row: int, key: int) -> None:
    """Put a key into a sorted row. With no branch, the compiler can shift whole vectors."""
    before = 0
    for place in range(keys.shape[1]):
        own = keys[row, place]
        keys[row, place], before = min(own, max(before, key)), own


@inner_kernel
def _plus_square(sums: Any, gaps: Any) -> Any:
    return multiply_add(gaps, gaps, sums)


@inner_kernel
def _measure(queries: Array, rows: Array, strips: Array, strip: int, squared: Array) -> None:
    """From three queries to the points of a strip, which is then read only once."""
    a, b, c = np.uint64(rows[0]), np.uint64(rows[1]), np.uint64(rows[2])
    a1 = a2 = b1 = b2 = c1 = c2 = splat(0)
    for f in range(queries.shape[1]):
        left, right = load(strips, strip, f * _STRIP), load(strips, strip, f * _STRIP + LANES)
        a1, a2 = _plus_square(a1, left - queries[a, f]), _plus_square(a2, right - queries[a, f])
        b1, b2 = _plus_square(b1, left - queries[b, f]), _plus_square(b2, right - queries[b, f])
        c1, c2 = _plus_square(c1, left - queries[c, f]), _plus_square(c2, right - queries[c, f])
    for place, (left, right) in enumerate(((a1, a2), (b1, b2), (c1, c2))):
        store(squared, place, 0, left)
        store(squared, place, LANES, right)


@kernel
def _scan(
    queries: Array,
    visits: tuple[Array, Array],
    lists: tuple[Array, Array, Array],
    count: int,
    keys: Array,
) -> None:
    """For each visit of a query to a cell, enter the cell's points among the query's nearest.

    A point's key is its distance's bits and then its rank, so that keys sort as neighbours do.
    """
    (visitors, cells), (starts, ranks, strips) = visits, lists
    squared, rows = np.empty((3, _STRIP), np.float32), np.zeros(3, np.int64)
    bits, halves, visit = squared.view(np.int32), keys.view(np.float32), 0
    while visit < len(cells):
        cell, together = cells[visit], 0
        while together < 3 and visit < len(cells) and cells[visit] == cell:
            rows[together], together, visit = visitors[visit], together + 1, visit + 1
        for strip in range(starts[cell], starts[cell + 1]):
            _measure(queries, rows, strips, strip, squared)
            for own in range(together):
                worst = halves[rows[own], 2 * count - 1]
                near = lanes_within(load(squared, own, 0), worst)
                near |= lanes_within(load(squared, own, LANES), worst) << LANES
                while near:
                    lane, near = lowest_bit(near), near & (near - 1)
                    _enter(keys, rows[own], int(bits[own, lane]) << 32 | ranks[strip, lane])


class _Cells:
    """Points filed by cell, a feature at a time, so that a scan fills the vector registers."""

    def __init__(self, points: Array, cells: Array, n_cells: int, tie_ranks: Array) -> None:
        sizes, order = np.bincount(cells, minlength=n_cells), np.argsort(cells, kind="stable")
        starts = np.r_[0, np.cumsum(-(-sizes // _STRIP))]
        shifts = _STRIP * starts[:-1] - np.cumsum(sizes) + sizes
        members = np.full(_STRIP * starts[-1], -1)
        members[np.arange(len(order)) + np.repeat(shifts, sizes)] = order
        filed = points[members].astype(np.float32, copy=False)
        filed[members < 0] = np.nan  # which is never among the nearest
        strips = filed.reshape(starts[-1], _STRIP, -1).transpose(0, 2, 1).reshape(starts[-1], -1)
        self._lists = starts, tie_ranks[members].reshape(-1, _STRIP), aligned(strips)
        self._of_rank = np.r_[np.argsort(tie_ranks), -1]

    def scan(self, queries: Array, probed: Array, count: int) -> Neighbours:
        """Each query's nearest in its `probed` cells. Where those hold too few, the index is -1."""
        cells = probed.ravel()
        # Its first cell gives a query a tight bound. Then a cell at a time stays in cache.
        later = np.arange(len(cells)) % probed.shape[1] > 0
        keys = cells + later * len(self._lists[0])
        order = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")
        visits = order // probed.shape[1], cells[order]
        best = np.full((len(queries), count if count == 1 else count + -count % 4), _NO_POINT)
        _scan(np.ascontiguousarray(queries, np.float32), visits, self._lists, count, best)
        ranks, distances = best.view(np.int32)[:, ::2], best.view(np.float32)[:, 1::2]
        return Neighbours(self._of_rank[ranks], distances).first(count)


def _nearest_centres(queries: Array, centres: Array, count: int, n_jobs: int | None) -> Array:
    numbers = np.arange(len(centres))
    # Dealt out in turn, each share of the centres covers the whole space.
    shares = np.arange(-(-len(centres) // _CENTRES_A_CELL))
    filed, found = (
        _Cells(centres, numbers % len(shares), len(shares), numbers),
        np.empty((len(queries), count), int),
    )

    def search(part: slice) -> None:
        found[part] = filed.scan(
            queries[part], np.tile(shares, (len(found[part]), 1)), count
        ).indices

    for_each_chunk(search, len(queries), _QUERIES_A_TASK, n_jobs)
    return found


def _probable_centres(queries: Array, centres: Array, count: int, n_jobs: int | None) -> Array:
    """As `_nearest_centres`, but very many centres are filed in cells of their own."""
    if len(centres) <= _MOST_SCANNED_CENTRES:
        return _nearest_centres(queries, centres, count, n_jobs)
    above, cells = make_cells(centres, 0, n_jobs)
    lists = InvertedLists(centres, above, cells[:, 0], np.arange(len(centres)))
    probed = _nearest_centres(queries, above, min(PROBED_CELLS, len(above)), n_jobs)
    found = lists.search(queries, count, n_jobs, probed).indices
    short = found[:, -1] < 0
    found[short] = _nearest_centres(queries[short], centres, count, n_jobs)
    return found


def make_cells(points: Array, seed: int, n_jobs: int | None) -> tuple[Array, Array]:
    """The cells' centres, numbered so that close cells are adjacent, and each point's nearest."""
    # Beyond 70,000 points, smaller cells leave each query fewer points to scan.
    growth = max(1, len(points) / 70_000) ** 0.25
    n_cells = int(2 * np.sqrt(len(points)) * growth)
    n_trained = int(40 * n_cells / growth**1.5)
    trained = points[np.random.default_rng(seed).permutation(len(points))[:n_trained]]
    centres, rows = trained[:n_cells].copy(), np.arange(len(trained) + 1)
    # scikit-learn's k-means varies with the number of threads.
    for _ in range(_K_MEANS_ROUNDS):
        cells = _probable_centres(trained, centres, 1, n_jobs)[:, 0]
        members = sparse.csr_array((np.ones(len(cells)), cells, rows), (len(cells), n_cells))
        sizes = np.bincount(cells, minlength=n_cells)[:, None]
        centres = np.where(sizes > 0, members.T @ trained / sizes.clip(1), centres).astype(
            points.dtype
        )
    centres = centres[leaves_list(ward(centres))]
    return centres, _probable_centres(points, centres, min(_OWN_PROBED_CELLS, n_cells), n_jobs)


class InvertedLists:
    """Searches the cells whose centres are nearest to a query."""

    def __init__(self, points: Array, centres: Array, cells: Array, tie_ranks: Array) -> None:
        self._centres, self._cells = centres, _Cells(points, cells, len(centres), tie_ranks)

    def search(
        self, queries: Array, count: int, n_jobs: int | None, probed: Array | None = None
    ) -> Neighbours:
        """`probed` are the queries' nearest cells. If those hold too few, the index is -1."""
        if probed is None:
            probed = nearest(
                queries, self._centres, min(PROBED_CELLS, len(self._centres)), n_jobs
            ).indices
        by_cell = np.argsort(probed[:, 0])
        found = Neighbours(np.empty((len(queries), count), int), np.empty((len(queries), count)))

        def search_chunk(part: slice) -> None:
            rows = by_cell[part]
            found.indices[rows], found.squared_distances[rows] = self._cells.scan(
                queries[rows], probed[rows], count
            )

        for_each_chunk(search_chunk, len(queries), _QUERIES_A_TASK, n_jobs)
        return found
