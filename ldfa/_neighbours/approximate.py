"""Approximate neighbours for large data: a query scans only its nearest k-means cells."""

import numpy as np
from scipy.cluster.hierarchy import leaves_list, ward

from ldfa._compute.kernels import inner_kernel, kernel
from ldfa._compute.threads import for_each_chunk
from ldfa._neighbours.exact import Neighbours, enter, nearest
from ldfa._types import Array

PROBED_CELLS = 16
_K_MEANS_ROUNDS = 8
_QUERIES_A_TASK = 1024
_LANES = 32  # cells are padded to a multiple, since a loop's remainder runs a point at a time


def make_cells(points: Array, seed: int, n_jobs: int | None) -> tuple[Array, Array]:
    """The cells' centres, numbered so that close cells are adjacent, and each point's cell."""
    # Beyond 70,000 points, smaller cells leave each query fewer points to scan.
    growth = max(1, len(points) / 70_000) ** 0.25
    n_cells = int(2 * np.sqrt(len(points)) * growth)
    n_trained = int(50 * n_cells / growth**1.5)
    trained = points[np.random.default_rng(seed).permutation(len(points))[:n_trained]]
    centres = trained[:n_cells].copy()
    # scikit-learn's k-means varies with the number of threads.
    for _ in range(_K_MEANS_ROUNDS):
        cells, sums = nearest(trained, centres, 1, n_jobs).indices[:, 0], np.zeros(centres.shape)
        np.add.at(sums, cells, trained.astype(np.float64))
        sizes = np.bincount(cells, minlength=n_cells)[:, None]
        centres = np.where(sizes > 0, sums / sizes.clip(1), centres).astype(points.dtype)
    centres = centres[leaves_list(ward(centres))]
    return centres, nearest(points, centres, 1, n_jobs).indices[:, 0]


@inner_kernel
def _measure(query: Array, blocks: Array, first: int, squared: Array) -> None:
    """The squared distances to a cell's points, taking four features in each pass over them."""
    size = len(squared)
    for f in range(0, len(query), 4):
        q0, q1, q2, q3, column = (
            query[f],
            query[f + 1],
            query[f + 2],
            query[f + 3],
            first + f * size,
        )
        for place in range(size):
            # Unsigned indices need no check, so the loop is vectorised.
            a = q0 - blocks[np.uint64(column + place)]
            b = q1 - blocks[np.uint64(column + size + place)]
            c = q2 - blocks[np.uint64(column + 2 * size + place)]
            d = q3 - blocks[np.uint64(column + 3 * size + place)]
            squared[place] += (a * a + b * b) + (c * c + d * d)


@kernel
def _scan(
    queries: Array,
    visits: tuple[Array, Array],
    lists: tuple[Array, Array, Array],
    ranks: Array,
    found: Neighbours,
) -> None:
    """For each visit of a query to a cell, enter the cell's points among the query's nearest."""
    starts, members, blocks = lists
    buffer = np.empty(np.diff(starts).max(), blocks.dtype)
    for visit, row in enumerate(visits[0]):
        first, stop = starts[visits[1][visit]], starts[visits[1][visit] + 1]
        squared = buffer[: stop - first]
        squared[:] = 0
        _measure(queries[row], blocks, first * queries.shape[1], squared)
        indices, distances = found.indices[row], found.squared_distances[row]
        worst = distances[-1]
        for place in range(len(squared)):
            if squared[place] <= worst:
                enter(indices, distances, ranks, members[first + place], squared[place])
                worst = distances[-1]


def _in_fours(rows: Array) -> Array:
    return np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))


class InvertedLists:
    """The points filed by cell, a feature at a time, so that a scan fills the vector registers."""

    def __init__(self, points: Array, centres: Array, cells: Array, tie_ranks: Array) -> None:
        self._centres, self._ranks = centres, tie_ranks
        sizes = np.bincount(cells, minlength=len(centres))
        filed = np.split(np.argsort(cells, kind="stable"), sizes.cumsum()[:-1])
        filed = [np.pad(own, (0, -len(own) % _LANES), constant_values=-1) for own in filed]
        # The padding is NaN, which is never among the nearest.
        blocks = [np.where(own >= 0, _in_fours(points[own]).T, np.nan).ravel() for own in filed]
        starts = np.cumsum([0, *map(len, filed)])
        self._lists = starts, np.concatenate(filed), np.concatenate(blocks)

    def search(self, queries: Array, count: int, n_jobs: int | None) -> Neighbours:
        """The nearest in each query's nearest cells. Where those hold too few, the index is -1."""
        queries = np.ascontiguousarray(queries, self._lists[2].dtype)
        n_probed = min(PROBED_CELLS, len(self._centres))
        probed = nearest(queries, self._centres, n_probed, n_jobs).indices
        by_cell = np.argsort(probed[:, 0])
        found = Neighbours(np.empty((len(queries), count), int), np.empty((len(queries), count)))

        def search_chunk(part: slice) -> None:
            rows = by_cell[part]
            cells, shape = probed[rows].ravel(), (len(rows), count)
            # Its own cell first gives a query a tight bound. Then a cell at a time stays in cache.
            order = np.lexsort([cells, np.arange(len(cells)) % n_probed > 0])
            visits = order // n_probed, cells[order]
            own = Neighbours(np.full(shape, -1), np.full(shape, np.inf))
            _scan(_in_fours(queries[rows]), visits, self._lists, self._ranks, own)
            found.indices[rows], found.squared_distances[rows] = own

        for_each_chunk(search_chunk, len(queries), _QUERIES_A_TASK, n_jobs)
        return found
