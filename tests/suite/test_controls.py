"""Each of the audit's controls changes what its name says."""

import numpy as np
import pytest
from scipy import linalg
from scipy.spatial.distance import cdist

from ldfa import LDFA, FastLDFA, _ldfa
from ldfa._fast_ldfa import Graph
from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.unprojected import nearest_of_all
from ldfa._suite.controls.fast import ConvexWeights, RankWeights, SpectralLayout
from ldfa._suite.controls.paper import UncappedLDFA

POINTS = np.random.default_rng(0).normal(size=(60, 5)).astype(np.float32)
INDICES = self_and_nearest(POINTS, 20).indices
FOUND = nearest_of_all(POINTS, 20, 1)
NEAREST = nearest_of_all(POINTS, 10, 1)


def test_rank_weights_are_one_over_the_rank():
    rank = cdist(POINTS, POINTS).argsort(axis=1).argsort(axis=1)
    expected = np.where((rank > 0) & (rank <= 20), 1 / np.maximum(rank, 1), 0)
    expected += expected.T
    found = RankWeights()._attraction(POINTS, FOUND, NEAREST).toarray()
    np.testing.assert_allclose(found, expected * 60 / expected.sum())


def test_the_convex_weights_alone_leave_out_the_nearest_and_nothing_else(monkeypatch):
    monkeypatch.setattr("ldfa._alignment.attraction.NEAREST_SHARE", 0)
    monkeypatch.setattr("ldfa._alignment.attraction._even_share", lambda n_samples: 0)
    expected = FastLDFA()._attraction(POINTS, FOUND, NEAREST)
    found = ConvexWeights()._attraction(POINTS, FOUND, NEAREST)
    np.testing.assert_allclose(found.toarray(), expected.toarray(), atol=1e-6)


def test_the_spectral_layout_is_the_laplacian_eigenmap_of_the_attraction():
    graph = RankWeights()._attraction(POINTS, FOUND, NEAREST)
    degrees = np.diag(graph.sum(axis=1))
    expected = linalg.eigh(degrees - graph.toarray(), degrees)[1][:, 1:3]
    found = SpectralLayout()._lay_out(Graph(graph, FOUND, POINTS, *[None] * 5), None)
    np.testing.assert_allclose(np.abs(found), np.abs(expected), atol=1e-8)


@pytest.mark.filterwarnings("ignore:Row")
def test_the_uncapped_form_aligns_with_a_matrix_of_zeros(digits, monkeypatch):
    seen, layout = [], _ldfa.spectral_layout
    monkeypatch.setattr(
        _ldfa, "spectral_layout", lambda phi, *a: seen.append(phi) or layout(phi, *a)
    )
    for kind in (UncappedLDFA, LDFA):
        kind(30, neighborhoods="nearest", random_state=0).fit(digits[0][:100])
    assert abs(seen[0]).max() < 1e-10 < 1 < abs(seen[1]).max()


def test_no_networks_aligns_with_the_neighbourhoods_means_alone():
    model = LDFA(n_steps=0, local_rank=0, neighborhoods="nearest", constraint="orthonormal")
    phi = np.zeros((60, 60))
    for members in INDICES[:, :11]:
        phi[np.ix_(members, members)] += np.eye(11) - 1 / 11
    expected = np.linalg.eigh(phi)[1][:, 1:3]
    np.testing.assert_allclose(np.abs(model.fit_transform(POINTS)), np.abs(expected), atol=1e-8)
