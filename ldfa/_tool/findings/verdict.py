"""What a map can be used for: which groups are apart, which gaps are false, and its detail."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial import KDTree

from ldfa._faithfulness.assessment import NEIGHBOURS, Judge, Scores
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.index import random_ranks
from ldfa._neighbours.novelty import SAMPLED_ROWS
from ldfa._tool.findings.partition import Partition
from ldfa._types import Array

_LEAST_ROWS = 25  # A group needs so many rows for its detail to be judged.
_READABLE, _BROAD = 0.92, 0.8  # These are levels of trustworthiness within the groups.
# A visible gap spans this share of the map's width, and an island holds this share of the rows.
_VISIBLE = 0.03
_MOST_LISTED = 6
_PLACES = (
    *("lower left", "bottom", "lower right", "left", "centre", "right"),
    *("upper left", "top", "upper right"),
)


def _detail(graph: NeighbourGraph, coordinates: Array, groups: Array) -> float:
    """The trustworthiness of each of the largest groups as a map of its own, weighted by size."""
    scores, sizes = [], []
    for members in (np.flatnonzero(groups == group) for group in range(2 * _MOST_LISTED)):
        if len(members) >= _LEAST_ROWS:
            rows = members[random_ranks(len(members))[: SAMPLED_ROWS // 2]]
            own, count = graph.space.part_of(graph.data, rows), min(NEIGHBOURS, len(rows) // 10)
            judge = Judge(own, coordinates[rows], graph.space.metric, count)
            scores.append(judge.scores().trustworthiness)
            sizes.append(len(members))
    return float(np.average(scores, weights=sizes)) if scores else np.nan


def _false_islands(coordinates: Array, partition: Partition) -> list[str]:
    """Where the picture sets rows off by a visible gap, and the data has not even a dip."""
    plane = coordinates[:, :2] - coordinates[:, :2].min(axis=0)
    if plane.shape[1] < 2 or len(plane) < 2 * NEIGHBOURS:
        return []
    plane /= plane.max(axis=0) + 1e-300
    some = plane[random_ranks(len(plane))[: 2 * SAMPLED_ROWS]]
    # Among few rows, the eye takes a wider space between them for chance.
    gap = max(_VISIBLE, 2 * np.median(KDTree(some).query(some, [NEIGHBOURS // 2])[0]))
    islands = hierarchy.fcluster(hierarchy.linkage(some, "single"), gap, "distance")
    seen = np.bincount(islands)[islands] >= max(NEIGHBOURS, _VISIBLE * len(some))
    if len(set(islands[seen])) < 2:
        return []
    islands = islands[seen][KDTree(some[seen]).query(plane)[1]]
    pieces = np.unique(islands * len(plane) + partition.groups, return_inverse=True)[1]
    rows = pd.DataFrame(plane, columns=["x", "y"]).assign(
        body=partition.bodies(pieces), island=islands
    )
    parts = rows.groupby(["body", "island"]).agg(n=("x", "size"), x=("x", "mean"), y=("y", "mean"))
    parts = parts[parts["n"] >= _VISIBLE * len(plane)]
    parts = parts.sort_values("n", ascending=False, kind="stable").reset_index()
    lesser = parts[parts.duplicated("body") & ~parts.duplicated("island")]
    thirds = (3 * lesser[["x", "y"]].to_numpy()).astype(int).clip(max=2)
    return [_PLACES[place] for place in thirds @ [1, 3]]


def _in_words(items: list[str]) -> str:
    shown = items if len(items) <= _MOST_LISTED else [*items[: _MOST_LISTED - 1], "others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


@dataclass(frozen=True)
class Verdict:
    """docs/trust.md explains each part."""

    scores: Scores
    n_neighbours: int
    sizes: list[int]  # of the groups, in rows
    continua: list[list[int]]  # the clusters of each group that has several
    false_islands: list[str]  # their places on the picture
    detail: float  # trustworthiness within the groups

    @classmethod
    def of(
        cls,
        graph: NeighbourGraph,
        coordinates: Array,
        partition: Partition,
        clusters: Array | None,
        seed: int,
    ) -> Self:
        """`coordinates` and any `clusters` are those of the graph's samples."""
        groups, judge = (
            partition.groups,
            Judge(graph.data, coordinates, graph.space.metric, seed=seed),
        )
        by_group = pd.Series(groups if clusters is None else clusters).groupby(groups).unique()
        return cls(
            judge.scores(),
            judge.count,
            np.bincount(groups[graph.sample_of_row]).tolist(),
            [sorted(own.tolist()) for own in by_group if len(own) > 1],
            _false_islands(coordinates, partition),
            _detail(graph, coordinates, groups) if judge.data.complete else np.nan,
        )

    @property
    def detail_is_readable(self) -> bool:
        return self.detail >= _READABLE

    def _on_groups(self) -> str:
        if (count := len(self.sizes)) == 1:
            return "the data is one group, with no clear gap in it."
        sizes = [f"{size:,}" for size in self.sizes]
        told = _in_words(sizes) if count <= _MOST_LISTED else f"{sizes[-1]} to {sizes[0]}"
        told = f"{sizes[0]} rows each" if sizes[0] == sizes[-1] else f"{told} rows"
        return f"{count} groups are apart in the data, of {told}."

    def _on_clusters(self) -> str:
        if not self.continua:
            return ""
        if len(self.sizes) == 1:
            return f"Its {len(self.continua[0])} clusters are only cuts in a continuum."
        listed = "; ".join(", ".join(map(str, own)) for own in self.continua[:_MOST_LISTED])
        more = "; and more in the column group" if len(self.continua) > _MOST_LISTED else ""
        return f"These clusters are only cuts in a continuum: {listed}{more}."

    def _on_the_picture(self) -> str:
        if not self.false_islands:
            return ""
        islands = "islands" if len(self.false_islands) > 1 else "island"
        places = _in_words(list(dict.fromkeys(self.false_islands)))
        return f"Don't believe the gap around the {islands} at the {places}: the data has none."

    def _on_detail(self) -> str:
        within = "Within the groups" if len(self.sizes) > 1 else "Close up"
        if np.isnan(self.detail):
            return ""
        if self.detail < _BROAD:
            return f"{within}, a row's place says little."
        if not self.detail_is_readable:
            return f"{within}, read broad trends only."
        return f"{within}, the detail can be read."

    def in_words(self, where_measured: str) -> str:
        kept, trustworthiness, order = self.scores
        figures = f"; trustworthiness {trustworthiness:.2f}, global order {order:.2f}"
        sentences = (
            f"Verdict: {self._on_groups()}",
            self._on_clusters(),
            self._on_the_picture(),
            self._on_detail(),
            f"It keeps {kept:.0%} of each row's {self.n_neighbours} nearest neighbours"
            f"{where_measured}{'' if np.isnan(trustworthiness) else figures}.",
        )
        return " ".join(filter(None, sentences))
