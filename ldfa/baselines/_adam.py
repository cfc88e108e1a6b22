"""Mini-batch training of one stacked auto-encoder, on the loss that the local networks use."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.optim.adam import adam  # the class Adam would spend seconds importing a compiler

from ldfa._networks.reference import TorchLayer, autoencoder_loss, first_network
from ldfa._networks.stack import Stack
from ldfa._types import Array

_BATCH = 64
_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0}
_ADAM |= {"amsgrad": False, "maximize": False, "fused": True}


def train_stack(
    stack: Stack, inputs: Array, contraction: float, n_steps: int, rate: float, seed: int
) -> float:
    """Train the one network of `stack` in place, and return its reconstruction error."""
    generator = torch.Generator().manual_seed(seed)

    def descend(layers: Sequence[TorchLayer], points: Tensor, rate: float) -> None:
        trained = [part for layer in layers for part in layer.trained]
        for part in trained:
            part.requires_grad_()
        means = [torch.zeros_like(part) for part in trained]
        squares = [torch.zeros_like(part) for part in trained]
        counts = [points.new_zeros((), dtype=torch.float32) for _ in trained]
        for step in range(n_steps):
            rows = torch.randint(len(points), (_BATCH,), generator=generator, device=points.device)
            loss = autoencoder_loss(layers, points[rows], contraction)[2]
            gradients = list(torch.autograd.grad(loss, trained))
            size = rate * min(1, 2 * (1 - step / n_steps))
            with torch.no_grad():
                adam(trained, gradients, means, squares, [], counts, lr=size, **_ADAM)
        for part in trained:
            part.requires_grad_(False)

    layers = first_network(stack)
    codes = data = torch.from_numpy(inputs)
    for layer in layers:
        torch.nn.init.xavier_uniform_(layer.weights, generator=generator)
        layer.centre.copy_(codes.mean(0))
        layer.decoder_bias.copy_(torch.logit(layer.centre, eps=1e-3))
        descend([layer], codes, rate)
        codes = layer.encode(codes)
    descend(layers, data, 0.3 * rate)
    return float(autoencoder_loss(layers, data, 0.0)[1])
