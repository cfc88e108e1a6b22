"""What the spectral baselines share: a map for new rows, and disconnected neighbourhoods."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ldfa._base import SampleEmbedder, within_n_jobs
from ldfa._checks.parameters import usable_neighbours
from ldfa._layout.spectral import join_parts
from ldfa._neighbours.barycentric import barycentric_weights
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.neighbourhoods import connected_parts
from ldfa._types import Array

INTERPOLATING_NEIGHBOURS = 3


def interpolate(rows: Array, samples: Array, coordinates: Array, nearest: Array) -> Array:
    """Each row's place: the mix of its nearest samples' coordinates that best rebuilds it."""
    weights = barycentric_weights(rows, samples, nearest, ridge=1e-3)
    return np.einsum("nk,nkd->nd", weights, coordinates[nearest])


class InterpolatingEmbedder(SampleEmbedder):
    """Places a new row at the mix of its neighbours' coordinates that best rebuilds it."""

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        return self._place(X, INTERPOLATING_NEIGHBOURS, self._interpolate)

    def _embed_by_parts(self, embed: Callable[[Array, int], Array], n_neighbors: int) -> Array:
        """Embed each connected part alone: together, the axes would only tell the parts apart."""
        samples = self._space.samples
        n_neighbors = usable_neighbours(n_neighbors, len(samples))
        parts = connected_parts(
            [self._space.index.self_and_nearest(n_neighbors, self.n_jobs).indices]
        )
        if len(parts) == 1:
            return embed(samples, n_neighbors)
        return join_parts([embed(samples[part], n_neighbors) for part in parts], parts, samples)

    def _interpolate(self, rows: Array, found: Neighbours) -> Array:
        return interpolate(rows, self._space.samples, self._coordinates, found.indices)
