"""What a fit keeps under the Manhattan, Jaccard or Bray-Curtis distance: its distinct rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from ldfa._checks.data import densified
from ldfa._neighbours import metrics, precomputed
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.novelty import spacings_of
from ldfa._neighbours.space import Matches, Space, Spaced, distinct_rows, space_from_fields
from ldfa._types import Array


@dataclass(frozen=True, eq=False)
class MetricSpace(Spaced):
    """The samples of a metric that compares every pair.

    Renaming a field changes the model format.
    """

    samples: Any
    metric: str
    unit: float  # by which all distances are divided
    typical: float
    spacings: Array
    usual_isolation: Array
    n_axes: ClassVar = 0

    @classmethod
    def build(
        cls, values: Any, metric: str, count_neighbours: Callable[[int], int], n_jobs: int | None
    ) -> tuple[Self, Array, Array, Neighbours]:
        """The space, the `first` and `inverse` of `distinct_rows`, and each sample's nearest."""
        rows = metrics.comparable(values, metric)
        first, inverse = distinct_rows(precomputed.row_digests(rows) // 2**11)
        samples, unit = rows[first], float(abs(rows).max()) if metric == "manhattan" else 1.0
        count = count_neighbours(len(first))
        found = metrics.nearest_by(samples, samples, metric, count, unit, n_jobs)
        return cls(samples, metric, unit, *spacings_of(*found)), first, inverse, found

    def pivot_points(self, seed: int) -> Array:
        pivots = self.samples[precomputed.pivots(self.samples.shape[0], seed)]
        return precomputed.from_pivots(metrics.between(self.samples, pivots, self.metric))

    def columns(self, values: Any) -> Any:
        return metrics.comparable(values, self.metric)

    def own_neighbours(self, samples: Any, count: int) -> Neighbours:
        return metrics.nearest_by(samples, samples, self.metric, count, self.unit, -1)

    def own_matches(self, samples: Any, found: Neighbours) -> Matches:
        return Matches(np.empty((samples.shape[0], 0)), found, found.squared_distances, samples)

    def nearest_among(self, matches: Matches, chosen: Array, count: int) -> Neighbours:
        voters, count = self.samples[chosen], min(count, len(chosen))
        found = metrics.nearest_by(matches.given, voters, self.metric, count, self.unit, -1)
        return found._replace(indices=chosen[found.indices])

    def search(self, values: Any, count: int, n_jobs: int | None) -> Matches:
        alike = sparse.csr_array if sparse.issparse(self.samples) else densified
        rows, count = self.columns(alike(values)), min(count, len(self.spacings))
        found = metrics.nearest_by(rows, self.samples, self.metric, count, self.unit, n_jobs)
        return self.own_matches(rows, found)


def any_space_from_fields(**fields: Any) -> Space:
    return MetricSpace(**fields) if "metric" in fields else space_from_fields(**fields)
