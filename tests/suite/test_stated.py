"""The paper's rivals as it states them, and the audit's other ways to run them."""

import numpy as np
import pytest
import torch
from scipy.linalg import subspace_angles
from scipy.optimize import minimize
from scipy.spatial.distance import squareform
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, LocallyLinearEmbedding, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence
from sklearn.metrics import euclidean_distances, pairwise_distances_argmin

from ldfa._neighbours.perplexity import perplexity_weights
from ldfa._suite.controls.plain_descent import PlainDescentSAE, PlainDescentSCAE
from ldfa._suite.data.draws import Draw
from ldfa._suite.paper_rivals.exact_tsne import (
    exact_gradient,
    in_blocks,
    joint_probabilities,
    place_by_cost,
)
from ldfa._suite.paper_rivals.stated import StatedLLC, StatedLTSA, StatedTSNE
from ldfa._suite.scoring.embedding import embed
from ldfa.baselines import LLC, LTSA


def their_joint(values):
    return _joint_probabilities(euclidean_distances(values, squared=True), 30, 0)


@pytest.mark.parametrize(("dimensions", "far"), [(2, 0), (7, 0), (64, 1e4)])
def test_the_probabilities_and_the_gradient_are_scikit_learns(digits, dimensions, far):
    values = digits[0][:300]
    ours, theirs = joint_probabilities(values, 30), their_joint(values)
    np.testing.assert_allclose(ours, squareform(theirs), rtol=2e-3, atol=1e-9)
    layout = np.random.default_rng(0).standard_normal((300, dimensions))
    layout[::2] += far  # as the first steps throw points on a small draw
    expected = _kl_divergence(layout.ravel(), theirs, 1, 300, dimensions)[1]
    np.testing.assert_allclose(exact_gradient(layout, in_blocks(ours)).ravel(), expected, atol=2e-6)


def test_stated_tsne_ends_at_the_cost_that_scikit_learns_exact_method_does(digits):
    values = PCA(50).fit_transform(digits[0][:200])
    ours = StatedTSNE(random_state=0).fit_transform(values)
    theirs = TSNE(method="exact", init="random", random_state=0).fit(values)
    cost = _kl_divergence(ours.ravel(), their_joint(values), 1, 200, 2)[0]
    assert cost == pytest.approx(theirs.kl_divergence_, rel=0.15)
    assert trustworthiness(values, ours) > trustworthiness(values, theirs.embedding_) - 0.01


def test_a_new_row_goes_where_scipy_finds_its_own_cost_least(digits):
    train, test = digits[0][:200], digits[0][200:230]
    layout = StatedTSNE(random_state=0).fit_transform(train)
    distances = euclidean_distances(test, train, squared=True)

    def cost(place, chances):
        similarities = 1 / (1 + ((layout - place) ** 2).sum(axis=1))
        return -chances @ np.log(similarities / similarities.sum())

    placed = place_by_cost(distances, layout, 30)
    for place, chances in zip(placed, perplexity_weights(distances, 30), strict=True):
        assert cost(place, chances) < minimize(cost, place, (chances,)).fun + 1e-3


def test_stated_ltsa_keeps_each_sample_and_gives_all_the_outputs_asked_for(digits):
    values = digits[0][:500]
    np.testing.assert_allclose(StatedLTSA().fit_transform(values), LTSA().fit_transform(values))
    wide = StatedLTSA(30).fit_transform(values)
    assert trustworthiness(values, wide) > 0.9
    assert np.linalg.matrix_rank(wide) == 30


def test_the_toolboxs_ltsa_is_scikit_learns_on_a_roll(swiss_roll):
    theirs = LocallyLinearEmbedding(n_neighbors=12, method="ltsa", eigen_solver="dense")
    maps = (
        model.fit_transform(swiss_roll[0]) for model in (StatedLTSA(includes_sample=False), theirs)
    )
    assert subspace_angles(*maps).max() < 1e-4


@pytest.mark.filterwarnings("ignore:Row")
def test_the_toolboxs_ltsa_gives_an_axis_to_a_sample_that_nobody_picks_and_at_most_twelve(
    swiss_roll,
):
    points = np.r_[swiss_roll[0], [[90, 90, 90]]]
    assert np.abs(StatedLTSA(includes_sample=False).fit_transform(points)[-1]).max() > 0.5
    assert StatedLTSA(30, includes_sample=False).fit_transform(points).shape == (1001, 12)


