"""A fit through PyTorch is the same in any mode of the caller's, and leaves that mode alone."""

from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
import torch

from ldfa import LDFA
from ldfa._suite.controls.plain_descent import PlainDescentSCAE
from ldfa.baselines import SCAE


@contextmanager
def double_precision():
    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


@contextmanager
def rough_products():
    torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision("highest")


def modes():
    return (
        torch.is_grad_enabled(),
        torch.is_inference_mode_enabled(),
        torch.is_autocast_enabled("cpu"),
        torch.get_default_dtype(),
        torch.get_float32_matmul_precision(),
    )


MODES = [torch.no_grad, torch.inference_mode, double_precision, rough_products]
MODES += [partial(torch.autocast, "cpu"), partial(torch.device, "meta")]


@pytest.mark.parametrize("kind", [partial(LDFA, trainer="torch"), SCAE, PlainDescentSCAE])
def test_no_mode_changes_a_bit(kind):
    rows = np.random.default_rng(0).random((50, 100), np.float32)

    def placed():
        return kind(5, n_steps=3, random_state=0).fit(rows[:40]).transform(rows)

    expected = placed()
    for mode in MODES:
        with mode():
            before = modes()
            np.testing.assert_array_equal(placed(), expected)
            assert modes() == before
