"""t-SNE's repulsion among all pairs of a set of points, with q = 1 / (1 + squared distance)."""

import numpy as np

from ldfa._compute.kernels import kernel, reordering_kernel
from ldfa._compute.rowwise import dot_aligned_rows
from ldfa._compute.simd import LANES, load, plus_square, splat, store
from ldfa._compute.simd import total as sum_of_lanes
from ldfa._compute.threads import chunks
from ldfa._types import Array

FEW_AXES = range(3, 17)  # With more, matrix products are as quick as vectors of points.
_FAR = 1e6  # Points that only fill a vector lie so far off.
_ROWS = 8  # The kernels of so many points stay in the fastest cache.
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


@kernel
def _along_few_axes(points: Array) -> tuple[Array, float]:
    size, n_axes = points.shape
    width = (size + 2 * LANES - 1) // (2 * LANES) * (2 * LANES)
    columns = np.full((n_axes + 1, width), _FAR, np.float32)
    for i in range(size):
        for axis in range(n_axes):
            columns[axis, i] = points[i, axis]
        columns[n_axes, i] = 1
    for i in range(size, width):
        columns[n_axes, i] = 0
    squares, sums = np.empty((_ROWS, width), np.float32), np.empty((_ROWS, n_axes + 1), np.float32)
    pushes = np.empty_like(points)
    total = -float(size)
    for first in range(0, size, _ROWS):
        n_rows = min(_ROWS, size - first)
        for row in range(n_rows):
            kernels = splat(0)
            for j in range(0, width, 2 * LANES):
                left = right = splat(1)
                for axis in range(n_axes):
                    here = points[np.uint64(first + row), axis]
                    left = plus_square(left, load(columns, axis, j) - here)
                    right = plus_square(right, load(columns, axis, j + LANES) - here)
                left, right = 1 / left, 1 / right
                kernels += left + right
                store(squares, row, j, left * left)
                store(squares, row, j + LANES, right * right)
            total += sum_of_lanes(kernels)
        dot_aligned_rows(squares[:n_rows], columns, sums)
        for row in range(n_rows):
            for axis in range(n_axes):
                here = points[first + row, axis]
                pushes[first + row, axis] = here * sums[row, n_axes] - sums[row, axis]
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
    if points.shape[1] in FEW_AXES:
        return _along_few_axes(points)
    return _in_the_plane(points) if points.shape[1] == 2 else _by_matrix_products(points)
