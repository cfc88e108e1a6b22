"""Locally linear embedding (Roweis and Saul 2000)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.manifold import locally_linear_embedding

from ldfa._base import within_n_jobs
from ldfa._checks.parameters import check_count
from ldfa._types import Array
from ldfa.baselines._interpolating import InterpolatingEmbedder


@dataclass(repr=False, eq=False)
class LLE(InterpolatingEmbedder):
    """scikit-learn's LLE. `ridge` is its `reg`.

    References
    ----------
    S. Roweis and L. Saul, "Nonlinear Dimensionality Reduction by Locally Linear Embedding",
    Science 290, 2000.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LLE(3).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 12
    ridge: float = 1e-3
    n_jobs: int | None = -1

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        check_count(self.n_neighbors, "n_neighbors")
        sample_of_row = self._keep_samples(self._training_data(X))[1]
        self._coordinates = self._embed_by_parts(self._solve, self.n_neighbors)
        return self._fitted(self._coordinates[sample_of_row])

    def _solve(self, samples: Array, n_neighbors: int) -> Array:
        count = min(self.n_components, len(samples) - 1)
        # Its sparse solver factorises a singular matrix, so it is kept for where dense won't do.
        layout = locally_linear_embedding(
            samples,
            n_neighbors=n_neighbors,
            n_components=count,
            reg=self.ridge,
            eigen_solver="dense" if len(samples) <= 6000 else "arpack",
            random_state=0,
        )[0]
        return np.pad(layout, ((0, 0), (0, self.n_components - count)))
