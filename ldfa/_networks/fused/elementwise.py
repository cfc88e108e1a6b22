"""The passes between the products, each over padded matrices with a row a point."""

from ldfa._compute.kernels import inner_kernel
from ldfa._compute.sigmoid import sigmoid
from ldfa._compute.simd import LANES, load, multiply_add, splat, store, total
from ldfa._types import Array


@inner_kernel
def activate(out: Array, sums: Array, bias: Array, shift: float) -> None:
    """out = sigmoid(sums + bias) - shift"""
    for i in range(len(out)):
        for j in range(0, out.shape[1], LANES):
            store(out, i, j, sigmoid(load(sums, i, j) + load(bias, 0, j)) - shift)


@inner_kernel
def subtract_row(out: Array, values: Array, row: Array) -> None:
    for i in range(len(out)):
        for j in range(0, out.shape[1], LANES):
            store(out, i, j, load(values, i, j) - load(row, 0, j))


@inner_kernel
def scale_and_shift(out: Array, values: Array, factor: float, shift: float) -> None:
    for i in range(len(out)):
        for j in range(0, out.shape[1], LANES):
            store(out, i, j, multiply_add(load(values, i, j), factor, shift))


@inner_kernel
def blend(out: Array, decay: Array, values: Array, factor: float) -> None:
    """out = decay * out + factor * values, where `decay` is a row."""
    for i in range(len(out)):
        for j in range(0, out.shape[1], LANES):
            kept = load(decay, 0, j) * load(out, i, j)
            store(out, i, j, multiply_add(load(values, i, j), factor, kept))


@inner_kernel
def descend_bias(bias: Array, deltas: Array, step: float) -> None:
    for j in range(0, bias.shape[1], LANES):
        gradient = splat(0)
        for i in range(len(deltas)):
            gradient += load(deltas, i, j)
        store(bias, 0, j, multiply_add(gradient, -step, load(bias, 0, j)))


@inner_kernel
def output_deltas(out: Array, sums: Array, bias: Array, targets: Array) -> float:
    """The gradient of the mean squared error of sigmoid(sums + bias); returns that error."""
    error = 0.0
    for i in range(len(out)):
        squares = splat(0)
        for j in range(0, out.shape[1], LANES):
            output = sigmoid(load(sums, i, j) + load(bias, 0, j))
            miss = output - load(targets, i, j)
            squares = multiply_add(miss, miss, squares)
            store(out, i, j, (2 / len(out)) * miss * output * (1 - output))
        error += total(squares)
    return error / len(out)


@inner_kernel
def through_sigmoid(out: Array, gradient: Array, outputs: Array, shift: float) -> None:
    """Carry a gradient back through a sigmoid whose values were `outputs + shift`."""
    for i in range(len(out)):
        for j in range(0, out.shape[1], LANES):
            output = load(outputs, i, j) + shift
            store(out, i, j, load(gradient, i, j) * output * (1 - output))


@inner_kernel
def penalised_deltas(
    deltas: Array, decay: Array, codes: Array, norms: Array, contraction: float, step: float
) -> None:
    """Turn the gradient at `codes` into deltas, with the penalty's two terms.

    One goes through the codes. The other shrinks unit j's weights by the factor `decay[0, j]`.
    """
    weight = 2 * contraction / len(codes)
    for j in range(0, codes.shape[1], LANES):
        squared_slopes = splat(0)
        pull = weight * load(norms, 0, j)
        for i in range(len(codes)):
            code = load(codes, i, j)
            slope = code * (1 - code)
            squared_slopes = multiply_add(slope, slope, squared_slopes)
            gradient = multiply_add(pull * slope, 1 - 2 * code, load(deltas, i, j))
            store(deltas, i, j, gradient * slope)
        store(decay, 0, j, 1 - (step * weight) * squared_slopes)


@inner_kernel
def mean_penalty(codes: Array, norms: Array) -> float:
    penalty = splat(0)
    for i in range(len(codes)):
        for j in range(0, codes.shape[1], LANES):
            slope = load(codes, i, j) * (1 - load(codes, i, j))
            penalty = multiply_add(slope * slope, load(norms, 0, j), penalty)
    return total(penalty) / len(codes)
