"""A batch of equally shaped networks in one flat array, and what a trainer does with it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit

from ldfa._types import Array

INPUT_RANGE = 0.9  # a sigmoid never reaches 0 or 1, and learns slowly near them


def into_unit_cube(offsets: Array) -> Array:
    """A network's inputs, from offsets within 1/2 of zero."""
    return (0.5 + INPUT_RANGE * offsets).astype(np.float32)


class Layer(NamedTuple):
    """Encodes as g((x - centre) W' + bias) and decodes as g((h - 1/2) W + decoder_bias)."""

    weights: Array  # (networks, outputs, inputs)
    centre: Array  # (networks, inputs), never trained
    bias: Array  # (networks, outputs)
    decoder_bias: Array  # (networks, inputs)

    def encode(self, inputs: Array) -> Array:
        centred = inputs - self.centre[:, None]
        return expit(centred @ self.weights.mT + self.bias[:, None])


def count_parameters(widths: Sequence[int]) -> int:
    return sum(n_in * n_out + 2 * n_in + n_out for n_in, n_out in pairwise(widths))


class Stack(NamedTuple):
    """Row i of `parameters` holds network i's layers in turn, from column `offset` on."""

    parameters: Array
    widths: tuple[int, ...]
    offset: int = 0

    @classmethod
    def zeros(cls, n_networks: int, widths: tuple[int, ...]) -> "Stack":
        return cls(np.zeros((n_networks, count_parameters(widths)), np.float32), widths)

    @property
    def depth(self) -> int:
        return len(self.widths) - 1

    @property
    def layer_parameters(self) -> Array:
        """A view of the columns that hold these layers."""
        return self.parameters[:, self.offset : self.offset + count_parameters(self.widths)]

    def sub_stack(self, start: int, stop: int) -> "Stack":
        """A view of layers `start` to `stop - 1`."""
        skipped = count_parameters(self.widths[: start + 1])
        return Stack(self.parameters, self.widths[start : stop + 1], self.offset + skipped)

    def layers(self) -> list[Layer]:
        """The layers, as views into `parameters`."""
        layers = []
        start = self.offset
        for n_in, n_out in pairwise(self.widths):
            parts = []
            for size in (n_out * n_in, n_in, n_out, n_in):
                parts.append(self.parameters[:, start : start + size])
                start += size
            layers.append(Layer(parts[0].reshape(-1, n_out, n_in), *parts[1:]))
        return layers

    def encode(self, inputs: Array) -> Array:
        for layer in self.layers():
            inputs = layer.encode(inputs)
        return inputs


class Outcome(NamedTuple):
    """Where gradient descent ended. Losses are means over a neighbourhood's points."""

    codes: Array  # (networks, points, top width)
    error: Array  # (networks,) squared reconstruction error
    loss: Array  # (networks,) the error plus the weighted penalty


class Trainer(Protocol):
    """Full-batch gradient descent on every network of a stack, in place.

    `inputs` is (networks, points, features) and `step_sizes` is (networks, layers, 2): a
    layer's step for its weights, then for its biases. All arrays are float32.
    """

    batch_bytes: int  # the most that it should be given at once
    batch_networks: int
    is_threaded: bool  # whether it spreads one batch over the cores by itself

    def autoencode(
        self, stack: Stack, inputs: Array, step_sizes: Array, contraction: float, n_steps: int
    ) -> Outcome:
        """Descend the unrolled reconstruction error plus each layer's contractive penalty."""
        ...

    def regress(
        self, stack: Stack, inputs: Array, targets: Array, step_sizes: Array, n_steps: int
    ) -> Array:
        """Descend the encoder's squared error on `targets`, and return each network's."""
        ...
