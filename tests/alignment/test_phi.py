"""The alignment matrix and its eigenvectors, against dense and literal versions."""

import numpy as np
import pytest
from scipy import linalg

from ldfa._alignment.phi import alignment_matrix
from ldfa._layout.spectral import spectral_layout
from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.neighbourhoods import choose_neighbourhoods


def literal_phi(indices, codes, n=60):
    """Eq. 12 and Phi = S M M' S', with samples as columns as in the paper."""
    m = indices.shape[1]
    centring = np.eye(m) - np.ones((m, m)) / m
    blocks = [centring @ (np.eye(m) - np.linalg.pinv(c.T) @ c.T) for c in codes]
    s, big = np.hstack([np.eye(n)[:, row] for row in indices]), linalg.block_diag(*blocks)
    return s @ big @ big.T @ s.T


@pytest.fixture
def local():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, 4))
    return points, self_and_nearest(points, 8).indices, rng.random((60, 9, 3))


@pytest.mark.parametrize("chunk", [2**22, 500])
def test_phi_is_the_papers(local, chunk, monkeypatch):
    monkeypatch.setattr("ldfa._alignment.phi._CHUNK_ENTRIES", chunk)
    _, indices, codes = local
    phi = alignment_matrix([indices], [codes], [3]).toarray()
    np.testing.assert_allclose(phi, literal_phi(indices, codes), atol=1e-10)


def test_the_embedding_is_phis_lowest_eigenvectors_without_the_constant(local):
    points, indices, codes = local
    expected = np.linalg.eigh(literal_phi(indices, codes))[1][:, 1:4]
    layout = spectral_layout(
        alignment_matrix([indices], [codes], [3]), [indices], points, 3, "orthonormal"
    )
    np.testing.assert_allclose(np.abs(layout.T @ expected), np.eye(3), atol=1e-8)


@pytest.mark.parametrize("constraint", ["degree", "membership"])
def test_a_weighted_constraint_solves_the_generalised_problem(local, constraint):
    points, indices, codes = local
    phi = literal_phi(indices, codes)
    weights = np.diag(phi) if constraint == "degree" else np.bincount(indices.ravel())
    expected = linalg.eigh(phi, np.diag(weights))[1][:, 1:3]
    layout = spectral_layout(
        alignment_matrix([indices], [codes], [3]), [indices], points, 2, constraint
    )
    np.testing.assert_allclose(np.abs(layout), np.abs(expected), atol=1e-8)


def test_as_printed_phi_vanishes_once_codes_outnumber_points(local):
    codes = np.random.default_rng(1).random((60, 9, 30))
    assert np.abs(alignment_matrix([local[1]], [codes], [30])).max() < 1e-12
    assert np.abs(alignment_matrix([local[1]], [codes], [4])).max() > 1


def test_float32_rounding_is_not_taken_for_a_direction(local):
    _, indices, codes = local
    one = codes[:, :, :1]
    phi = alignment_matrix([indices], [(one * [1, 0.3, 0.7]).astype(np.float32)], [3])
    np.testing.assert_allclose(phi.toarray(), literal_phi(indices, one), atol=1e-5)


@pytest.mark.parametrize("rule", ["mutual", "adopted", "union"])
def test_phi_is_the_papers_for_neighbourhoods_of_unequal_size(local, rule):
    groups = choose_neighbourhoods(self_and_nearest(local[0], 8), rule)
    codes = [np.random.default_rng(0).random((*group.shape, 2)) for group in groups]
    assert len(groups) > 2
    expected = sum(literal_phi(*pair, 60) for pair in zip(groups, codes, strict=True))
    phi = alignment_matrix(groups, codes, [2] * len(groups))
    np.testing.assert_allclose(phi.toarray(), expected, atol=1e-10)
