"""The one partition of a map's rows: groups, which have gaps between them, and their clusters."""

import ctypes
import os
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import euclidean_distances
from sklearn.utils.extmath import row_norms

from ldfa._checks.data import densified
from ldfa._layout.coarsening import gathered
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.index import EXACT_SEARCH_LIMIT, random_ranks
from ldfa._neighbours.novelty import SAMPLED_ROWS, SCORED_NEIGHBOURS
from ldfa._tool.findings.gaps import firm_links, joined, shared_neighbours
from ldfa._tool.findings.votes import heaviest
from ldfa._types import Array

RESOLUTION = 0.3
_GAP = 0.25  # Groups have at most this share of the expected links between them.
_DIP = 0.5  # Under this share, there is a dip in density, which is enough to part clusters.
_CLOSER = 2.5  # Rows must pack closer than shuffled ones by so many standard errors.


def _leiden(graph: sparse.csr_array, resolution: float, seed: int) -> Array:
    """Each sample's community (Traag, Waltman and van Eck 2019)."""
    from ldfa._tool.findings.leiden import BoundedLeiden

    coarse = gathered(graph) if graph.shape[0] > EXACT_SEARCH_LIMIT else None
    if coarse is not None and coarse.graph.shape[0] < graph.shape[0] / 2:
        # Leiden's first pass, which gathers close samples too, would take most of the time.
        parts = _leiden(coarse.graph, resolution, seed)[coarse.groups]
        places = np.arange(len(parts)), parts
        members = sparse.csr_array((np.ones(len(parts), np.float32), places))
        strongest, weight = heaviest(graph @ members)
        return np.unique(np.where(weight > 0, strongest, parts), return_inverse=True)[1]
    # scikit-network draws from C's generator, which its own `random_state` does not seed.
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(seed % 2**31)
    method = BoundedLeiden(
        resolution, "newman", 1e-4, 1e-4, return_probs=False, return_aggregate=False
    )
    return method.fit_predict(sparse.csr_matrix(graph))


def _within(graph: sparse.csr_array, parts: Array) -> sparse.csr_array:
    """The graph without its links between parts."""
    links = sparse.coo_array(graph)
    kept = parts[links.row] == parts[links.col]
    return sparse.csr_array((links.data[kept], (links.row[kept], links.col[kept])), graph.shape)


def _without_rounding(graph: NeighbourGraph, seed: int) -> NeighbourGraph:
    """Rebuild the graph on jittered points, if their rounding is coarse enough to look like gaps.

    A column of two values is a category. Its step is real, so it is not jittered.
    """
    if graph.data is not graph.points:
        return graph
    by_column = (np.diff(np.unique(column)) for column in graph.points[: 2 * SAMPLED_ROWS].T)
    steps = np.array([np.median(jumps) if len(jumps) > 1 else 0 for jumps in by_column])
    if steps.max() < np.median(graph.spacing) / 2:
        return graph
    errors = np.random.default_rng(seed).uniform(-0.5, 0.5, graph.points.shape)
    return NeighbourGraph.of_rows(graph.points + steps * errors)


def _packs_closer_than_shuffled(rows: Array, seed: int, by_direction: bool = False) -> bool:
    """Whether rows lie nearer to their neighbours than they do once each column is shuffled."""

    def log_spacing(points: Array) -> Array:
        if by_direction:
            points = points / (row_norms(points)[:, None] + 1e-300)
        rank = min(SCORED_NEIGHBOURS, len(points) - 1)
        return np.log(np.partition(euclidean_distances(points), rank, axis=1)[:, rank] + 1e-30)

    real = log_spacing(rows)
    shuffled = log_spacing(np.random.default_rng(seed).permuted(rows, axis=0))
    return bool(shuffled.mean() - real.mean() > _CLOSER * real.std() / np.sqrt(len(rows)))


def _is_noise(points: Array, columns: Any, seed: int) -> bool:
    """Whether rows are like a cloud with independent principal axes, or independent columns."""
    centred = points - points.mean(axis=0, dtype=np.float64)
    directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    if not _packs_closer_than_shuffled(directions * sizes, seed):
        return True
    if columns.shape[1] > points.shape[1]:
        filled = np.ravel((columns != 0).sum(axis=0))
        cells = densified(columns[:, np.argsort(-filled, kind="stable")[: 2 * SAMPLED_ROWS]])
        cells = cells / np.float64(abs(cells).max() or 1)
        centred = cells - cells.mean(axis=0)
    elif _packs_closer_than_shuffled(centred, seed):
        return False
    # Among many or sparse columns, shuffling alters the rows' lengths, which outweighs all else.
    return not _packs_closer_than_shuffled(centred, seed, by_direction=True)


class Partition:
    """Divides a graph's samples into groups and clusters, each numbered from the largest down."""

    def __init__(self, graph: NeighbourGraph, seed: int) -> None:
        self._graph, self._seed = graph, seed
        unrounded = _without_rounding(graph, seed)
        self._points = unrounded.points
        self._weights = shared_neighbours(unrounded.found)
        self._links, self._spared = firm_links(self._weights)
        self._pieces = _leiden(self._weights, RESOLUTION, seed)

    @cached_property
    def groups(self) -> Array:
        """Each sample's group. The groups are the same whatever clusters are asked for."""
        return self._numbered(joined(self._pieces, self._links, self._points, _GAP, self._spared))

    def bodies(self, pieces: Array, spared: float = 0) -> Array:
        """Join the `pieces` of a group that have not even a dip in density between them."""
        return joined(pieces, _within(self._links, self.groups), self._points, _DIP, spared)

    def clusters(self, values: Any, resolution: float = RESOLUTION) -> Array:
        """Each sample's cluster, which lies within its group. `values` are the fitted rows.

        Leiden cuts up even a cloud of noise. In a group that is noise, a cut is kept only at a
        dip in density, or if a `resolution` above the usual one asks for it.
        """
        pieces = self._pieces
        if resolution != RESOLUTION:
            pieces = _leiden(_within(self._weights, self.groups), resolution, self._seed)
        noise = np.zeros(len(pieces), bool)
        for group in np.unique(self.groups):
            members = np.flatnonzero(self.groups == group)
            if np.ptp(pieces[members]) > 0:  # Leiden has cut this group.
                some = members[random_ranks(len(members))[:SAMPLED_ROWS]]
                columns = self._graph.space.columns(values[self._graph.first_rows[some]])
                noise[members] = _is_noise(self._points[some], columns, self._seed)
        if not noise.any():
            return self._numbered(pieces)
        bodies = self.bodies(pieces, self._spared)
        if resolution > RESOLUTION:
            bodies = _leiden(_within(self._weights, bodies), resolution - RESOLUTION, self._seed)
        return self._numbered(np.where(noise, -1 - bodies, pieces))

    def _numbered(self, parts: Array) -> Array:
        """Renumber the parts, so that 0 has the most rows."""
        codes = np.unique(parts, return_inverse=True)[1]
        sizes = np.bincount(codes[self._graph.sample_of_row])
        return np.argsort(np.argsort(-sizes, kind="stable"))[codes]
