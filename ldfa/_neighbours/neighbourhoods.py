"""Which samples form each sample's neighbourhood. The paper gives sample i its own size, k_i."""

from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ldfa._neighbours.exact import Neighbours
from ldfa._types import Array

RULES = ("mutual", "nearest", "adopted", "union")
ADOPTERS = 3
ALWAYS_LINKED = 2

# An array for each size, with a row for each neighbourhood: its own sample, then the others.
Neighbourhoods: TypeAlias = list[Array]


def neighbour_matrix(indices: Array, weights: Array) -> sparse.csr_array:
    """The square matrix with weights[i, j] at (i, indices[i, j])."""
    narrow = indices.dtype == np.int32 and indices.size < 2**31 - 1
    index_type = np.int32 if narrow else np.int64
    starts = np.arange(0, indices.size + 1, indices.shape[1], dtype=index_type)
    return sparse.csr_array((weights.flatten(), indices.flatten(), starts), (len(indices),) * 2)


def _links(found: Neighbours, rule: str) -> sparse.csr_array:
    """Non-zero at (i, j) where j belongs to the neighbourhood of i."""

    def nearest(count: int) -> sparse.csr_array:
        indices = found.indices[:, 1 : count + 1]
        return neighbour_matrix(indices, np.ones(indices.shape))

    chosen = nearest(found.indices.shape[1])
    if rule == "union":
        return chosen + chosen.T
    if rule == "adopted":
        return chosen + nearest(ADOPTERS).T
    # The spanning tree keeps together whatever the k nearest do. It takes 32-bit indices.
    lengths = neighbour_matrix(found.indices[:, 1:], found.squared_distances[:, 1:] + 1e-300)
    lengths.indices, lengths.indptr = lengths.indices.astype("i4"), lengths.indptr.astype("i4")
    kept = nearest(ALWAYS_LINKED) + csgraph.minimum_spanning_tree(lengths)
    return chosen.multiply(chosen.T) + kept + kept.T


def choose_neighbourhoods(found: Neighbours, rule: str) -> Neighbourhoods:
    """Apply one of `RULES` to each sample's k nearest. docs/method.md describes them."""
    if rule == "nearest":
        return [found.indices]
    links = sparse.csr_array(_links(found, rule))
    links.sort_indices()
    sizes = np.diff(links.indptr)
    groups = []
    for size in np.unique(sizes):
        owners = np.flatnonzero(sizes == size)
        others = links.indices[links.indptr[owners, None] + np.arange(size)]
        groups.append(np.column_stack([owners, others]))
    return groups


def memberships(neighbourhoods: Neighbourhoods) -> Array:
    """How many neighbourhoods each sample lies in."""
    return np.bincount(np.concatenate([group.ravel() for group in neighbourhoods]))


def connected_parts(neighbourhoods: Neighbourhoods) -> list[Array]:
    """The sets of samples that chains of overlapping neighbourhoods join."""
    owners = np.concatenate([np.repeat(group[:, 0], group.shape[1]) for group in neighbourhoods])
    members = np.concatenate([group.ravel() for group in neighbourhoods])
    links = sparse.csr_matrix((np.ones(len(owners), bool), (owners, members)))
    labels = csgraph.connected_components(links, directed=False)[1]
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
