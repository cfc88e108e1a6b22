"""Clumps of near copies, whose neighbours are all one another and say nothing of their class."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ldfa._neighbours.exact import Neighbours, nearest
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._types import Array

_TIGHT = 0.1  # A clump's width is under this share of its distance to other samples.
_LEAST_COPIES, _MOST_COPIES = 5, 2000
_MOST_SHARE = 0.1  # A clump holds at most this share of the samples.
_MOST_CLUMPS, _LEAST_OTHERS = 5000, 50
_LINKS = 8
_ORDINARY = 2  # A clump lies among other samples if it is within so many times their spacing.


def _closed_groups(found: Neighbours) -> Array:
    """Number the small groups that no link leaves, except past a jump in distance. Others: -1."""
    squared = found.squared_distances
    size, count = squared.shape
    before_a_jump = squared[:, _LEAST_COPIES - 2 : -1] < _TIGHT**2 * squared[:, _LEAST_COPIES - 1 :]
    within = _LEAST_COPIES - 1 + before_a_jump.argmax(axis=1)
    within = np.where(before_a_jump.any(axis=1), within, count)
    # A link past the jump is bent back to the sample itself.
    ends = np.where(np.arange(count) < within[:, None], found.indices, np.arange(size)[:, None])
    links = neighbour_matrix(ends.astype(np.int32), np.ones(ends.shape))
    links.sum_duplicates()
    groups = csgraph.connected_components(links, connection="strong")[1]
    sizes = np.bincount(groups)
    is_open = np.bincount(groups, (groups[ends] != groups[:, None]).any(axis=1)) > 0
    fitting = (sizes >= _LEAST_COPIES) & (sizes <= min(_MOST_COPIES, _MOST_SHARE * size))
    closed = (fitting & ~is_open)[groups]
    # A copy that no other chose is a group of its own, which belongs with its nearest.
    closest = ends[:, 0]
    in_one_group = (groups[ends[:, : _LEAST_COPIES - 1]] == groups[closest, None]).all(axis=1)
    is_close = squared[:, 0] < 4 * squared[closest, _LEAST_COPIES - 2]
    follows = closed[closest] & in_one_group & is_close
    return np.where(closed, groups, np.where(follows, groups[closest], -1))


def links_from_clumps(
    points: Array, found: Neighbours, n_jobs: int | None
) -> sparse.csr_array | None:
    """Link each near copy to the neighbours that its clump would have as one sample, if any."""
    if found.indices.shape[1] <= _LEAST_COPIES:
        return None
    groups = _closed_groups(found)
    copies = np.flatnonzero(groups >= 0)
    if not len(copies):
        return None
    _, first, clump_of = np.unique(groups[copies], return_index=True, return_inverse=True)
    others = np.r_[copies[first], np.flatnonzero(groups < 0)]
    if len(first) > _MOST_CLUMPS or len(others) < _LEAST_OTHERS:
        return None
    outside = nearest(points[copies[first]], points[others], _LINKS + 1, n_jobs)
    beside = points[others[outside.indices[:, 1]]]  # the nearest sample outside each clump
    spacings = nearest(beside, points[others], _LINKS + 1, n_jobs).squared_distances[:, -1]
    widths = np.bincount(clump_of, found.squared_distances[copies, 1]) / np.bincount(clump_of)
    gaps = outside.squared_distances[:, 1]
    # A small cluster that lies far from everything is left apart.
    tight = (widths < _TIGHT**2 * gaps) & (gaps < _ORDINARY**2 * spacings)
    if not tight.any():
        return None
    rows = copies[tight[clump_of]]
    ends = others[outside.indices[clump_of[tight[clump_of]], 1:]]
    by_rank = 1 / np.arange(1, _LINKS + 1)
    weights = np.tile(by_rank / by_rank.sum(), len(rows))
    places = np.repeat(rows, _LINKS).astype(np.int32), ends.ravel().astype(np.int32)
    return sparse.csr_array((weights.astype(np.float32), places), (len(points),) * 2)
