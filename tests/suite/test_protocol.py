"""Draws and scores."""

import numpy as np
import pytest
from numba.core import event
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from ldfa._suite.data import wide_pca
from ldfa._suite.data.draws import Draw, draw_rows, make_draw
from ldfa._suite.data.prepared_draws import prepare
from ldfa._suite.records import Run
from ldfa._suite.scoring import runs, scores
from ldfa._suite.scoring.boosting import BoostedTrees
from ldfa._suite.scoring.classifiers import CLASSIFIERS, fit_classifier
from ldfa._suite.sources import sheets

SPEC = {"dataset": "toy", "classes": 4, "per_class": 20, "train_per_class": 15}


def measured(metric, draw):
    return scores.Scorer(draw, draw, 0).measure(metric)


def test_a_draw_is_balanced_repeatable_and_new_for_each_seed(digits):
    labels = digits[1]
    rows, train = draw_rows(labels, SPEC, 0)
    assert len(set(rows)) == 80
    assert list(np.unique(labels[rows[train]], return_counts=True)[1]) == [15] * 4
    np.testing.assert_array_equal(rows, draw_rows(labels, SPEC, 0)[0])
    assert set(rows) != set(draw_rows(labels, SPEC, 1)[0])


def test_square_roots_of_histograms_give_hellinger_distances():
    histograms = np.array([[1, 0], [0.36, 0.64]])
    spec = {"classes": 1, "per_class": 2, "square_root": True}
    first, second = make_draw(histograms, np.zeros(2), spec, 0).values
    assert np.square(first - second).sum() / 2 == pytest.approx(1 - 0.6)


def test_too_few_large_classes_is_an_error(digits):
    with pytest.raises(ValueError, match="4 classes of 99 from toy, but only 0"):
        draw_rows(digits[1], SPEC | {"per_class": 99}, 0)


def test_wide_pca_is_scikit_learns(digits, monkeypatch):
    monkeypatch.setattr(wide_pca, "_STRIP_ENTRIES", 1000)
    values, rows, train = digits[0], np.arange(0, 200, 2), np.arange(100) % 4 > 0
    ours = wide_pca.principal_components(values.astype(np.float16), rows, train, 6)
    theirs = PCA(6).fit(values[rows[train]]).transform(values[rows])
    np.testing.assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=2e-3)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_classifier_learns_at_any_scale(digits, name):
    draw = make_draw(*digits, SPEC | {"pca": 10}, 0)
    assert measured(name, draw._replace(values=draw.values * 1e-9))["value"] >= 0.8


def test_purity_of_known_clusters():
    points = np.repeat([[0.0], [10.0]], 4, axis=0)
    assert scores.purity(points, np.array(list("aaabbbaa")), 0) == 5 / 8


def test_chance_purity_is_above_one_over_the_classes():
    labels = np.repeat(np.arange(120), 30)
    draw = Draw(labels[:, None] * 1.0, labels, np.arange(3600) % 3 > 0)
    assert measured("purity", draw)["chance"] == pytest.approx(0.067, abs=0.005)
    assert measured("1-NN", draw)["chance"] == 1 / 120


def test_nmi_and_ari_of_known_clusters():
    points = np.repeat([[0.0], [10.0]], 4, axis=0)
    draw = Draw(points, np.array(list("aaababbb")), np.ones(8, bool))
    entropy = -(0.75 * np.log2(0.75) + 0.25 * np.log2(0.25))
    assert measured("NMI", draw)["value"] == pytest.approx(1 - entropy)
    assert measured("ARI", draw)["value"] == pytest.approx((6 - 144 / 28) / (12 - 144 / 28))


def test_compiling_is_no_part_of_a_recorded_time(monkeypatch):
    clock = [0]
    monkeypatch.setattr(runs, "process_time", lambda: clock[0])

    def fit(model, draw, _):
        with event.trigger_event("numba:compiler_lock"), event.trigger_event("numba:compiler_lock"):
            clock[0] += 100
        clock[0] += 3
        return draw

    monkeypatch.setattr(runs, "embed", fit)
    draw = Draw(np.eye(3), np.arange(3), np.ones(3, bool))
    assert runs.embed_run(Run({}, "PCA"), draw, 0, 1)[0].fit_seconds == 3


