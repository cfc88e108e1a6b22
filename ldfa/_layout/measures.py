"""Measures of a layout against its graph, from which the stages take their settings."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from ldfa._types import Array

_NEIGHBOURS = 10
_SELF_WEIGHT = np.float32(0.2)
_CLOUD_AXES, _CLOUD_ROUNDS, _CLOUD_RATIO = 5, 40, 0.58


def smoothed(graph: sparse.csr_array, layout: Array, rounds: int) -> Array:
    """Move each point to the mean of its neighbours, `rounds` times."""
    degrees = graph.sum(axis=1)[:, None] + _SELF_WEIGHT
    for _ in range(rounds):
        layout = (graph @ layout + _SELF_WEIGHT * layout) / degrees
    return layout


def roughness(graph: sparse.csr_array, layout: Array) -> float:
    """The Rayleigh quotient of the graph's Laplacian: near 0 if the data has gaps or is long."""
    centred = (layout - layout.mean(axis=0, dtype=np.float64)).astype(np.float32)
    pulls = graph.sum(axis=1)[:, None] * centred - graph @ centred
    return float(np.vdot(centred, pulls) / (np.vdot(centred, centred) + 1e-30))


def is_a_cloud(graph: sparse.csr_array, scores: Array) -> bool:
    """Whether no principal axis gets much smoother along the graph, as one with steps would."""
    if csgraph.connected_components(graph, directed=False)[0] > 1:
        return False
    spreads = scores[:, :_CLOUD_AXES].std(axis=0)
    for axis in np.flatnonzero(spreads > spreads.max() / 10):
        after = before = scores[:, [axis]] / spreads[axis]
        for _ in range(_CLOUD_ROUNDS // 10):  # centred again, before rounding takes over
            after = smoothed(graph, (after - after.mean()) / (after.std() or 1), 10)
        after = after / (after.std() or 1)
        if not roughness(graph, after) > _CLOUD_RATIO * roughness(graph, before):
            return False
    return True


def spacing(layout: Array) -> float:
    """The median distance from a point to its tenth nearest."""
    tree = KDTree(layout, leafsize=64, balanced_tree=False, compact_nodes=False)
    rank = min(_NEIGHBOURS + 1, len(layout))
    return float(np.median(tree.query(layout[:: len(layout) // 300 + 1], [rank])[0]))


def link_length(graph: sparse.csr_array, layout: Array) -> float:
    """The median length of the stronger links."""
    entries = np.arange(0, graph.nnz, graph.nnz // 20_000 + 1)
    entries = entries[graph.data[entries] >= np.mean(graph.data[entries]) * 0.999]
    rows, columns = np.searchsorted(graph.indptr, entries, "right") - 1, graph.indices[entries]
    return float(np.median(np.linalg.norm(layout[rows] - layout[columns], axis=1)))


def is_a_map(graph: sparse.csr_array, layout: Array) -> bool:
    """Whether coordinates already keep neighbours close, as an earlier map of the data does."""
    reach = max(0.1 * np.linalg.norm(layout.std(axis=0)), 2 * spacing(layout))
    return bool(0 < link_length(graph, layout) < reach)
