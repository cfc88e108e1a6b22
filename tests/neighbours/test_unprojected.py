import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from ldfa._neighbours import unprojected
from ldfa._neighbours.unprojected import nearest_among, nearest_of_all

ROWS = sparse.random_array((150, 400), density=0.2, random_state=0).toarray()
RANKED = cdist(ROWS, ROWS).argsort(axis=1)[:, 1:]


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.csr_array])
def test_both_searches_find_scipys_nearest(form, scale):
    values, rng = form(ROWS * scale), np.random.default_rng(0)
    np.testing.assert_array_equal(nearest_of_all(values, 5, 2).indices, RANKED[:, :5])
    candidates = rng.permuted(RANKED[:, 2:30], axis=1)
    found = nearest_among(values, scale, candidates, rng.permutation(150), 5, 2)
    np.testing.assert_array_equal(found.indices, RANKED[:, 2:7])


def test_unsorted_rows_in_single_precision_keep_their_cells():
    values = sparse.csr_array(ROWS[:, ::-1].astype(np.float32))[:, np.arange(400)[::-1]]
    assert not values.has_sorted_indices
    np.testing.assert_array_equal(nearest_of_all(values, 5, 1).indices, RANKED[:, :5])


@pytest.mark.parametrize("kind", ["near a subspace", "mostly zero"])
def test_ruling_pairs_out_by_shadows_changes_no_neighbour(kind, monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2500, 6)) @ rng.normal(size=(6, 260)) + rng.random((2500, 260))
    if kind == "mostly zero":
        values = rng.poisson(0.03, values.shape).astype(float)
    assert unprojected._shadows(values.astype(np.float32), 10) is not None
    found = nearest_of_all(values, 10, 1)
    monkeypatch.setattr(unprojected, "_shadows", lambda rows, count: None)
    np.testing.assert_array_equal(found, nearest_of_all(values, 10, 1))
