"""How each cluster differs from the rest: in effects that rank features, and in plain means."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from ldfa._tool.reading.missing import missing_in
from ldfa._types import Array

# This share of a feature's spread is added, so that one which never varies has a finite effect.
_FLOOR = 0.2
_SAMPLED, _LEAST_OF_A_CLUSTER = 5000, 100  # Effects are estimated from about so many rows.


def means_in_and_out(values: Any, members: list[Array]) -> Array:
    """Each feature's mean in each cluster, and then in all the others, less missing cells."""
    sums, counts = np.empty((2, len(members), values.shape[1]))
    for cluster, rows in enumerate(members):
        cells = values[rows]
        sums[cluster], counts[cluster] = cells.sum(axis=0, dtype=float), len(rows)
        if np.isnan(sums[cluster]).any():
            counts[cluster] -= missing_in(cells).sum(axis=0)
            np.nan_to_num(cells.data if sparse.issparse(cells) else cells, copy=False)
            sums[cluster] = cells.sum(axis=0, dtype=float)
    others = 1 - np.eye(len(members))
    with np.errstate(invalid="ignore"):  # A cluster may have no value in a column.
        return np.array([sums / counts, (others @ sums) / (others @ counts)])


def _moments(values: Any) -> tuple[Array, Array]:
    """Each feature's mean and variance."""
    if sparse.issparse(values):
        return mean_variance_axis(values.astype(float), axis=0)
    return values.mean(axis=0, dtype=float), values.var(axis=0, dtype=float)


class Contrasts:
    """Each cluster's means of the features, `inside` and `outside`, and `effects` as Cohen's d."""

    def __init__(self, values: Any, members: list[Array]) -> None:
        wanted = max(_SAMPLED // len(members), _LEAST_OF_A_CLUSTER)
        moments = [_moments(values[rows[:: max(1, len(rows) // wanted)]]) for rows in members]
        self.inside, variances = np.stack(moments, axis=1)
        shares = np.array([len(rows) for rows in members]) / values.shape[0]
        others = (1 - np.eye(len(members))) * shares / (1 - shares[:, None])
        centre = shares @ self.inside
        self.outside = others @ self.inside
        squares = variances + (self.inside - centre) ** 2
        floor = _FLOOR**2 * (shares @ squares) + 1e-300
        self._variances = variances + floor
        beyond = (others @ squares - (self.outside - centre) ** 2).clip(0) + floor
        self.effects = (self.inside - self.outside) / np.sqrt((self._variances + beyond) / 2)

    def against_each(self, cluster: int, features: Array) -> Array:
        """The effects of these features between the cluster and each other one."""
        means, variances = self.inside[:, features], self._variances[:, features]
        effects = (means[cluster] - means) / np.sqrt((variances[cluster] + variances) / 2)
        return np.delete(effects, cluster, axis=0)
