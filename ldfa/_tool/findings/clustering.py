"""A map's clusters: describing them, and assigning new rows to them."""

from typing import Any, NamedTuple, Self

import numpy as np

from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.space import Matches, Space
from ldfa._tool.findings import naming
from ldfa._tool.findings.votes import Electorate
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import Samples
from ldfa._types import Array

MOST_LISTED = 12


class Clusters(NamedTuple):
    """The clusters of a fitted map. Renaming a field changes the model format."""

    of_sample: list[int]
    of_row: list[int]
    records: list[dict[str, Any]]  # the rows of the table beside the map

    @classmethod
    def described(
        cls,
        clusters: Array,
        groups: Array,
        graph: NeighbourGraph,
        samples: Samples,
        prepared: Any,
        row_names: Array,
    ) -> Self:
        """From each sample's cluster and group. `prepared` still has any batch effect in it."""
        of_row, points = clusters[graph.sample_of_row], graph.points[graph.sample_of_row]
        records = naming.describe(samples, prepared, graph.space.metric, of_row, points, row_names)
        of_cluster = groups[np.unique(clusters, return_index=True)[1]].tolist()
        records = [own | {"group": group} for own, group in zip(records, of_cluster, strict=True)]
        return cls(clusters.tolist(), of_row.tolist(), records)

    def columns(self, clusters: Any) -> dict[str, Array]:
        names = np.array([record["cluster_name"] for record in self.records], object)
        return {"cluster": (numbers := np.asarray(clusters, int)), "cluster_name": names[numbers]}

    def assign(self, space: Space, matches: Matches) -> dict[str, Array]:
        """Each new row joins the cluster of most of its nearest, or of the row that it equals."""
        own, (indices, distances) = np.array(self.of_sample, object), matches.found
        votes = Electorate(space, own, np.arange(len(own))).on_new_rows(matches).winners
        voted = (votes != "") & (distances[:, 0] > 0)
        return self.columns(np.where(voted, votes, own[indices[:, 0]]))

    def report(self) -> None:
        if len(self.records) == 1:
            log.info("Clusters: none. The rows form one body, which --resolution 1 would cut up.")
            return
        log.info(f"Clusters: {len(self.records)}. A higher --resolution gives more.")
        for record in self.records[:MOST_LISTED]:
            log.info(
                "  {cluster}: {cluster_name} ({size:,} rows, in group {group})".format(**record)
            )
