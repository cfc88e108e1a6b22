"""Coordinates for data that lie on a sheet or along a curve, from distances within it."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ldfa._layout.eigenvectors import fix_signs
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._types import Array

_LANDMARKS = 24
_LEAST_ROWS, _MOST_HOPS_NEEDED = 100, 25
# A sample is linked to those of its 12 nearest that choose it back, and always to its 3 nearest.
_MUTUAL, _ALWAYS = 12, 3
_MOST_STRAIN = 0.015  # A sheet's map may miss this share of the variance of its geodesic distances.


def is_drawn_out(graph: sparse.csr_array) -> bool:
    """Whether a symmetric graph is connected, and as many links across as a sheet's would be."""
    # In single precision, SciPy would first sort the links.
    links = sparse.csr_array((np.ones(graph.nnz), graph.indices, graph.indptr), graph.shape)
    order, parents = csgraph.breadth_first_order(links, 0)
    if len(order) < max(graph.shape[0], _LEAST_ROWS):
        return False
    hops = 0
    sample = order[-1]  # It is the furthest from the first.
    while parents[sample] >= 0:
        sample = parents[sample]
        hops += 1
    return hops >= min(0.2 * np.sqrt(len(order)), _MOST_HOPS_NEEDED)


def _paths(found: Neighbours) -> sparse.csr_array:
    """The sparsest graph that is connected: a link across a fold would spoil every distance."""
    lengths = np.sqrt(np.nan_to_num(found.squared_distances, posinf=0)) * (1 + 1e-9)

    def nearest(count: int) -> sparse.csr_array:
        graph = neighbour_matrix(found.indices[:, :count].astype(np.int32), lengths[:, :count])
        graph.eliminate_zeros()
        return graph

    strict = nearest(_MUTUAL).minimum(nearest(_MUTUAL).T).maximum(nearest(_ALWAYS))
    for graph in strict, nearest(_MUTUAL // 2).maximum(strict), nearest(_MUTUAL):
        if csgraph.connected_components(graph, directed=False)[0] == 1:
            return graph
    return nearest(lengths.shape[1])


def unrolled(found: Neighbours, n_components: int) -> Array | None:
    """Landmark Isomap (de Silva and Tenenbaum 2002), if it keeps the distances. If not, None."""
    paths = _paths(found)
    paths = paths.maximum(paths.T)
    landmarks = np.zeros(_LANDMARKS, int)
    distances = np.empty((_LANDMARKS, len(found.indices)))
    for place in range(_LANDMARKS):
        if place > 0:  # Each is as far as can be from those before.
            landmarks[place] = distances[:place].min(axis=0).argmax()
        distances[place] = csgraph.dijkstra(paths, indices=landmarks[place])
    if not np.isfinite(distances).all():
        return None
    squares = np.square(distances / distances.max())
    squares -= squares[:, landmarks].mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    values, vectors = np.linalg.eigh(-squares[:, landmarks] / 2)
    values, vectors = values[::-1][:n_components], fix_signs(vectors[:, ::-1][:, :n_components])
    # Across a thin curve there is only rounding, which must not be magnified.
    points = -squares.T @ vectors / (2 * np.sqrt(values.clip(1e-2 * values[0])))
    some = slice(None, None, len(points) // 2000 + 1)
    drawn = np.linalg.norm(points[landmarks, None] - points[some], axis=2)
    strain = 1 - np.corrcoef(drawn.ravel(), distances[:, some].ravel())[0, 1] ** 2
    return points - points.mean(axis=0) if strain < _MOST_STRAIN else None
