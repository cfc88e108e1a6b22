"""Clusters on the neighbour graph, by igraph's Leiden (Traag, Waltman and van Eck 2019)."""

import random

import numpy as np
from scipy import sparse

from ldfa._compute.threads import chunks
from ldfa._extras import require
from ldfa._layout.forces import principal_scores
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import own_neighbours, random_ranks
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._trust.groups import real_groups
from ldfa._types import Array

NEIGHBOURS, RESOLUTION = 15, 0.3
_TESTED_ROWS, _LEAST_DIVIDED = 2000, 2 * NEIGHBOURS
_JOINING = 0.45  # more than for a gap on a map, as clusters may touch
_CLEARLY_LESS = 0.85  # of the links that cutting up shuffled rows breaks


def shared_neighbours(found: Neighbours) -> sparse.csr_array:
    """Symmetric links to each sample's nearest, weighted by the share of those that both have."""
    known, own = np.isfinite(found.squared_distances), np.arange(len(found.indices))[:, None]
    circles = np.hstack([own, np.where(known, found.indices, -1 - own)]).astype(np.int32)
    shares = np.empty(known.shape, np.float32)
    for part in chunks(len(circles), 2048):
        theirs = circles[found.indices[part]]
        shares[part] = (circles[part, None, :, None] == theirs[:, :, None, :]).sum(axis=(2, 3))
    graph = neighbour_matrix(found.indices, shares * known / np.float32(circles.shape[1]))
    graph.eliminate_zeros()
    return sparse.csr_array(graph.maximum(graph.T))


def _leiden(graph: sparse.csr_array, resolution: float, seed: int) -> tuple[Array, float]:
    """Each sample's community, and their modularity."""
    igraph, links = require("igraph", "--clusters"), sparse.triu(graph, 1).tocoo()
    igraph.set_random_number_generator(random.Random(seed))
    try:
        found = igraph.Graph(graph.shape[0], np.c_[links.row, links.col]).community_leiden(
            "modularity", links.data.tolist(), resolution, n_iterations=3
        )
    finally:
        igraph.set_random_number_generator(random)  # its default
    return np.array(found.membership), found.modularity


def _cost_of_cutting(points: Array, seed: int) -> float:
    found = own_neighbours(points.astype(np.float32), NEIGHBOURS, -1)
    others = Neighbours(*(np.ascontiguousarray(table[:, 1:]) for table in found))
    return 1 - _leiden(shared_neighbours(others), 1, seed)[1]


def _has_structure(points: Array, seed: int) -> bool:
    """Whether the rows part more easily than with each of their principal axes shuffled."""
    if len(points) < _LEAST_DIVIDED:
        return False
    scores = principal_scores(points[random_ranks(len(points))[:_TESTED_ROWS]], points.shape[1])
    shuffled = np.random.default_rng(seed).permuted(scores, axis=0)
    return _cost_of_cutting(scores, seed) < _CLEARLY_LESS * _cost_of_cutting(shuffled, seed)


def _without_false_cuts(clusters: Array, points: Array, found: Neighbours, seed: int) -> Array:
    """Leiden cuts up even one large cloud. Its pieces are joined again."""
    links = neighbour_matrix(found.indices, np.isfinite(found.squared_distances) * 1.0)
    bodies, joined = real_groups(points, links, clusters, _JOINING), clusters.copy()
    for members in (bodies == body for body in range(bodies.max() + 1)):
        if np.ptp(clusters[members]) and not _has_structure(points[members], seed):
            joined[members] = clusters[members].min()
    return joined


def find_clusters(points: Array, found: Neighbours, resolution: float, seed: int) -> Array:
    """Each sample's cluster. `found` are its nearest others, and `points` keep their distances."""
    clusters = _leiden(shared_neighbours(found), resolution, seed)[0]
    if resolution > RESOLUTION:  # more were asked for than the data parts into by itself
        return clusters
    return _without_false_cuts(clusters, points, found, seed)


def numbered_by_size(clusters: Array, weights: Array) -> Array:
    """The same clusters, with the heaviest as 0."""
    codes = np.unique(clusters, return_inverse=True)[1]
    return np.argsort(np.argsort(-np.bincount(codes, weights), kind="stable"))[codes]
