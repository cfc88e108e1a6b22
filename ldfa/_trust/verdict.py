"""What a map can be used for: whether its groups are real, and its detail can be read."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import own_neighbours
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._neighbours.precomputed import nearest_precomputed
from ldfa._neighbours.space import DistanceSpace
from ldfa._trust.assessment import NEIGHBOURS, Judge, Scores
from ldfa._trust.groups import drawn_groups, real_groups, torn_share
from ldfa._trust.shuffling import as_good_when_shuffled
from ldfa._types import Array

SAMPLED_ROWS = 3000
_ROWS_OF_A_GROUP, _LEAST_FOR_DETAIL = 500, 25
_TORN = 0.005  # of the rows
_READABLE, _BROAD = 0.92, 0.8  # trustworthiness within the groups


def _nearest(estimator: Any, values: Any, rows: Array) -> Neighbours:
    """Of each of the samples at `rows`, among them, as the method sees them."""
    # Along a curve, chance leaves gaps that fewer neighbours would not bridge.
    count = min(int(np.clip(len(rows) // 15, NEIGHBOURS, 30)), (len(rows) - 1) // 2)
    if isinstance(estimator._space, DistanceSpace):
        return nearest_precomputed(values[rows][:, rows], count, own=True)
    found = own_neighbours(estimator._space.samples[rows].astype(np.float32), count, -1)
    return Neighbours(*(table[:, 1:] for table in found))


def _links(found: Neighbours, count: int | None = None) -> sparse.csr_array:
    indices, distances = (np.ascontiguousarray(table[:, :count]) for table in found)
    links = neighbour_matrix(indices, np.isfinite(distances) * 1.0)
    links.eliminate_zeros()
    return links


def _detail(values: Any, points: Array, groups: Array, metric: str) -> float:
    """The trustworthiness of each group as a map of its own, weighted by its size."""
    scores, sizes = [], []
    for members in (np.flatnonzero(groups == group) for group in range(groups.max() + 1)):
        if len(members) >= _LEAST_FOR_DETAIL:
            rows = members[:_ROWS_OF_A_GROUP]
            own = values[rows][:, rows] if metric == "precomputed" else values[rows]
            count = min(NEIGHBOURS, len(rows) // 10)
            scores.append(Judge(own, points[rows], metric, count).scores().trustworthiness)
            sizes.append(len(members))
    return float(np.average(scores, weights=sizes)) if scores else np.nan


@dataclass(frozen=True)
class Verdict:
    """Of the distinct rows. docs/trust.md explains each part."""

    scores: Scores
    n_neighbours: int
    n_drawn: int  # groups on the map
    n_real: int  # of those, once the ones that the data joins are one
    torn: float  # the share of rows along a tear
    detail: float  # trustworthiness within the real groups
    shuffled: tuple[float, float] | None  # as `as_good_when_shuffled` gives it

    @classmethod
    def of(cls, estimator: Any, values: Any, judge: Judge, metric: str) -> Self:
        """`values` are the estimator's distinct training rows, and `judge` is of their map."""
        points, scores = estimator._coordinates, judge.scores()
        rows = np.random.default_rng(judge.seed).permutation(len(points))
        whole = metric == "precomputed" and sparse.issparse(values)  # a sample would lose its links
        found = _nearest(estimator, values, rows := rows if whole else rows[:SAMPLED_ROWS])
        drawn = drawn_groups(points[rows], SAMPLED_ROWS)
        real = real_groups(points[rows], _links(found), drawn)
        detail, shuffled = np.nan, None
        if judge.data.complete:
            own = values[rows][:, rows] if metric == "precomputed" else values[rows]
            detail = _detail(own, points[rows], real, metric)
        if not real.any():
            shuffled = as_good_when_shuffled(estimator, values, scores, metric, judge.seed)
        counts = int(drawn.max()) + 1, int(real.max()) + 1
        torn = torn_share(points[rows], _links(found, NEIGHBOURS))
        return cls(scores, judge.count, *counts, torn, detail, shuffled)

    @property
    def is_torn(self) -> bool:
        return self.torn >= _TORN and self.detail_is_readable  # if not, no neighbours are close

    @property
    def detail_is_readable(self) -> bool:
        return self.detail >= _READABLE

    def _on_groups(self) -> str:
        if self.shuffled:
            return "the map may show only noise."
        if self.n_drawn == 1:
            return "the map shows one body of rows, with no separate groups."
        if self.n_real == 1:
            return "the groups on the map run into one another in the data: don't trust its gaps."
        if self.n_real == self.n_drawn:
            return f"the {self.n_real} groups on the map are real, and apart in the data too."
        return (
            f"{self.n_real} groups are apart in the data. The map draws {self.n_drawn}, some of "
            "which run into one another, so not every gap is real."
        )

    def _on_detail(self) -> str:
        within = "Within the groups" if self.n_real > 1 else "Close up"
        if self.shuffled or np.isnan(self.detail):
            return ""
        if self.detail < _BROAD:
            return f"{within}, a row's place says little."
        if not self.detail_is_readable:
            return f"{within}, read broad trends only."
        return f"{within}, the detail can be read."

    def __str__(self) -> str:
        kept, trustworthiness, order = self.scores
        tear = f"It is torn: {self.torn:.1%} of the rows are drawn far from a close neighbour."
        figures = f"; trustworthiness {trustworthiness:.2f}, global order {order:.2f}"
        sentences = (
            f"Verdict: {self._on_groups()}",
            self._on_detail(),
            tear if self.is_torn and not self.shuffled else "",
            f"It keeps {kept:.0%} of each row's {self.n_neighbours} nearest neighbours"
            f"{'' if np.isnan(trustworthiness) else figures}.",
        )
        return " ".join(filter(None, sentences))