def test_stated_llc_places_new_rows_though_some_models_fit_their_samples_exactly(digits):
    values, labels = digits
    model = StatedLLC(20, random_state=0).fit(values[:400])
    nearest = pairwise_distances_argmin(model.transform(values[400:]), model.embedding_)
    assert np.mean(labels[nearest] == labels[400:]) > 0.8


def test_stated_llc_keeps_its_twenty_models_where_ours_takes_fewer(digits):
    stated, ours = (kind(5, random_state=0).fit(digits[0][:100]) for kind in (StatedLLC, LLC))
    assert (len(stated._mixture.shares), len(ours._mixture.shares)) == (20, 8)
    np.testing.assert_allclose(stated.embedding_.T @ stated.embedding_, np.eye(5), atol=1e-6)


@pytest.mark.filterwarnings("ignore:Row")
@pytest.mark.parametrize("model", [StatedTSNE(max_iter=50), StatedLLC(max_iter=3)])
def test_a_test_row_is_a_copy_of_its_nearest_training_row_only_on_request(digits, model):
    values = digits[0] + np.random.default_rng(0).normal(0, 0.01, digits[0].shape)  # no ties
    train, test = values[:150], values[150:200]
    expected = model.fit_transform(train)[pairwise_distances_argmin(test, train)]
    assert not np.isclose(model.transform(test), expected).all(axis=1).any()
    np.testing.assert_allclose(model.set_params(placement="nearest").transform(test), expected)


@pytest.mark.parametrize("placement", ["cost", "interpolated", "FastLDFA"])
def test_the_placements_keep_the_map_and_put_rows_among_their_class(digits, placement):
    (values, labels), settings = digits, {"max_iter": 300, "random_state": 0}
    model = StatedTSNE(placement=placement, **settings).fit(values[:300])
    np.testing.assert_array_equal(
        model.embedding_, StatedTSNE(**settings).fit_transform(values[:300])
    )
    distances = euclidean_distances(model.transform(values[300:]), model.embedding_)
    assert np.median(distances.min(axis=1)) > 1e-3
    assert np.mean(labels[distances.argmin(axis=1)] == labels[300:]) > 0.8


def test_only_a_run_that_says_so_fits_its_test_rows(digits):
    draw = Draw(digits[0][:60], digits[1][:60], np.arange(60) < 40)
    for together, seen in (False, 40), (True, 60):
        embedded = embed(model := PCA(2), draw, fits_test_rows=together)
        assert model.n_samples_ == seen
        np.testing.assert_array_equal(embedded.train, draw.train)


@pytest.mark.parametrize("kind", [PlainDescentSAE, PlainDescentSCAE])
def test_plain_descent_is_pytorchs_sgd_on_uncentred_tied_layers(digits, kind):
    values = digits[0][:50]
    start = kind(4, n_steps=0, random_state=0).fit(values)
    inputs = torch.tensor(start._inputs(values))
    weights = torch.tensor(start._stack.layers()[0].weights[0], requires_grad=True)
    bias, back = (torch.zeros(size, requires_grad=True) for size in (4, 64))
    optimiser = torch.optim.SGD([weights, bias, back], lr=0.1)
    for _ in range(2 * 5):  # for the layer, and then for the stack, which is the same
        optimiser.zero_grad()
        rebuilt = torch.sigmoid(torch.sigmoid(inputs @ weights.T + bias) @ weights + back)
        encode = torch.func.jacrev(lambda row: torch.sigmoid(weights @ row + bias))
        penalty = torch.vmap(encode)(inputs).square().sum() / len(inputs)
        weight = start.contraction * inputs.var(0, correction=0).sum()
        (torch.nn.functional.mse_loss(rebuilt, inputs) * 64 + weight * penalty).backward()
        optimiser.step()
    ours = kind(4, n_steps=5, random_state=0).fit_transform(values)
    np.testing.assert_allclose(ours, torch.sigmoid(inputs @ weights.T + bias).detach(), atol=1e-5)
