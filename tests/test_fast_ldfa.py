import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

from ldfa import FastLDFA, assess, load, save
from ldfa._layout import repellers, stages
from ldfa._neighbours import index, projection, unprojected
from ldfa._suite.controls.fast import ConvexWeights
from ldfa._suite.scoring.scores import purity


def test_digits_are_clustered_without_being_torn(digits):
    model = FastLDFA(random_state=0).fit(digits[0])
    assert purity(model.embedding_, digits[1], 0) > 0.85
    assert trustworthiness(digits[0], model.embedding_) > 0.98


def test_clusters_are_found_under_many_noisy_features():
    points, labels = make_blobs(600, 200, centers=6, cluster_std=18, random_state=0)
    assert purity(FastLDFA(random_state=0).fit_transform(points), labels, 0) > 0.9


def test_neighbours_that_the_principal_axes_miss_are_kept():
    """Each five rows share words that no others use, and 50 axes cannot hold 200 such topics."""
    rng, topics = np.random.default_rng(0), np.arange(1000) // 5
    rows = np.c_[np.eye(200)[topics], 0.5 * np.eye(60)[rng.integers(60, size=1000)]]
    rows[:, 200:] += 0.08 * rng.normal(size=(1000, 60))
    full, axes_alone = (
        assess(rows, kind(random_state=0).fit_transform(rows), n_neighbors=4).neighbors_kept
        for kind in (FastLDFA, ConvexWeights)
    )
    assert full > axes_alone + 0.05


def test_separate_clusters_lie_in_the_datas_order(monkeypatch):
    rng = np.random.default_rng(0)
    centres = 30 * rng.normal(size=(25, 4)) * [3, 1, 0.5, 0.5]
    points = np.repeat(centres, 25, axis=0) + rng.normal(size=(625, 4))
    with_springs = assess(points, FastLDFA(random_state=0).fit_transform(points)).global_order
    monkeypatch.setattr(stages, "SPRINGS", 0)
    without = assess(points, FastLDFA(random_state=0).fit_transform(points)).global_order
    assert with_springs > max(0.75, without + 0.03)


def test_whitened_data_keeps_its_axes():
    white = np.linalg.qr(np.c_[np.ones(200), np.random.default_rng(0).normal(size=(200, 80))])[0][
        :, 1:
    ]
    axes = projection.Projection.to_principal_axes(white, 2, 0).axes
    assert np.linalg.norm(axes, axis=1).min() > 0.2


@pytest.mark.parametrize("compressed", [False, True])
def test_the_paths_for_large_data_keep_every_promise(compressed, monkeypatch, tmp_path):
    monkeypatch.setattr(index, "EXACT_SEARCH_LIMIT", 100)
    monkeypatch.setattr(repellers, "_ROWS_A_TASK", 500)
    monkeypatch.setattr(unprojected, "MOST_EXACT_ROWS", 100)
    monkeypatch.setattr(projection, "_MOST_DENSIFIED_ENTRIES", 100)
    values, labels = load_digits(return_X_y=True)
    given = sparse.csr_array(values) if compressed else values
    one, two = (FastLDFA(n_jobs=n, random_state=0).fit(given[:1500]) for n in (1, 2))
    assert one._space.projection.keeps_sparse == compressed
    np.testing.assert_array_equal(one.embedding_, two.embedding_)
    save(two, tmp_path / "model")
    placed = load(tmp_path / "model").transform(given)
    np.testing.assert_array_equal(placed[:1500], one.embedding_)
    np.testing.assert_array_equal(one.transform(values[[1700, 5]]), placed[[1700, 5]])
    classifier = KNeighborsClassifier(1).fit(one.embedding_, labels[:1500])
    assert classifier.score(placed[1500:], labels[1500:]) > 0.9


def test_sampled_repulsion_is_stable_with_weak_attraction(monkeypatch):
    monkeypatch.setattr(repellers, "ALL_PAIRS_LIMIT", 100)
    monkeypatch.setattr(repellers, "GROUP", 100)
    monkeypatch.setattr(repellers, "_ROWS_A_TASK", 1100)
    values = load_digits().data
    one, two = (FastLDFA(3, exaggeration=0.5, n_jobs=n, random_state=0).fit(values) for n in (1, 2))
    np.testing.assert_array_equal(one.embedding_, two.embedding_)
    assert trustworthiness(values, one.embedding_) > 0.97


@pytest.mark.parametrize("n_rows", [8, 25, 60, 400])
def test_data_with_no_clusters_fills_the_plane(n_rows):
    points = np.random.default_rng(0).normal(size=(n_rows, 40))
    spread = np.linalg.svdvals(FastLDFA(random_state=0).fit_transform(points)) / np.sqrt(n_rows)
    assert spread.min() > 0.1


def test_a_processor_that_sums_in_another_order_knows_the_training_rows(digits, monkeypatch):
    def dot_backwards(rows, axes, out):
        out[:] = np.cumsum((rows[:, None] * axes)[..., ::-1], axis=2)[..., -1]

    values = digits[0][:200]
    model = FastLDFA(random_state=0).fit(values)
    scores = model.score_samples(values)
    monkeypatch.setattr("ldfa._neighbours.projection.dot_aligned_rows", dot_backwards)
    np.testing.assert_array_equal(model.transform(values), model.embedding_)
    np.testing.assert_allclose(model.score_samples(values), scores, rtol=1e-6)
    assert (model.transform(values[:20] + 0.01) != model.embedding_[:20]).all()


def test_under_the_cosine_a_multiple_of_a_training_row_is_that_row(digits):
    values = digits[0][:200, 20:50].astype(np.float32)
    model = FastLDFA(metric="cosine", random_state=0).fit(values)
    np.testing.assert_array_equal(model.transform(values * 1.7), model.embedding_)
