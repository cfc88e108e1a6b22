"""What sets each cluster's rows apart from the rest."""

from typing import Any

import numpy as np
from scipy import sparse

from ldfa._types import Array

_LEAST_EFFECT, _OF_THE_STRONGEST = 0.2, 0.4
_FLOOR = 0.2  # of a feature's overall spread, so that one which never varies has a finite effect


def means_in_and_out(values: Any, clusters: Array) -> tuple[Array, Array]:
    """Each feature's mean within each cluster, and over all the other rows."""
    members = sparse.csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))
    sums, sizes = members @ values, np.bincount(clusters)[:, None]
    sums = sums.toarray() if sparse.issparse(sums) else sums
    return sums / sizes, (sums.sum(axis=0) - sums) / (len(clusters) - sizes).clip(1)


def effect_sizes(values: Any, clusters: Array) -> Array:
    """Cohen's d of each feature, between each cluster and all the other rows."""
    if not sparse.issparse(values):  # or the squares of large numbers would lose their spread
        values = values - values.mean(axis=0, dtype=np.float64).astype(np.result_type(values, "f4"))
    squares = values.power(2) if sparse.issparse(values) else np.square(values)
    (inside, outside), raw = means_in_and_out(values, clusters), means_in_and_out(squares, clusters)
    pooled = (raw[0] - inside**2 + raw[1] - outside**2).clip(0) / 2
    shares = np.bincount(clusters) / len(clusters)
    overall = (shares @ raw[0] - (shares @ inside) ** 2).clip(0)
    return (inside - outside) / np.sqrt(pooled + _FLOOR**2 * overall + 1e-300)


def distinguishing(effects: Array, most: int) -> Array:
    """The features whose effects on one cluster are worth naming, the strongest first."""
    sizes = np.abs(effects)
    best = np.argsort(-sizes, kind="stable")[:most]
    return best[sizes[best] >= max(_LEAST_EFFECT, _OF_THE_STRONGEST * sizes.max())]


def typical_rows(points: Array, members: Array, count: int) -> Array:
    """The `members` nearest to their median."""
    offsets = points[members] - np.median(points[members], axis=0)
    return members[np.argsort(np.square(offsets).sum(axis=1), kind="stable")[:count]]
