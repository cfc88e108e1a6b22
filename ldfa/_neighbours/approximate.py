"""Approximate neighbours for large data: a query scans only its nearest k-means cells."""

from math import ceil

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
    plus_square,
    splat,
    store,
)
from ldfa._compute.threads import for_each_chunk
from ldfa._neighbours.exact import Neighbours
from ldfa._types import Array

PROBED_CELLS = 16
_PROBED_CELLS_IN_A_FIT = 12  # Fewer will do, because a link needs only one end to find it.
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
        current = keys[row, place]
        keys[row, place] = min(current, max(before, key))
        before = current


@inner_kernel
def _measure(queries: Array, rows: Array, strips: Array, strip: int, squared: Array) -> None:
    """Write the squared distances from three queries to a strip, which is read only once."""
    a, b, c = np.uint64(rows[0]), np.uint64(rows[1]), np.uint64(rows[2])
    a1 = a2 = b1 = b2 = c1 = c2 = splat(0)
    for f in range(queries.shape[1]):
        left, right = load(strips, strip, f * _STRIP), load(strips, strip, f * _STRIP + LANES)
        a1, a2 = plus_square(a1, left - queries[a, f]), plus_square(a2, right - queries[a, f])
        b1, b2 = plus_square(b1, left - queries[b, f]), plus_square(b2, right - queries[b, f])
        c1, c2 = plus_square(c1, left - queries[c, f]), plus_square(c2, right - queries[c, f])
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
    visitors, cells = visits
    starts, ranks, strips = lists
    rows = np.zeros(3, np.int64)  # Up to three queries visit a cell together.
    squared = np.empty((3, _STRIP), np.float32)
    squared_bits, key_halves = squared.view(np.int32), keys.view(np.float32)
    visit = 0
    while visit < len(cells):
        cell = cells[visit]
        n_rows = 0
        while n_rows < 3 and visit < len(cells) and cells[visit] == cell:
            rows[n_rows] = visitors[visit]
            n_rows += 1
            visit += 1
        for strip in range(starts[cell], starts[cell + 1]):
            _measure(queries, rows, strips, strip, squared)
            for slot in range(n_rows):
                worst = key_halves[rows[slot], 2 * count - 1]
                near = lanes_within(load(squared, slot, 0), worst)
                near |= lanes_within(load(squared, slot, LANES), worst) << LANES
                while near:
                    lane = lowest_bit(near)
                    near &= near - 1  # This clears the lowest bit.
                    key = int(squared_bits[slot, lane]) << 32 | ranks[strip, lane]
                    _enter(keys, rows[slot], key)


