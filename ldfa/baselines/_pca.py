"""Principal component analysis."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from sklearn import decomposition

from ldfa._base import Embedder, within_n_jobs
from ldfa._checks.data import densified
from ldfa._types import Array, Seed


@dataclass(repr=False, eq=False)
class PCA(Embedder):
    """scikit-learn's PCA by its exact solver, with the input checks of the other methods.

    References
    ----------
    `sklearn.decomposition.PCA`

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> PCA(3).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    n_components: int = 2
    _: KW_ONLY
    n_jobs: int | None = -1
    random_state: Seed = None

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        values = densified(self._training_data(X))
        # The randomised solver is degrees off where variances are close, as those of HOG are.
        self._pca = decomposition.PCA(self.n_components, svd_solver="full")
        self._pca.set_output(transform="default").fit(values)
        return self._fitted(self._pca.transform(values))

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        values = densified(self._new_data(X))
        return self._pca.transform(values)
