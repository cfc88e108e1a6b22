"""Algorithms 2 and 3: turn each encoder into a map to the embedding, and apply it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import logit

from ldfa._networks.autoencoders import Trained, reserve_networks
from ldfa._networks.stack import Layer, Stack
from ldfa._networks.steps import largest_variance, step_sizes
from ldfa._networks.training_set import Batch, TrainingSet
from ldfa._types import Array

TARGET_REACH = 0.2  # targets lie within this of 1/2, where the sigmoid is nearly straight
HEAD_RIDGE = 1e-2  # as a share of the codes' largest variance
MAP_RATE = 0.7  # of the step at which descent would stop being stable


@dataclass(frozen=True, eq=False)
class LocalMaps:
    """Network j's output o stands for the coordinates origins[j] + scales[j] * (o - 1/2).

    Renaming a field changes the model format.
    """

    parameters: Array
    widths: tuple[int, ...]
    origins: Array
    scales: Array

    def apply(self, inputs: Array, networks: Array) -> Array:
        """Send each row of `inputs` through its own network, one row at a time."""
        outputs = np.empty((len(inputs), self.widths[-1]))
        for row, network in enumerate(networks):
            single = Stack(self.parameters[network : network + 1], self.widths)
            outputs[row] = single.encode(inputs[None, None, row])[0, 0]
        return self.origins[networks] + self.scales[networks, None] * (outputs - 0.5)

    def anchored(self, inputs: Array, embedding: Array) -> Self:
        """The same maps, each shifted to give its own sample's coordinates exactly."""
        misses = embedding - self.apply(inputs, np.arange(len(inputs)))
        return replace(self, origins=self.origins + misses)


def _fit_head(head: Layer, codes: Array, targets: Array) -> None:
    """Fit the map's last layer (eq. 14), by ridge regression on the targets' logits."""
    head.centre[:] = codes.mean(axis=1)
    centred = (codes - head.centre[:, None]).astype(np.float64)
    sums = logit(targets)
    head.bias[:] = sums.mean(axis=1)
    ridge = codes.shape[1] * (HEAD_RIDGE * largest_variance(centred) + 1e-10)
    gram = centred.mT @ centred + ridge[:, None, None] * np.eye(codes.shape[2])
    head.weights[:] = np.linalg.solve(gram, centred.mT @ (sums - head.bias[:, None])).mT


def _stable_steps(stack: Stack, points: Array) -> Array:
    """Steps that suit the error's curvature, which the head's gain can make large."""
    variances, slopes = [], []
    for layer in stack.layers():
        variances.append(largest_variance(points - layer.centre[:, None]) + 1e-12)
        points = layer.encode(points)
        slopes.append((points * (1 - points)).max(axis=1))
    jacobian = slopes[-1][:, None] * np.eye(stack.widths[-1], dtype=np.float32)
    gain = largest_variance(jacobian)
    for layer, slope in zip(stack.layers()[:0:-1], slopes[-2::-1], strict=True):
        jacobian = (jacobian @ layer.weights) * slope[:, None]
        gain += largest_variance(jacobian)
    bias_steps = MAP_RATE / (stack.widths[-1] * gain[:, None] + 1e-12)
    return step_sizes(bias_steps / np.stack(variances, axis=1), bias_steps)


def train_maps(
    training: TrainingSet, trained: Trained, embedding: Array, n_steps: int
) -> tuple[LocalMaps, Array]:
    """Fit a last layer on top of each trained encoder, then fine-tune it all.

    Also returns each map's error relative to predicting its neighbourhood's mean.
    """
    encoders = trained.networks
    assert encoders is not None
    # Another fit may yet need shared encoders as they are.
    stack = reserve_networks(len(embedding), encoders.widths[:-1]) if trained.shared else encoders
    origins = np.empty(embedding.shape)
    scales, relative_error = np.empty((2, len(embedding)))

    def train(batch: Batch) -> None:
        owners = batch.owners
        coordinates = embedding[batch.members]
        origins[owners] = coordinates.mean(axis=1)
        offsets = coordinates - origins[owners, None]
        scales[owners] = np.abs(offsets).max(axis=(1, 2)) / TARGET_REACH + 1e-30
        offsets /= scales[owners, None, None]
        targets = (0.5 + offsets).astype(np.float32)
        networks = Stack(encoders.parameters[owners], encoders.widths)
        points = training.inputs[batch.members]
        _fit_head(networks.layers()[-1], trained.codes[batch.group][batch.rows], targets)
        steps = _stable_steps(networks, points)
        error = training.trainer.regress(networks, points, targets, steps, n_steps)
        relative_error[owners] = error / (np.square(offsets).sum(axis=2).mean(axis=1) + 1e-30)
        stack.parameters[owners] = networks.parameters

    training.for_each_batch(train, stack.widths, "Training the map")
    return LocalMaps(stack.parameters, stack.widths, origins, scales), relative_error