class _Cells:
    """Points filed by cell, a feature at a time, so that a scan fills the vector registers."""

    def __init__(self, points: Array, cells: Array, n_cells: int, tie_ranks: Array) -> None:
        sizes = np.bincount(cells, minlength=n_cells)
        order = np.argsort(cells, kind="stable")
        starts = np.r_[0, np.cumsum((sizes + _STRIP - 1) // _STRIP)]  # each cell's first strip
        shifts = _STRIP * starts[:-1] - np.cumsum(sizes) + sizes
        members = np.full(_STRIP * starts[-1], -1)
        members[np.arange(len(order)) + np.repeat(shifts, sizes)] = order
        filed = points[members].astype(np.float32, copy=False)
        filed[members < 0] = np.nan  # The padding is then never among the nearest.
        strips = filed.reshape(starts[-1], _STRIP, -1).transpose(0, 2, 1).reshape(starts[-1], -1)
        self._lists = starts, tie_ranks[members].reshape(-1, _STRIP), aligned(strips)
        self._point_of_rank = np.r_[np.argsort(tie_ranks), -1]

    def scan(self, queries: Array, probed: Array, count: int) -> Neighbours:
        """Each query's nearest in its `probed` cells. Where those hold too few, the index is -1."""
        cells = probed.ravel()
        # Its first cell gives a query a tight bound. Then a cell at a time stays in cache.
        later = np.arange(len(cells)) % probed.shape[1] > 0
        keys = np.where(later, cells + len(self._lists[0]), cells)
        order = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")
        visits = order // probed.shape[1], cells[order]
        width = 1 if count == 1 else 4 * ceil(count / 4)  # Keys shift four at a time.
        best = np.full((len(queries), width), _NO_POINT)
        _scan(np.ascontiguousarray(queries, np.float32), visits, self._lists, count, best)
        ranks, distances = best.view(np.int32)[:, ::2], best.view(np.float32)[:, 1::2]
        return Neighbours(self._point_of_rank[ranks], distances).first(count)


class _Centres:
    """Finds a query's nearest centres among them all."""

    def __init__(self, centres: Array) -> None:
        numbers = np.arange(len(centres))
        self._count = len(centres)
        # Dealt out in turn, each share of the centres covers the whole space.
        self._shares = np.arange(ceil(len(centres) / _CENTRES_A_CELL))
        self._filed = _Cells(centres, numbers % len(self._shares), len(self._shares), numbers)

    def nearest(self, queries: Array, count: int, n_jobs: int | None) -> Array:
        found = np.empty((len(queries), min(count, self._count)), int)

        def search(part: slice) -> None:
            every_share = np.tile(self._shares, (len(found[part]), 1))
            found[part] = self._filed.scan(queries[part], every_share, found.shape[1]).indices

        for_each_chunk(search, len(queries), _QUERIES_A_TASK, n_jobs)
        return found


def _probable_centres(queries: Array, centres: Array, count: int, n_jobs: int | None) -> Array:
    """Each query's nearest centres. Very many centres are filed in cells of their own."""
    if len(centres) <= _MOST_SCANNED_CENTRES:
        return _Centres(centres).nearest(queries, count, n_jobs)
    above, cells = make_cells(centres, 0, n_jobs)
    lists = InvertedLists(centres, above, cells[:, 0], np.arange(len(centres)))
    found = lists.search(queries, count, n_jobs).indices
    short = found[:, -1] < 0
    found[short] = _Centres(centres).nearest(queries[short], count, n_jobs)
    return found


def make_cells(points: Array, seed: int, n_jobs: int | None) -> tuple[Array, Array]:
    """The cells' centres, numbered so that close cells are adjacent, and each point's nearest."""
    # Beyond 70,000 points, smaller cells leave each query fewer points to scan.
    growth = max(1, len(points) / 70_000) ** 0.25
    n_cells = int(2 * np.sqrt(len(points)) * growth)
    n_trained = int(40 * n_cells / growth**1.5)
    trained = points[np.random.default_rng(seed).permutation(len(points))[:n_trained]]
    centres = trained[:n_cells].copy()
    rows = np.arange(len(trained) + 1)
    # scikit-learn's k-means varies with the number of threads.
    for _ in range(_K_MEANS_ROUNDS):
        cells = _probable_centres(trained, centres, 1, n_jobs)[:, 0]
        members = sparse.csr_array((np.ones(len(cells)), cells, rows), (len(cells), n_cells))
        sizes = np.bincount(cells, minlength=n_cells)[:, None]
        means = members.T @ trained / sizes.clip(1)
        centres = np.where(sizes > 0, means, centres).astype(points.dtype)
    centres = centres[leaves_list(ward(centres))]
    return centres, _probable_centres(points, centres, min(_PROBED_CELLS_IN_A_FIT, n_cells), n_jobs)


class InvertedLists:
    """Searches the cells whose centres are nearest to a query."""

    def __init__(self, points: Array, centres: Array, cells: Array, tie_ranks: Array) -> None:
        self._centres = _Centres(centres)
        self._cells = _Cells(points, cells, len(centres), tie_ranks)

    def search(
        self, queries: Array, count: int, n_jobs: int | None, probed: Array | None = None
    ) -> Neighbours:
        """Search each query's `probed` or nearest cells. If they hold too few, the index is -1."""
        if probed is None:
            probed = self._centres.nearest(queries, PROBED_CELLS, n_jobs)
        by_cell = np.argsort(probed[:, 0])
        found = Neighbours.empty(len(queries), count)

        def search_chunk(part: slice) -> None:
            rows = by_cell[part]
            found.put(rows, self._cells.scan(queries[rows], probed[rows], count))

        for_each_chunk(search_chunk, len(queries), _QUERIES_A_TASK, n_jobs)
        return found
