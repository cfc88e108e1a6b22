"""The first layer's weights as W = V + A.T @ X, where X is its centred inputs.

X never changes, and the encoder's gradient is a mix of its m rows. Keeping that part as the
small matrix A turns two of a step's five large products into m x m ones (docs/trainer.md).
"""

from typing import NamedTuple

from ldfa._compute.kernels import inner_kernel
from ldfa._compute.simd import LANES, load, multiply_add, store
from ldfa._networks.fused.elementwise import blend, scale_and_shift
from ldfa._networks.fused.products import dots, matrix, product, scale_and_add_product
from ldfa._networks.fused.workspace import PaddedLayer, ones
from ldfa._types import Array


class Span(NamedTuple):
    """The small matrices of that form. V stays in the layer's `weights`."""

    mix: Array  # A (m, h)
    rest: Array  # X @ V.T (m, h)
    sums: Array  # X @ W.T (m, h)
    gram: Array  # X @ X.T (m, m)
    small: Array  # scratch (m, m)
    no_decay: Array  # a column of ones, to keep all of a product's target


@inner_kernel
def allocate_span(n_points: int, n_units: int) -> Span:
    return Span(
        matrix(n_points, n_units),
        matrix(n_points, n_units),
        matrix(n_points, n_units),
        matrix(n_points, n_points),
        matrix(n_points, n_points),
        ones(max(n_points, n_units)).T,
    )


@inner_kernel
def open_span(span: Span, layer: PaddedLayer) -> None:
    inputs = layer.input_side[: len(span.mix)]
    span.mix.fill(0)
    dots(span.rest, inputs, layer.weights)
    dots(span.gram, inputs, inputs)


@inner_kernel
def close_span(span: Span, layer: PaddedLayer) -> None:
    """Fold A back into the layer's weights."""
    mix = span.mix[:, : len(layer.weights)]
    scale_and_add_product(layer.weights, span.no_decay, mix.T, layer.input_side[: len(mix)])


@inner_kernel
def refresh_sums(span: Span) -> None:
    scale_and_shift(span.sums, span.rest, 1.0, 0.0)
    scale_and_add_product(span.sums, span.no_decay, span.gram[:, : len(span.mix)], span.mix)


@inner_kernel
def complete_norms(span: Span, layer: PaddedLayer) -> None:
    """Raise the squared norms of V's rows to those of W's."""
    for j in range(0, span.mix.shape[1], LANES):
        norms = load(layer.norms, 0, j)
        for i in range(len(span.mix)):
            both = load(span.rest, i, j) + load(span.sums, i, j)
            norms = multiply_add(load(span.mix, i, j), both, norms)
        store(layer.norms, 0, j, norms)


@inner_kernel
def complete_decoding(span: Span, layer: PaddedLayer) -> None:
    """Raise G @ V to G @ W, where G is the decoder's input."""
    m = len(span.mix)
    dots(span.small, layer.code_side[m:], span.mix)
    scale_and_add_product(
        layer.input_side[m:], span.no_decay, span.small[:, :m], layer.input_side[:m]
    )


@inner_kernel
def complete_gradient(span: Span, layer: PaddedLayer) -> None:
    """Raise E @ V.T to E @ W.T, where E is the decoder's deltas. Leaves E @ X.T in `small`."""
    m = len(span.mix)
    dots(span.small, layer.input_side[m:], layer.input_side[:m])
    scale_and_add_product(layer.code_side[:m], span.no_decay, span.small[:, :m], span.mix)


@inner_kernel
def descend_in_span(span: Span, layer: PaddedLayer) -> None:
    """Update V and A, given `layer.code_side` already multiplied by minus the step size."""
    m, n_units = len(span.mix), len(layer.weights)
    decoder_inputs = layer.code_side[m:]
    scale_and_add_product(
        layer.weights, layer.decay.T, decoder_inputs[:, :n_units].T, layer.input_side[m:]
    )
    blend(span.mix, layer.decay, layer.code_side[:m], 1.0)
    product(span.sums, span.small[:, :m].T, decoder_inputs)
    blend(span.rest, layer.decay, span.sums, 1.0)
