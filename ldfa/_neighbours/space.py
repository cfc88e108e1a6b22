"""What a fit keeps in order to find new rows' neighbours: any `Space`, and the usual one.

Equal rows are kept once. A *sample* is one of the distinct rows.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.utils.extmath import row_norms

from ldfa._checks.data import unit_rows
from ldfa._compute.threads import chunks
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import NeighbourIndex
from ldfa._neighbours.novelty import Belonging, isolation, mean_distances, typical_spacing
from ldfa._neighbours.projection import Projection
from ldfa._types import Array

_ROUNDING = 1e-5  # Sums in single precision differ by well under this share of a row's length.


def distinct_rows(values: Array) -> tuple[Array, Array]:
    """Return `(first, inverse)`, so that `values[first][inverse] == values`, in the rows' order."""
    rows = np.ascontiguousarray(values + 0.0).reshape(len(values), -1)  # -0.0 becomes 0.0
    # Nearly always a sum of each row's bits, with odd weights, shows that all are distinct.
    bits: Array = rows.view(np.uint32 if rows.itemsize >= 4 else np.uint16)
    weights = np.random.default_rng(0).integers(2**62, size=bits.shape[1], dtype=np.uint64) * 2 + 1
    parts = chunks(len(bits), 2**18 // bits.shape[1])
    sums = np.concatenate([bits[part] @ weights for part in parts])
    shared = pd.Series(sums).duplicated(keep=False).to_numpy()
    earliest = np.arange(len(rows))
    seen: dict[bytes, int] = {}
    earliest[shared] = [seen.setdefault(rows[row].tobytes(), row) for row in earliest[shared]]
    return np.unique(earliest, return_inverse=True)


class Matches(NamedTuple):
    """New rows and their nearest samples."""

    rows: Array  # as projected; they have no columns if only distances were given
    found: Neighbours
    distances: Array  # squared, to the few nearest, on all the features
    given: Any = None  # their distances to all the samples, or what those are measured from


class Space(ABC):
    """The samples of a fit, and how rows are compared with them. `space_for` picks the kind.

    `values` are rows as a user gives them. `data` are the samples as the space compares them:
    their points, their features, or the distances among them.
    """

    has_features: ClassVar[bool] = True  # If not, a row holds distances to the training rows.
    metric: str  # by which `data` are compared
    n_axes: int = 0  # how many principal axes the rows are taken onto, if any
    unit: float  # by which all distances are divided
    typical: float  # the median of the samples' spacings
    usual_isolation: Array  # of some samples, in increasing order

    @classmethod
    @abstractmethod
    def check(cls, values: Any, metric: str) -> None:
        """Refuse training rows that this kind of space cannot take."""

    @abstractmethod
    def search(self, values: Any, count: int, n_jobs: int | None) -> Matches:
        """Find the `count` samples nearest to each new row."""

    @abstractmethod
    def nearest_others(self, data: Any, count: int) -> Neighbours:
        """Find the `count` other samples nearest to each sample."""

    @abstractmethod
    def as_matches(self, data: Any, found: Neighbours) -> Matches:
        """The samples as if they were new rows, for which a search had `found` these."""

    @abstractmethod
    def nearest_among(self, matches: Matches, chosen: Array, count: int) -> Neighbours:
        """Search again for rows that were matched, among the `chosen` samples alone."""

    @abstractmethod
    def spacing_of(self, indices: Array) -> Array:
        """Each of these samples' mean distance to its few nearest others."""

    def part_of(self, data: Any, chosen: Array) -> Any:
        """The `data` of the `chosen` samples alone."""
        return data[chosen]

    def pair_distances(self, training: Any, pairs: Array) -> Array:
        """Measure pairs of training rows on all features. Zero if a search sees them all."""
        return np.zeros(len(pairs))

    def novelty(self, squared_distances: Array) -> Array:
        """About one for a row like the training rows, and more for one unlike them."""
        return mean_distances(squared_distances) / self.typical

    def belonging(self, indices: Array, squared_distances: Array) -> Belonging:
        """Rate how isolated the rows with these nearest samples are. A sample's copy scores 0."""
        new = squared_distances[:, 0] > 0
        scores = np.zeros(len(indices))
        scores[new] = isolation(indices[new], squared_distances[new], self.spacing_of, self.typical)
        return Belonging(scores, self.usual_isolation)


@dataclass(frozen=True, eq=False)
class FeatureSpace(Space):
    """The samples, projected and indexed.

    Renaming a field changes the model format. Pickles of the baselines name this class's path.
    """

    projection: Projection
    index: NeighbourIndex
    cosine: bool = False  # whether rows are first scaled to length one
    centred: bool = False  # whether each loses its mean before that, for their correlation
    metric = "euclidean"

    @classmethod
    def check(cls, values: Any, metric: str) -> None:
        """Any finite rows will do."""

    @classmethod
    def from_fields(cls, projection: dict[str, Any], index: dict[str, Any], **flags: bool) -> Self:
        return cls(Projection(**projection), NeighbourIndex(**index), **flags)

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
    def unit(self) -> float:  # type: ignore[override]
        return self.projection.scale

    @property
    def n_axes(self) -> int:  # type: ignore[override]
        return 0 if self.projection.axes is None else len(self.projection.axes)

    def approximate_if_large(self, seed: int, n_jobs: int | None) -> Self:
        return replace(self, index=self.index.approximate_if_large(seed, n_jobs))

    def columns(self, values: Any) -> Any:
        return unit_rows(values, self.centred) if self.cosine else values

    def nearest_others(self, data: Array, count: int) -> Neighbours:
        return self.index.self_and_nearest(count, -1).without_self()

    def as_matches(self, data: Array, found: Neighbours) -> Matches:
        distances = self.index.full_distances(data, self.index.residuals, found)
        self.index.remember_spacings(mean_distances(distances))
        return Matches(data, found, distances)

    def nearest_among(self, matches: Matches, chosen: Array, count: int) -> Neighbours:
        index = NeighbourIndex.build(self.samples[chosen]).approximate_if_large(0, -1)
        found = index.query(matches.rows, min(count, len(chosen)), -1)
        return found._replace(indices=chosen[found.indices])

    def pair_distances(self, training: Any, pairs: Array) -> Array:
        apart = np.empty(len(pairs))
        for part in chunks(len(pairs), 1000):
            one, other = (self.columns(training[ends]).astype(float) for ends in pairs[part].T)
            apart[part] = row_norms((one - other) / self.unit)
        return apart

    def spacing_of(self, indices: Array) -> Array:
        return self.index.spacing_of(indices)

    @cached_property
    def typical(self) -> float:  # type: ignore[override]
        return typical_spacing(self.spacing_of(self.index.random_subset))

    @cached_property
    def usual_isolation(self) -> Array:  # type: ignore[override]
        chosen = self.index.random_subset
        as_if_new = self.projection.as_if_left_out(self.samples, self.index.residuals, chosen)
        found = self.index.nearest_others(chosen, *as_if_new)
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
        rows[same] = self.samples[samples]
        found.squared_distances[same, 0] = 0
        if residuals is not None and self.index.residuals is not None:
            of_rows, of_samples = residuals[same], self.index.residuals[samples]
            # A residual comes from a difference of squares, so it is those that round.
            close = abs(of_rows**2 - of_samples**2) <= _ROUNDING * (lengths[same] + of_rows**2)
            residuals[same[close]] = of_samples[close]

    def sample_of_each_row(self, training: Any) -> Array:
        return distinct_rows(self.projection.apply(self.columns(training), -1))[1]
