"""Which of the gaps on a map are in the data, and whether the detail between them is."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from sklearn.cluster import HDBSCAN

from ldfa._neighbours.exact import nearest
from ldfa._neighbours.index import random_ranks
from ldfa._types import Array

_LEAST_GROUP, _LEAST_SHARE = 8, 0.01
_JOINED = 0.25  # of the links that a cut through a group's own middle would break
_FAR_ACROSS = 0.1  # of the map's width
_CLOSE_FRIENDS = 0.5  # the share of their neighbours that two rows have in common


def drawn_groups(points: Array, most_rows: int) -> Array:
    """The islands of a map, found among some of its rows. Any other row goes to the nearest."""
    sample = points[random_ranks(len(points))[:most_rows]]
    least = max(_LEAST_GROUP, int(_LEAST_SHARE * len(sample)))
    if len(sample) < 2 * least:
        return np.zeros(len(points), int)
    found = HDBSCAN(least, copy=True).fit_predict(sample / np.ptp(sample))
    if (members := found >= 0).mean() < 0.5:  # density has no clear steps
        return np.zeros(len(points), int)
    return found[members][nearest(points, sample[members], 1).indices[:, 0]]


def _links_across_the_middle(links: sparse.csr_array, points: Array, members: Array) -> float:
    centred = points[members] - points[members].mean(axis=0)
    along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
    # Of three cuts the middle one counts, as one may fall in a gap or on a knot.
    sides = (along > cut for cut in np.quantile(along, [0.35, 0.5, 0.65]))
    return float(np.median([links[members[side]][:, members[~side]].sum() for side in sides]))


def real_groups(
    points: Array, links: sparse.csr_array, drawn: Array, joining: float = _JOINED
) -> Array:
    """The `drawn` groups, joined where the data has no gap. `links` are to each row's nearest.

    Two groups are one unless the gap between them breaks far fewer links than a cut through one of
    them would. That holds in a cloud or along a curve, whatever their dimension.
    """
    mutual = sparse.csr_array(links.multiply(links.T))  # a small group must also link outwards
    members = sparse.csr_array((np.ones(len(drawn)), (np.arange(len(drawn)), drawn)))
    between = (members.T @ mutual @ members).toarray()
    groups = (np.flatnonzero(drawn == group) for group in range(len(between)))
    cuts = np.array([max(1, _links_across_the_middle(mutual, points, own)) for own in groups])
    joined = between > joining * np.sqrt(np.outer(cuts, cuts))
    return csgraph.connected_components(joined, directed=False)[1][drawn]


def torn_share(points: Array, links: sparse.csr_array) -> float:
    """The share of rows that are drawn far from a close neighbour, as along a tear in a sheet."""
    mutual = sparse.coo_array(links.multiply(links.T).multiply(links @ links.T))
    close = mutual.data >= _CLOSE_FRIENDS * links.nnz / links.shape[0]
    first, second = mutual.row[close], mutual.col[close]
    width = np.diff(np.quantile(points, [0.01, 0.99], axis=0), axis=0).max()
    # Among few rows, neighbours are far apart on any map.
    apart = np.linalg.norm(points[first] - points[second], axis=1)
    far = apart > max(_FAR_ACROSS * width, 8 * np.median(apart)) if len(apart) else apart > 0
    count = len(np.unique(first[far]))
    return count / len(points) if count >= _LEAST_GROUP else 0.0
