"""Linear local tangent space alignment (Zhang, Yang, Zhao and Ge 2007)."""

import numpy as np
from scipy import sparse

from ldfa._alignment.phi import automatic_rank, tangent_alignment
from ldfa._neighbours.index import self_and_nearest
from ldfa._types import Array
from ldfa.baselines._linearised import LinearisedEmbedder


class LLTSA(LinearisedEmbedder):
    """The linear form of LTSA. The tangent spaces take LDFA's cap on their rank.

    References
    ----------
    T. Zhang, J. Yang, D. Zhao and X. Ge, "Linear Local Tangent Space Alignment and Application
    to Face Recognition", Neurocomputing 70, 2007.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LLTSA(3).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    def _cost(self, points: Array, n_neighbors: int) -> tuple[sparse.csr_array, Array]:
        indices = self_and_nearest(points, n_neighbors, self.n_jobs).indices
        rank = automatic_rank(self.n_components, n_neighbors)
        return tangent_alignment(points, [indices], [rank]), np.ones(len(points))
