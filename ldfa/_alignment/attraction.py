"""The attraction between samples, from their distances and the weights that rebuild them."""

import numpy as np
from scipy import sparse

from ldfa._compute.kernels import reordering_kernel
from ldfa._compute.threads import for_each_chunk
from ldfa._neighbours.convex_weights import convex_weights
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._neighbours.perplexity import perplexity_weights
from ldfa._types import Array

EVEN_SHARE = 0.35  # This share of the attraction is spread almost evenly over the neighbours.
NEAREST_SHARE = 0.5  # The neighbours on all features get this share of the rest.
MUTUAL_SHARE, EVEN_MUTUAL_SHARE = 0.8, 0.2  # So much of a link's weight needs both ends to choose.
CLUMP_SHARE = 0.5  # This is the weight of the links that leave a clump of near copies.
_FLATNESS = 5  # This is added to each neighbour's rank, to even out the weights.
RIDGE = 0.25
# Where only distances are given, the perplexity is this share of the neighbours.
PERPLEXITY_SHARE = 0.25
NEAREST_PERPLEXITY_SHARE = 0.8


def unit_rows_on_average(graph: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(graph * (graph.shape[0] / graph.sum()))


@reordering_kernel
def _both_ways(neighbours: Array, weights: Array, first: int, mutual: float, out: Array) -> None:
    """For the rows from `first` on, half of each link's symmetric weight, before it is mirrored."""
    for row in range(len(out)):
        i = first + row
        for place in range(neighbours.shape[1]):
            j = neighbours[i, place]
            forth, back = weights[i, place], np.float32(0)
            for other in range(neighbours.shape[1]):
                back += weights[j, other] * (neighbours[j, other] == i)  # A branch would be slower.
            out[row, place] = ((1 - mutual) * forth + mutual * np.sqrt(forth * back)) / 2


def _halves(
    neighbours: Array, weights: Array, mutual: float, share: float, n_jobs: int | None
) -> Array:
    """Weights, strongest where a pair choose each other, whose mirrored rows sum to `share`."""
    neighbours = np.ascontiguousarray(neighbours, np.int32)
    weights = np.ascontiguousarray(weights, np.float32)
    out = np.empty_like(weights)

    def mix(part: slice) -> None:
        _both_ways(neighbours, weights, part.start, mutual, out[part])

    for_each_chunk(mix, len(out), 8192, n_jobs)
    return out * np.float32(share * len(out) / (2 * out.sum(dtype=np.float64)))


def _even_share(n_samples: int) -> float:
    """`EVEN_SHARE`, or less among few samples, where most neighbours are of other classes."""
    return float(np.interp(n_samples, (500, 1500), (0.01, EVEN_SHARE)))


def _even(found: Neighbours, n_jobs: int | None) -> Array:
    """Some weight on every neighbour, so that a sheet or a cloud has no knots."""
    weights = np.isfinite(found.squared_distances) / (np.arange(found.indices.shape[1]) + _FLATNESS)
    return _halves(found.indices, weights, EVEN_MUTUAL_SHARE, _even_share(len(weights)), n_jobs)


def _one_way(neighbours: Array, halves: Array) -> sparse.csr_array:
    return neighbour_matrix(neighbours.astype(np.int32), halves)


def _mirrored(chosen: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(chosen + chosen.T)


def _rebuilding(samples: Array, found: Neighbours, share: float, n_jobs: int | None) -> Array:
    weights = convex_weights(samples, samples, found.indices, RIDGE, n_jobs)
    return _halves(found.indices, weights, MUTUAL_SHARE, share, n_jobs)


def by_rebuilding(samples: Array, found: Neighbours, n_jobs: int | None) -> sparse.csr_array:
    """The graph of the weights that rebuild each sample from its nearest others."""
    return _mirrored(_one_way(found.indices, _rebuilding(samples, found, 1, n_jobs)))


def from_features(
    samples: Array, found: Neighbours, nearest: Neighbours, n_jobs: int | None
) -> sparse.csr_array:
    """How strongly each pair attracts: symmetric, with rows that sum to one on average.

    `found` are each sample's nearest others on the axes, and `nearest` those on all features.
    """
    sharp = 1 - _even_share(len(samples))
    rebuilding = _rebuilding(samples, found, sharp * (1 - NEAREST_SHARE), n_jobs)
    on_axes = _even(found, n_jobs) + rebuilding
    perplexity = NEAREST_PERPLEXITY_SHARE * nearest.indices.shape[1]
    weights = _gaussian(nearest.squared_distances, perplexity, n_jobs, steps=10)
    by_distance = _halves(nearest.indices, weights, MUTUAL_SHARE, sharp * NEAREST_SHARE, n_jobs)
    return _mirrored(_one_way(found.indices, on_axes) + _one_way(nearest.indices, by_distance))


def _gaussian(squared_distances: Array, perplexity: float, n_jobs: int | None, steps: int) -> Array:
    weights = np.empty(squared_distances.shape)

    def weigh(part: slice) -> None:
        rows = np.ascontiguousarray(squared_distances[part])
        weights[part] = perplexity_weights(rows, perplexity, steps)

    for_each_chunk(weigh, len(weights), 4096, n_jobs)
    return weights


def distance_weights(found: Neighbours, n_jobs: int | None) -> Array:
    """Gaussian weights on each row's neighbours, and none on those at infinity."""
    known = np.isfinite(found.squared_distances)
    squared = np.where(known, found.squared_distances, 0)
    padded = np.where(known, squared, 2 * squared.max(axis=1, keepdims=True))
    perplexity = max(2.0, PERPLEXITY_SHARE * known.shape[1])
    return np.where(known, _gaussian(padded, perplexity, n_jobs, steps=24), 0)


def from_distances(found: Neighbours, n_jobs: int | None) -> sparse.csr_array:
    """As `from_features`, for samples that have no features to be rebuilt from."""
    share = 1 - _even_share(len(found.indices))
    sharp = _halves(found.indices, distance_weights(found, n_jobs), MUTUAL_SHARE, share, n_jobs)
    return _mirrored(_one_way(found.indices, sharp + _even(found, n_jobs)))


def for_layout(graph: sparse.csr_array, clumps: sparse.csr_array | None = None) -> sparse.csr_array:
    """The graph with any links from clumps of near copies, in the 32 bits that the layout takes."""
    if clumps is not None:
        graph = unit_rows_on_average(graph + CLUMP_SHARE * (clumps + clumps.T))
    weights = graph.data.astype(np.float32, copy=False)
    indices, starts = graph.indices.astype(np.int32, copy=False), graph.indptr.astype(np.int32)
    return sparse.csr_array((weights, indices, starts), graph.shape)
