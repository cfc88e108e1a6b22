"""The test of whether data lie on a sheet that aligning their tangent planes would unroll.

No local measure can tell: with noise on every pixel, a sheet's neighbourhoods are as thick as those
of handwritten digits. So the test makes LTSA's map, which is cheap, and asks whether it is right.
"""

import numpy as np
from scipy import linalg
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from ldfa._alignment.phi import automatic_rank, tangent_alignment
from ldfa._layout.spectral import spectral_layout
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.neighbourhoods import choose_neighbourhoods, connected_parts, neighbour_matrix
from ldfa._types import Array

# Each lies between what sheets and classes scored on development draws: see docs/method.md.
_LEAST_NEIGHBOURS_KEPT = 0.8
_LEAST_AXIS_AGREEMENT = 0.9
_LEAST_DISTANCE_AGREEMENT = 0.7
_LANDMARKS = 50


def _largest_component(samples: Array, found: Neighbours) -> tuple[Array, Neighbours]:
    members = max(connected_parts([found.indices]), key=len)
    if len(members) == len(samples):
        return samples, found
    renumbered = np.searchsorted(members, found.indices[members])
    return samples[members], Neighbours(renumbered, found.squared_distances[members])


def _with_true_proportions(layout: Array, indices: Array) -> Array:
    """Stretch a spectral layout, whose axes all have one length, until its edges are isotropic."""
    edges = (layout[indices[:, 1:]] - layout[:, None]).reshape(-1, layout.shape[1])
    _, lengths, axes = np.linalg.svd(edges, full_matrices=False)
    return layout @ axes.T / np.maximum(lengths, 1e-12 * lengths[0])


def _neighbours_kept(layout: Array, indices: Array, n_jobs: int | None) -> float:
    """The share of neighbours that the layout keeps, scaled so that chance is zero."""
    n_neighbors = indices.shape[1] - 1
    on_map = self_and_nearest(layout, n_neighbors, n_jobs).indices
    ones = np.ones((len(layout), n_neighbors))
    kept = neighbour_matrix(indices[:, 1:], ones).multiply(neighbour_matrix(on_map[:, 1:], ones))
    chance = n_neighbors / (len(layout) - 1)
    return (kept.sum() / ones.size - chance) / (1 - chance)


def _agrees_with_isomap(layout: Array, found: Neighbours) -> bool:
    """Whether the layout has the axes and the distances that paths through the graph give."""
    graph = neighbour_matrix(found.indices[:, 1:], np.sqrt(found.squared_distances[:, 1:]))
    graph.indices, graph.indptr = graph.indices.astype("i4"), graph.indptr.astype("i4")
    landmarks = np.random.default_rng(0).permutation(len(layout))[:_LANDMARKS]
    geodesics = csgraph.dijkstra(graph, directed=False, indices=landmarks).T
    inner_products = geodesics**2 - np.mean(geodesics**2, axis=0)
    inner_products -= inner_products.mean(axis=1, keepdims=True)
    isomap = np.linalg.svd(inner_products, full_matrices=False)[0][:, : layout.shape[1]]
    widest_angle = linalg.subspace_angles(isomap, layout - layout.mean(axis=0)).max()
    correlation = np.corrcoef(geodesics.ravel(), cdist(layout, layout[landmarks]).ravel())[0, 1]
    return bool(
        np.cos(widest_angle) ** 2 >= _LEAST_AXIS_AGREEMENT
        and correlation**2 >= _LEAST_DISTANCE_AGREEMENT
    )


def is_sheet(samples: Array, found: Neighbours, n_components: int, n_jobs: int | None) -> bool:
    """Whether LTSA unrolls the largest connected component into `n_components` dimensions.

    It does if its map keeps most neighbours. Noise hides which samples are truly neighbours, so
    it also does if its map agrees with Isomap's. `found` holds each sample, then its nearest.
    """
    n_neighbors = found.indices.shape[1] - 1
    if automatic_rank(n_components, n_neighbors) < n_components:
        return False
    samples, found = _largest_component(samples, found)
    if len(samples) <= n_neighbors + 1:  # one neighbourhood, so nothing to align
        return False
    neighbourhoods = choose_neighbourhoods(found, "union")
    phi = tangent_alignment(samples, neighbourhoods, [n_components] * len(neighbourhoods))
    try:
        layout = spectral_layout(phi, neighbourhoods, samples, n_components, "degree")
    except RuntimeError:  # a sheet's lowest eigenvectors stand apart, and would have converged
        return False
    layout = _with_true_proportions(layout, found.indices)
    if _neighbours_kept(layout, found.indices, n_jobs) >= _LEAST_NEIGHBOURS_KEPT:
        return True
    return _agrees_with_isomap(layout, found)
