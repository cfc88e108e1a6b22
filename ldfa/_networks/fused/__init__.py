"""The fused CPU trainer: compiled kernels that train one network to the end on one core."""

import numpy as np

from ldfa._networks.fused import descent
from ldfa._networks.stack import Outcome, Stack
from ldfa._types import Array


def _span_pays(n_points: int, n_inputs: int, n_units: int) -> bool:
    """Whether the products saved by `span` outweigh its small ones."""
    # With a few dozen points, the small products are large enough to run at full speed.
    cost_a_point = (3 * n_inputs + 6 * n_units) * (0.72 if n_points > 30 else 1)
    return 2 * n_inputs * n_units > n_points * cost_a_point


class FusedTrainer:
    batch_bytes = 2**22
    batch_networks = 64
    is_threaded = False

    def autoencode(
        self, stack: Stack, inputs: Array, step_sizes: Array, contraction: float, n_steps: int
    ) -> Outcome:
        n_networks, n_points, _ = inputs.shape
        outcome = Outcome(
            np.empty((n_networks, n_points, stack.widths[-1]), np.float32),
            np.empty(n_networks, np.float32),
            np.empty(n_networks, np.float32),
        )
        descent.autoencode(
            stack.parameters,
            stack.offset,
            np.array(stack.widths, np.int64),
            np.ascontiguousarray(inputs),
            np.ascontiguousarray(step_sizes),
            float(contraction),
            int(n_steps),
            _span_pays(n_points, *stack.widths[:2]),
            *outcome,
        )
        return outcome

    def regress(
        self, stack: Stack, inputs: Array, targets: Array, step_sizes: Array, n_steps: int
    ) -> Array:
        errors = np.empty(len(inputs), np.float32)
        descent.regress(
            stack.parameters,
            stack.offset,
            np.array(stack.widths, np.int64),
            np.ascontiguousarray(inputs),
            np.ascontiguousarray(targets),
            np.ascontiguousarray(step_sizes),
            int(n_steps),
            errors,
        )
        return errors
