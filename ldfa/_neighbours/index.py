"""The neighbour index, which a model builds once and then queries."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ldfa._neighbours.approximate import InvertedLists, make_cells
from ldfa._neighbours.exact import Neighbours, nearest
from ldfa._neighbours.novelty import SAMPLED_ROWS, SCORED_NEIGHBOURS, mean_distances
from ldfa._types import Array

EXACT_SEARCH_LIMIT = 14_000  # Up to so many points, exact search takes a fraction of a second.


def random_ranks(count: int) -> Array:
    """The order in which to break ties. By position, a sorted file would show as structure."""
    return np.random.default_rng(0).permutation(count)


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    """Searches exactly, or within the nearest cells if it has any.

    Renaming a field changes the model format.
    """

    points: Array
    tie_ranks: Array  # of equally near points, the lowest rank comes first
    cell_centres: Array | None = None
    cells: Array | None = None
    # If the points are projections: how far each lies off the axes, and how those were shortened.
    residuals: Array | None = None
    gains: Array | None = None

    @classmethod
    def build(cls, points: Array) -> Self:
        """An exact index."""
        return cls(points, random_ranks(len(points)))

    def approximate_if_large(self, seed: int, n_jobs: int | None) -> Self:
        return self if len(self.points) <= EXACT_SEARCH_LIMIT else self.with_cells(seed, n_jobs)

    def with_cells(self, seed: int, n_jobs: int | None) -> Self:
        centres, probed = make_cells(self.points, seed, n_jobs)
        index = replace(self, cell_centres=centres, cells=probed[:, 0].copy())
        index._unused_probes.append(probed)
        return index

    def query(
        self, queries: Array, count: int, n_jobs: int | None = None, probed: Array | None = None
    ) -> Neighbours:
        """The `count` points nearest to each query, whatever the other queries are."""
        if self._lists is None:
            return nearest(queries, self.points, count, n_jobs, self.tie_ranks)
        found = self._lists.search(queries, count, n_jobs, probed)
        short = found.indices[:, -1] < 0
        if short.any():
            found.put(short, nearest(queries[short], self.points, count, n_jobs, self.tie_ranks))
        return found

    def self_and_nearest(self, n_neighbors: int, n_jobs: int | None = None) -> Neighbours:
        """Each point itself, then its `n_neighbors` nearest."""
        probed = self._unused_probes.pop() if self._unused_probes else None
        found = self.query(self.points, n_neighbors + 1, n_jobs, probed)
        # A tie at distance zero can put another point first.
        for point in np.flatnonzero(found.indices[:, 0] != np.arange(len(self.points))):
            others = found.indices[point] != point
            indices, squared = (table[point, others][:n_neighbors] for table in found)
            found.put(int(point), Neighbours(np.r_[point, indices], np.r_[0, squared]))
        return found

    def local_order(self) -> Array:
        """An order of the points in which those of one cell are together."""
        if self.cells is None:
            return np.arange(len(self.points))
        return np.argsort(self.cells, kind="stable")

    def full_distances(self, queries: Array, residuals: Array | None, found: Neighbours) -> Array:
        """The squared distances to the few nearest, with what a projection left out put back."""
        indices, squared = found.first(SCORED_NEIGHBOURS)
        if residuals is None or self.residuals is None or self.gains is None:
            return squared
        full = np.empty(squared.shape)
        for place, others in enumerate(indices.T):
            along = np.square((queries - self.points[others]) / self.gains).sum(axis=1)
            # Two rows leave the axes in unrelated directions, unless they are the same row.
            shared = np.where(squared[:, place] == 0, 2 * residuals * self.residuals[others], 0)
            full[:, place] = along + (residuals**2 + self.residuals[others] ** 2 - shared).clip(0)
        return full

    def nearest_others(self, chosen: Array, queries: Array, residuals: Array | None) -> Neighbours:
        """The few nearest to queries that stand for the `chosen` points, at full distances."""
        count = min(SCORED_NEIGHBOURS + 1, len(self.points))
        others = self.query(queries, count, -1).without(chosen)
        return Neighbours(others.indices, self.full_distances(queries, residuals, others))

    def spacing_of(self, indices: Array) -> Array:
        """Each of these points' mean distance to its few nearest others."""
        new = np.unique(indices[np.isnan(self._spacings[indices])])
        if len(new):
            residuals = None if self.residuals is None else self.residuals[new]
            found = self.nearest_others(new, self.points[new], residuals)
            self._spacings[new] = mean_distances(found.squared_distances)
        return self._spacings[indices]

    def remember_spacings(self, spacings: Array) -> None:
        """Keep the spacings of all the points, so that `spacing_of` need not search."""
        self._spacings[:] = spacings

    @cached_property
    def _unused_probes(self) -> list[Array]:
        """The points' nearest cells, kept only from making the cells to the first search."""
        return []

    @cached_property
    def _spacings(self) -> Array:
        return np.full(len(self.points), np.nan)

    @cached_property
    def random_subset(self) -> Array:
        return np.argsort(self.tie_ranks)[:SAMPLED_ROWS]

    @cached_property
    def _lists(self) -> InvertedLists | None:
        if self.cell_centres is None or self.cells is None:
            return None
        return InvertedLists(self.points, self.cell_centres, self.cells, self.tie_ranks)


def self_and_nearest(points: Array, n_neighbors: int, n_jobs: int | None = None) -> Neighbours:
    """Each point, then its `n_neighbors` nearest, for a method that keeps no index."""
    return NeighbourIndex.build(points).self_and_nearest(n_neighbors, n_jobs)
