"""What sets each cluster's rows apart from the rest, and from each other cluster."""

from typing import Any

import numpy as np
from scipy import sparse

from ldfa._checks.data import densified
from ldfa._types import Array

# This share of a feature's spread is added, so that one which never varies has a finite effect.
_FLOOR = 0.2


def _means_in_and_out(values: Any, clusters: Array) -> Array:
    """Each feature's mean within each cluster, and then over all the other rows."""
    members = sparse.csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))
    sums = densified(members @ values)
    sizes = np.bincount(clusters)[:, None]
    return np.array([sums / sizes, (sums.sum(axis=0) - sums) / (len(clusters) - sizes).clip(1)])


class Contrasts:
    """Each feature's mean `inside` and `outside` each cluster, and their difference as Cohen's d.

    The tables have a row for each cluster, and a column for each feature.
    """

    def __init__(self, values: Any, clusters: Array) -> None:
        centre = 0
        if not sparse.issparse(values):
            # Uncentred, the squares of large numbers would lose their spread.
            centre = values.mean(axis=0, dtype=np.float64)
            values = values - centre
        means = _means_in_and_out(values, clusters)
        squares = _means_in_and_out(values**2, clusters)
        shares = np.bincount(clusters) / len(clusters)
        overall = (shares @ squares[0] - (shares @ means[0]) ** 2).clip(0)
        variances = (squares - means**2).clip(0) + _FLOOR**2 * overall + 1e-300
        self._variances = variances[0]
        self.inside, self.outside = means + centre
        self.effects = (self.inside - self.outside) / np.sqrt(variances.mean(axis=0))

    def against_each(self, cluster: int, features: Array) -> Array:
        """The effects of these features between the cluster and each other one."""
        means, variances = self.inside[:, features], self._variances[:, features]
        effects = (means[cluster] - means) / np.sqrt((variances[cluster] + variances) / 2)
        return np.delete(effects, cluster, axis=0)


def typical_rows(points: Array, members: Array, count: int) -> Array:
    """The `members` nearest to their median."""
    offsets = points[members] - np.median(points[members], axis=0)
    return members[np.argsort(np.square(offsets).sum(axis=1), kind="stable")[:count]]
