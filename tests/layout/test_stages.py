"""Gaps where the data has them and nowhere else, and refits that stay recognisable."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import ldfa
from ldfa import FastLDFA, assess
from ldfa._layout import coarsening
from ldfa._layout.islands import drawn_together
from ldfa._suite.scoring.scores import recovery


def mapped(values, **settings):
    return FastLDFA(random_state=0, **settings).fit_transform(values)


def largest_piece(layout):
    """The share of the points that are joined by links of about the usual length."""
    search = NearestNeighbors(n_neighbors=10).fit(layout)
    reach = 2.5 * np.median(search.kneighbors()[0][:, -1])
    pieces = connected_components(search.radius_neighbors_graph(radius=reach))[1]
    return np.bincount(pieces).max() / len(layout)


@pytest.mark.parametrize("coarsest", [4000, 400], ids=["whole", "coarsened"])
def test_digits_are_islands_that_keep_their_detail(coarsest, monkeypatch):
    monkeypatch.setattr(coarsening, "COARSEST", coarsest)
    values, labels = load_digits(return_X_y=True)
    layout = mapped(values)
    assert adjusted_mutual_info_score(labels, HDBSCAN(18, copy=True).fit_predict(layout)) > 0.85
    assert trustworthiness(values, layout) > 0.985


def test_a_cloud_stays_whole_and_keeps_neighbours():
    cloud = np.random.default_rng(0).normal(size=(5000, 10))
    layout = mapped(cloud)
    assert largest_piece(layout) > 0.97
    assert assess(cloud, layout).neighbors_kept > 0.15


def test_a_few_leftover_samples_are_no_gap_in_a_cloud_but_a_small_cluster_is():
    cloud = np.random.default_rng(3).normal(size=(8000, 10))  # coarsening leaves a weak group
    assert assess(cloud, mapped(cloud)).neighbors_kept > 0.23
    cloud[:30] = cloud[:30] / 2 + 6 * np.eye(10)[0]
    small, rest = np.split(mapped(cloud), [30])
    assert cdist(small, rest).min() > np.median(cdist(small, small))


@pytest.mark.parametrize("seed", range(3))
def test_a_roll_is_unrolled_in_one_piece(seed):
    points, along = make_swiss_roll(1500, random_state=seed)
    layout = mapped(points)
    assert largest_piece(layout) > 0.97
    assert recovery(layout, np.c_[along**2, points[:, 1]]) > 0.85


def test_a_trajectory_stays_in_one_piece():
    rng = np.random.default_rng(0)
    time = rng.uniform(0, 3, 1500)
    curve = np.sin(time[:, None] * rng.uniform(0.5, 2, 20)) + 0.03 * rng.normal(size=(1500, 20))
    assert largest_piece(mapped(curve)) > 0.97


def test_clumps_of_near_copies_stay_by_their_class():
    values, labels = (part[:800] for part in load_digits(return_X_y=True))
    copies = np.repeat(values[:30], 40, axis=0) + np.random.default_rng(0).normal(
        0, 0.05, (1200, 64)
    )
    layout = mapped(np.r_[values, copies])
    assert (
        KNeighborsClassifier().fit(layout[30:800], labels[30:]).score(layout[:30], labels[:30])
        > 0.8
    )


def test_a_small_tight_cluster_far_from_the_rest_stays_apart():
    rng = np.random.default_rng(0)
    layout = mapped(np.r_[rng.normal(size=(600, 8)), 20 + 0.01 * rng.normal(size=(30, 8))])
    assert cdist(layout[600:], layout[:600]).min() > np.ptp(layout[600:], axis=0).max()


def test_a_far_group_leaves_the_others_room():
    values = load_digits().data[:900]
    alone, beside = mapped(values), mapped(np.r_[values, values[:30] + 300])
    assert np.ptp(beside[:900], axis=0).max() > 0.5 * np.ptp(beside, axis=0).max()
    assert trustworthiness(values, beside[:900]) > trustworthiness(values, alone) - 0.005
    assert largest_piece(beside[900:]) == 1
    assert cdist(beside[900:], beside[:900]).min() > 3 * np.ptp(beside[900:], axis=0).max()


def test_four_far_groups_each_span_a_fifth_of_the_map():
    groups = np.arange(1200) % 4
    layout = mapped(np.random.default_rng(0).normal(size=(1200, 30)) + 60 * np.eye(30)[groups])
    spans = [np.ptp(layout[groups == group], axis=0).max() for group in range(4)]
    assert np.mean(spans) > 0.2 * np.ptp(layout, axis=0).max()


def test_islands_are_drawn_together_whole_and_in_their_order():
    rng = np.random.default_rng(0)
    groups = rng.uniform(-0.5, 0.5, (4, 200, 2)) + np.c_[[0, 1.2, 30, 900], [0] * 4][:, None]
    drawn = drawn_together(groups.reshape(-1, 2)).reshape(groups.shape)
    moves = drawn - groups
    np.testing.assert_allclose(np.ptp(moves, axis=1), 0, atol=1e-9)
    np.testing.assert_allclose(moves[0], moves[1], atol=1e-9)
    gaps = drawn[2:, :, 0].min(axis=1) - drawn[1:3, :, 0].max(axis=1)
    assert 2 < gaps.min() <= gaps.max() < 3.5


def test_a_few_hundred_rows_have_clear_gaps():
    values, labels = (part[:350] for part in load_digits(return_X_y=True))

    def emptiness(layout):
        apart = cdist(layout, layout)
        same = labels[:, None] == labels
        return np.median(np.where(same, np.inf, apart).min(axis=1)) / np.median(apart[same])

    assert emptiness(mapped(values)) > 1.3 * emptiness(mapped(values, exaggeration=1.2))


def test_a_refit_from_a_saved_map_stays_close_to_it(tmp_path):
    values = load_digits().data
    old = ldfa.embed(values[:1200], save=tmp_path / "old.ldfa", quiet=True).coordinates
    new = ldfa.embed(values[300:], init=tmp_path / "old.ldfa", seed=1, quiet=True).coordinates
    moved = np.linalg.norm(new[:900] - old[300:], axis=1)
    assert np.median(moved) < 0.1 * np.linalg.norm(old.std(axis=0))
    assert procrustes(new[:900], old[300:])[2] < 0.02
    assert trustworthiness(values[300:], new) > 0.98


def test_more_exaggeration_gives_tighter_clusters(digits):
    def width(exaggeration):
        layout = ldfa.embed(digits[0], exaggeration=exaggeration, quiet=True).coordinates
        within = [layout[digits[1] == label].std(axis=0) for label in np.unique(digits[1])]
        return np.median(within) / layout.std()

    assert width(4) < 0.8 * width(1)


@pytest.mark.parametrize("flag", [{"exaggeration": 2}, {"init": "old.ldfa"}])
def test_the_layouts_flags_are_refused_for_other_methods(flag, digits):
    with pytest.raises(ValueError, match="is for FastLDFA"):
        ldfa.embed(digits[0], method="rlgs", **flag)


def test_rows_on_many_small_topics_are_no_cloud_though_no_axis_has_a_step(monkeypatch):
    monkeypatch.setattr("ldfa._layout.measures.is_a_cloud", lambda *_: True)
    rng, topics = np.random.default_rng(0), np.arange(800) % 20
    rows = np.eye(20)[topics] + rng.normal(0, 0.1, (800, 20))
    as_a_cloud = mapped(rows)
    monkeypatch.undo()
    np.testing.assert_array_equal(as_a_cloud, mapped(rows))
