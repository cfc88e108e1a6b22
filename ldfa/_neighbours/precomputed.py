"""Neighbours from distances that the user has computed: a dense matrix or a sparse graph."""

from hashlib import sha1
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ldfa._compute.threads import chunks
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import random_ranks
from ldfa._types import Array

_ROUNDING = 1e-3  # Single precision leaves this share of the largest distance on a diagonal.
_PIVOTS = 50
_MOST_COMPARED = 8


def check_distances(distances: Any, square: bool) -> None:
    """Refuse what cannot be distances. `square` ones are those among the training samples."""
    n_rows, n_columns = distances.shape
    if square and n_rows != n_columns:
        raise ValueError(
            f"With metric='precomputed', X must be square, with a row and a column for each "
            f"sample, not {n_rows:,} x {n_columns:,}."
        )
    slack = _ROUNDING * distances.max()
    if distances.min() < -slack:
        raise ValueError("Negative values in data: with metric='precomputed', X holds distances.")
    if square and distances.diagonal().max() > slack:
        raise ValueError(
            "With metric='precomputed', X holds distances, so its diagonal must be zero. "
            "Turn similarities into distances first, as in 1 - X."
        )
    if not sparse.issparse(distances):
        return
    counts = np.diff(distances.indptr)
    if not counts.all():
        raise ValueError(
            f"Row {counts.argmin()} (counting from 0) of the graph has no neighbours. "
            "Store the distances to each row's nearest, or pass a dense matrix."
        )


def _nearest_in_graph(
    graph: Any, count: int, ranks: Array, skip_diagonal: bool = False
) -> tuple[Array, Array]:
    entries = sparse.coo_array(graph)
    rows, columns, lengths = entries.row, entries.col, entries.data
    if skip_diagonal:
        off_diagonal = rows != columns
        rows, columns, lengths = rows[off_diagonal], columns[off_diagonal], lengths[off_diagonal]
    order = np.lexsort((ranks[columns], lengths, rows))
    places = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    order, places = order[places < count], places[places < count]
    indices = np.zeros((graph.shape[0], count), int)
    found = np.full(indices.shape, np.inf)
    indices[rows[order], places], found[rows[order], places] = columns[order], lengths[order]
    return indices, found


def _nearest_in_matrix(
    matrix: Array, count: int, ranks: Array, skip_diagonal: bool = False
) -> tuple[Array, Array]:
    indices, found = Neighbours.empty(len(matrix), count)
    for part in chunks(len(matrix), 2**22 // matrix.shape[1]):
        block = matrix[part].copy()
        if skip_diagonal:
            np.fill_diagonal(block[:, part], np.inf)
        near = block <= np.partition(block, count - 1, axis=1)[:, count - 1, None]
        graph = sparse.coo_array((block[near], np.nonzero(near)), shape=block.shape)
        indices[part], found[part] = _nearest_in_graph(graph, count, ranks)
    return indices, found


def nearest_precomputed(
    distances: Any, count: int, unit: float = 1.0, *, skip_diagonal: bool = False
) -> Neighbours:
    """Each row's nearest columns. Those that a graph lacks are at infinity."""
    search = _nearest_in_graph if sparse.issparse(distances) else _nearest_in_matrix
    indices, found = search(distances, count, random_ranks(distances.shape[1]), skip_diagonal)
    return Neighbours(indices, np.square(found.clip(0) / unit))


def zeros_as_far(distances: Any) -> Any:
    """Replace the zeros of a dense matrix by the largest distance in their row."""
    if sparse.issparse(distances):
        return distances
    return np.where(distances == 0, distances.max(axis=1, keepdims=True), distances)


def repaired(distances: Any) -> tuple[Any, bool]:
    """Square distances with any empty triangle filled in, and whether they had stray zeros.

    Rows at distance zero must be equally far from all others. If not, the zero is a gap.
    """
    if sparse.issparse(distances) or np.count_nonzero(distances) >= distances.size - len(distances):
        return distances, False
    if not np.triu(distances, 1).any() or not np.tril(distances, -1).any():
        distances = np.maximum(distances, distances.T)
    slack = _ROUNDING * distances.max()
    zeros = distances == 0
    np.fill_diagonal(zeros, False)
    groups = np.arange(len(distances))
    for row in np.flatnonzero(zeros.any(axis=1)):
        earlier = np.unique(groups[:row][zeros[row, :row]])[:_MOST_COMPARED]
        equal = np.abs(distances[earlier] - distances[row]).max(axis=1, initial=0) <= slack
        groups[row] = earlier[equal][0] if equal.any() else row
    stray = zeros & (groups != groups[:, None])
    if not stray.any():
        return distances, False
    return np.where(stray, distances.max(), distances), True


def row_digests(distances: Any) -> Array:
    """A number for each row, which two rows share only if they are equal."""
    if sparse.issparse(distances):
        graph = sparse.csr_array(distances).sorted_indices()
        entries = np.column_stack([graph.indices, graph.data]).astype(np.float64)
        rows = (entries[start:stop] for start, stop in pairwise(graph.indptr))
    else:
        rows = (row.astype(np.float64) for row in distances)
    return np.frombuffer(b"".join(sha1(row.tobytes()).digest()[:8] for row in rows), "<i8")


def coinciding(distances: Any) -> tuple[Array, Array]:
    """As `distinct_rows`, where rows count as equal if their distance is zero."""
    found = nearest_precomputed(distances, 1, unit=distances.max() or 1, skip_diagonal=True)
    rows = np.flatnonzero(found.squared_distances[:, 0] == 0)
    links = sparse.csr_matrix((np.ones(len(rows)), (rows, found.indices[rows, 0])), distances.shape)
    groups = csgraph.connected_components(links, directed=False)[1]
    return np.unique(groups, return_index=True)[1], groups


def with_columns_merged(distances: Any, first: Array, groups: Array) -> Any:
    """The distances with the columns of coinciding samples made one."""
    if len(first) == len(groups):
        return distances
    if not sparse.issparse(distances):
        return distances[:, first]
    entries = sparse.coo_array(distances)
    rows, columns = entries.row, groups[entries.col]
    once = np.unique(rows.astype(np.int64) * len(first) + columns, return_index=True)[1]
    shape = (distances.shape[0], len(first))
    return sparse.csr_array((entries.data[once], (rows[once], columns[once])), shape)


def pivots(n_samples: int, seed: int) -> Array:
    return np.random.default_rng(seed).permutation(n_samples)[:_PIVOTS]


def from_pivots(lengths: Array) -> Array:
    """Rough points, from the distances to a few samples (pivot MDS; Brandes and Pich 2007)."""
    longest = lengths[np.isfinite(lengths)].max() or 1.0
    squares = np.square(np.minimum(lengths / longest, 1.5))  # Other components are just further.
    return squares - squares.mean(axis=1, keepdims=True)


def distances_to(distances: Any, chosen: Array) -> Array:
    """Each sample's distance to the `chosen` ones. In a graph, that is the shortest path."""
    if sparse.issparse(distances):
        # Built from its parts, it gets the 32-bit indices that SciPy 1.14's search needs.
        parts = abs(distances.data), distances.indices, distances.indptr
        lengths = sparse.csr_matrix(parts, distances.shape, copy=True)
        return csgraph.dijkstra(lengths, directed=False, indices=chosen).T
    return distances[:, chosen].astype(np.float64)
