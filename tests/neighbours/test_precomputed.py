"""FastLDFA's `metric` and `init`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.manifold import trustworthiness
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer, kneighbors_graph
from sklearn.pipeline import make_pipeline

from ldfa import FastLDFA, load, save


def on_distances(**settings):
    return FastLDFA(metric="precomputed", random_state=0, **settings)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_cosine_ignores_the_length_of_a_row(digits, form):
    values, lengths = digits[0][:200], 2.0 ** np.arange(-300, 300, 3)[:, None]
    model = FastLDFA(metric="cosine", random_state=0)
    expected = model.fit_transform(form(values))
    np.testing.assert_array_equal(model.fit_transform(form(values * lengths)), expected)
    np.testing.assert_array_equal(model.transform(form(values)), expected)
    assert trustworthiness(values, expected, metric="cosine") > 0.98


def test_a_row_with_no_direction_is_named(digits):
    with pytest.warns(UserWarning, match="only zeros.* row 50"):
        FastLDFA(metric="cosine").fit(np.vstack([digits[0][:50], np.zeros(64)]))


@pytest.mark.parametrize("form", ["dense", "graph", "ragged", "links"])
def test_given_distances_map_as_well_as_features(digits, form):
    values = digits[0]
    given = kneighbors_graph(values, 12, mode="connectivity" if form == "links" else "distance")
    given = {"dense": pairwise_distances(values), "ragged": given.maximum(given.T)}.get(form, given)
    assert trustworthiness(values, on_distances().fit_transform(given)) > 0.98


def test_distances_work_in_pipelines_and_cross_validation(digits):
    values, labels = digits[0][:300], digits[1][:300]
    steps = on_distances(), KNeighborsClassifier(1)
    distances = pairwise_distances(values, metric="manhattan")
    assert cross_val_score(make_pipeline(*steps), distances, labels, cv=3).mean() > 0.85
    from_a_graph = make_pipeline(KNeighborsTransformer(n_neighbors=20), *steps)
    assert cross_val_score(from_a_graph, values, labels, cv=3).mean() > 0.85


@pytest.mark.parametrize("as_graph", [False, True])
def test_rows_at_distance_zero_share_a_place_also_after_loading(digits, tmp_path, as_graph):
    values = digits[0][np.r_[0:100, 0:10, [3] * 30]]
    given = pairwise_distances(values)
    given = KNeighborsTransformer(n_neighbors=15).fit_transform(values) if as_graph else given
    model = on_distances()
    points = model.fit_transform(given)
    np.testing.assert_array_equal(points[100:], points[np.r_[0:10, [3] * 30]])
    save(model, tmp_path / "m")
    for copy in load(tmp_path / "m"), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(copy.transform(given), points)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (np.ones((5, 4)), "must be square"),
        (np.eye(5) - 1, "Negative values"),
        (np.eye(5) + 0.5, "similarities into distances"),
        (sparse.csr_array(np.eye(5, k=1)), "Row 4 .* no neighbours"),
        (np.zeros((5, 5)), "at least 3 distinct rows"),
    ],
)
def test_what_cannot_be_distances_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        on_distances().fit(given)


def test_init_sets_the_broad_arrangement_and_is_stored(digits, tmp_path):
    values = digits[0][np.r_[0:300, 0:5]]
    turned = FastLDFA(random_state=0).fit_transform(values)[:, ::-1] * [1e6, -1e6] + 7
    model = FastLDFA(init=pd.DataFrame(turned), random_state=1).fit(values)
    assert all(
        np.corrcoef(a, b)[0, 1] > 0.8 for a, b in zip(turned.T, model.embedding_.T, strict=True)
    )
    save(model, tmp_path / "m")
    np.testing.assert_array_equal(load(tmp_path / "m").init, turned)
    with pytest.raises(ValueError, match=r"shape \(300, 2\), not \(305, 2\)"):
        model.fit(values[:300])


def test_stray_zeros_merge_no_rows_and_one_triangle_is_enough(digits):
    distances = pairwise_distances(digits[0][:150])
    holes = np.triu(np.random.default_rng(0).random((150, 150)) < 0.01, 1)
    gappy, model = (
        np.where(holes | holes.T, 0, distances),
        FastLDFA(metric="precomputed", random_state=0),
    )
    points = model.fit_transform(gappy)
    assert len(np.unique(points, axis=0)) == 150
    assert trustworthiness(digits[0][:150], points) > 0.97
    np.testing.assert_array_equal(model.transform(gappy), points)
    whole = np.tril(distances) + np.tril(distances).T
    np.testing.assert_array_equal(model.fit_transform(np.tril(whole)), model.fit_transform(whole))
