"""Non-negative weights that rebuild a point from its neighbours.

A neighbour that lies behind a nearer one gets none, which removes many false neighbours.
"""

import numpy as np

from ldfa._compute.kernels import reordering_kernel
from ldfa._compute.threads import for_each_chunk
from ldfa._types import Array

_SWEEPS = 25
_LARGE_RIDGE = 0.2  # From this ridge on, the descent converges several times as fast.


@reordering_kernel
def _fill_gram(rows: Array, gram: Array) -> None:
    """gram = rows @ rows.T, two rows by two at a time, so that each load serves two sums."""
    for a in range(0, len(rows), 2):
        b = min(a + 1, len(rows) - 1)
        for c in range(0, a + 1, 2):
            d = min(c + 1, len(rows) - 1)
            ac = ad = bc = bd = 0.0
            row_a, row_b, row_c, row_d = rows[a], rows[b], rows[c], rows[d]
            for j in range(rows.shape[1]):
                ac, ad = ac + row_a[j] * row_c[j], ad + row_a[j] * row_d[j]
                bc, bd = bc + row_b[j] * row_c[j], bd + row_b[j] * row_d[j]
            gram[a, c], gram[a, d], gram[b, c], gram[b, d] = ac, ad, bc, bd
            gram[c, a], gram[d, a], gram[c, b], gram[d, b] = ac, ad, bc, bd


@reordering_kernel
def _solve(
    queries: Array, points: Array, indices: Array, ridge: float, sweeps: int, weights: Array
) -> None:
    """Coordinate descent on w'(G + rI)w / 2 - sum(w) for w >= 0, then scale w to sum to one."""
    k, n_features = indices.shape[1], points.shape[1]
    offsets = np.zeros((k, (n_features + 7) // 8 * 8))  # Its rows are whole vectors.
    gram, slack = np.empty((k, k)), np.empty(k)
    for row in range(len(queries)):
        for a in range(k):
            neighbour = points[indices[row, a]]
            for j in range(n_features):
                offsets[a, j] = neighbour[j] - queries[row, j]
        _fill_gram(offsets, gram)
        shift = ridge * np.trace(gram) / k + 1e-200
        for a in range(k):
            gram[a, a] += shift
        w = weights[row]
        w[:] = 0
        slack[:] = 1
        for _ in range(sweeps):
            for a in range(k):
                change = max(slack[a] / gram[a, a], -w[a])
                if change != 0:
                    w[a] += change
                    for b in range(k):
                        slack[b] -= change * gram[a, b]
        w /= w.sum()


def convex_weights(
    queries: Array, points: Array, indices: Array, ridge: float, n_jobs: int | None
) -> Array:
    """Each query's weights on `points[indices]`, which sum to one.

    `ridge` is a share of the mean squared distance, and evens them out.
    """
    indices = np.ascontiguousarray(indices, np.int64)
    weights = np.empty(indices.shape)
    sweeps = _SWEEPS if ridge < _LARGE_RIDGE else _SWEEPS // 3

    def solve(part: slice) -> None:
        _solve(queries[part], points, indices[part], ridge, sweeps, weights[part])

    for_each_chunk(solve, len(queries), 1024, n_jobs)
    return weights
