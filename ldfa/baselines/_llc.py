"""Locally linear coordination (Teh and Roweis 2002)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg

from ldfa._base import within_n_jobs
from ldfa._checks.parameters import check_count, draw_seed
from ldfa._layout.eigenvectors import fix_signs
from ldfa._neighbours.barycentric import reconstruction_cost
from ldfa._neighbours.exact import Neighbours
from ldfa._types import Array, Seed
from ldfa.baselines._interpolating import INTERPOLATING_NEIGHBOURS, InterpolatingEmbedder
from ldfa.baselines._mixture import fit_mixture


@dataclass(repr=False, eq=False)
class LLC(InterpolatingEmbedder):
    """Fits a mixture of local linear models, then aligns them under LLE's cost.

    Fewer than `n_models` are used where each would have under 2 (n_components + 1) samples.

    References
    ----------
    Y. W. Teh and S. Roweis, "Automatic Alignment of Local Representations", NIPS 2002.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LLC(3).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    _in_parts = False
    _ridge = 1e-3

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 12
    n_models: int = 20
    max_iter: int = 200
    n_jobs: int | None = -1
    random_state: Seed = None

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        for name in ("n_neighbors", "n_models", "max_iter"):
            check_count(getattr(self, name), name)
        sample_of_row = self._keep_samples(self._training_data(X))[1]
        self._coordinates = self._embed_by_parts(self._align, self.n_neighbors)
        return self._fitted(self._coordinates[sample_of_row])

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        if self._in_parts:  # no one mixture covers them all
            return self._place(X, INTERPOLATING_NEIGHBOURS, self._interpolate)
        return self._place(X, 1, self._apply_mixture)

    def _count_models(self, n_samples: int) -> int:
        return max(1, min(self.n_models, n_samples // (2 * (self.n_components + 1))))

    def _align(self, samples: Array, n_neighbors: int) -> Array:
        self._in_parts = len(samples) < len(self._space.samples)
        n_models = self._count_models(len(samples))
        seed = draw_seed(self.random_state)
        self._mixture = fit_mixture(samples, n_models, self.n_components, self.max_iter, seed)
        local = self._local_coordinates(samples)
        # Centring drops the constant solution; the SVD drops the directions that U lacks.
        self._mean = local.mean(axis=0)
        basis, sizes, axes = linalg.svd(local - self._mean, full_matrices=False)
        rank = int((sizes > 1e-6 * sizes[0]).sum())
        basis = basis[:, :rank]
        count = min(self.n_components, rank)
        cost = reconstruction_cost(samples, n_neighbors, self.n_jobs, self._ridge)
        lowest = linalg.eigh(basis.T @ (cost @ basis), subset_by_index=(0, count - 1))[1]
        self._to_embedding = np.zeros((local.shape[1], self.n_components))
        self._to_embedding[:, :count] = fix_signs(axes[:rank].T / sizes[:rank] @ lowest)
        return (local - self._mean) @ self._to_embedding

    def _local_coordinates(self, samples: Array) -> Array:
        """U: each model's posterior mean and a one, weighted by the model's responsibility."""
        posterior = self._mixture.posterior(samples)
        joined = np.pad(posterior.latents, ((0, 0), (0, 0), (0, 1)), constant_values=1)
        weighted = joined.transpose(1, 0, 2) * posterior.responsibilities[:, :, None]
        return weighted.reshape(len(samples), -1)

    def _apply_mixture(self, rows: Array, found: Neighbours) -> Array:
        return (self._local_coordinates(rows) - self._mean) @ self._to_embedding
