"""The starting weights, which the comparison with the plain LDFA takes as given."""

import numpy as np
from scipy import stats

from ldfa import LDFA


def untrained_weights(values, seed):
    """The first layer of every sample's network, with a row for each."""
    model = LDFA(hidden_layers=(32,), n_steps=0, random_state=seed).fit(values)
    return model._maps.parameters[:, : 32 * values.shape[1]]


def test_weights_start_in_glorots_range_and_anew_for_each_sample_and_seed(digits):
    weights = np.vstack([untrained_weights(digits[0][:20], seed) for seed in (0, 1)])
    limit = np.sqrt(6 / (64 + 32))
    assert stats.kstest(weights.ravel(), stats.uniform(-limit, 2 * limit).cdf).statistic < 0.01
    assert np.abs(np.corrcoef(weights) - np.eye(40)).max() < 0.15
