"""The PyTorch trainer: the losses as formulas, with autograd. The reference and GPU path."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ldfa._networks.stack import Outcome, Stack
from ldfa._types import Array


class TorchLayer(NamedTuple):
    """A `Layer` as tensors. The leading axis of networks is optional."""

    weights: Tensor
    centre: Tensor
    bias: Tensor
    decoder_bias: Tensor

    @property
    def trained(self) -> tuple[Tensor, Tensor, Tensor]:
        return self.weights, self.bias, self.decoder_bias

    def encode(self, inputs: Tensor) -> Tensor:
        centred = inputs - self.centre.unsqueeze(-2)
        return torch.sigmoid(centred @ self.weights.mT + self.bias.unsqueeze(-2))

    def decode(self, codes: Tensor) -> Tensor:
        return torch.sigmoid((codes - 0.5) @ self.weights + self.decoder_bias.unsqueeze(-2))


def first_network(stack: Stack) -> list[TorchLayer]:
    """The layers of a stack's first network, as tensors that share the stack's memory."""
    return [TorchLayer(*(torch.from_numpy(part[0]) for part in layer)) for layer in stack.layers()]


def jacobian_penalty(layer: TorchLayer, codes: Tensor) -> Tensor:
    """The mean squared Frobenius norm of the encoder's Jacobian (Rifai et al. 2011)."""
    slopes = codes * (1 - codes)
    return (slopes.square().mean(-2) * layer.weights.square().sum(-1)).sum(-1)


def printed_penalty(layer: TorchLayer, codes: Tensor) -> Tensor:
    """The trace in the paper's eq. 4, which sums the Jacobian's rows before taking the norm."""
    return ((codes * (1 - codes)) @ layer.weights).square().sum(-1).mean(-1)


PENALTIES = {"jacobian": jacobian_penalty, "printed": printed_penalty}


def squared_error(outputs: Tensor, targets: Tensor) -> Tensor:
    return (outputs - targets).square().sum(-1).mean(-1)


def encode(layers: Sequence[TorchLayer], inputs: Tensor) -> Tensor:
    for layer in layers:
        inputs = layer.encode(inputs)
    return inputs


def autoencoder_loss(
    layers: Sequence[TorchLayer], inputs: Tensor, contraction: float, penalty: str = "jacobian"
) -> tuple[Tensor, Tensor, Tensor]:
    """The top codes, the unrolled reconstruction error, and that error plus the penalties."""
    codes = inputs
    penalties = []
    for layer in layers:
        codes = layer.encode(codes)
        if contraction:
            penalties.append(PENALTIES[penalty](layer, codes))
    rebuilt = codes
    for layer in reversed(layers):
        rebuilt = layer.decode(rebuilt)
    error = squared_error(rebuilt, inputs)
    return codes, error, error + contraction * sum(penalties)


class TorchTrainer:
    """Trains all networks of a batch at once, with batched matrix products."""

    def __init__(self, device: str = "cpu", penalty: str = "jacobian") -> None:
        self.device = torch.device(device)
        self.penalty = penalty
        on_cpu = self.device.type == "cpu"
        self.batch_bytes = 2**22 if on_cpu else 2**28
        self.batch_networks = 2**14
        self.is_threaded = True

    def autoencode(
        self, stack: Stack, inputs: Array, step_sizes: Array, contraction: float, n_steps: int
    ) -> Outcome:
        points = self._tensor(inputs)

        def measure(layers: Sequence[TorchLayer]) -> tuple[Tensor, Tensor, Tensor]:
            return autoencoder_loss(layers, points, contraction, self.penalty)

        layers = self._descend(stack, lambda layers: measure(layers)[2], step_sizes, n_steps)
        return Outcome(*(part.cpu().numpy() for part in measure(layers)))

    def regress(
        self, stack: Stack, inputs: Array, targets: Array, step_sizes: Array, n_steps: int
    ) -> Array:
        points, wanted = self._tensor(inputs), self._tensor(targets)

        def error(layers: Sequence[TorchLayer]) -> Tensor:
            return squared_error(encode(layers, points), wanted)

        return error(self._descend(stack, error, step_sizes, n_steps)).cpu().numpy()

    def _tensor(self, values: Array) -> Tensor:
        return torch.tensor(values, device=self.device)

    def _descend(
        self,
        stack: Stack,
        loss: Callable[[Sequence[TorchLayer]], Tensor],
        step_sizes: Array,
        n_steps: int,
    ) -> list[TorchLayer]:
        layers = [TorchLayer(*map(self._tensor, layer)) for layer in stack.layers()]
        trained: list[Tensor] = []
        steps = []
        for layer, sizes in zip(layers, self._tensor(step_sizes).unbind(1), strict=True):
            trained += layer.trained
            steps += [sizes[:, 0, None, None], sizes[:, 1, None], sizes[:, 1, None]]
        for tensor in trained:
            tensor.requires_grad_(True)
        for _ in range(n_steps):
            # The networks share nothing, so the sum's gradient is each one's own.
            gradients = torch.autograd.grad(loss(layers).sum(), trained, allow_unused=True)
            with torch.no_grad():
                for tensor, gradient, step in zip(trained, gradients, steps, strict=True):
                    if gradient is not None:
                        tensor.addcmul_(gradient, step, value=-1)
        for tensor in trained:
            tensor.requires_grad_(False)
        for layer, stored in zip(layers, stack.layers(), strict=True):
            for tensor, array in zip(layer, stored, strict=True):
                array[...] = tensor.cpu().numpy()
        return layers
