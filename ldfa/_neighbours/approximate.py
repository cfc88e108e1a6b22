"""Approximate neighbours for large data: a query scans only its nearest k-means cells."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import leaves_list, ward

from ldfa._compute.kernels import kernel
from ldfa._compute.simd import LANES, lanes_within, load, lowest_bit, multiply_add, splat, store
from ldfa._compute.threads import for_each_chunk
from ldfa._neighbours.exact import Neighbours, nearest
from ldfa._types import Array

PROBED_CELLS = 16
_K_MEANS_ROUNDS = 5
_QUERIES_A_TASK = 1024
_STRIP = 2 * LANES  # points that are measured at once. Cells are padded to whole strips
_CENTRES_A_CELL = 128  # so many stay in the fastest cache


@kernel
def _scan(
    queries: Array,
    visits: tuple[Array, Array],
    lists: tuple[Array, Array, Array],
    ranks: Array,
    found: Neighbours,
) -> None:
    """For each visit of a query to a cell, enter the cell's points among the query's nearest."""
    (starts, members, strips), (indices, distances) = lists, found
    width, last = queries.shape[1], indices.shape[1] - 1
    squared = np.empty((1, _STRIP), np.float32)
    for visit, row in enumerate(visits[0]):
        for strip in range(starts[visits[1][visit]], starts[visits[1][visit] + 1]):
            left = right = odd_left = odd_right = splat(0)
            for f in range(0, width, 2):  # four sums, so that none waits for the one before
                a = load(strips, strip, f * _STRIP) - queries[row, f]
                b = load(strips, strip, f * _STRIP + LANES) - queries[row, f]
                c = load(strips, strip, f * _STRIP + _STRIP) - queries[row, f + 1]
                d = load(strips, strip, f * _STRIP + _STRIP + LANES) - queries[row, f + 1]
                left, right = multiply_add(a, a, left), multiply_add(b, b, right)
                odd_left, odd_right = multiply_add(c, c, odd_left), multiply_add(d, d, odd_right)
            left, right = left + odd_left, right + odd_right
            near = lanes_within(left, distances[row, last])
            near |= lanes_within(right, distances[row, last]) << LANES
            if near:
                store(squared, 0, 0, left)
                store(squared, 0, LANES, right)
            while near:
                lane, near = lowest_bit(near), near & (near - 1)
                index, distance, place = members[strip, lane], squared[0, lane], last + 1
                while place > 0 and (
                    distances[row, place - 1] > distance
                    or (
                        distances[row, place - 1] == distance
                        and ranks[indices[row, place - 1]] > ranks[index]
                    )
                ):
                    place -= 1
                    if place < last:
                        indices[row, place + 1] = indices[row, place]
                        distances[row, place + 1] = distances[row, place]
                if place <= last:
                    indices[row, place], distances[row, place] = index, distance


def _in_pairs(rows: Array) -> Array:
    return np.pad(rows.astype(np.float32, copy=False), ((0, 0), (0, rows.shape[1] % 2)))


class _Cells:
    """Points filed by cell, a feature at a time, so that a scan fills the vector registers."""

    def __init__(self, points: Array, cells: Array, n_cells: int, tie_ranks: Array) -> None:
        sizes, order = np.bincount(cells, minlength=n_cells), np.argsort(cells, kind="stable")
        starts = np.r_[0, np.cumsum(-(-sizes // _STRIP))]
        shifts = _STRIP * starts[:-1] - np.cumsum(sizes) + sizes
        members = np.full(_STRIP * starts[-1], -1)
        members[np.arange(len(order)) + np.repeat(shifts, sizes)] = order
        filed = _in_pairs(points)[members]
        filed[members < 0] = np.nan  # which is never among the nearest
        strips = filed.reshape(starts[-1], _STRIP, -1).transpose(0, 2, 1).reshape(starts[-1], -1)
        self._lists = starts, members.reshape(-1, _STRIP), np.ascontiguousarray(strips)
        self._ranks = tie_ranks

    def scan(self, queries: Array, probed: Array, count: int) -> Neighbours:
        """Each query's nearest in its `probed` cells. Where those hold too few, the index is -1."""
        cells, shape = probed.ravel(), (len(queries), count)
        # Its first cell gives a query a tight bound. Then a cell at a time stays in cache.
        later = np.arange(len(cells)) % probed.shape[1] > 0
        keys = cells + later * len(self._lists[0])
        order = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")
        found = Neighbours(np.full(shape, -1), np.full(shape, np.inf, np.float32))
        visits = order // probed.shape[1], cells[order]
        _scan(_in_pairs(queries), visits, self._lists, self._ranks, found)
        return found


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
        cells = _nearest_centres(trained, centres, 1, n_jobs)[:, 0]
        members = sparse.csr_array((np.ones(len(cells)), cells, rows), (len(cells), n_cells))
        sizes = np.bincount(cells, minlength=n_cells)[:, None]
        centres = np.where(sizes > 0, members.T @ trained / sizes.clip(1), centres).astype(
            points.dtype
        )
    centres = centres[leaves_list(ward(centres))]
    return centres, _nearest_centres(points, centres, min(PROBED_CELLS, n_cells), n_jobs)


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
