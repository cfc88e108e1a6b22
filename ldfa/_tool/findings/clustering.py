"""A map's clusters: describing them, and assigning new rows to them."""

from typing import Any, NamedTuple, Self

import numpy as np

from ldfa._checks.data import as_matrix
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
        """Describe each sample's cluster, by `prepared` features that keep any batch effect."""
        of_row = clusters[graph.sample_of_row]
        kept = of_row >= 0
        if not kept.all():
            samples, prepared = samples.only(kept), as_matrix(prepared)[np.flatnonzero(kept)]
        metric, points = graph.space.metric, graph.points[graph.sample_of_row[kept]]
        records = naming.describe(samples, prepared, metric, of_row[kept], points, row_names[kept])
        for record in records:
            record["group"] = int(groups[np.argmax(of_row == record["cluster"])])
        return cls(clusters.tolist(), of_row.tolist(), records)

    def columns(self, clusters: Any) -> dict[str, Array]:
        """The table's two columns for rows that lie in these clusters."""
        # The last name is that of cluster -1, which is none.
        names = np.array([*(record["cluster_name"] for record in self.records), ""], object)
        numbers = np.asarray(clusters, int)
        return {"cluster": numbers, "cluster_name": names[numbers]}

    def assign(self, space: Space, matches: Matches, alone: Array) -> dict[str, Array]:
        """Each new row joins the cluster of most of its nearest, or of the row that it equals."""
        clusters = np.array(self.of_sample, object)
        indices, distances = matches.found
        votes = Electorate(space, clusters, np.arange(len(clusters))).on_new_rows(matches).winners
        voted = (votes != "") & (distances[:, 0] > 0)
        joined = np.where(voted, votes, clusters[indices[:, 0]])
        return self.columns(np.where(alone, -1, joined))

    def report(self) -> None:
        if len(self.records) == 1:
            log.info("Clusters: none found.")
            return
        some = f" These are the {MOST_LISTED} largest:" if len(self.records) > MOST_LISTED else ""
        log.info(f"Clusters: {len(self.records)}.{some}")
        for record in self.records[:MOST_LISTED]:
            log.info("  {cluster}: {cluster_name} ({size:,} rows)".format(**record))