@pytest.mark.parametrize(
    ("shape", "asked", "given"),
    [((99, 13), 64, 6), ((99, 13), 13, 13), ((22, 99), 64, 10), ((99, 2), 30, 2)],
)
def test_a_users_data_gets_no_more_outputs_than_it_can_give(shape, asked, given):
    draw = Draw(np.zeros(shape), None, np.ones(shape[0], bool))
    run = runs.narrowed(Run({}, "PCA", {"n_components": asked}, narrows=True), draw)
    assert run.parameters["n_components"] == given


def test_a_studys_numbers_a_class_are_limits_for_a_users_data():
    labels, spec = np.repeat([0, 1], [100, 5]), {"max_rows": 2000, "split": True}
    rows, train = draw_rows(labels, spec | {"per_class": 10, "train_per_class": 4}, 0)
    assert [list(np.bincount(labels[part])) for part in (rows, rows[train])] == [[10, 4], [4, 3]]


def test_boosting_is_scikit_learns_where_that_grows_all_its_trees(digits):
    values, labels = digits
    tree = DecisionTreeClassifier(max_depth=3, max_features="sqrt")
    theirs = AdaBoostClassifier(tree, n_estimators=20, random_state=5).fit(
        values[:300], labels[:300]
    )
    ours = BoostedTrees(20, 3, 5).fit(values[:300], labels[:300])
    np.testing.assert_allclose(ours.votes_, theirs.estimator_weights_)
    np.testing.assert_array_equal(ours.predict(values[300:]), theirs.predict(values[300:]))


@pytest.mark.parametrize("seed", range(3))
def test_boosting_goes_on_after_a_perfect_tree(seed):
    values, labels = load_wine(return_X_y=True)
    model = fit_classifier("AdaBoost", values[::2], labels[::2], seed)
    alone = [tree.score(values[1::2], labels[1::2]) for tree in model.estimators_]
    assert len(alone) == 50
    assert model.score(values[1::2], labels[1::2]) > np.mean(alone) + 0.03


def test_recovery_is_the_worse_coordinates_and_ignores_an_affine_change():
    first, second, other = np.random.default_rng(0).standard_normal((3, 20_000))
    truth = np.column_stack([first, second])
    assert scores.recovery(truth @ [[1, 2], [3, 4]] + 5, truth) == pytest.approx(1)
    half = np.column_stack([first, second + other])
    assert scores.recovery(half, truth) == pytest.approx(0.5, abs=0.02)


def test_same_class_counts_the_ten_nearest_on_the_map():
    points = np.r_[np.arange(11), 100 + np.arange(11)][:, None].astype(np.float32)
    draw = Draw(points, np.array(["a"] * 12 + ["b"] * 10), np.ones(22, bool))
    found = measured("same class", draw)
    assert found["value"] == pytest.approx((11 * 1 + 0 + 10 * 0.9) / 22)
    assert found["chance"] == pytest.approx((12 * 11 + 10 * 9) / (22 * 21))


def test_the_rolls_coordinates_are_lengths_along_it_and_noise_leaves_them_alone():
    pool = sheets.ROLL.load([])
    clean, noisy = (make_draw(*pool, {"rows": 2000, "noise": noise}, 0) for noise in (0, 0.3))
    in_space, on_sheet = (np.linalg.norm(p - p[:50, None], axis=2) for p in clean[:2])
    np.testing.assert_allclose(in_space[on_sheet < 1], on_sheet[on_sheet < 1], rtol=0.01)
    np.testing.assert_array_equal(clean.labels, noisy.labels)
    assert np.std(noisy.values - clean.values) == pytest.approx(0.3, rel=0.05)


def test_a_draw_of_poses_is_of_one_person(real_draw):
    frames = real_draw("sheets.UMIST_POSES", 1000, rows=32).labels
    assert frames.shape == (32, 1)
    assert np.ptp(frames) < 48  # the most that anyone has


def test_a_draw_is_prepared_on_its_training_rows_and_categories_are_not_scaled(tmp_path):
    values = np.column_stack([np.arange(80.0) ** 2, np.arange(80) % 9 == 0])
    values[::7, 0], labels = np.nan, np.arange(80) % 4
    (tmp_path / "facts.json").write_text('{"n_indicators": 1}')
    draw = prepare(make_draw(values, labels, SPEC, 0), True, tmp_path / "facts.json")
    assert draw.values[draw.train, 0].std() == pytest.approx(1)
    assert np.ptp(draw.values[:, 1]) == pytest.approx(1)
