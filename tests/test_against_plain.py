"""`LDFA` from end to end, against the plain loops of plain_ldfa.py.

The two share the starting weights and nothing else. The inputs' scale, lambda and the step sizes
are worked out here, as docs/method.md describes them.
"""

import numpy as np
import pytest
import torch

from ldfa import LDFA
from ldfa._networks.autoencoders import _starting_networks

from .plain_ldfa import PlainLDFA

K, N_STEPS = 10, 10
CONTRACTION = 0.03  # thirty times the default
LITERAL = {"neighborhoods": "nearest", "constraint": "orthonormal", "anchor_map": False}
TOLERANCE = 1e-4  # as a share of the map's size, since LDFA trains in single precision

# On so few rows, the literal reading may give one of them an axis.
pytestmark = pytest.mark.filterwarnings("ignore::ldfa._warnings.MapWarning")


def largest_variance(centred):
    """The upper bound that LDFA uses: the Frobenius norm of the covariance."""
    return (centred.T @ centred).norm() / len(centred)


class StepSizes:
    """Each rule gives a layer's step for its weights, and that for its biases."""

    def pre_training(self, X, W, lam):
        variance = min(largest_variance(X - X.mean(dim=0)), 2 * len(W))
        return 4 / (variance + lam), 1

    def fine_tuning(self, sizes):
        first_weight_step = sizes[0][0]
        return [(0.3 * min(weights, first_weight_step), 0.3 * biases) for weights, biases in sizes]

    def mapping(self, layers, X):
        variances, slopes = [], []
        for layer in layers:
            variances.append(largest_variance(X - layer.mean))
            X = layer.encode(X)
            slopes.append((X * (1 - X)).amax(dim=0))
        d = X.shape[1]
        jacobian, gain = torch.eye(d, dtype=X.dtype), 0
        for layer, slope in zip(layers[::-1], slopes[::-1], strict=True):
            gain += largest_variance(jacobian * slope)
            jacobian = (jacobian * slope) @ layer.W
        bias_step = 0.7 / (d * gain)
        return [(bias_step / variance, bias_step) for variance in variances]


@pytest.fixture(scope="module")
def rows(digits):
    """Training rows and new ones, with noise so that no two distances are equal."""
    values = digits[0][:60] + np.random.default_rng(0).normal(0, 0.1, (60, 64))
    return values[:40], values[40:]


def starting_weights(model, count):
    layers = _starting_networks(np.arange(count), model._recipe()).layers()
    return [[torch.tensor(layer.weights[i]).double() for layer in layers] for i in range(count)]


def median_squared_distance_to_a_neighbour(X):
    return np.median(torch.cdist(X, X).sort().values[:, 1 : K + 1] ** 2)


def as_inputs(train, new, input_radius):
    low, high = train.min(axis=0), train.max(axis=0)
    scale = 0.9 / (high - low).max()
    if input_radius:
        scale = input_radius / np.sqrt(median_squared_distance_to_a_neighbour(torch.tensor(train)))
    return [torch.tensor(0.5 + scale * (values - (low + high) / 2)) for values in (train, new)]


def plain_coordinates(X, X_new, start, literal):
    lam = CONTRACTION * median_squared_distance_to_a_neighbour(X)
    plain = PlainLDFA(K, lam, N_STEPS, start, StepSizes(), literal)
    embedding = plain.embed(X)
    plain.train_maps()
    return embedding.numpy(), np.array([plain.place(x).numpy() for x in X_new])


def misses(model, new, embedding, placed):
    """How far the model's embedding and new rows lie from these, whatever each axis's sign."""
    signs, size = np.sign((model.embedding_ * embedding).sum(axis=0)), np.abs(embedding).max()
    return (
        np.abs(signs * model.embedding_ - embedding).max() / size,
        np.abs(signs * model.transform(new) - placed).max() / size,
    )


@pytest.mark.parametrize("literal", [True, False], ids=["literal", "best"])
@pytest.mark.parametrize(
    "settings",
    [{"hidden_layers": (16, 8)}, {"n_components": 7, "input_radius": 1.0}],
    ids=["deep", "capped rank and shrunk inputs"],
)
def test_fit_and_transform_are_the_plain_algorithms(rows, literal, settings):
    train, new = rows
    reading = LITERAL if literal else {}
    model = LDFA(n_steps=N_STEPS, contraction=CONTRACTION, random_state=0, **reading, **settings)
    start = starting_weights(model.fit(train), len(train))
    inputs = as_inputs(train, new, settings.get("input_radius"))
    expected = plain_coordinates(*inputs, start, literal)
    for trainer in ("fused", "torch"):
        model.set_params(trainer=trainer).fit(train)
        embedding_miss, transform_miss = misses(model, new, *expected)
        assert embedding_miss < TOLERANCE
        assert transform_miss < TOLERANCE

    # The penalty matters here, so the agreement above is no accident of a small lambda.
    model.set_params(trainer="auto", contraction=0.9 * CONTRACTION).fit(train)
    assert min(misses(model, new, *expected)) > 10 * TOLERANCE
