"""Algorithm 1, steps 2 and 3: a stacked contractive auto-encoder for every neighbourhood."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ldfa._compute.memory import check_memory, memory_error
from ldfa._networks.cache import PretrainedLayer, TrainingCache, Widths
from ldfa._networks.stack import Stack, Trainer, count_parameters
from ldfa._networks.steps import largest_variance, step_sizes
from ldfa._networks.training_set import Batch, TrainingSet
from ldfa._types import Array

FINE_TUNING_SHARE = 0.3  # of the pre-training step
BIAS_STEP = 1.0


@dataclass(frozen=True)
class Recipe:
    widths: Widths
    n_steps: int
    learning_rate: float
    contraction: float  # the paper's lambda
    init_scale: float
    seed: int


class Trained(NamedTuple):
    codes: list[Array]  # for each size of neighbourhood: (networks, points, top width)
    diagnostics: dict[str, Array]  # a row a network
    networks: Stack | None  # with room for the map's layer, if they were kept
    shared: bool = False  # whether a cache holds the networks for another fit


def _memory_needed(count: int, widths: Widths) -> tuple[int, str, str]:
    """The bytes that the networks take, what they are for, and the ways to need fewer."""
    return (
        4 * count * count_parameters((*widths, widths[-1])),
        f"Keeping {count:,} networks of shape {'-'.join(map(str, widths))}",
        "Set out_of_sample=False, narrow hidden_layers, reduce the features first, "
        "or use FastLDFA.",
    )


def check_room_for_networks(count: int, widths: Widths) -> None:
    check_memory(*_memory_needed(count, widths))


def reserve_networks(count: int, widths: Widths) -> Stack:
    """Room for `count` networks, each with the map's layer on top."""
    try:
        return Stack.zeros(count, (*widths, widths[-1]))
    except MemoryError:  # a limit on this process, rather than on the machine
        raise memory_error(*_memory_needed(count, widths)) from None


