"""Weights that rebuild a point from its neighbours, as LLE defines them."""

import numpy as np
from scipy import sparse

from ldfa._compute.threads import chunks
from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._types import Array


def barycentric_weights(queries: Array, points: Array, indices: Array, ridge: float) -> Array:
    """Weights on `points[indices]` that sum to one. `ridge` is a share of the local variance."""
    count = indices.shape[1]
    weights = np.empty(indices.shape)
    for part in chunks(len(queries), 2**22 // (count * points.shape[1])):
        offsets = points[indices[part]] - queries[part, None]
        gram = offsets @ offsets.mT
        gram /= np.trace(gram, axis1=1, axis2=2)[:, None, None] + 1e-300
        weights[part] = np.linalg.solve(gram + ridge * np.eye(count), np.ones(count))
    return weights / weights.sum(axis=1, keepdims=True)


def reconstruction_cost(
    points: Array, n_neighbors: int, n_jobs: int | None, ridge: float = 1e-3
) -> sparse.csr_array:
    """(I - W)'(I - W), where W rebuilds each point from its neighbours."""
    indices = self_and_nearest(points, n_neighbors, n_jobs).indices[:, 1:]
    weights = neighbour_matrix(indices, barycentric_weights(points, points, indices, ridge))
    residual = sparse.eye_array(len(points)) - weights
    return sparse.csr_array(residual.T @ residual)
