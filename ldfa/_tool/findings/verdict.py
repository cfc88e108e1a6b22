"""What a map can be used for: which groups are apart, which gaps are false, and its detail."""

from collections.abc import Sequence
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
_READABLE = 0.92  # From this trustworthiness within the groups, their detail can be read.
_BROAD = 0.8  # From this one, their broad trends can.
# A visible gap spans this share of the map's width, and an island holds this share of the rows.
_VISIBLE = 0.03
_MOST_LISTED = 6
_PLACES = (
    ("lower left", "bottom", "lower right"),
    ("left", "centre", "right"),
    ("upper left", "top", "upper right"),
)


def _detail(graph: NeighbourGraph, coordinates: Array, groups: Array) -> float:
    """The mean trustworthiness of the largest groups, each judged alone and weighted by size."""
    scores, sizes = [], []
    for group in range(2 * _MOST_LISTED):
        members = np.flatnonzero(groups == group)
        if len(members) >= _LEAST_ROWS:
            rows = members[random_ranks(len(members))[: SAMPLED_ROWS // 2]]
            data = graph.space.part_of(graph.data, rows)
            n_neighbours = min(NEIGHBOURS, len(rows) // 10)
            judge = Judge(data, coordinates[rows], graph.space.metric, n_neighbours)
            scores.append(judge.scores().trustworthiness)
            sizes.append(len(members))
    return float(np.average(scores, weights=sizes)) if scores else np.nan


def _false_islands(coordinates: Array, partition: Partition) -> list[str]:
    """Say where the map shows an island that the data does not set off by even a dip in density."""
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
    bodies = partition.bodies(pieces)
    rows = pd.DataFrame({"x": plane[:, 0], "y": plane[:, 1], "body": bodies, "island": islands})
    parts = rows.groupby(["body", "island"]).agg(n=("x", "size"), x=("x", "mean"), y=("y", "mean"))
    parts = parts[parts["n"] >= _VISIBLE * len(plane)]
    parts = parts.sort_values("n", ascending=False, kind="stable").reset_index()
    # An island is false if its main part belongs to a body that has a larger part elsewhere.
    lesser = parts[parts.duplicated("body") & ~parts.duplicated("island")]
    thirds = (3 * lesser[["x", "y"]].to_numpy()).astype(int).clip(max=2)
    return [_PLACES[up][across] for across, up in thirds]


def _in_words(items: Sequence[object]) -> str:
    """The items as "a, b and c"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


@dataclass(frozen=True)
class Verdict:
    """What was measured of a map, and the sentences that say it."""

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
        """Judge a map. `coordinates` and any `clusters` are those of the graph's samples."""
        groups = partition.groups
        judge = Judge(graph.data, coordinates, graph.space.metric, seed=seed)
        by_group = pd.Series(groups if clusters is None else clusters).groupby(groups).unique()
        return cls(
            judge.scores(),
            judge.count,
            np.bincount(groups[graph.sample_of_row]).tolist(),
            [sorted(parts.tolist()) for parts in by_group if len(parts) > 1],
            _false_islands(coordinates, partition),
            _detail(graph, coordinates, groups) if judge.data.complete else np.nan,
        )

    def _on_groups(self) -> str:
        if len(self.sizes) == 1:
            return "the data is one group, with no clear gap in it."
        sizes = [f"{size:,}" for size in self.sizes]
        if sizes[0] == sizes[-1]:
            rows = f"{sizes[0]} rows each"
        elif len(sizes) <= _MOST_LISTED:
            rows = f"{_in_words(sizes)} rows"
        else:
            rows = f"from {sizes[-1]} to {sizes[0]} rows"
        return f"{len(sizes)} groups are apart in the data. They have {rows}."

    def _on_clusters(self) -> str:
        if not self.continua:
            return ""
        if len(self.sizes) == 1:
            return f"Its {len(self.continua[0])} clusters blend into one another."
        first, *others = map(_in_words, self.continua[:_MOST_LISTED])
        sentences = [f"Clusters {first} blend into one another."]
        sentences += [f"So do {clusters}." for clusters in others]
        if len(self.continua) > _MOST_LISTED:
            sentences.append("So do any others that share a group in the table of clusters.")
        return " ".join(sentences)

    def _on_the_picture(self) -> str:
        if not self.false_islands:
            return ""
        islands = "islands" if len(self.false_islands) > 1 else "island"
        places = _in_words(list(dict.fromkeys(self.false_islands)))
        return (
            f"Don't believe the gap around the {islands} at the {places} of the map: "
            "the data has none there."
        )

    def _on_detail(self) -> str:
        within = "Within the groups" if len(self.sizes) > 1 else "Within the group"
        if np.isnan(self.detail):
            return ""
        if self.detail < _BROAD:
            return f"{within}, a row's position on the map means little."
        if self.detail < _READABLE:
            return f"{within}, trust the broad trends but not the exact positions."
        return f"{within}, you can trust the fine detail."

    def _on_scores(self, where_measured: str) -> str:
        kept, trustworthiness, order = self.scores
        neighbours = f"each row's {self.n_neighbours} nearest neighbours{where_measured}"
        text = f"The map keeps {kept:.0%} of {neighbours}."
        if not np.isnan(trustworthiness):
            text += f" Out of 1, it scores {trustworthiness:.2f} for trustworthiness"
            text += f" and {order:.2f} for global order."
        return text

    def in_words(self, where_measured: str) -> str:
        sentences = (
            f"Verdict: {self._on_groups()}",
            self._on_clusters(),
            self._on_the_picture(),
            self._on_detail(),
            self._on_scores(where_measured),
        )
        return " ".join(filter(None, sentences))
