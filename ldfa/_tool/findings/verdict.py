"""A map's verdict: what is in the data, how far to trust the picture, and what to do next."""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse, stats

from ldfa._checks.data import row_totals
from ldfa._faithfulness.assessment import Judge
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._tool.findings.communities import RESOLUTION
from ldfa._tool.preparing.counts import are_counts
from ldfa._tool.preparing.features import Prepared
from ldfa._types import Array
from ldfa._warnings import DataWarning

_MOST_LISTED = 4
_MOST_FILLED = 0.1  # A group is counted if at most this share of its rows have a filled cell.
_LEAST_COUNTED, _LEAST_ZEROS = 20, 0.05  # Counts have so many columns, and this share of zeros.
_FOLLOWS_TOTALS = 0.8


def what_makes_false_gaps(data: Prepared, graph: NeighbourGraph, groups: Array) -> str:
    """Name what makes the gaps around these groups of rows unreliable, or "" if nothing does."""
    if groups.max() > 0 and pd.Series(data.filled).groupby(groups).mean().max() > _MOST_FILLED:
        return "filled-in cells"
    if graph.space.metric == "jaccard":
        return "Jaccard's distance"
    if getattr(graph.space, "centred", False):
        return "correlation"
    is_sparse = graph.space.has_features and sparse.issparse(data.fitted)
    return "words or other sparse features" if is_sparse and not data.samples.counts else ""


def on_groups(groups: Array, doubt: str) -> str:
    """What is there. A cautious test that finds no gap has not shown that there is none."""
    if doubt:
        return f"no groups are counted, as {doubt} can make false gaps."
    sizes = [f"{size:,}" for size in np.bincount(groups[groups >= 0])]
    if len(sizes) == 1:
        return "no clear gap was found in the data."
    if sizes[0] == sizes[-1]:
        rows = f"{sizes[0]} rows each"
    elif len(sizes) <= _MOST_LISTED:
        rows = f"{', '.join(sizes[:-1])} and {sizes[-1]} rows"
    else:
        rows = f"{sizes[-1]} to {sizes[0]} rows"
    return f"{len(sizes)} groups are apart in the data, with {rows}."


def on_trust(data: Prepared, graph: NeighbourGraph, coordinates: Array, seed: int) -> str:
    """The scores of the samples' `coordinates`, and their space unless that is the input's."""
    if len(coordinates) < 3:
        return ""
    where = ""
    if data.corrector:
        where = " in the data as corrected for batches"
    elif graph.space.n_axes:
        where = f" on {graph.space.n_axes} principal components"
    judge = Judge(graph.data, coordinates, graph.space.metric, seed=seed)
    kept, trustworthiness, order = judge.scores()
    text = f"The map keeps {kept:.0%} of each row's {judge.count} nearest neighbours{where}"
    if not np.isnan(trustworthiness):
        text += f", and scores {trustworthiness:.2f} for trustworthiness"
        text += f" and {order:.2f} for global order"
    return f"{text}."


def next_step(clusters: Array | None, scores: bool) -> str:
    if clusters is None:
        return "Pass --clusters to look for clusters and name them."
    if clusters.max() < 1:
        return "To divide the rows anyway, pass --resolution 1."
    if not scores:
        return "Pass --scores to list the doubtful rows."
    return f"For more clusters or fewer, set --resolution above or below {RESOLUTION}."


def warn_of_totals(data: Prepared, graph: NeighbourGraph) -> None:
    """Warn if the rows may be raw counts, and their neighbours are those with a like total."""
    values = data.rows.values
    some = values[:: values.shape[0] // 1000 + 1]
    if data.by_direction or data.rows.schema.features or not graph.space.has_features:
        return
    has_zeros = (some != 0).mean() < 1 - _LEAST_ZEROS
    if some.shape[1] < _LEAST_COUNTED or not has_zeros or not are_counts(some):
        return
    low, high = np.quantile(row_totals(some), [0.1, 0.9])
    if high <= 3 * low or some.sum(axis=0).max() > 0.9 * some.sum():
        return
    ranks = stats.rankdata(row_totals(values)[graph.first_rows])
    correlation = np.corrcoef(ranks, ranks[graph.found.indices].mean(axis=1))[0, 1]
    if correlation > _FOLLOWS_TOTALS:
        warnings.warn(
            f"Neighbours have like totals, with a rank correlation of {correlation:.2f}. If the "
            "features are counts, pass --counts, or --tfidf if they count words.",
            DataWarning,
            stacklevel=2,
        )
