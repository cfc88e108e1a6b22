"""What a fit keeps in order to find new rows' neighbours: its rows, or facts about its distances.

Equal rows are kept once. A *sample* is one of the distinct rows.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
from sklearn.utils.extmath import row_norms

from ldfa._checks.data import unit_rows
from ldfa._compute.threads import chunks
from ldfa._neighbours import precomputed
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import NeighbourIndex
from ldfa._neighbours.novelty import (
    SAMPLED_ROWS,
    Belonging,
    isolation,
    mean_distances,
    spacings_of,
    typical_spacing,
)
from ldfa._neighbours.projection import Projection
from ldfa._types import Array

_ROUNDING = 1e-5  # Sums in single precision differ by well under this share of a row's length.


def distinct_rows(values: Array) -> tuple[Array, Array]:
    """Return `(first, inverse)`, so that `values[first][inverse] == values`, in the rows' order."""
    rows = np.ascontiguousarray(values + 0.0).reshape(len(values), -1)  # -0.0 becomes 0.0
    # Nearly always a sum of each row's bits, with odd weights, shows that all are distinct.
    bits: Array = rows.view(np.uint32 if rows.itemsize >= 4 else np.uint16)
    weights = np.random.default_rng(0).integers(2**62, size=bits.shape[1], dtype=np.uint64) * 2 + 1
    sums = np.concatenate(
        [bits[part] @ weights for part in chunks(len(bits), 2**18 // bits.shape[1])]
    )
    earliest, shared = np.arange(len(rows)), pd.Series(sums).duplicated(keep=False).to_numpy()
    seen: dict[bytes, int] = {}
    earliest[shared] = [seen.setdefault(rows[row].tobytes(), row) for row in earliest[shared]]
    return np.unique(earliest, return_inverse=True)


class Matches(NamedTuple):
    """New rows and their nearest samples."""

    rows: Array  # as projected; they have no columns if only distances were given
    found: Neighbours
    distances: Array  # squared, to the few nearest, on all the features
    given: Any = None  # their distances to all the samples, or what those are measured from


class Spaced:
    """What follows from knowing how far the samples lie from one another."""

    typical: float  # the median of the samples' spacings
    usual_isolation: Array  # in order
    spacings: Array

    def spacing_of(self, indices: Array) -> Array:
        """Each of these samples' mean distance to its few nearest others."""
        return self.spacings[indices]

    def part_of(self, data: Any, chosen: Array) -> Any:
        return data[chosen]

    def pair_distances(self, training: Any, pairs: Array) -> Array:
        """Between pairs of training rows, if there is more to them than the graph has seen."""
        return np.zeros(len(pairs))

    def novelty(self, squared_distances: Array) -> Array:
        """About one for a row like the training rows, and more for one unlike them."""
        return mean_distances(squared_distances) / self.typical

    def belonging(self, indices: Array, squared_distances: Array) -> Belonging:
        """Of rows with these nearest samples. One that equals a sample is not isolated at all."""
        own, new = np.zeros(len(indices)), squared_distances[:, 0] > 0
        own[new] = isolation(indices[new], squared_distances[new], self.spacing_of, self.typical)
        return Belonging(own, self.usual_isolation)


@dataclass(frozen=True, eq=False)
class FeatureSpace(Spaced):
    """The samples, projected and indexed.

    Renaming a field changes the model format.
    """

    projection: Projection
    index: NeighbourIndex
    cosine: bool = False  # whether rows are first scaled to length one
    centred: bool = False  # whether each loses its mean before that, for their correlation
    metric: ClassVar = "euclidean"  # between the samples

    @classmethod
    def build(
        cls, values: Any, projection: Projection, n_jobs: int | None
    ) -> tuple[Self, Array, Array]:
        """The space of these rows, with the `first` and `inverse` of `distinct_rows`."""
        projected, residuals = projection.with_residuals(values, n_jobs)
        first, inverse = distinct_rows(projected)
        index = NeighbourIndex.build(projected[first])
        if residuals is not None:
            index = replace(index, residuals=residuals[first], gains=projection.gains)
        return cls(projection, index), first, inverse

    @property
    def samples(self) -> Array:
        return self.index.points

    @property
    def unit(self) -> float:
        return self.projection.scale

    @property
    def n_axes(self) -> int:
        """How many principal axes the rows are taken onto, if any."""
        return 0 if self.projection.axes is None else len(self.projection.axes)

    def approximate_if_large(self, seed: int, n_jobs: int | None) -> Self:
        return replace(self, index=self.index.approximate_if_large(seed, n_jobs))

    def columns(self, values: Any) -> Any:
        """The features of some rows, as they are compared."""
        return unit_rows(values, self.centred) if self.cosine else values

    def own_neighbours(self, samples: Array, count: int) -> Neighbours:
        return Neighbours(*(table[:, 1:] for table in self.index.query_own(count, -1)))

    def own_matches(self, samples: Array, found: Neighbours) -> Matches:
        distances = self.index.full_distances(samples, self.index.residuals, found)
        self.index.remember_spacings(mean_distances(distances))
        return Matches(samples, found, distances)

    def nearest_among(self, matches: Matches, chosen: Array, count: int) -> Neighbours:
        index = NeighbourIndex.build(self.samples[chosen]).approximate_if_large(0, -1)
        found = index.query(matches.rows, min(count, len(chosen)), -1)
        return found._replace(indices=chosen[found.indices])

    def pair_distances(self, training: Any, pairs: Array) -> Array:
        """Between these pairs of training rows, on all their features."""
        apart = np.empty(len(pairs))
        for part in chunks(len(pairs), SAMPLED_ROWS):
            one, other = (self.columns(training[ends]).astype(float) for ends in pairs[part].T)
            apart[part] = row_norms((one - other) / self.unit)
        return apart

    def spacing_of(self, indices: Array) -> Array:
        return self.index.spacing_of(indices)

    @cached_property
    def typical(self) -> float:  # type: ignore[override]
        return typical_spacing(self.spacing_of(self.index.sample))

    @cached_property
    def usual_isolation(self) -> Array:  # type: ignore[override]
        index, chosen = self.index, self.index.sample
        as_if_new = self.projection.as_if_left_out(index.points, index.residuals, chosen)
        found = index.nearest_others(chosen, *as_if_new, -1)
        return np.sort(isolation(*found, self.spacing_of, self.typical))

    def search(self, values: Any, count: int, n_jobs: int | None) -> Matches:
        rows, residuals = self.projection.with_residuals(self.columns(values), n_jobs)
        found = self.index.query(rows, min(count, len(self.samples)), n_jobs)
        if self.cosine or self.projection.axes is not None:
            self._recognise_samples(rows, residuals, found)
        return Matches(rows, found, self.index.full_distances(rows, residuals, found))

    def _recognise_samples(self, rows: Array, residuals: Array | None, found: Neighbours) -> None:
        """Make a row its nearest sample, in place, if only rounding tells them apart.

        Another processor sums in another order, and would not know a training row again.
        """
        lengths = row_norms(rows, squared=True)
        same = np.flatnonzero(found.squared_distances[:, 0] <= _ROUNDING**2 * lengths)
        samples = found.indices[same, 0]
        rows[same], found.squared_distances[same, 0] = self.samples[samples], 0
        if residuals is not None and self.index.residuals is not None:
            own, theirs = residuals[same], self.index.residuals[samples]
            # A residual comes from a difference of squares, so it is those that round.
            close = abs(own**2 - theirs**2) <= _ROUNDING * (lengths[same] + own**2)
            residuals[same[close]] = theirs[close]

    def sample_of_each_row(self, training: Any) -> Array:
        return distinct_rows(self.projection.apply(self.columns(training), -1))[1]


@dataclass(frozen=True, eq=False)
class DistanceSpace(Spaced):
    """What a fit on precomputed distances keeps in place of rows.

    Renaming a field changes the model format.
    """

    first: Array
    inverse: Array
    unit: float  # the largest distance, by which all are divided
    typical: float
    spacings: Array
    usual_isolation: Array
    digests: Array | None = None  # of the training rows, by which they are known again
    zeros_are_gaps: bool = False
    metric: ClassVar = "precomputed"
    n_axes: ClassVar = 0

    @classmethod
    def build(
        cls, values: Any, count_neighbours: Callable[[int], int]
    ) -> tuple[Self, Any, Neighbours]:
        """The space, the distances among its samples, and each one's nearest others.

        `count_neighbours` is told the number of samples, and says how many neighbours each gets.
        """
        precomputed.check_distances(values, square=True)
        distances, zeros_are_gaps = precomputed.repaired(values)
        (first, inverse), unit = precomputed.coinciding(distances), float(values.max())
        count = count_neighbours(len(first))
        distances = precomputed.among_groups(distances, first, inverse)
        found = precomputed.nearest_precomputed(distances, count, own=True, unit=unit)
        if not np.isfinite(found.squared_distances).any():
            raise ValueError("The graph links no two different samples. Give it more neighbours.")
        kept = *spacings_of(*found), precomputed.row_digests(values)
        return cls(first, inverse, unit, *kept, zeros_are_gaps), distances, found

    def columns(self, values: Any) -> Array:
        """Distances have no features."""
        return np.empty((values.shape[0], 0))

    def part_of(self, distances: Any, chosen: Array) -> Any:
        return distances[chosen][:, chosen]

    def own_neighbours(self, distances: Any, count: int) -> Neighbours:
        return precomputed.nearest_precomputed(distances, count, own=True, unit=self.unit)

    def own_matches(self, distances: Any, found: Neighbours) -> Matches:
        return Matches(self.columns(distances), found, found.squared_distances, distances)

    def nearest_among(self, matches: Matches, chosen: Array, count: int) -> Neighbours:
        count = min(count, len(chosen))
        found = precomputed.nearest_precomputed(matches.given[:, chosen], count, False, self.unit)
        return found._replace(indices=chosen[found.indices])

    def search(self, values: Any, count: int, n_jobs: int | None) -> Matches:
        """`values` are the distances from new rows to the training rows."""
        precomputed.check_distances(values, square=False)
        distances = precomputed.zeros_as_far(values) if self.zeros_are_gaps else values
        distances = precomputed.between_groups(distances, self.first, self.inverse)
        count = min(count, len(self.first))
        found = precomputed.nearest_precomputed(distances, count, own=False, unit=self.unit)
        if self.digests is not None:  # a graph need not link a training row to itself
            known = dict(zip(self.digests.tolist(), self.inverse, strict=True))
            own = np.array([known.get(d, -1) for d in precomputed.row_digests(values).tolist()])
            lacking = (own >= 0) & (found.indices[:, 0] != own)
            for table, first in zip(found, (own[lacking], 0), strict=True):
                table[lacking] = np.roll(table[lacking], 1, axis=1)
                table[lacking, 0] = first
        return self.own_matches(distances, found)


Space: TypeAlias = Any  # a FeatureSpace, a DistanceSpace or a MetricSpace


def space_from_fields(**fields: Any) -> Space:
    """The space that was stored as these plain values."""
    if "projection" not in fields:
        return DistanceSpace(**fields)
    parts = Projection(**fields["projection"]), NeighbourIndex(**fields["index"])
    return FeatureSpace(*parts, fields["cosine"], fields.get("centred", False))
