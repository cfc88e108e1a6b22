import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import linalg, sparse, stats
from sklearn import manifold
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

from ldfa._neighbours.perplexity import perplexity_weights
from ldfa.baselines import LLC, LLE, LLTSA, LPP, LTSA, NPE, PCA, SAE, SCAE, TSNE
from ldfa.baselines._mixture import fit_mixture
from ldfa.baselines._tsne import kl_gradient


def test_ltsa_agrees_with_scikit_learns_on_a_swiss_roll(swiss_roll):
    theirs = manifold.LocallyLinearEmbedding(n_neighbors=12, method="ltsa", eigen_solver="dense")
    layouts = LTSA().fit_transform(swiss_roll[0]), theirs.fit_transform(swiss_roll[0])
    assert np.degrees(linalg.subspace_angles(*layouts)).max() < 3


def test_llc_unrolls_a_swiss_roll(swiss_roll):
    points, position = swiss_roll

    def unrolled(model):
        return max(
            abs(stats.spearmanr(axis, position)[0]) for axis in model.fit_transform(points).T
        )

    assert unrolled(LLC(n_models=40, random_state=0)) > 0.95
    assert unrolled(PCA()) < 0.5


@pytest.mark.parametrize("model", [LLC(random_state=0), LLE(), LTSA()], ids=repr)
def test_curves_that_no_neighbours_join_are_each_laid_out_and_take_new_rows(model):
    position = np.linspace(0, 3, 200)
    arc = np.column_stack([np.cos(position), np.sin(position), position])
    arcs = np.vstack([arc + 100 * axis for axis in np.eye(3)])
    arcs += np.random.default_rng(0).normal(0, 1e-3, arcs.shape)
    with pytest.warns(UserWarning, match="3 connected components"):
        layout = model.fit_transform(arcs[::2])
    for part in np.split(layout, 3):
        assert part.std(axis=0).max() > 0.1 * layout.std()
        assert max(abs(stats.spearmanr(axis, position[::2])[0]) for axis in part.T) > 0.95
    steps = np.linalg.norm(model.transform(arcs[1::2]) - layout, axis=1)
    assert steps.max() < 0.1 * layout.std()


@pytest.mark.parametrize("model", [LLC(6, n_neighbors=3), LLE(6, n_neighbors=3)], ids=repr)
def test_a_part_may_have_fewer_rows_than_the_map_has_axes(model):
    rows = np.random.default_rng(0).normal(size=(44, 8))
    rows[:4] += 100
    with pytest.warns(UserWarning, match="2 connected components"):
        layout = model.fit_transform(rows)
    assert np.linalg.matrix_rank(layout[4:] - layout[4:].mean(axis=0)) == 6
    assert len(np.unique(layout, axis=0)) == 44


def test_one_mixture_component_is_probabilistic_pca():
    points = np.random.default_rng(0).normal(size=(400, 5)) * [5, 3, 1, 1, 1]
    mixture = fit_mixture(points, 1, 2, 50, seed=0)
    variances = np.linalg.eigvalsh(np.cov(points.T, bias=True))
    assert mixture.noise == pytest.approx(variances[:3].mean(), rel=1e-2)
    found = linalg.svdvals(mixture.loadings[0])[::-1] ** 2 + mixture.noise
    np.testing.assert_allclose(found, variances[3:], rtol=2e-2)


def test_tsnes_exact_gradient_is_autograds():
    rng = np.random.default_rng(0)
    layout = rng.normal(size=(300, 6)).astype(np.float32)  # more than one block
    joint = np.triu(rng.random((300, 300)) < 0.05, 1).astype(np.float32)
    joint = (joint + joint.T) / (2 * joint.sum())
    points = torch.tensor(layout, dtype=torch.float64, requires_grad=True)
    kernels = 1 / (1 + (points[:, None] - points).square().sum(-1))
    (-(torch.tensor(joint) * (kernels / (kernels.sum() - 300)).log()).sum()).backward()
    np.testing.assert_allclose(kl_gradient(layout, sparse.csr_array(joint)), points.grad, atol=1e-7)


