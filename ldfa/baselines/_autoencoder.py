"""One stacked auto-encoder on all the data, with LDFA's layers."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np

from ldfa._base import Embedder, within_n_jobs
from ldfa._checks import parameters as checks
from ldfa._checks.data import densified
from ldfa._networks.stack import Stack, into_unit_cube
from ldfa._networks.trainers import require_torch, torch_for_training
from ldfa._types import Array, Seed


@dataclass(repr=False, eq=False)
class SCAE(Embedder):
    """A stacked contractive auto-encoder, pre-trained by layer and fine-tuned with Adam.

    `n_steps` counts mini-batches for each layer, and again for fine-tuning. `contraction` is the
    penalty's weight, in units of the data's total variance. The fitted `relative_error_` is the
    reconstruction error over that of predicting the mean.

    References
    ----------
    S. Rifai and others, "Contractive Auto-Encoders", ICML 2011.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> SCAE(3, n_steps=20).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    n_components: int = 30
    _: KW_ONLY
    hidden_layers: Sequence[int] = ()
    contraction: float = 2e-3
    n_steps: int = 500
    learning_rate: float = 1e-2
    n_jobs: int | None = -1
    random_state: Seed = None

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        require_torch(type(self).__name__)
        checks.check_widths(self.hidden_layers)
        checks.check_count(self.n_steps, "n_steps", least=0)
        checks.check_positive(self.learning_rate, "learning_rate")
        checks.check_positive(self.contraction, "contraction", or_zero=True)
        values = densified(self._training_data(X))
        low, high = values.min(axis=0).astype(np.float64), values.max(axis=0)
        self._midpoint = (low + high) / 2
        self._scale = (high - low).max() or 1.0
        inputs = self._inputs(values)
        variance = float(inputs.var(axis=0).sum()) or 1.0
        self._stack = Stack.zeros(1, (inputs.shape[1], *self.hidden_layers, self.n_components))
        with torch_for_training(self.n_jobs):
            self.relative_error_ = self._train(inputs, self.contraction * variance) / variance
        return self._fitted(self._encode(values))

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        return self._encode(densified(self._new_data(X)))

    def _train(self, inputs: Array, contraction: float) -> float:
        """Train `_stack` in place, and return its reconstruction error."""
        from ldfa.baselines._adam import train_stack

        seed = checks.draw_seed(self.random_state)
        return train_stack(self._stack, inputs, contraction, self.n_steps, self.learning_rate, seed)

    def _inputs(self, values: Array) -> Array:
        return into_unit_cube((values - self._midpoint) / self._scale)

    def _encode(self, values: Array) -> Array:
        return self._stack.encode(self._inputs(values)[None].astype(np.float64))[0]


@dataclass(repr=False, eq=False)
class SAE(SCAE):
    """`SCAE` without the penalty.

    References
    ----------
    G. Hinton and R. Salakhutdinov, "Reducing the Dimensionality of Data with Neural
    Networks", Science 313, 2006.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> SAE(3, n_steps=20).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    contraction: float = field(default=0.0, init=False)
