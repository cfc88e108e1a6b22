"""Finding gaps: far fewer links cross a gap than cross the middle of the rows on either side."""

import numpy as np
from scipy import sparse

from ldfa._compute.threads import for_each_chunk
from ldfa._layout.coarsening import members_of
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._tool.findings.communities import renumbered
from ldfa._types import Array

LINKS = 15  # Each sample has at most so many links.
_LEAST_LINKS = 6
_JUMP = 4.5  # A jump is so many times the usual step from one neighbour to the next.
_BY_CHANCE = 40 * LINKS  # It scales the links that a cut may lack by chance alone.


def within_reach(found: Neighbours) -> Array:
    """Which neighbours come before any jump in distance, so that a small group keeps to itself.

    Where rows lie evenly, rank times the step in log distance is about the same at every rank.
    """
    known = np.isfinite(found.squared_distances)
    if known.shape[1] <= _LEAST_LINKS + 1:
        return known
    logs = np.log(np.where(known, found.squared_distances, 0) + 1e-30, dtype=np.float32)
    ranks = np.arange(1, logs.shape[1], dtype=np.float32)
    steps = ranks * np.diff(logs, axis=1).clip(0)
    # All the rows of a small group have its jump at one rank, so the nearest pool their steps.
    pooled = steps + sum(steps[others] for others in found.indices.T[: _LEAST_LINKS - 1])
    usual = (pooled.sum(axis=1) - pooled.max(axis=1)) / (len(ranks) - 1)
    jumps = (pooled > _JUMP * usual[:, None]) & (ranks >= _LEAST_LINKS)
    known[:, 1:] &= jumps.cumsum(axis=1) == 0
    return known


def shared_neighbours(found: Neighbours) -> sparse.csr_array:
    """Link each sample to its nearest, weighted by the share of their neighbours in common."""
    kept = within_reach(found)[:, :LINKS]
    indices = found.indices[:, :LINKS]
    itself = np.arange(len(indices))[:, None]
    # A neighbour out of reach becomes a negative number that no other sample's circle holds.
    circles = np.hstack([itself, np.where(kept, indices, -1 - itself)]).astype(np.int32)
    shares = np.empty(kept.shape, np.float32)

    def count_shared(part: slice) -> None:
        theirs = circles[indices[part]]
        shared = sum(theirs == member[:, None, None] for member in circles[part].T)
        shares[part] = np.sum(shared, axis=2)

    for_each_chunk(count_shared, len(circles), 2048, -1)
    graph = neighbour_matrix(indices, shares * kept / np.float32(circles.shape[1]))
    graph.eliminate_zeros()
    return sparse.csr_array(graph.maximum(graph.T))


def firm_links(shares: sparse.csr_array) -> tuple[sparse.csr_array, float]:
    """The links, reweighted to a mean of one, and how many of them a cut may lack by chance.

    The links of a stray row, which shares few neighbours, count for little. Neighbours share most
    along a curve, and there a chance gap between two rows cuts it right through.
    """
    mean = float(np.mean(shares.data**3))
    return shares.power(3) / mean, _BY_CHANCE * mean


def _links_across_the_middle(links: sparse.csr_array, points: Array, members: Array) -> float:
    """The weight of the links that a cut across the members' longest axis would break."""
    centred = points[members] - points[members].mean(axis=0)
    along = centred @ centred[np.square(centred).sum(axis=1).argmax()]
    for _ in range(8):  # Power iteration turns it towards the longest axis.
        along = centred @ (along / (np.linalg.norm(along) or 1) @ centred)
    inner = sparse.coo_array(links[members][:, members])
    starts, ends = along[inner.row], along[inner.col]
    # The median of three cuts is taken, as any one may fall in a gap or on a dense spot.
    cuts = np.quantile(along, [0.35, 0.5, 0.65])
    return float(np.median([inner.data[(starts <= cut) & (ends > cut)].sum() for cut in cuts]))


def joined(
    pieces: Array, links: sparse.csr_array, points: Array, share: float, spared: float
) -> Array:
    """Join the `pieces` of the graph until every two have a gap between them.

    A cut through the middle of the thinner piece would break some links, of which `spared` may be
    absent by chance. There is a gap if at most `share` of the rest cross between the two pieces.
    That holds in a cloud or along a curve, whatever its dimension or its tails.
    """
    members = members_of(pieces)
    between = sparse.triu(members.T @ links @ members, 1, "coo")
    merged = np.arange(members.shape[1])
    middles = np.zeros(members.shape[1])
    for piece in np.union1d(between.row, between.col):
        middles[piece] = _links_across_the_middle(links, points, np.flatnonzero(pieces == piece))
    while between.nnz:
        expected = np.minimum(middles[between.row], middles[between.col])
        # The more rows there are, the wider the gap that chance leaves between two of them.
        sizes = np.bincount(merged[pieces])
        least = expected / np.minimum(sizes[between.row], sizes[between.col])
        expected = np.maximum(expected - spared, least)
        shares = between.data / expected.clip(1e-3)
        if shares.max() <= share:
            break
        kept, lost = between.row[shares.argmax()], between.col[shares.argmax()]
        merged[merged == lost] = kept
        whole = _links_across_the_middle(links, points, np.flatnonzero(merged[pieces] == kept))
        middles[kept] = max(middles[kept], middles[lost], whole)
        between = renumbered(between, merged)
    return np.unique(merged, return_inverse=True)[1][pieces]
