"""Locality preserving projections (He and Niyogi 2003)."""

import numpy as np
from scipy import sparse

from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._types import Array
from ldfa.baselines._linearised import LinearisedEmbedder


class LPP(LinearisedEmbedder):
    """The linear form of Laplacian eigenmaps, with heat-kernel weights at the neighbours' scale.

    References
    ----------
    X. He and P. Niyogi, "Locality Preserving Projections", NIPS 2003.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LPP(3).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    def _cost(self, points: Array, n_neighbors: int) -> tuple[sparse.csr_array, Array]:
        found = self_and_nearest(points, n_neighbors, self.n_jobs)
        squares = found.squared_distances[:, 1:]
        heat = np.exp(-squares / (squares.mean() or 1.0)) + 1e-12
        graph = neighbour_matrix(found.indices[:, 1:], heat)
        graph = graph.maximum(graph.T)
        degrees = graph.sum(axis=1)
        return sparse.csr_array(sparse.diags_array(degrees) - graph), degrees
