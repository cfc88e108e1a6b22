"""A matrix product in which a row's result does not depend on the rows beside it."""

import numpy as np

from ldfa._compute.kernels import kernel, reordering_kernel
from ldfa._compute.simd import LANES, load, multiply_add, splat, total
from ldfa._compute.threads import for_each_chunk
from ldfa._types import Array


@reordering_kernel
def dot_rows(rows: Array, axes: Array, out: Array) -> None:
    for i in range(len(rows)):
        row = rows[i]
        for j in range(len(axes)):
            axis = axes[j]
            product = row[0] - row[0]  # This zero has the rows' precision.
            for k in range(len(row)):
                product += row[k] * axis[k]
            out[i, j] = product


@kernel
def dot_aligned_rows(rows: Array, axes: Array, out: Array) -> None:
    """As `dot_rows`, for `aligned` matrices. Two rows meet four axes at a time, in registers."""
    last = len(axes) - 1
    for j in range(0, len(axes), 4):
        k, m, n = min(j + 1, last), min(j + 2, last), min(j + 3, last)
        for upper in range(0, len(rows), 2):
            lower = min(upper + 1, len(rows) - 1)
            uj = uk = um = un = lj = lk = lm = ln = splat(0)
            for column in range(0, rows.shape[1], LANES):
                up, low = load(rows, upper, column), load(rows, lower, column)
                axis = load(axes, j, column)
                uj, lj = multiply_add(up, axis, uj), multiply_add(low, axis, lj)
                axis = load(axes, k, column)
                uk, lk = multiply_add(up, axis, uk), multiply_add(low, axis, lk)
                axis = load(axes, m, column)
                um, lm = multiply_add(up, axis, um), multiply_add(low, axis, lm)
                axis = load(axes, n, column)
                un, ln = multiply_add(up, axis, un), multiply_add(low, axis, ln)
            out[upper, j], out[upper, k] = total(uj), total(uk)
            out[upper, m], out[upper, n] = total(um), total(un)
            out[lower, j], out[lower, k] = total(lj), total(lk)
            out[lower, m], out[lower, n] = total(lm), total(ln)


def rowwise_product(rows: Array, axes: Array, n_jobs: int | None = None) -> Array:
    """rows @ axes.T. BLAS rounds differently with the batch's size and a row's place in it."""
    rows, axes = np.ascontiguousarray(rows, axes.dtype), np.ascontiguousarray(axes)
    out = np.empty((len(rows), len(axes)), axes.dtype)
    for_each_chunk(lambda part: dot_rows(rows[part], axes, out[part]), len(rows), 1024, n_jobs)
    return out
