"""t-SNE's repulsion among all pairs of a set of points, with q = 1 / (1 + squared distance)."""

import numpy as np

from ldfa._compute.kernels import reordering_kernel
from ldfa._compute.threads import chunks
from ldfa._types import Array

_BLOCK = 256  # A block of pairs this wide stays in cache.


@reordering_kernel
def _in_the_plane(points: Array) -> tuple[Array, float]:
    xs, ys = points[:, 0].copy(), points[:, 1].copy()
    pushes = np.empty_like(points)
    total = -float(len(points))  # This cancels each point's q of 1 with itself.
    for i in range(len(xs)):
        push_x = push_y = kernels = np.float32(0)
        for j in range(len(xs)):
            dx, dy = xs[i] - xs[j], ys[i] - ys[j]
            q = np.float32(1) / (np.float32(1) + dx * dx + dy * dy)
            kernels += q
            push_x += q * q * dx
            push_y += q * q * dy
        pushes[i, 0], pushes[i, 1] = push_x, push_y
        total += float(kernels)
    return pushes, total


@reordering_kernel
def _square_kernels(block: Array) -> float:
    """Turn 1 + squared distance into q squared, and sum q."""
    values = block.ravel()
    total = np.float32(0)
    for entry in range(len(values)):
        q = np.float32(1) / values[entry]
        total += q
        values[entry] = q * q
    return float(total)


def _by_matrix_products(points: Array) -> tuple[Array, float]:
    norms = (points**2).sum(axis=1, keepdims=True)
    ones = np.ones((len(points), 1), np.float32)
    # Their product is 1 + squared distance.
    left, right = np.hstack([-2 * points, norms + 1, ones]), np.hstack([points, ones, norms])
    sums = np.zeros_like(right)
    total = -float(len(points))
    parts = chunks(len(points), _BLOCK)
    for first, rows in enumerate(parts):
        for columns in parts[first:]:  # a block serves both of its sides
            block = left[rows] @ right[columns].T
            total += _square_kernels(block) * (1 if rows == columns else 2)
            sums[rows] += block @ right[columns]
            if rows != columns:
                sums[columns] += block.T @ right[rows]
    return points * sums[:, -2:-1] - sums[:, :-2], total


def repulsion(points: Array) -> tuple[Array, float]:
    """Each point's sum of q^2 (y_i - y_j), and the sum of q over all ordered pairs. float32."""
    return _in_the_plane(points) if points.shape[1] == 2 else _by_matrix_products(points)
