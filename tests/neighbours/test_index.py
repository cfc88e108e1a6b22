import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

from ldfa import FastLDFA
from ldfa._neighbours import index
from ldfa._neighbours.index import NeighbourIndex, self_and_nearest


@given(st.integers(2, 300), st.integers(1, 30), st.sampled_from([np.float32, np.float64]))
def test_neighbours_are_exact_and_ties_go_to_the_lower_rank(n_points, n_features, dtype):
    rng = np.random.default_rng(n_points)
    points, queries = (1000 + rng.integers(0, 4, (n, n_features)) for n in (n_points, 20))
    built = NeighbourIndex.build(points.astype(dtype))
    distances = cdist(queries, points, "sqeuclidean")
    expected = np.lexsort([np.broadcast_to(built.tie_ranks, distances.shape), distances])[:, :7]
    np.testing.assert_array_equal(built.query(queries, min(7, n_points)).indices, expected)


def test_a_sample_leads_its_neighbourhood_among_its_copies():
    assert list(self_and_nearest(np.zeros((9, 2)), 3).indices[:, 0]) == list(range(9))


@pytest.mark.parametrize("centres", [1000, 40], ids=["one level of cells", "two"])
def test_approximate_neighbours_find_nearly_all(monkeypatch, centres):
    monkeypatch.setattr("ldfa._neighbours.approximate._MOST_SCANNED_CENTRES", centres)
    monkeypatch.setattr(index, "EXACT_SEARCH_LIMIT", 100)
    exact = NeighbourIndex.build(load_digits().data.astype(np.float32))
    approximate = exact.approximate_if_large(0, None)
    assert approximate.cells is not None
    found = approximate.self_and_nearest(9)
    assert (
        np.isclose(found.squared_distances, exact.self_and_nearest(9).squared_distances).mean()
        > 0.98
    )
    offsets = exact.points[found.indices] - exact.points[:, None]
    np.testing.assert_allclose(np.square(offsets).sum(axis=2), found.squared_distances)


@pytest.mark.parametrize("limit", [100, 10_000], ids=["approximate", "exact"])
def test_ties_do_not_favour_the_start_of_the_file(monkeypatch, limit):
    monkeypatch.setattr(index, "EXACT_SEARCH_LIMIT", limit)
    codes = np.random.default_rng(0).integers(25, size=(600, 2))
    one_hot = np.eye(25, dtype=np.float32)[codes].reshape(600, 50)
    chosen = (
        NeighbourIndex.build(one_hot).approximate_if_large(0, None).self_and_nearest(10).indices
    )
    assert np.mean(chosen[:, 1:] < 300) == pytest.approx(0.5, abs=0.08)


def test_a_model_builds_its_inverted_lists_once(monkeypatch, digits):
    built, build = [], index.InvertedLists
    monkeypatch.setattr(index, "EXACT_SEARCH_LIMIT", 100)
    monkeypatch.setattr(index, "InvertedLists", lambda *a: built.append(a) or build(*a))
    model = FastLDFA(random_state=0).fit(digits[0][:200])
    for start in (200, 300):
        model.transform(digits[0][start:])
    assert len(built) == 1
