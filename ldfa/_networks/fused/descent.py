"""Gradient descent on one network at a time, with the gradients derived in docs/trainer.md."""

import numpy as np

from ldfa._compute.kernels import inner_kernel, kernel
from ldfa._networks.fused import elementwise as each
from ldfa._networks.fused.products import dots, product, scale_and_add_product, squared_row_norms
from ldfa._networks.fused.span import (
    Span,
    allocate_span,
    close_span,
    complete_decoding,
    complete_gradient,
    complete_norms,
    descend_in_span,
    open_span,
    refresh_sums,
)
from ldfa._networks.fused.workspace import PaddedLayer, allocate, copy_columns, exchange, halves
from ldfa._types import Array


@inner_kernel
def _encode(layers: list[PaddedLayer], span: Span, spanned: bool) -> None:
    m = len(layers[0].codes)
    for level, layer in enumerate(layers):
        if level == 0 and spanned:
            refresh_sums(span)
            each.activate(layer.codes, span.sums, layer.bias, 0.0)
            continue
        if level > 0:
            each.subtract_row(layer.input_side[:m], layers[level - 1].codes, layer.centre)
        dots(layer.code_side[:m], layer.input_side[:m], layer.weights)
        each.activate(layer.codes, layer.code_side[:m], layer.bias, 0.0)


@inner_kernel
def _decode(layers: list[PaddedLayer], span: Span, spanned: bool, inputs: Array) -> float:
    """Unroll the decoders down to the first one's deltas, and return the error."""
    m = len(inputs)
    each.scale_and_shift(layers[-1].code_side[m:], layers[-1].codes, 1.0, -0.5)
    for level in range(len(layers) - 1, -1, -1):
        layer = layers[level]
        product(layer.input_side[m:], layer.code_side[m:, : len(layer.weights)], layer.weights)
        squared_row_norms(layer.norms, layer.weights)  # while the weights are in cache
        if level > 0:
            each.activate(
                layers[level - 1].code_side[m:], layer.input_side[m:], layer.decoder_bias, 0.5
            )
    first = layers[0]
    if spanned:
        complete_decoding(span, first)
        complete_norms(span, first)
    return each.output_deltas(
        first.input_side[m:], first.input_side[m:], first.decoder_bias, inputs
    )


@inner_kernel
def _back_through_decoders(layers: list[PaddedLayer], span: Span, spanned: bool) -> None:
    m = len(layers[0].codes)
    for level, layer in enumerate(layers):
        dots(layer.code_side[:m], layer.input_side[m:], layer.weights)
        if level == 0 and spanned:
            complete_gradient(span, layer)
        if level + 1 < len(layers):
            deltas = layers[level + 1].input_side[m:]
            each.through_sigmoid(deltas, layer.code_side[:m], layer.code_side[m:], 0.5)


@inner_kernel
def _back_through_encoders(
    layers: list[PaddedLayer], span: Span, spanned: bool, step_sizes: Array, contraction: float
) -> None:
    """Finish the gradients from the top down, updating each layer once it has been used."""
    m = len(layers[0].codes)
    for level in range(len(layers) - 1, -1, -1):
        layer = layers[level]
        n_units = len(layer.weights)
        step, bias_step = np.float64(step_sizes[level, 0]), np.float64(step_sizes[level, 1])
        deltas = layer.code_side[:m]
        each.penalised_deltas(deltas, layer.decay, layer.codes, layer.norms, contraction, step)
        if level > 0:
            product(layers[level - 1].code_side[:m], deltas[:, :n_units], layer.weights)
        each.descend_bias(layer.bias, deltas, bias_step)
        each.descend_bias(layer.decoder_bias, layer.input_side[m:], bias_step)
        each.scale_and_shift(layer.code_side, layer.code_side, -step, 0.0)
        if level == 0 and spanned:
            descend_in_span(span, layer)
        else:
            code_side = layer.code_side[:, :n_units]
            scale_and_add_product(layer.weights, layer.decay.T, code_side.T, layer.input_side)


