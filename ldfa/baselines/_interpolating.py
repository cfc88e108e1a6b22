"""What the spectral baselines share: a map for new rows, and disconnected neighbourhoods."""

from collections.abc import Callable

import numpy as np

from ldfa._base import SampleEmbedder
from ldfa._layout.spectral import join_parts
from ldfa._neighbours.barycentric import barycentric_weights
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import own_neighbours
from ldfa._neighbours.neighbourhoods import connected_parts
from ldfa._types import Array


def embed_by_parts(
    embed: Callable[[Array], Array], samples: Array, n_neighbors: int, n_jobs: int | None
) -> Array:
    """Embed each connected part alone: together, the axes would only tell the parts apart."""
    parts = connected_parts([own_neighbours(samples, n_neighbors, n_jobs).indices])
    if len(parts) == 1:
        return embed(samples)
    return join_parts([embed(samples[part]) for part in parts], parts, samples)


class InterpolatingEmbedder(SampleEmbedder):
    """Places a new row at the mix of its neighbours' coordinates that best rebuilds it."""

    _placing_neighbours = 3

    def _place_new(self, rows: Array, found: Neighbours) -> Array:
        weights = barycentric_weights(rows, self._index.points, found.indices, ridge=1e-3)
        return np.einsum("nk,nkd->nd", weights, self._coordinates[found.indices])
