"""Cutting a graph into communities, at a given resolution or at the graph's own scale."""

import numpy as np
from scipy import sparse

from ldfa._layout.coarsening import COARSEST, gathered, members_of
from ldfa._tool.findings.votes import heaviest
from ldfa._types import Array

RESOLUTION = 0.3
_FINER = 10  # Small communities are sought at so many times the resolution.
_THIN = 0.3  # A thin cut has under this weight of links for each root of the samples beside it.
# A piece with fewer samples, or under this share of its neighbour's, is a scrap of that neighbour.
_LEAST_SAMPLES, _LEAST_SHARE = 5, 0.1


def within(graph: sparse.csr_array, parts: Array) -> sparse.csr_array:
    """The graph without its links between parts."""
    kept = graph.copy()
    kept.data[np.repeat(parts, np.diff(graph.indptr)) != parts[graph.indices]] = 0
    kept.eliminate_zeros()
    return kept


def communities(graph: sparse.csr_array, resolution: float, seed: int) -> Array:
    """Each sample's community, by Louvain's method (Blondel and others 2008)."""
    from sknetwork.clustering import Louvain

    coarse = gathered(graph) if graph.shape[0] > COARSEST else None
    if coarse is not None and coarse.graph.shape[0] < graph.shape[0] / 2:
        # Louvain's first pass, which gathers close samples too, would take most of the time.
        parts = communities(coarse.graph, resolution, seed)[coarse.groups]
        strongest, weight = heaviest(graph @ members_of(parts))
        return np.unique(np.where(weight > 0, strongest, parts), return_inverse=True)[1]
    method = Louvain(
        resolution,
        "newman",
        tol_optimization=1e-4,
        tol_aggregation=1e-4,
        shuffle_nodes=True,
        return_probs=False,
        return_aggregate=False,
        random_state=seed % 2**32,
    )
    return method.fit_predict(sparse.csr_matrix(graph))


def cut_broadly(graph: sparse.csr_array, resolution: float, seed: int) -> Array:
    """The communities, where the samples of one that is too small join their strongest other."""
    parts = communities(graph, resolution, seed)
    is_large = np.bincount(parts) >= _LEAST_SAMPLES
    strongest, weight = heaviest(sparse.csr_array(graph @ members_of(parts) * is_large))
    return np.where(is_large[parts] | (weight == 0), parts, strongest)


def _joined_unless_thin(graph: sparse.csr_array, pieces: Array, thin: float) -> Array:
    """Join pieces across the thickest cut, until all the cuts are thin."""
    members = members_of(pieces)
    between = sparse.triu(members.T @ graph @ members, 1, "coo")
    sizes = np.bincount(pieces, graph.sum(axis=1))
    counts = np.bincount(pieces)
    merged = np.arange(len(sizes))
    while between.nnz:
        beside = 2 / (1 / sizes[between.row] + 1 / sizes[between.col])
        smaller, larger = np.sort(counts[[between.row, between.col]], axis=0)
        is_scrap = smaller < np.maximum(_LEAST_SAMPLES, _LEAST_SHARE * larger)
        thickness = between.data / np.sqrt(beside) + thin * is_scrap
        if thickness.max() <= thin:
            break
        kept, lost = between.row[thickness.argmax()], between.col[thickness.argmax()]
        merged[merged == lost] = kept
        sizes[kept] += sizes[lost]
        counts[kept] += counts[lost]
        between = renumbered(between, merged)
    return np.unique(merged, return_inverse=True)[1][pieces]


def renumbered(between: sparse.coo_array, merged: Array) -> sparse.coo_array:
    """The links between pieces, once each piece has become part of its `merged` one."""
    ends = np.sort(merged[[between.row, between.col]], axis=0)
    summed = sparse.coo_array((between.data, tuple(ends)), between.shape).tocsr()
    return sparse.triu(summed, 1, "coo")


def cut_where_thin(graph: sparse.csr_array, resolution: float, seed: int) -> Array:
    """Cut a graph finely, wherever few links cross. A sample's links sum to one on average.

    One resolution would merge small classes or divide large ones. But a cut through a class, even a
    flat one, breaks links in proportion to the root of its size. A cut between two breaks fewer.
    """
    pieces = communities(graph, _FINER * resolution, seed)
    return _joined_unless_thin(graph, pieces, _THIN * np.sqrt(resolution / RESOLUTION))
