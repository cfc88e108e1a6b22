"""The one partition of a map's rows: groups, which have gaps between them, and their clusters."""

from functools import cached_property
from typing import Any

import numpy as np

from ldfa._alignment.attraction import from_features
from ldfa._checks.data import densified
from ldfa._neighbours.graph import NEIGHBOURS, NeighbourGraph
from ldfa._neighbours.index import random_ranks
from ldfa._neighbours.novelty import SAMPLED_ROWS
from ldfa._neighbours.projection import LEAST_AXES
from ldfa._tool.findings.communities import (
    RESOLUTION,
    communities,
    cut_broadly,
    cut_where_thin,
    within,
)
from ldfa._tool.findings.gaps import firm_links, joined, shared_neighbours
from ldfa._tool.findings.noise import (
    FINE,
    NOISE,
    jittered,
    rounding_steps,
    scale_of_structure,
    unmixed,
)
from ldfa._tool.findings.outliers import samples_alone
from ldfa._tool.preparing.features import Prepared
from ldfa._types import Array

_GAP = 0.25  # Groups have at most this share of the expected links between them.
_DIP = 0.5  # Under this share, there is a dip in density, which is enough to part clusters.
_ENOUGH_ROWS = 100  # Among so many, clusters can be told from noise.


def _without_rounding(graph: NeighbourGraph, features: Any, seed: int) -> NeighbourGraph:
    """Rebuild the graph on jittered points, if their rounding could pass for gaps."""
    points = graph.points
    if graph.space.metric == "manhattan" and features.shape[1] <= LEAST_AXES:
        points = densified(features[graph.first_rows]) / graph.space.unit
    elif graph.data is not graph.points:
        return graph
    if rounding_steps(points).max() < np.median(graph.spacing) / 2:
        return graph
    return NeighbourGraph.of_rows(jittered(points, seed))


class Partition:
    """Divides a graph's samples into groups and clusters, each numbered from the largest down.

    A sample with no true neighbour is in none, and gets -1.
    """

    def __init__(self, graph: NeighbourGraph, data: Prepared, seed: int) -> None:
        self._graph, self._seed = graph, seed
        alone = samples_alone(graph, data.rows)
        self._counted = ~alone | alone.all()
        self._filled = data.filled[graph.first_rows]
        has_features = graph.space.has_features
        self._features = unmixed(data) if has_features else graph.points[graph.sample_of_row]
        self._unrounded = _without_rounding(graph, self._features, seed)
        self._weights = shared_neighbours(self._unrounded.found)
        self._links, self._spared = firm_links(self._weights)
        self._pieces = communities(self._weights, RESOLUTION, seed)

    @cached_property
    def groups(self) -> Array:
        """Each sample's group. The groups are the same whatever clusters are asked for."""
        points = self._unrounded.points
        return self._numbered(joined(self._pieces, self._links, points, _GAP, self._spared))

    def clusters(self, resolution: float = RESOLUTION) -> Array:
        """Each sample's cluster, which lies within its group.

        Even a cloud of noise has communities. In a group that is noise, a cut is kept only at a
        dip in density, or if a `resolution` above the usual one asks for it.
        """
        points, found = self._unrounded.points, self._unrounded.found
        attraction = self._unrounded.attraction
        if attraction is None:  # That from distances alone is so sharp that most cuts look thin.
            attraction = from_features(points, found, found.first(NEIGHBOURS // 2), -1)
        broad = cut_broadly(within(attraction, self.groups), resolution, self._seed)
        fine = cut_where_thin(within(attraction, broad), resolution, self._seed)
        scales = self._scales(fine)
        bodies = self._bodies(resolution) if (scales == NOISE).any() else broad
        return self._numbered(scales * len(scales) + np.choose(scales, [bodies, broad, fine]))

    def _bodies(self, resolution: float) -> Array:
        """The parts that have a dip in density between them, cut again if `resolution` is high."""
        links = within(self._links, self.groups)
        bodies = joined(self._pieces, links, self._unrounded.points, _DIP, self._spared)
        if resolution <= RESOLUTION:
            return bodies
        return communities(within(self._weights, bodies), resolution - RESOLUTION, self._seed)

    def _scales(self, parts: Array) -> Array:
        """The scale of the structure in each sample's group, where the `parts` would cut that."""
        scales = np.full(len(parts), FINE)
        for group in range(self.groups.max() + 1):
            members = np.flatnonzero(self.groups == group)
            if np.ptp(parts[members]) > 0:
                whole = members[~self._filled[members]]  # Filled rows crowd the middle of a cloud.
                judged = whole if len(whole) >= _ENOUGH_ROWS else members
                some = judged[random_ranks(len(judged))[:SAMPLED_ROWS]]
                features = self._features[self._graph.first_rows[some]]
                scales[members] = scale_of_structure(features, self._graph.points[some], self._seed)
        return scales

    def _numbered(self, parts: Array) -> Array:
        """Renumber the parts, so that 0 has the most rows."""
        codes = np.unique(parts, return_inverse=True)[1]
        sizes = np.bincount(codes, self._counted * np.bincount(self._graph.sample_of_row))
        return np.where(self._counted, np.argsort(np.argsort(-sizes, kind="stable"))[codes], -1)
