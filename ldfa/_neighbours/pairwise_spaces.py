"""The two spaces that know only the distances between pairs of rows."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ldfa._neighbours import metrics, precomputed
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.metric_index import MetricIndex
from ldfa._neighbours.novelty import spacings_of
from ldfa._neighbours.precomputed import nearest_precomputed
from ldfa._neighbours.space import Matches, Space, distinct_rows
from ldfa._types import Array


class Built(NamedTuple):
    """A new space, and what building it found out about the samples."""

    space: "PairwiseSpace"
    data: Any
    first: Array  # as `distinct_rows` gives them
    inverse: Array
    found: Neighbours  # each sample's nearest others
    order: Array  # of the samples, in which neighbours are close together if that is known


class PairwiseSpace(Space):
    spacings: Array  # of every sample

    @classmethod
    @abstractmethod
    def build(
        cls, values: Any, metric: str, count_neighbours: Callable[[int], int], n_jobs: int | None
    ) -> Built:
        """Build the space. `count_neighbours` turns the number of samples into that to find."""

    @abstractmethod
    def pivot_points(self, data: Any, seed: int, n_jobs: int | None) -> Array:
        """Rough coordinates that keep the samples' long distances."""

    def spacing_of(self, indices: Array) -> Array:
        return self.spacings[indices]

    def as_matches(self, data: Any, found: Neighbours) -> Matches:
        return Matches(np.empty((data.shape[0], 0)), found, found.squared_distances, data)


@dataclass(frozen=True, eq=False)
class MetricSpace(PairwiseSpace):
    """The samples, under the Manhattan, Jaccard or Bray-Curtis distance.

    Renaming a field changes the model format.
    """

    samples: Any
    metric: str
    unit: float
    typical: float
    spacings: Array
    usual_isolation: Array
    is_exact: bool = True  # A model of format 4 or before was searched exactly, and still is.

    @classmethod
    def check(cls, values: Any, metric: str) -> None:
        """Negative amounts are refused as the rows are made `comparable`."""

    @classmethod
    def build(
        cls, values: Any, metric: str, count_neighbours: Callable[[int], int], n_jobs: int | None
    ) -> Built:
        rows = metrics.comparable(values, metric)
        # `distinct_rows` compares floats, which hold 53 of a digest's 64 bits.
        keys = precomputed.row_digests(rows) // 2**11 if sparse.issparse(rows) else rows
        first, inverse = distinct_rows(keys)
        samples = rows[first]
        unit = float(max(rows.max(), -rows.min())) if metric == "manhattan" else 1.0
        count = count_neighbours(len(first))
        index = MetricIndex(samples, metric, unit, n_jobs)
        found = index.nearest_others(samples, count, n_jobs)
        space = cls(samples, metric, unit, *spacings_of(found), is_exact=False)
        space._indexes.append(index)
        return Built(space, samples, first, inverse, found, index.local_order)

    @cached_property
    def _indexes(self) -> list[MetricIndex]:
        """The index, once it is built. A stored model builds it again for its first search."""
        return []

    def _index(self, n_jobs: int | None) -> MetricIndex:
        if not self._indexes:
            index = MetricIndex(self.samples, self.metric, self.unit, n_jobs, self.is_exact)
            self._indexes.append(index)
        return self._indexes[0]

    def pivot_points(self, data: Any, seed: int, n_jobs: int | None) -> Array:
        pivots = metrics.Rows.of(data[precomputed.pivots(data.shape[0], seed)], self.metric)
        lengths = metrics.from_all(metrics.Rows.of(data, self.metric), pivots, n_jobs)
        return precomputed.from_pivots(lengths)

    def columns(self, values: Any) -> Any:
        return metrics.comparable(values, self.metric, like=self.samples)

    def nearest_others(self, data: Any, count: int) -> Neighbours:
        return self._index(-1).nearest_others(data, count, -1)

    def nearest_among(self, matches: Matches, chosen: Array, count: int) -> Neighbours:
        index = MetricIndex(self.samples[chosen], self.metric, self.unit, -1)
        found = index.query(matches.given, min(count, len(chosen)), -1)
        return found._replace(indices=chosen[found.indices])

    def search(self, values: Any, count: int, n_jobs: int | None) -> Matches:
        rows = self.columns(values)
        found = self._index(n_jobs).query(rows, min(count, len(self.spacings)), n_jobs)
        return self.as_matches(rows, found)


@dataclass(frozen=True, eq=False)
class DistanceSpace(PairwiseSpace):
    """What a fit on precomputed distances keeps. New rows come as distances to the training rows.

    Renaming a field changes the model format.
    """

    has_features = False
    metric = "precomputed"

    first: Array
    inverse: Array
    unit: float
    typical: float
    spacings: Array
    usual_isolation: Array
    digests: Array | None = None  # of the training rows, by which they are known again
    zeros_are_gaps: bool = False

    @classmethod
    def check(cls, values: Any, metric: str) -> None:
        precomputed.check_distances(values, square=True)

    @classmethod
    def build(
        cls, values: Any, metric: str, count_neighbours: Callable[[int], int], n_jobs: int | None
    ) -> Built:
        distances, zeros_are_gaps = precomputed.repaired(values)
        first, inverse = precomputed.coinciding(distances)
        count = count_neighbours(len(first))
        if len(first) < len(inverse):
            distances = precomputed.with_columns_merged(distances, first, inverse)[first]
        unit = float(values.max())
        found = nearest_precomputed(distances, count, unit, skip_diagonal=True)
        if not np.isfinite(found.squared_distances).any():
            raise ValueError("The graph links no two different samples. Give it more neighbours.")
        digests = precomputed.row_digests(values)
        space = cls(first, inverse, unit, *spacings_of(found), digests, zeros_are_gaps)
        return Built(space, distances, first, inverse, found, np.arange(len(first)))

    def pivot_points(self, data: Any, seed: int, n_jobs: int | None) -> Array:
        pivots = precomputed.pivots(data.shape[0], seed)
        return precomputed.from_pivots(precomputed.distances_to(data, pivots))

    def part_of(self, data: Any, chosen: Array) -> Any:
        return data[chosen][:, chosen]

    def nearest_others(self, data: Any, count: int) -> Neighbours:
        return nearest_precomputed(data, count, self.unit, skip_diagonal=True)

    def nearest_among(self, matches: Matches, chosen: Array, count: int) -> Neighbours:
        found = nearest_precomputed(matches.given[:, chosen], min(count, len(chosen)), self.unit)
        return found._replace(indices=chosen[found.indices])

    def search(self, values: Any, count: int, n_jobs: int | None) -> Matches:
        precomputed.check_distances(values, square=False)
        distances = precomputed.zeros_as_far(values) if self.zeros_are_gaps else values
        distances = precomputed.with_columns_merged(distances, self.first, self.inverse)
        found = nearest_precomputed(distances, min(count, len(self.first)), self.unit)
        if self.digests is not None:
            # A graph need not link a training row to itself, so its sample is put first here.
            known = dict(zip(self.digests.tolist(), self.inverse, strict=True))
            digests = precomputed.row_digests(values).tolist()
            samples = np.array([known.get(digest, -1) for digest in digests])
            lacking = (samples >= 0) & (found.indices[:, 0] != samples)
            for table in found:
                table[lacking] = np.roll(table[lacking], 1, axis=1)
            found.indices[lacking, 0] = samples[lacking]
            found.squared_distances[lacking, 0] = 0
        return self.as_matches(distances, found)
