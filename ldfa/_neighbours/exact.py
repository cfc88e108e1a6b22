"""Exact nearest neighbours, in chunks, the same whatever the batch or the thread count."""

from typing import Any, NamedTuple

import numpy as np

from ldfa._compute.kernels import inner_kernel, kernel, reordering_kernel
from ldfa._compute.threads import for_each_chunk
from ldfa._types import Array

_CHUNK_PAIRS = 2**22
_SCREENED = 64  # So many points are screened at a time, in a loop without branches.


class Neighbours(NamedTuple):
    """The neighbours of some queries, with a row for each query and the nearest first."""

    indices: Array
    squared_distances: Array

    @classmethod
    def empty(cls, n_queries: int, count: int) -> "Neighbours":
        return cls(np.empty((n_queries, count), int), np.empty((n_queries, count)))

    def put(self, queries: Array | slice | int, found: "Neighbours") -> None:
        self.indices[queries], self.squared_distances[queries] = found

    def of(self, queries: Array | slice) -> "Neighbours":
        return Neighbours(self.indices[queries], self.squared_distances[queries])

    def first(self, count: int) -> "Neighbours":
        return Neighbours(self.indices[:, :count], self.squared_distances[:, :count])

    def without_self(self) -> "Neighbours":
        """Drop the first column, where each point was found as its own nearest."""
        return Neighbours(self.indices[:, 1:], self.squared_distances[:, 1:])

    def without(self, selves: Array) -> "Neighbours":
        """Drop the point that each query stands for, or else its furthest unless that is all."""
        self_last = np.argsort(self.indices == selves[:, None], axis=1, kind="stable")
        return self.at(self_last[:, : max(1, self_last.shape[1] - 1)])

    def at(self, places: Array) -> "Neighbours":
        """Keep the columns that each query's row of `places` names."""
        return Neighbours(*(np.take_along_axis(table, places, axis=1) for table in self))

    def renumbered(self, order: Array) -> "Neighbours":
        """The same neighbours of points among themselves, once the points are in this `order`."""
        numbers = np.argsort(order).astype(np.int32)
        return Neighbours(numbers[self.indices[order]], self.squared_distances[order])


@reordering_kernel
def squared_distance(a: Array, b: Array) -> float:
    total = a[0] - a[0]  # This zero has the arrays' precision.
    for j in range(len(a)):
        total += (a[j] - b[j]) * (a[j] - b[j])
    return total


@inner_kernel
def enter(indices: Array, distances: Array, ranks: Array, index: int, distance: float) -> None:
    """Put a candidate into a sorted list, if it belongs there."""
    place = len(distances)
    while place > 0 and (
        distances[place - 1] > distance
        or (distances[place - 1] == distance and ranks[indices[place - 1]] > ranks[index])
    ):
        place -= 1
        if place + 1 < len(distances):
            indices[place + 1], distances[place + 1] = indices[place], distances[place]
        indices[place], distances[place] = index, distance


@kernel
def _select(
    queries: Array,
    points: Array,
    bounds: tuple[Array, Array, Array],
    ranks: Array,
    found: Neighbours,
) -> None:
    query_norms, point_norms, products = bounds
    for row in range(len(queries)):
        indices, distances = found.indices[row], found.squared_distances[row]
        query_norm = query_norms[row]
        worst = np.inf
        for first in range(0, len(points), _SCREENED):
            run = range(np.uint64(first), np.uint64(min(first + _SCREENED, len(points))))
            # The matrix product's rounding depends on the batch, so it only rules points out.
            hits = 0
            for j in run:
                hits += query_norm + point_norms[j] - 2 * products[row, j] <= worst
            if not hits:
                continue
            for j in run:
                if query_norm + point_norms[j] - 2 * products[row, j] <= worst:
                    distance = squared_distance(queries[row], points[j])
                    enter(indices, distances, ranks, np.int64(j), distance)  # type: ignore[arg-type]
                    worst = distances[-1]


def nearest(
    queries: Array,
    points: Array,
    count: int,
    n_jobs: int | None = None,
    tie_ranks: Array | None = None,
    shadows: tuple[Array, Any] | None = None,
) -> Neighbours:
    """The `count` points nearest to each query. Ties go to the lower of `tie_ranks`, or index.

    `shadows` stand in for the queries and the points where pairs are ruled out. If their products
    are never lower than the true ones, they change no result.
    """
    points = np.ascontiguousarray(points)
    queries = np.ascontiguousarray(queries, points.dtype)
    ranks = np.arange(len(points)) if tie_ranks is None else tie_ranks
    shape = (len(queries), count)
    found = Neighbours(np.tile(np.arange(count), (len(queries), 1)), np.full(shape, np.inf))
    slack = np.float64(1 - (points.shape[1] + 4) * 2 * float(np.finfo(points.dtype).eps))

    def lowered_norms(rows: Array) -> Array:
        return slack * np.einsum("ij,ij->i", rows, rows)

    point_norms = lowered_norms(points)
    left, right = shadows or (queries, points)

    def search(part: slice) -> None:
        products = np.ascontiguousarray(left[part] @ right.T)
        bounds = lowered_norms(queries[part]), point_norms, products
        _select(queries[part], points, bounds, ranks, found.of(part))

    for_each_chunk(search, len(queries), min(256, _CHUNK_PAIRS // len(points)), n_jobs)
    return found
