"""Thin matrix products on padded float32 matrices, whose widths are whole vectors."""

import numba
import numpy as np

from ldfa._compute.kernels import inner_kernel, kernel_for
from ldfa._compute.simd import LANES, load, multiply_add, splat, total
from ldfa._networks.fused.tiles import TILE_ROWS, TILE_VECTORS, dot_tile, product_tiles
from ldfa._types import Array

_TILE_COLUMNS = TILE_VECTORS * LANES
_BAND_FLOATS = 2**15
_DENSE, _STRIDED = numba.float32[:, ::1], numba.float32[:, :]


@inner_kernel
def padded(width: int) -> int:
    rounded = (width + LANES - 1) // LANES * LANES
    # Rows a multiple of 1 KB apart compete for the same few cache sets.
    return rounded + LANES if rounded % 256 == 0 else rounded


@inner_kernel
def matrix(rows: int, width: int) -> Array:
    """Zeros, `padded(width)` wide, aligned so that no vector straddles two cache lines."""
    size = rows * padded(width)
    memory = np.zeros(size + 16, np.float32)
    start = -np.int64(memory.ctypes.data) % 64 // 4
    return memory[start : start + size].reshape(rows, padded(width))


@inner_kernel
def _tile_height(rows_left: int) -> int:
    """The rows of the next tile. Seven go as four and three, since a tile of one row is slow."""
    if rows_left <= TILE_ROWS:
        return rows_left
    if rows_left <= 2 * TILE_ROWS:
        return (rows_left + 1) // 2
    return TILE_ROWS - 1 if rows_left <= 2 * TILE_ROWS + 2 else TILE_ROWS


# A fixed signature lets one compiled copy serve `a` and `a.T` alike.
@kernel_for(numba.void(_DENSE, _STRIDED, _STRIDED, _DENSE))
def scale_and_add_product(out: Array, decay: Array, a: Array, b: Array) -> None:
    """out = decay * out + a @ b, where `decay` is a column, or empty for none of `out`."""
    n_rows, width = out.shape
    whole, rest = divmod(width // LANES, TILE_VECTORS)
    # Walk through the larger of `out` and `b` once, while the smaller stays in cache.
    stride = max(whole, 1) if n_rows > a.shape[1] else 1
    n_tiles = whole + 1 if rest else whole
    for first in range(0, n_tiles, stride):
        tiles, vectors = (stride, TILE_VECTORS) if first < whole else (1, rest)
        row = 0
        while row < n_rows:
            rows = _tile_height(n_rows - row)
            product_tiles(out, a, b, decay, row, first * _TILE_COLUMNS, rows, vectors, tiles)
            row += rows


@inner_kernel
def product(out: Array, a: Array, b: Array) -> None:
    """out = a @ b"""
    scale_and_add_product(out, out[:0], a, b)


@inner_kernel
def dots(out: Array, a: Array, b: Array) -> None:
    """out[:, : len(b)] = a @ b.T"""
    # A band of `b` stays in the second cache, while a few rows of `a` stay in the first.
    band = max(_BAND_FLOATS // (b.shape[1] * TILE_VECTORS), 1) * TILE_VECTORS
    for first in range(0, len(b), band):
        row = 0
        while row < len(a):
            rows = _tile_height(len(a) - row)
            for column in range(first, min(first + band, len(b)), TILE_VECTORS):
                dot_tile(out, a, b, row, column, rows, min(TILE_VECTORS, len(b) - column))
            row += rows


@inner_kernel
def squared_row_norms(out: Array, a: Array) -> None:
    """out[0, : len(a)] = the squared norm of each row of `a`"""
    last = len(a) - 1
    # Four rows at a time, because one chain of additions would wait on itself.
    for i in range(0, len(a), 4):
        j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        first = second = third = fourth = splat(0)
        for column in range(0, a.shape[1], LANES):
            first = multiply_add(load(a, i, column), load(a, i, column), first)
            second = multiply_add(load(a, j, column), load(a, j, column), second)
            third = multiply_add(load(a, k, column), load(a, k, column), third)
            fourth = multiply_add(load(a, m, column), load(a, m, column), fourth)
        out[0, i], out[0, j] = total(first), total(second)
        out[0, k], out[0, m] = total(third), total(fourth)
