"""The one neighbour graph, which a fit builds and everything after it reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.novelty import mean_distances
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space import FeatureSpace, Matches, Space
from ldfa._types import Array

NEIGHBOURS = 20


@dataclass(frozen=True, eq=False)
class NeighbourGraph:
    """Each sample's nearest others, in the space that the fit saw. Samples are distinct rows."""

    space: Space
    found: Neighbours
    data: Any  # the samples as the space compares them: their points, or their distances
    points: Array  # coordinates that keep the samples' long distances
    sample_of_row: Array
    attraction: sparse.csr_array | None = None  # FastLDFA's from features, without any labels

    @classmethod
    def build(
        cls,
        space: Space,
        data: Any,
        points: Array,
        sample_of_row: Array,
        found: Neighbours | None = None,
    ) -> Self:
        """Build the graph from the neighbours that a fit `found`, or search if they are too few."""
        count = min(NEIGHBOURS, len(points) - 1)
        if found is None or found.indices.shape[1] < count:
            found = space.nearest_others(data, count)
        return cls(space, found.first(count), data, points, sample_of_row)

    @classmethod
    def of_rows(cls, values: Any) -> Self:
        """Build the graph of rows that no fit has seen."""
        projection = Projection.to_principal_axes(values, n_components=1, seed=0)
        space, _, inverse = FeatureSpace.build(values, projection, -1)
        space = space.approximate_if_large(0, -1)
        return cls.build(space, space.samples, space.samples, inverse)

    @cached_property
    def first_rows(self) -> Array:
        """The first row of each sample."""
        return np.unique(self.sample_of_row, return_index=True)[1]

    @cached_property
    def matches(self) -> Matches:
        """The samples as if they were new rows, each without itself."""
        return self.space.as_matches(self.data, self.found)

    @cached_property
    def spacing(self) -> Array:
        """Each sample's mean distance to its few nearest, on all the features."""
        return mean_distances(self.matches.distances)