@inner_kernel
def _begin(
    layers: list[PaddedLayer], parameters: Array, padded_inputs: Array, inputs: Array
) -> None:
    """Load one network and its inputs into the workspace."""
    exchange(layers, parameters, True)
    copy_columns(padded_inputs, inputs, inputs.shape[1])
    each.subtract_row(layers[0].input_side[: len(inputs)], padded_inputs, layers[0].centre)


@kernel
def autoencode(
    parameters: Array,
    offset: int,
    widths: Array,
    inputs: Array,
    step_sizes: Array,
    contraction: float,
    n_steps: int,
    spanned: bool,
    codes: Array,
    errors: Array,
    losses: Array,
) -> None:
    """`Trainer.autoencode`, writing the outcome into the last three arguments."""
    m = inputs.shape[1]
    layers = allocate(widths, m)
    points = halves(m, widths[0])
    span = allocate_span(m if spanned else 1, widths[1])
    for network in range(len(parameters)):
        _begin(layers, parameters[network, offset:], points, inputs[network])
        if spanned:
            open_span(span, layers[0])
        for step in range(n_steps + 1):
            _encode(layers, span, spanned)
            errors[network] = _decode(layers, span, spanned, points)
            if step < n_steps:
                _back_through_decoders(layers, span, spanned)
                _back_through_encoders(layers, span, spanned, step_sizes[network], contraction)
        copy_columns(codes[network], layers[-1].codes, widths[-1])
        losses[network] = errors[network]
        for layer in layers:
            losses[network] += contraction * each.mean_penalty(layer.codes, layer.norms)
        if n_steps > 0:
            if spanned:
                close_span(span, layers[0])
            exchange(layers, parameters[network, offset:], False)


@inner_kernel
def _regression_step(layers: list[PaddedLayer], span: Span, step_sizes: Array) -> None:
    m = len(layers[0].codes)
    for level in range(len(layers) - 1, -1, -1):
        layer = layers[level]
        n_units = len(layer.weights)
        step, bias_step = np.float64(step_sizes[level, 0]), np.float64(step_sizes[level, 1])
        deltas = layer.code_side[:m]
        each.descend_bias(layer.bias, deltas, bias_step)
        if level == 0:
            # With no decoder, the whole gradient lies in the span of the inputs.
            each.blend(span.mix, layer.decay, deltas, -step)
            return
        below = layers[level - 1]
        product(below.code_side[:m], deltas[:, :n_units], layer.weights)
        each.through_sigmoid(below.code_side[:m], below.code_side[:m], below.codes, 0.0)
        each.scale_and_shift(deltas, deltas, -step, 0.0)
        scale_and_add_product(
            layer.weights, layer.decay.T, deltas[:, :n_units].T, layer.input_side[:m]
        )


@kernel
def regress(
    parameters: Array,
    offset: int,
    widths: Array,
    inputs: Array,
    targets: Array,
    step_sizes: Array,
    n_steps: int,
    errors: Array,
) -> None:
    """`Trainer.regress`, writing each network's error into the last argument."""
    m = inputs.shape[1]
    layers, span = allocate(widths, m), allocate_span(m, widths[1])
    points, wanted = halves(m, widths[0]), halves(m, widths[-1])
    top = layers[-1]
    sums = top.code_side[:m] if len(layers) > 1 else span.sums
    for network in range(len(parameters)):
        _begin(layers, parameters[network, offset:], points, inputs[network])
        copy_columns(wanted, targets[network], widths[-1])
        open_span(span, layers[0])
        for step in range(n_steps + 1):
            _encode(layers, span, m > 0)  # not a literal, which would compile a second copy
            errors[network] = each.output_deltas(top.code_side[:m], sums, top.bias, wanted)
            if step < n_steps:
                _regression_step(layers, span, step_sizes[network])
        close_span(span, layers[0])
        exchange(layers, parameters[network, offset:], False)
