"""Stacked auto-encoders trained in the simplest way that the paper's text allows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from ldfa._checks.parameters import draw_seed
from ldfa._types import Array
from ldfa.baselines._autoencoder import SCAE


@dataclass(repr=False, eq=False)
class PlainDescentSCAE(SCAE):
    """Uncentred layers, and `n_steps` of full-batch gradient descent for each layer and for all."""

    _: KW_ONLY
    n_steps: int = 100
    learning_rate: float = 0.1

    def _train(self, inputs: Array, contraction: float) -> float:
        import torch

        from ldfa._networks.reference import TorchLayer, jacobian_penalty, squared_error

        def loss(layers: Sequence[TorchLayer], points: torch.Tensor, weight: float) -> torch.Tensor:
            values = points
            penalties = []
            for layer in layers:
                values = layer.encode(values)
                if weight:
                    penalties.append(jacobian_penalty(layer, values))
            for layer in reversed(layers):
                values = torch.sigmoid(values @ layer.weights + layer.decoder_bias)
            return squared_error(values, points) + weight * sum(penalties)

        def descend(layers: Sequence[TorchLayer], points: torch.Tensor) -> None:
            trained = [
                part.requires_grad_()
                for layer in layers
                for part in (layer.weights, layer.bias, layer.decoder_bias)
            ]
            for _ in range(self.n_steps):
                gradients = torch.autograd.grad(loss(layers, points, contraction), trained)
                for part, gradient in zip(trained, gradients, strict=True):
                    part.data -= self.learning_rate * gradient

        # These tensors share the stack's memory, where every centre and bias starts at zero.
        stored = self._stack.layers()
        layers = [TorchLayer(*(torch.from_numpy(part[0]) for part in parts)) for parts in stored]
        generator = torch.Generator().manual_seed(draw_seed(self.random_state))
        codes = data = torch.from_numpy(inputs)
        for layer in layers:
            torch.nn.init.xavier_uniform_(layer.weights, generator=generator)
            descend([layer], codes)
            codes = layer.encode(codes).detach()
        descend(layers, data)
        return loss(layers, data, 0.0).item()


@dataclass(repr=False, eq=False)
class PlainDescentSAE(PlainDescentSCAE):
    """`PlainDescentSCAE` without the penalty."""

    contraction: float = field(default=0.0, init=False)
