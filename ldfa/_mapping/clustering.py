"""A map's clusters: finding them among its rows, and assigning new rows to them."""

from typing import Any, NamedTuple, Self

import numpy as np

from ldfa._findings.clusters import RESOLUTION, find_clusters, numbered_by_size
from ldfa._io.readers import Samples
from ldfa._mapping import naming
from ldfa._mapping.judging import FittedRows
from ldfa._mapping.options import log
from ldfa._trust.votes import VOTERS, count_votes
from ldfa._types import Array

_MOST_LISTED = 12


class Clusters(NamedTuple):
    """The fields are stored."""

    of_sample: list[int]
    of_row: list[int]
    records: list[dict[str, Any]]  # the rows of the table beside the map

    @classmethod
    def find(
        cls,
        rows: FittedRows,
        samples: Samples,
        prepared: Any,
        row_names: Array,
        resolution: float | None,
        seed: int,
    ) -> Self:
        """`prepared` are the features with any batch effect still in them."""
        found = find_clusters(rows.points, rows.neighbours, resolution or RESOLUTION, seed)
        found = numbered_by_size(found, np.bincount(rows.sample_of_row))
        of_row, points = found[rows.sample_of_row], rows.points[rows.sample_of_row]
        features = naming.naming_features(samples, prepared, rows.metric)
        records = naming.describe(samples, features, of_row, points, row_names)
        return cls(found.tolist(), of_row.tolist(), records)

    def columns(self, clusters: Any) -> dict[str, Array]:
        names = np.array([record["cluster_name"] for record in self.records], object)
        return {"cluster": (numbers := np.asarray(clusters, int)), "cluster_name": names[numbers]}

    def assign(self, estimator: Any, values: Any) -> dict[str, Array]:
        """Each new row joins the cluster of most of its nearest, or of the row that it equals."""
        found, own = estimator._space.search(values, VOTERS, -1).found, np.array(self.of_sample)
        votes = count_votes(found, own.astype(str).astype(object), estimator._space.typical)[0]
        votes = np.where(votes == "", own[found.indices[:, 0]], votes).astype(int)
        return self.columns(
            np.where(found.squared_distances[:, 0] > 0, votes, own[found.indices[:, 0]])
        )

    def report(self) -> None:
        if len(self.records) == 1:
            log.info("Clusters: none. The rows form one group, which --resolution 1 would cut up.")
            return
        log.info(f"Clusters: {len(self.records)}. A higher --resolution gives more.")
        for record in self.records[:_MOST_LISTED]:
            log.info("  {cluster}: {cluster_name} ({size:,} rows)".format(**record))
