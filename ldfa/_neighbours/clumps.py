"""Clumps of near copies, whose neighbours are all one another and say nothing of their class."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ldfa._neighbours.exact import Neighbours, nearest
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._types import Array

_TIGHT = 0.1  # A clump's width is under this share of its distance to other samples.
_LEAST_COPIES, _MOST_COPIES, _MOST_SHARE = 5, 2000, 0.1
_MOST_CLUMPS, _LEAST_OTHERS = 5000, 50
_LINKS = 8
_ORDINARY = 2  # A clump lies among other samples if it is within so many times their spacing.


def _closed_groups(found: Neighbours) -> Array:
    """Each sample's group, in which it has either all its neighbours or only far nearer ones."""
    size, squared = len(found.indices), found.squared_distances
    before_a_jump = squared[:, _LEAST_COPIES - 2 : -1] < _TIGHT**2 * squared[:, _LEAST_COPIES - 1 :]
    within = _LEAST_COPIES - 1 + before_a_jump.argmax(axis=1)
    within = np.where(before_a_jump.any(axis=1), within, squared.shape[1])
    # A link past the jump is bent back to the sample itself.
    ends = np.where(
        np.arange(squared.shape[1]) < within[:, None], found.indices, np.arange(size)[:, None]
    )
    links = neighbour_matrix(ends.astype(np.int32), np.ones(ends.shape))
    links.sum_duplicates()
    groups = csgraph.connected_components(links, connection="strong")[1]
    sizes = np.bincount(groups)
    is_open = np.bincount(groups, (groups[ends] != groups[:, None]).any(axis=1)) > 0
    fitting = (sizes >= _LEAST_COPIES) & (sizes <= min(_MOST_COPIES, _MOST_SHARE * size))
    # A copy that no other chose is a group of its own, which belongs with its nearest.
    closed = (fitting & ~is_open)[groups]
    follows = (
        ~closed
        & closed[ends[:, 0]]
        & (groups[ends[:, : _LEAST_COPIES - 1]] == groups[ends[:, :1]]).all(axis=1)
    )
    follows &= squared[:, 0] < 4 * squared[ends[:, 0], _LEAST_COPIES - 2]
    return np.where(closed, groups, np.where(follows, groups[ends[:, 0]], -1))


def links_from_clumps(
    points: Array, found: Neighbours, n_jobs: int | None
) -> sparse.csr_array | None:
    """From each near copy to the neighbours that its clump would have as one sample, if any."""
    if found.indices.shape[1] <= _LEAST_COPIES or (groups := _closed_groups(found)).max() < 0:
        return None
    copies = np.flatnonzero(groups >= 0)
    _, first, clump_of = np.unique(groups[copies], return_index=True, return_inverse=True)
    others = np.r_[copies[first], np.flatnonzero(groups < 0)]
    if len(first) > _MOST_CLUMPS or len(others) < _LEAST_OTHERS:
        return None
    outside = nearest(points[copies[first]], points[others], _LINKS + 1, n_jobs)
    theirs = nearest(points[others[outside.indices[:, 1]]], points[others], _LINKS + 1, n_jobs)
    widths = np.bincount(clump_of, found.squared_distances[copies, 1]) / np.bincount(clump_of)
    gaps = outside.squared_distances[:, 1]
    # A small cluster that lies far from everything is left apart.
    tight = (widths < _TIGHT**2 * gaps) & (gaps < _ORDINARY**2 * theirs.squared_distances[:, -1])
    if not tight.any():
        return None
    rows, ends = copies[tight[clump_of]], others[outside.indices[clump_of[tight[clump_of]], 1:]]
    weights = np.tile((ranks := 1 / np.arange(1, _LINKS + 1)) / ranks.sum(), len(rows))
    places = np.repeat(rows, _LINKS).astype(np.int32), ends.ravel().astype(np.int32)
    return sparse.csr_array((weights.astype(np.float32), places), (len(points),) * 2)
