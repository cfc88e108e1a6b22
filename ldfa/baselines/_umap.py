"""UMAP (McInnes, Healy and Melville 2018)."""

from dataclasses import KW_ONLY, dataclass
from importlib.util import find_spec
from typing import Any, Self

import numba
import numpy as np

from ldfa._base import Embedder, within_n_jobs
from ldfa._checks.data import densified
from ldfa._checks.parameters import draw_seed
from ldfa._types import Array, Seed


@dataclass(repr=False, eq=False)
class UMAP(Embedder):
    """umap-learn's UMAP, seeded and on one thread. Its own map places new rows.

    References
    ----------
    L. McInnes, J. Healy and J. Melville, "UMAP", 2018. arXiv:1802.03426.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> UMAP(3).fit_transform(load_iris().data[50:]).shape  # doctest: +SKIP
    (100, 3)
    """

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 15
    min_dist: float = 0.1
    n_jobs: int | None = -1
    random_state: Seed = None

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        if find_spec("umap") is None:
            raise ImportError("UMAP needs umap-learn: install it with `pip install umap-learn`.")
        import umap

        self._umap = umap.UMAP(
            n_components=self.n_components,
            n_neighbors=self.n_neighbors,
            min_dist=self.min_dist,
            n_jobs=1,
            random_state=draw_seed(self.random_state),
        )
        values = densified(self._training_data(X))
        return self._fitted(np.asarray(self._umap.fit_transform(values), np.float64))

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        values = densified(self._new_data(X))
        threads = numba.get_num_threads()
        numba.set_num_threads(1)  # its `n_jobs` binds the fit alone
        try:
            return np.asarray(self._umap.transform(values), np.float64)
        finally:
            numba.set_num_threads(threads)
