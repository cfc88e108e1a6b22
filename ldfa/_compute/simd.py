"""A vector of float32 for Numba, as wide as the processor's registers.

LLVM lowers these operations to whatever instructions exist, so any width is correct on any
processor. The sizes below only decide the speed.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import config, extending, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, overload, register_model

from ldfa._types import Array

# Untyped, because callers leave out an intrinsic's first argument.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = cast(Any, extending.intrinsic)

_ASKED_FOR = config.CPU_FEATURES  # type: ignore[attr-defined]
_HAS = set((get_host_cpu_features() if _ASKED_FOR is None else _ASKED_FOR).split(","))
LANES = 16 if "+avx512f" in _HAS else 8 if "+avx" in _HAS else 4
REGISTERS = 32 if _HAS & {"+avx512f", "+neon"} else 16

FLOAT = ir.FloatType()
VECTOR = ir.VectorType(FLOAT, LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


def aligned(matrix: Array) -> Array:
    """A copy in float32, padded to whole vectors, none of which straddles two cache lines."""
    width = (matrix.shape[1] + LANES - 1) // LANES * LANES
    memory = np.zeros(len(matrix) * width + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4  # the first float that begins a cache line
    copy = memory[start : start + len(matrix) * width].reshape(len(matrix), width)
    copy[:, : matrix.shape[1]] = matrix
    return copy


class _VectorType(types.Type):
    pass


vector = _VectorType(f"float32x{LANES}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


# The emit_ functions write LLVM instructions, for the intrinsics here and in `tiles`.


def emit_load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, VECTOR.as_pointer()), align=4)


def emit_store(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(address, VECTOR.as_pointer()), align=4)


def emit_splat(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(VECTOR(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))


def emit_multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    signature = ir.FunctionType(VECTOR, [VECTOR] * 3)
    name = f"llvm.fmuladd.v{LANES}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [a, b, c])


def emit_totals(builder: Any, vectors: list[Any]) -> Any:
    """A vector whose lane i is the sum of `vectors[i]`, by adding neighbouring lanes in rounds."""
    even, odd = (_INTEGERS(list(range(start, 2 * LANES, 2))) for start in (0, 1))
    for _ in range(LANES.bit_length() - 1):
        padded = [*vectors, vectors[-1]] if len(vectors) % 2 else vectors
        vectors = [
            builder.fadd(builder.shuffle_vector(a, b, even), builder.shuffle_vector(a, b, odd))
            for a, b in zip(padded[::2], padded[1::2], strict=True)
        ]
    return vectors[0]


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return cgutils.get_item_pointer(context, builder, signature.args[0], array, arguments[1:3])


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == vector:
        return value
    return emit_splat(builder, context.cast(builder, value, kind, types.float32))


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + LANES]"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit_load(builder, _address(context, builder, signature, arguments))

    return vector(matrix, types.intp, types.intp), emit


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    """matrix[row, column : column + LANES] = value"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        emit_store(builder, _address(context, builder, signature, arguments), arguments[3])

    return types.void(matrix, types.intp, types.intp, vector), emit


@intrinsic
def prefetch(typing: Any, values: Any, place: Any) -> Any:
    """Have values[place] brought into the cache, without waiting. It may lie out of bounds."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        first = context.make_array(values)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(first, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(values, types.intp), emit


def _operation(emit_vectors: Callable[..., Any], result: Any = vector) -> Any:
    """Code generation for an operation on vectors, where a number stands for a full vector."""

    def typed(*kinds: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pairs = zip(signature.args, arguments, strict=True)
            return emit_vectors(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

        return result(*kinds), emit

    return typed


@intrinsic
def splat(typing: Any, number: Any) -> Any:
    return _operation(lambda builder, value: value)(number)


@intrinsic
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    return _operation(emit_multiply_add)(a, b, c)


@intrinsic
def plus_square(typing: Any, sums: Any, gaps: Any) -> Any:
    def emit(builder: Any, sums: Any, gaps: Any) -> Any:
        return emit_multiply_add(builder, gaps, gaps, sums)

    return _operation(emit)(sums, gaps)


@intrinsic
def total(typing: Any, values: Any) -> Any:
    def emit(builder: Any, values: Any) -> Any:
        return builder.extract_element(emit_totals(builder, [values]), ir.IntType(32)(0))

    return _operation(emit, types.float32)(values)


@intrinsic
def totals(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """A vector whose first four lanes are the totals of these four."""
    return _operation(lambda builder, *vectors: emit_totals(builder, list(vectors)))(a, b, c, d)


@intrinsic
def clip(typing: Any, values: Any, low: Any, high: Any) -> Any:
    def emit(builder: Any, values: Any, low: Any, high: Any) -> Any:
        raised = builder.select(builder.fcmp_ordered(">", values, low), values, low)
        return builder.select(builder.fcmp_ordered("<", raised, high), raised, high)

    return _operation(emit)(values, low, high)


@intrinsic
def lanes_within(typing: Any, values: Any, limit: Any) -> Any:
    """An integer with a bit set for each lane that is at most `limit`."""

    def emit(builder: Any, values: Any, limit: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<=", values, limit), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return _operation(emit, types.int64)(values, limit)


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


@intrinsic
def low_bits_as_exponent(typing: Any, values: Any) -> Any:
    """The float whose exponent field is the low bits of `values`."""

    def emit(builder: Any, values: Any) -> Any:
        shifted = builder.shl(builder.bitcast(values, _INTEGERS), _INTEGERS([23] * LANES))
        return builder.bitcast(shifted, VECTOR)

    return _operation(emit)(values)


def _define_operator(symbols: list[Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, a: Any, b: Any) -> Any:
        return _operation(lambda builder, a, b: getattr(builder, instruction)(a, b))(a, b)

    def choose(a: Any, b: Any) -> Any:
        def implementation(a: Any, b: Any) -> Any:
            return apply(a, b)

        return implementation if vector in (a, b) else None

    for symbol in symbols:
        overload(symbol)(choose)


_define_operator([operator.add, operator.iadd], "fadd")
_define_operator([operator.sub], "fsub")
_define_operator([operator.mul], "fmul")
_define_operator([operator.truediv], "fdiv")
