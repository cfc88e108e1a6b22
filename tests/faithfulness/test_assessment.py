import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import pairwise_distances, roc_auc_score
from sklearn.neighbors import kneighbors_graph

from ldfa import FastLDFA, assess


@pytest.fixture(scope="module")
def data(digits):
    values = digits[0] + np.random.default_rng(0).normal(0, 0.01, digits[0].shape)  # no ties
    return values, PCA(2).fit_transform(values)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, "precomputed"])
def test_the_scores_are_those_of_scikit_learn_and_scipy(data, metric, form):
    values, points = data
    if form == "precomputed":
        found = assess(pairwise_distances(values, metric=metric), points, metric=form)
    else:
        found = assess(form(values), points, metric=metric)
    both = kneighbors_graph(values, 10, metric=metric).multiply(kneighbors_graph(points, 10))
    np.testing.assert_allclose(found.neighbors_kept_by_row, np.ravel(both.sum(axis=1)) / 10)
    assert found.neighbors_kept == pytest.approx(both.sum() / 5000)
    expected = trustworthiness(values, points, n_neighbors=10, metric=metric)
    assert found.trustworthiness == pytest.approx(expected)
    order = stats.spearmanr(pdist(values, metric), pdist(points))[0]
    assert found.global_order == pytest.approx(order, abs=0.02)


def test_a_graph_gives_the_neighbour_scores_alone(data):
    values, points = data
    found = assess(kneighbors_graph(values, 6, mode="distance"), points, metric="precomputed")
    assert found.neighbors_kept == assess(values, points, n_neighbors=6).neighbors_kept
    assert np.isnan(found.trustworthiness)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_sampling_estimates_the_exact_scores(data, monkeypatch, form):
    exact = assess(*data)
    monkeypatch.setattr("ldfa._faithfulness.assessment.EXACT_SCORES_LIMIT", 400)
    monkeypatch.setattr("ldfa._faithfulness.assessment.SAMPLED_ROWS", 250)
    sampled = assess(form(data[0]), data[1])
    for name in "neighbors_kept", "trustworthiness", "global_order":
        assert 0 < abs(getattr(sampled, name) - getattr(exact, name)) < 0.03
    assert np.mean(sampled.neighbors_kept_by_row == exact.neighbors_kept_by_row) > 0.95
    assert np.corrcoef(sampled.faithfulness, exact.faithfulness)[0, 1] > 0.95


def test_faithfulness_picks_out_rows_moved_to_the_wrong_cluster(digits):
    values, labels = digits
    points, moved = FastLDFA(random_state=0).fit_transform(values), np.arange(500) % 33 == 0
    points[moved] = [np.median(points[labels == (y + 5) % 10], axis=0) for y in labels[moved]]
    assert roc_auc_score(moved, -assess(values, points).faithfulness) > 0.98


def test_a_collapsed_map_is_at_chance_even_if_the_rows_are_sorted(digits):
    found = assess(digits[0][np.argsort(digits[1])], np.zeros((500, 2)))
    assert found.trustworthiness == pytest.approx(0.5, abs=0.05)
    assert found.faithfulness.mean() < 0.05
    assert found.global_order == 0


def test_ties_do_not_flatter_a_random_map():
    groups = np.eye(25)[np.arange(400) % 25]  # all rows of other groups are equally far
    found = assess(groups, np.random.default_rng(0).normal(size=(400, 2)))
    assert found.trustworthiness == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_a_perfect_map_is_perfect_with_ties_and_copies(scale):
    grid = np.tile(np.indices((7, 7)).reshape(2, -1).T, (3, 1))
    found = assess(grid * scale, grid)
    assert (found.neighbors_kept, found.trustworthiness, found.faithfulness.min()) == (1, 1, 1)


def test_rows_that_do_not_match_are_refused(data):
    with pytest.raises(ValueError, match="500 rows and coordinates has 499"):
        assess(data[0], data[1][1:])