@pytest.mark.parametrize("n_rows", [24, 60])
def test_tsne_with_one_output_keeps_a_short_curve_in_order(n_rows):
    along = np.sort(np.random.default_rng(0).random(n_rows))
    curve = np.exp(-((np.linspace(0, 1, 40) - along[:, None]) ** 2) / 0.1)
    line = TSNE(1, random_state=0).fit_transform(curve)[:, 0]
    assert abs(np.corrcoef(line, along)[0, 1]) > 0.95


def test_weights_have_the_perplexity_asked_for():
    weights = perplexity_weights(np.random.default_rng(0).random((20, 50)) * 1e6, 12.0)
    np.testing.assert_allclose(np.exp(stats.entropy(weights, axis=1)), 12, rtol=1e-3)


def test_global_autoencoders_learn_and_the_penalty_contracts(digits):
    settings = {"hidden_layers": (32,), "n_steps": 300, "random_state": 0}
    plain = SAE(10, **settings).fit(digits[0])
    contractive = SCAE(10, contraction=0.02, **settings).fit(digits[0])
    assert plain.relative_error_ < contractive.relative_error_ < 0.7
    nudged = digits[0] + np.random.default_rng(0).normal(0, 0.1, digits[0].shape)
    moves = [np.abs(m.transform(nudged) - m.embedding_).mean() for m in (plain, contractive)]
    assert moves[1] < moves[0]


@pytest.mark.parametrize(
    "model",
    [
        *(method(10) for method in (LTSA, LLE, LPP, NPE, LLTSA)),
        *(method(10, random_state=0) for method in (PCA, LLC, TSNE)),
        TSNE(2, random_state=0, max_iter=400),
        SCAE(10, n_steps=200, random_state=0),
    ],
    ids=repr,
)
def test_every_baseline_places_held_out_digits_far_above_chance(digits, model):
    values, labels = digits
    fitted = model.fit_transform(values[::2])
    classifier = KNeighborsClassifier(1).fit(fitted, labels[::2])
    assert classifier.score(model.transform(values[1::2]), labels[1::2]) > 0.8
    np.testing.assert_allclose(
        clone(model).fit(values[::2]).transform(values[::2]), fitted, atol=1e-5
    )


def test_npe_solves_its_generalised_eigenproblem():
    points = np.random.default_rng(0).normal(size=(60, 8))
    points -= points.mean(axis=0)
    residual = np.eye(60)
    for i, point in enumerate(points):
        near = np.argsort(np.linalg.norm(points - point, axis=1))[1:6]
        gram = (points[near] - point) @ (points[near] - point).T
        weights = np.linalg.solve(gram + 1e-3 * np.trace(gram) * np.eye(5), np.ones(5))
        residual[i, near] -= weights / weights.sum()
    misses = residual @ points
    expected = points @ linalg.eigh(misses.T @ misses, points.T @ points)[1][:, :3]
    found = NPE(3, variance=1.0).fit_transform(points)
    np.testing.assert_allclose(np.abs(found), np.abs(expected), atol=1e-8)


def test_lpp_chooses_the_direction_that_keeps_neighbours_together():
    rng = np.random.default_rng(0)
    sides = np.repeat([-1, 1], 100)
    points = np.c_[rng.normal(0, 2, (200, 2)), sides + rng.normal(0, 0.01, 200)]
    found = LPP(1, variance=1.0, n_neighbors=2).fit_transform(points)[:, 0]
    assert abs(np.corrcoef(found, sides)[0, 1]) > 0.95


def test_lltsa_finds_the_plane_that_the_data_lie_along():
    points = np.random.default_rng(0).uniform(-1, 1, (400, 3)) * [1, 1, 0.01]
    found = LLTSA(2, variance=1.0, n_neighbors=10).fit_transform(points)
    assert np.degrees(linalg.subspace_angles(found, points[:, :2])).max() < 10


@pytest.mark.slow
def test_umap_separates_two_blobs():
    # Interpreted, because compiling UMAP takes far longer than this does.
    script = """
import numpy as np
from ldfa.baselines._umap import UMAP
points = np.random.default_rng(0).normal(size=(24, 3)) + 30 * (np.arange(24) % 2)[:, None]
model = UMAP(n_neighbors=5, random_state=0).fit(points[:20])
gaps = np.linalg.norm(model.transform(points[20:])[:, None] - model.embedding_, axis=2)
assert list(gaps.argmin(axis=1) % 2) == [0, 1, 0, 1]
"""
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True
    )
