"""The plain autograd versions that the fused trainer is measured against."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from joblib import Parallel, cpu_count, delayed

from benchmarks.common import timed
from ldfa._networks.autoencoders import Recipe, train_autoencoders
from ldfa._networks.reference import TorchTrainer, autoencoder_loss, first_network
from ldfa._networks.stack import Outcome, Stack
from ldfa._networks.trainers import torch_threads
from ldfa._networks.training_set import TrainingSet
from ldfa._types import Array


class OneNetworkTrainer(TorchTrainer):
    """One network at a time, on two-dimensional tensors, updated in place."""

    def __init__(self) -> None:
        super().__init__()
        self.batch_networks = 1

    def autoencode(
        self, stack: Stack, inputs: Array, step_sizes: Array, contraction: float, n_steps: int
    ) -> Outcome:
        layers = first_network(stack)
        points = torch.from_numpy(inputs[0])
        trained = [part.requires_grad_() for layer in layers for part in layer.trained]
        steps = step_sizes[0][:, [0, 1, 1]].ravel().tolist()
        for _ in range(n_steps):
            loss = autoencoder_loss(layers, points, contraction)[2]
            gradients = torch.autograd.grad(loss, trained)
            with torch.no_grad():
                for tensor, gradient, step in zip(trained, gradients, steps, strict=True):
                    tensor.add_(gradient, alpha=-step)
        with torch.no_grad():
            reached = autoencoder_loss(layers, points, contraction)
        return Outcome(*(part.numpy()[None] for part in reached))


def _train_alone(inputs: Array, neighbourhoods: Array, recipe: Recipe) -> float:
    with torch_threads(1):
        train_autoencoders(TrainingSet(inputs, [neighbourhoods[:1]], OneNetworkTrainer()), recipe)
        training = TrainingSet(inputs, [neighbourhoods], OneNetworkTrainer())
        return timed(train_autoencoders, training, recipe)[0]


def per_network(inputs: Array, neighbourhoods: Array, recipe: Recipe) -> float:
    """Train one network at a time, in a process for each core. Starting those is not counted."""
    shares = np.array_split(neighbourhoods, cpu_count())
    tasks = (delayed(_train_alone)(inputs, share, recipe) for share in shares)
    return max(Parallel(cpu_count(), max_nbytes=None)(tasks))


def batched(size: int, inputs: Array, neighbourhoods: Array, recipe: Recipe) -> float:
    trainer = TorchTrainer()
    trainer.batch_networks, trainer.batch_bytes = size, 2**40
    with torch_threads(-1):
        return timed(train_autoencoders, TrainingSet(inputs, [neighbourhoods], trainer), recipe)[0]


def versions(batch_sizes: Sequence[int]) -> dict[str, Callable[[Array, Array, Recipe], float]]:
    """The ways to train, by name. Each returns the seconds that it took."""
    return {"per network": per_network} | {
        f"batches of {size}": partial(batched, size) for size in batch_sizes
    }
