"""Shared training saves work and changes no result."""

import numpy as np
import pytest

from ldfa import LDFA
from ldfa._networks.cache import TrainingCache
from ldfa._networks.fused import FusedTrainer


@pytest.fixture
def trained_widths(monkeypatch):
    """The widths of every stack that takes gradient steps, once for each network."""
    seen, autoencode = [], FusedTrainer.autoencode

    def counting(self, stack, inputs, step_sizes, contraction, n_steps):
        seen.extend([stack.widths] * len(inputs) * (n_steps > 0))
        return autoencode(self, stack, inputs, step_sizes, contraction, n_steps)

    monkeypatch.setattr(FusedTrainer, "autoencode", counting)
    return seen


def placed(values, settings, cache=None):
    return (
        LDFA(**{"n_steps": 5, "random_state": 0} | settings)
        .fit(values[:100], cache=cache)
        .transform(values[:130])
    )


def test_a_second_reading_costs_no_second_training(digits, trained_widths):
    readings = [{}, {"constraint": "orthonormal"}, {"center_codes": True}, {"local_rank": 1}]
    alone = [placed(digits[0], reading) for reading in readings]
    trained_widths.clear()
    cache = TrainingCache()
    np.testing.assert_array_equal(
        [placed(digits[0], reading, cache) for reading in readings], alone
    )
    assert trained_widths == [(64, 2)] * 200  # pre-training, then fine-tuning


def test_stacks_share_the_pre_training_of_their_first_layers(digits, trained_widths):
    stacks = [{"hidden_layers": layers} for layers in [(30,), (30, 20), (30, 20, 10), (25, 20)]]
    alone = [placed(digits[0], stack) for stack in stacks]
    trained_widths.clear()
    cache = TrainingCache({(30,), (30, 20)})
    np.testing.assert_array_equal([placed(digits[0], stack, cache) for stack in stacks], alone)
    assert trained_widths.count((64, 30)) == trained_widths.count((30, 20)) == 100


@pytest.mark.parametrize(
    "change",
    [{"random_state": 1}, {"neighborhoods": "union"}, {"contraction": 0.1}, {"n_steps": 6}],
)
def test_another_training_is_not_mistaken_for_the_last(digits, change):
    stack = {"hidden_layers": (30,)}
    cache = TrainingCache({(30,)})
    placed(digits[0], stack, cache)
    shared = placed(digits[0], stack | change, cache)
    np.testing.assert_array_equal(shared, placed(digits[0], stack | change))
