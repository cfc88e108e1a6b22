import numpy as np
import pytest

from ldfa._alignment.phi import tangent_alignment
from ldfa._layout import eigenvectors
from ldfa._neighbours.index import self_and_nearest


def tangent_phi(points):
    return tangent_alignment(points, [self_and_nearest(points, 10).indices], [2])


@pytest.mark.parametrize("invert", [False, True])
def test_both_sparse_eigensolvers_agree_with_the_dense_one(digits, invert, monkeypatch):
    phi = tangent_phi(digits[0])
    dense = eigenvectors.lowest_eigenvectors(phi, 8, np.ones(500))
    monkeypatch.setattr(eigenvectors, "DENSE_LIMIT", 0)
    monkeypatch.setattr(eigenvectors, "_factorises_cheaply", lambda _: invert)
    np.testing.assert_allclose(
        eigenvectors.lowest_eigenvectors(phi, 8, np.ones(500)), dense, atol=1e-5
    )


def test_an_eigensolver_that_does_not_converge_stops_and_says_so(monkeypatch):
    monkeypatch.setattr(eigenvectors, "DENSE_LIMIT", 0)
    monkeypatch.setattr(eigenvectors, "MAX_RESTARTS", 1)
    phi = tangent_phi(np.random.default_rng(0).normal(size=(600, 40)))
    with pytest.raises(RuntimeError, match="did not converge in 1 restarts"):
        eigenvectors.lowest_eigenvectors(phi, 15, np.ones(600))
