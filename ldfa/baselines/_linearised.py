"""What LPP, NPE and LLTSA share: a graph method's cost, minimised over linear maps."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg, sparse

from ldfa._base import Embedder, within_n_jobs
from ldfa._checks.data import densified
from ldfa._checks.parameters import check_count, check_positive, usable_neighbours
from ldfa._layout.eigenvectors import fix_signs
from ldfa._types import Array


@dataclass(repr=False, eq=False)
class LinearisedEmbedder(Embedder):
    """Minimises tr(Y'CY) with Y'GY = I over Y = XW, for a subclass's cost C and weights G.

    PCA first keeps the share `variance` of the data's variance, and at least `n_components`
    dimensions. With more features than samples, the problem is singular without it.
    """

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 5
    variance: float = 0.9
    n_jobs: int | None = -1

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        check_count(self.n_neighbors, "n_neighbors", least=2)
        check_positive(self.variance, "variance")
        values = densified(self._training_data(X))
        self._require_rows(len(values))
        self.mean_ = values.mean(axis=0, dtype=np.float64)
        basis, sizes, axes = linalg.svd(values - self.mean_, full_matrices=False)
        rank = int((sizes > 1e-9 * sizes[0]).sum())
        if rank < self.n_components:
            raise ValueError(
                f"n_components={self.n_components} is more than the {rank} dimensions that the "
                f"data span, with n_features={values.shape[1]}."
            )
        enough = np.searchsorted(np.cumsum(sizes**2), self.variance * np.sum(sizes**2)) + 1
        kept = int(np.clip(enough, self.n_components, rank))
        cost, weights = self._cost(basis * sizes, usable_neighbours(self.n_neighbors, len(values)))
        basis = basis[:, :kept]
        problem = basis.T @ (cost @ basis), basis.T @ (weights[:, None] * basis)
        lowest = linalg.eigh(*problem, subset_by_index=(0, self.n_components - 1))[1]
        self.components_ = fix_signs(axes[:kept].T / sizes[:kept] @ lowest).T
        return self._fitted((values - self.mean_) @ self.components_.T)

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        return (densified(self._new_data(X)) - self.mean_) @ self.components_.T

    def _cost(self, points: Array, n_neighbors: int) -> tuple[sparse.csr_array, Array]:
        raise NotImplementedError
