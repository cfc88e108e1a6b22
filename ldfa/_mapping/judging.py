"""How far to trust a map: the verdict on the whole, and the scores of each row."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

from ldfa._findings.clusters import NEIGHBOURS
from ldfa._input.counts import are_counts, row_totals
from ldfa._io.readers import Samples
from ldfa._layout.misleading import why_rows_do_not_belong
from ldfa._mapping.labels import KnownLabels, suspects, votes_on
from ldfa._mapping.options import log
from ldfa._neighbours import precomputed
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import own_neighbours
from ldfa._neighbours.novelty import SAMPLED_ROWS, Belonging
from ldfa._neighbours.space import DistanceSpace
from ldfa._trust.assessment import Judge, placed_faithfully
from ldfa._trust.distances import probable_neighbours
from ldfa._trust.verdict import Verdict
from ldfa._trust.votes import VOTERS
from ldfa._types import Array
from ldfa._warnings import DataWarning, MapWarning

_FOLLOWS_TOTALS, _LEAST_COUNTED = 0.8, 20  # a rank correlation; columns
_ALONE = 6  # the isolation beyond which a training row has no vote
_STRANGE_COMPANY = 0.85  # the mean rank of a new row's nearest new rows


class FittedRows:
    """An estimator's training rows, of which the distinct ones are judged."""

    def __init__(self, estimator: Any, values: Any, metric: str, seed: int) -> None:
        self.estimator, self.space, self.metric = estimator, estimator._space, metric
        self.values = precomputed.repaired(values)[0] if metric == "precomputed" else values
        all_distinct = len(estimator._coordinates) == values.shape[0]
        self.sample_of_row = (
            np.arange(values.shape[0]) if all_distinct else self.space.sample_of_each_row(values)
        )
        self.first = first = np.unique(self.sample_of_row, return_index=True)[1]
        if metric == "precomputed":
            self.distinct = precomputed.among_groups(self.values, first, self.sample_of_row)
        else:
            self.distinct = values if all_distinct else values[first]
        enough = len(first) >= 3
        self.judge = (
            Judge(self.distinct, estimator._coordinates, metric, seed=seed) if enough else None
        )

    @cached_property
    def points(self) -> Array:
        """The distinct rows, as coordinates that keep their distances."""
        if isinstance(self.space, DistanceSpace):
            return precomputed.pivot_points(self.distinct, 0)
        return self.space.samples

    @cached_property
    def neighbours(self) -> Neighbours:
        """Each distinct row's nearest others."""
        count = int(np.clip(len(self.first) // 4, 1, NEIGHBOURS))
        if isinstance(self.space, DistanceSpace):
            return precomputed.nearest_precomputed(self.distinct, count, True, self.space.unit)
        found = self.space.index.query_own(count, -1)
        return Neighbours(*(np.ascontiguousarray(table[:, 1:]) for table in found))

    def verdict(self, remark: str) -> str:
        """Log and return it. Warn if the map may show only noise."""
        if not self.judge:
            return ""
        verdict = Verdict.of(self.estimator, self.distinct, self.judge, self.metric)
        log.info(text := f"{verdict}{remark}")
        if verdict.shuffled:
            warnings.warn(
                "The map is no better than one of the same data with each column shuffled "
                "(trustworthiness {:.2f} against {:.2f}). Its clusters may be made by the method, "
                "or by single columns.".format(*verdict.shuffled),
                MapWarning,
                stacklevel=2,
            )
        return text

    def scores(self, known: KnownLabels | None) -> dict[str, Array]:
        """The columns of scores, with each row's novelty and vote taken from the other rows."""
        if not self.judge:
            raise ValueError("--scores needs at least three distinct rows.")
        space, every = self.space, np.arange(self.judge.size)
        if isinstance(space, DistanceSpace):
            found = precomputed.nearest_precomputed(
                self.distinct, self.judge.count, True, space.unit
            )
        else:
            found = space.index.nearest_others(every, space.samples, space.index.residuals, -1)
        columns = {
            "faithfulness": self.judge.by_row()[1][self.sample_of_row],
            "novelty": space.novelty(found.squared_distances)[self.sample_of_row],
        }
        if not known:
            return columns
        alone = (space.belonging(*found).isolation > _ALONE)[self.sample_of_row]
        votes = votes_on(space, known, self.values, None, alone)
        return columns | votes | {"suspect": suspects(np.array(known.labels, object), votes)}


def warn_of_totals(samples: Samples, coordinates: Array) -> str:
    """If a map of counts follows their totals, warn, and return a sentence for the verdict."""
    values, points = (
        table[:: len(coordinates) // 5000 + 1] for table in (samples.values, coordinates)
    )
    if values.shape[1] < _LEAST_COUNTED or samples.schema.features or not are_counts(values):
        return ""
    totals = row_totals(values)
    if not np.quantile(totals, 0.9) > 3 * np.quantile(totals, 0.1):
        return ""
    ranks = stats.rankdata(totals)
    nearby = ranks[own_neighbours(points, min(VOTERS, len(points) - 1)).indices[:, 1:]].mean(axis=1)
    if not np.corrcoef(ranks, nearby)[0, 1] > _FOLLOWS_TOTALS:
        return ""
    warnings.warn(
        "The map follows the rows' totals. For counts, pass --counts, or for words --tfidf.",
        DataWarning,
        stacklevel=2,
    )
    return " Much of what it shows is each row's total."


def _strange_rows(rows: Array, belonging: Belonging) -> Array:
    """Those that are rarely isolated, or whose nearest new rows are all more isolated than most."""
    strange = belonging.rare
    if rows.shape[1] and len(rows) > VOTERS:
        company = probable_neighbours(rows, VOTERS, 0, -1)
        ranks = belonging.ranks
        strange |= (ranks[company].mean(axis=1) > _STRANGE_COMPANY) & (ranks > 0.5)
    return strange


def verdict_on_new_rows(estimator: Any, values: Any) -> str:
    some = values[:: values.shape[0] // (10 * SAMPLED_ROWS) + 1]
    _, found, distances = estimator._space.search(some, VOTERS, -1)
    if why_rows_do_not_belong(estimator._space, found.indices, distances):
        return "Verdict: some or all of these rows don't belong on this map."
    return "Verdict: these rows are like the training rows, and belong on this map."


def empty_scores(voted: bool, labelled: bool) -> dict[str, Array]:
    """The columns of --scores, for no new rows."""
    kinds: dict[str, type] = {"faithfulness": float, "novelty": float}
    kinds |= {"vote": object, "vote_share": float} if voted else {}
    kinds |= {"suspect": bool} if voted and labelled else {}
    kinds |= {"duplicate_of": object}
    return {name: np.empty(0, kind) for name, kind in kinds.items()}


def scores_of_new_rows(
    estimator: Any, values: Any, placed: Array, known: KnownLabels | None, labels: Array | None
) -> dict[str, Array]:
    rows, found, distances = (space := estimator._space).search(values, VOTERS, -1)
    columns = {
        "faithfulness": placed_faithfully(placed, estimator._coordinates, found),
        "novelty": space.novelty(distances),
    }
    if not known:
        log.info("The model holds no labels, so there is no vote. `ldfa embed --label` keeps them.")
        return columns
    strange = _strange_rows(rows, space.belonging(found.indices, distances))
    columns |= votes_on(space, known, values, rows, strange)
    if strange.any():
        log.info(f"{strange.sum():,} rows have no vote, as no training row is like them.")
    return columns if labels is None else columns | {"suspect": suspects(labels, columns)}
