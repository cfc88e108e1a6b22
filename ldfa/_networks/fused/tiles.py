"""The innermost loops of the matrix products, unrolled so that a tile of sums stays in registers.

Python's loops here run at compile time and write one version for every size of tile.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ldfa._compute.simd import (
    LANES,
    REGISTERS,
    VECTOR,
    emit_load,
    emit_multiply_add,
    emit_splat,
    emit_store,
    emit_totals,
    intrinsic,
)

# A tile's sums and its operands must fit the registers together.
TILE_ROWS = 6
TILE_VECTORS = 4 if REGISTERS == 32 else 2

_INDEX = ir.IntType(64)
_ZERO = VECTOR([0.0] * LANES)


class _Matrix:
    """Addresses within a two-dimensional array, relative to a corner."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any, corner: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        self.builder = builder
        self.shape = cgutils.unpack_tuple(builder, array.shape)
        self.strides = cgutils.unpack_tuple(builder, array.strides)
        if kind.layout == "C":
            self.strides[1] = _INDEX(4)
        self.origin = array.data
        self.origin = self.at(*corner)

    def at(self, row: Any, column: Any) -> Any:
        builder = self.builder
        address = builder.bitcast(self.origin, cgutils.voidptr_t)
        for index, stride in zip((row, column), self.strides, strict=True):
            index = _INDEX(index) if isinstance(index, int) else index
            address = builder.gep(address, [builder.mul(index, stride)])
        return builder.bitcast(address, self.origin.type)


def _emit_every_size(builder: Any, rows: Any, columns: Any, emit: Callable[..., None]) -> None:
    done = builder.append_basic_block()
    switch = builder.switch(builder.add(builder.mul(rows, _INDEX(8)), columns), done)
    for n_rows, n_columns in product(range(1, TILE_ROWS + 1), range(1, TILE_VECTORS + 1)):
        case = builder.append_basic_block()
        switch.add_case(_INDEX(8 * n_rows + n_columns), case)
        builder.position_at_end(case)
        cells = product(range(n_rows), range(n_columns))
        sums = {cell: cgutils.alloca_once_value(builder, _ZERO) for cell in cells}
        emit(n_rows, n_columns, sums)
        builder.branch(done)
    builder.position_at_end(done)


def _emit_accumulate(builder: Any, total: Any, a: Any, b: Any) -> None:
    builder.store(emit_multiply_add(builder, a, b, builder.load(total)), total)


@intrinsic
def product_tiles(
    typing: Any,
    out: Any,
    a: Any,
    b: Any,
    decay: Any,
    row: Any,
    column: Any,
    rows: Any,
    vectors: Any,
    tiles: Any,
) -> Any:
    """Tiles of out = decay * out + a @ b, side by side. An empty `decay` stands for zeros."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row, column, rows, vectors, tiles = arguments[4:]
        corners = [(row, column), (row, 0), (0, column), (row, 0)]
        out, a, b, decay = (
            _Matrix(context, builder, *operand)
            for operand in zip(signature.args[:4], arguments[:4], corners, strict=True)
        )

        def emit_tile(n_rows: int, columns: list[Any], sums: dict[tuple[int, int], Any]) -> None:
            for total in sums.values():
                builder.store(_ZERO, total)
            with cgutils.for_range(builder, a.shape[1]) as loop:
                strip = [emit_load(builder, b.at(loop.index, column)) for column in columns]
                for i in range(n_rows):
                    factor = emit_splat(builder, builder.load(a.at(i, loop.index)))
                    for j, values in enumerate(strip):
                        _emit_accumulate(builder, sums[i, j], factor, values)
            with builder.if_then(builder.icmp_signed(">", decay.shape[0], _INDEX(0))):
                for (i, j), total in sums.items():
                    factor = emit_splat(builder, builder.load(decay.at(i, 0)))
                    old = emit_load(builder, out.at(i, columns[j]))
                    _emit_accumulate(builder, total, factor, old)
            for (i, j), total in sums.items():
                emit_store(builder, out.at(i, columns[j]), builder.load(total))

        def emit_tiles(n_rows: int, n_vectors: int, sums: dict[tuple[int, int], Any]) -> None:
            with cgutils.for_range(builder, tiles) as loop:
                first = builder.mul(loop.index, _INDEX(n_vectors * LANES))
                columns = [builder.add(first, _INDEX(j * LANES)) for j in range(n_vectors)]
                emit_tile(n_rows, columns, sums)

        _emit_every_size(builder, rows, vectors, emit_tiles)

    return types.void(out, a, b, decay, *[types.intp] * 5), emit


@intrinsic
def dot_tile(
    typing: Any, out: Any, a: Any, b: Any, row: Any, column: Any, rows: Any, columns: Any
) -> Any:
    """One tile of out = a @ b.T, vectorised along the rows of both."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row, column, rows, columns = arguments[3:]
        corners = [(row, column), (row, 0), (column, 0)]
        out, a, b = (
            _Matrix(context, builder, *operand)
            for operand in zip(signature.args[:3], arguments[:3], corners, strict=True)
        )

        def emit_tile(n_rows: int, n_columns: int, sums: dict[tuple[int, int], Any]) -> None:
            with cgutils.for_range_slice(builder, _INDEX(0), a.shape[1], _INDEX(LANES)) as (k, _):
                strip = [emit_load(builder, b.at(j, k)) for j in range(n_columns)]
                for i in range(n_rows):
                    values = emit_load(builder, a.at(i, k))
                    for j in range(n_columns):
                        _emit_accumulate(builder, sums[i, j], values, strip[j])
            cells = list(sums)
            for start in range(0, len(cells), LANES):
                group = cells[start : start + LANES]
                totals = emit_totals(builder, [builder.load(sums[cell]) for cell in group])
                for lane, cell in enumerate(group):
                    builder.store(builder.extract_element(totals, _INDEX(lane)), out.at(*cell))

        _emit_every_size(builder, rows, columns, emit_tile)

    return types.void(out, a, b, *[types.intp] * 4), emit