def _starting_networks(owners: Array, recipe: Recipe) -> Stack:
    """Glorot's uniform start. Each network draws from a separate stream of random numbers."""
    stack = Stack.zeros(len(owners), recipe.widths)
    layers = stack.layers()
    for row, owner in enumerate(owners):
        stream = np.random.SFC64([recipe.seed, int(owner)])
        for layer in layers:
            weights = layer.weights[row]
            limit = recipe.init_scale * np.sqrt(6 / sum(weights.shape))
            # Sixteen bits a weight are plenty, and four times as quick to draw.
            draws = stream.random_raw((weights.size + 3) // 4).view(np.int16)[: weights.size]
            np.multiply(draws.reshape(weights.shape), np.float32(limit / 2**15), out=weights)
    for layer in layers[1:]:
        layer.centre[:] = 0.5
    return stack


def _centre(stack: Stack, inputs: Array) -> Array:
    """Shift the first layer to predict its inputs' mean while untrained. Returns them centred."""
    layer = stack.layers()[0]
    layer.centre[:] = inputs.mean(axis=1)
    layer.decoder_bias[:] = logit(np.clip(layer.centre, 1e-3, 1 - 1e-3))
    return inputs - layer.centre[:, None]


def _pretrain(level: Stack, inputs: Array, recipe: Recipe, trainer: Trainer) -> PretrainedLayer:
    # The loss curves with the inputs' variance, until the few codes saturate, and with lambda.
    variance = np.minimum(largest_variance(_centre(level, inputs)), 2 * level.widths[1])
    weight_step = recipe.learning_rate / (variance + recipe.contraction + 1e-12)
    steps = step_sizes(weight_step[:, None], BIAS_STEP)
    codes = trainer.autoencode(level, inputs, steps, recipe.contraction, recipe.n_steps).codes
    return PretrainedLayer(level.layer_parameters, codes, weight_step)


def _pretrain_all(
    stack: Stack,
    batch: Batch,
    training: TrainingSet,
    recipe: Recipe,
    cached: Mapping[Widths, dict],
) -> Array:
    """Pre-train each layer, or take it from `cached`. Returns the steps: (networks, layers)."""
    codes = training.inputs[batch.members]
    weight_steps = []
    for depth in range(1, stack.depth + 1):
        level = stack.sub_stack(depth - 1, depth)
        by_owner = cached.get(stack.widths[1 : depth + 1])
        if by_owner and all(owner in by_owner for owner in batch.owners):
            rows = (by_owner[owner] for owner in batch.owners)
            layer = PretrainedLayer(*map(np.stack, zip(*rows, strict=True)))
            level.layer_parameters[:] = layer.parameters
        else:
            layer = _pretrain(level, codes, recipe, training.trainer)
            if by_owner is not None:
                for row, owner in enumerate(batch.owners):
                    by_owner[owner] = tuple(np.copy(part[row]) for part in layer)
        codes = layer.codes
        weight_steps.append(layer.weight_step)
    return np.stack(weight_steps, axis=1)


def _train(
    training: TrainingSet, recipe: Recipe, keep_networks: bool, cached: Mapping[Widths, dict]
) -> Trained:
    trainer = training.trainer
    count, width = len(training.inputs), recipe.widths[-1]
    kept = reserve_networks(count, recipe.widths) if keep_networks else None
    one_network = 12 * count_parameters(recipe.widths)
    check_memory(one_network, "Training one network", "Narrow hidden_layers.")
    codes = [np.empty((*group.shape, width), np.float32) for group in training.neighbourhoods]
    loss_before, loss_after, relative_error = np.empty((3, count))

    def train(batch: Batch) -> None:
        stack = _starting_networks(batch.owners, recipe)
        points = training.inputs[batch.members]
        centred = _centre(stack, points)
        error_of_mean = np.einsum("npf,npf->n", centred, centred) / points.shape[1]
        no_steps = np.zeros((len(points), stack.depth, 2), np.float32)
        before = trainer.autoencode(stack, points, no_steps, recipe.contraction, 0)

        weight_steps = _pretrain_all(stack, batch, training, recipe, cached)
        # Every layer now answers for the error in the data, so none may outstep the first.
        capped = np.minimum(weight_steps, weight_steps[:, :1])
        steps = FINE_TUNING_SHARE * step_sizes(capped, BIAS_STEP)
        after = trainer.autoencode(stack, points, steps, recipe.contraction, recipe.n_steps)

        codes[batch.group][batch.rows] = after.codes
        loss_before[batch.owners], loss_after[batch.owners] = before.loss, after.loss
        relative_error[batch.owners] = after.error / np.maximum(error_of_mean, 1e-30)
        if kept is not None:
            kept.sub_stack(0, stack.depth).layer_parameters[batch.owners] = stack.parameters

    training.for_each_batch(train, recipe.widths, "Training local networks")
    if not all(np.isfinite(group_codes).all() for group_codes in codes):
        raise ValueError("Training diverged. Lower learning_rate or init_scale.")
    diagnostics = {
        "loss_before": loss_before,
        "loss_after": loss_after,
        "relative_error": relative_error,
        "code_spread": _code_spread(training, codes),
    }
    return Trained(codes, diagnostics, kept)


def _code_spread(training: TrainingSet, codes: list[Array]) -> Array:
    """The singular values of each network's centred codes, padded with zeros."""
    width = max(min(group_codes.shape[1:]) for group_codes in codes)
    spread = np.zeros((len(training.inputs), width), np.float32)
    for group, group_codes in zip(training.neighbourhoods, codes, strict=True):
        sizes = np.linalg.svdvals(group_codes - group_codes.mean(axis=1, keepdims=True))
        spread[group[:, 0], : sizes.shape[1]] = sizes
    return spread


def train_autoencoders(
    training: TrainingSet,
    recipe: Recipe,
    keep_networks: bool = False,
    cache: TrainingCache | None = None,
) -> Trained:
    """Pre-train every network layer by layer, then fine-tune it unrolled.

    Unless `keep_networks`, the weights are dropped batch by batch, and only the codes remain.
    """
    if cache is None:
        return _train(training, recipe, keep_networks, {})
    cache.evict_unusable(training, replace(recipe, widths=()), recipe.widths)
    key = recipe.widths, keep_networks
    trained = cache.stacks.pop(key, None)
    if trained is None:
        trained = _train(training, recipe, keep_networks, cache.layers)
    if cache.needed_again:
        cache.stacks[key] = trained
    return trained._replace(shared=cache.needed_again)
