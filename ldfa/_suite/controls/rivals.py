"""FastLDFA's rivals from other packages, which are imported only to fit: they are slow to load."""

import logging
from dataclasses import KW_ONLY, dataclass

import numba
import numpy as np
from sklearn.base import BaseEstimator

from ldfa._compute.threads import thread_count
from ldfa._extras import require
from ldfa._types import Array


@dataclass(repr=False, eq=False)
class OpenTSNE(BaseEstimator):
    """P. Poličar, M. Stražar and B. Zupan, "openTSNE", J. Stat. Softw. 109, 2024."""

    n_components: int = 2
    _: KW_ONLY
    perplexity: float = 30
    n_jobs: int = -1
    random_state: int | None = None

    def fit_transform(self, X: Array, y: None = None) -> Array:
        from openTSNE import TSNE

        return np.array(TSNE(**self.get_params()).fit(X))


@dataclass(repr=False, eq=False)
class NewUMAP(BaseEstimator):
    """umap-learn 0.6's new pipeline, which finds neighbours with `rinnd` where that suits."""

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 15
    n_jobs: int = -1
    random_state: int | None = None

    def fit_transform(self, X: Array, y: None = None) -> Array:
        require("rinnd", "UMAP 0.6")  # Without it, UMAP would quietly take its slower path.
        import umap

        return umap.UMAP(**self.get_params(), compatibility_layout=False).fit_transform(X)


@dataclass(repr=False, eq=False)
class PaCMAP(BaseEstimator):
    """Y. Wang, H. Huang, C. Rudin and Y. Shaposhnik, JMLR 22, 2021."""

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 10
    n_jobs: int = -1
    random_state: int | None = None

    def fit_transform(self, X: Array, y: None = None) -> Array:
        import pacmap

        logging.getLogger("pacmap").setLevel(logging.ERROR)  # it announces every seed
        settings = self.get_params()
        threads = numba.get_num_threads()
        # It has no `n_jobs`. Beside other jobs its spare threads spin, which multiplies its time.
        numba.set_num_threads(min(threads, thread_count(settings.pop("n_jobs"))))
        try:
            return getattr(pacmap, type(self).__name__)(**settings).fit_transform(np.array(X))
        finally:
            numba.set_num_threads(threads)


class LocalMAP(PaCMAP):
    """Y. Wang, Y. Sun, H. Huang and C. Rudin, AAAI, 2025."""
