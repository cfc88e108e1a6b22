import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from ldfa._compute.simd import aligned
from ldfa._layout.forces import _attract_along_few_axes
from ldfa._layout.placement import settle
from ldfa._layout.repellers import NearAndFar
from ldfa._layout.repulsion import repulsion


@pytest.mark.parametrize("n_components", [1, 2, 3, 5, 16, 17])
def test_repulsion_is_the_sum_over_pairs(n_components):
    points = np.random.default_rng(0).normal(size=(300, n_components)).astype(np.float32)
    offsets = points[:, None] - points
    q = 1 / (1 + (offsets**2).sum(axis=2))
    pushes, total = repulsion(points)
    np.testing.assert_allclose(pushes, (q[:, :, None] ** 2 * offsets).sum(axis=1), atol=1e-3)
    assert total == pytest.approx(q.sum() - 300, rel=1e-4)


@pytest.mark.parametrize("n_components", [3, 10, 16])
def test_attraction_is_the_sum_over_links(n_components):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, n_components)).astype(np.float32)
    weights = rng.random((60, 60), np.float32) * (rng.random((60, 60)) < np.linspace(0, 1, 60)).T
    graph = sparse.csr_array(weights)
    pulls, stiffness = np.empty_like(points), np.empty(60, np.float32)
    links = graph.indptr, graph.indices, graph.data
    _attract_along_few_axes(aligned(points), *links, 0, pulls, stiffness)
    springs = weights / (1 + cdist(points, points, "sqeuclidean"))
    expected = (springs[:, :, None] * (points - points[:, None])).sum(axis=1)
    np.testing.assert_allclose(pulls, expected, atol=1e-4)
    np.testing.assert_allclose(stiffness, springs.sum(axis=1), rtol=1e-4)


def clustered(rng, size):
    return 30 * rng.normal(size=(9, 2))[rng.integers(9, size=size)] + 2 * rng.normal(size=(size, 2))


@pytest.mark.parametrize("settling", [True, False], ids=["fine", "coarse"])
@pytest.mark.parametrize("size", [801, 1024, 2051])
@pytest.mark.parametrize(
    ("arrange", "tolerance"),
    [
        (clustered, 0.03),
        (lambda rng, size: 0.01 * rng.normal(size=(size, 2)), 0.03),
        (lambda rng, size: np.arange(size)[:, None] * [0.1, 0], 0.03),
        # Heaps of coinciding points lie at their nodes' corners, where a centroid is worst.
        (lambda rng, size: 3.0 * rng.integers(4, size=(size, 2)), 0.15),
    ],
)
def test_the_tree_gives_nearly_the_repulsion_of_all_pairs(arrange, tolerance, size, settling):
    tolerance *= 1 if settling else 2.56  # the error grows with the square of the opening
    points = arrange(np.random.default_rng(0), size).astype(np.float32)
    repeller, pushes = NearAndFar(points), np.full_like(points, np.nan)
    repeller.prepare(0, settling)
    total = sum(repeller.push(task, pushes) for task in repeller.tasks)
    exact, exact_total = repulsion(points)
    # Opposite pushes cancel, so the error is set against the sum of their sizes.
    apart = cdist(points, points)
    sizes = (apart / (1 + apart**2) ** 2).sum(axis=1)
    assert np.linalg.norm(pushes - exact) < tolerance * np.linalg.norm(sizes)
    assert total == pytest.approx(exact_total, rel=tolerance)


def test_the_tree_is_rebuilt_as_soon_as_its_points_scatter():
    rng = np.random.default_rng(0)
    points = rng.uniform(0, 100, (16_384, 2)).astype(np.float32)
    repeller = NearAndFar(points)
    repeller.prepare(0, settling=False)
    rng.shuffle(points)
    repeller.prepare(1, settling=False)
    # Eight neighbours at this density span about 3, and eight random points about 80.
    leaves = points[repeller._order].reshape(-1, 8, 2)
    assert np.ptp(leaves, axis=1).max() < 15


def test_a_row_between_two_clusters_joins_the_heavier():
    coordinates = np.array([[0.0], [1.0], [100.0]])
    placed = settle(coordinates, np.array([[2, 0, 1]]), np.array([[0.4, 0.3, 0.3]]))
    assert placed[0, 0] == pytest.approx(0.5, abs=0.05)
