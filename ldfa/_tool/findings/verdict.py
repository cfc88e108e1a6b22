"""A map's verdict: what is in the data, how far to trust the picture, and what to do next."""

import numpy as np
from scipy import sparse

from ldfa._faithfulness.assessment import Judge
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._tool.preparing.features import Prepared
from ldfa._tool.reading.missing import missing_in
from ldfa._types import Array

_MOST_LISTED = 4


def why_gaps_mislead(data: Prepared, graph: NeighbourGraph, groups: Array) -> str:
    """Say why the gaps around these groups of rows may be our own making, or "" if they are not."""
    filled = np.ravel(missing_in(data.rows.values).sum(axis=1)) > 0
    if groups.any() and (np.bincount(groups, filled) > np.bincount(groups) / 2).any():
        return "filled-in cells can make false groups and clusters"
    is_sparse = graph.space.has_features and sparse.issparse(data.fitted)
    if graph.space.metric == "jaccard" or (is_sparse and not data.samples.counts):
        return "one shared word or item can make a false gap"
    return ""


def on_groups(groups: Array, doubt: str) -> str:
    """What is there. A cautious test that finds no gap has not shown that there is none."""
    if doubt:
        return f"{doubt}, so no groups are counted."
    sizes = [f"{size:,}" for size in np.bincount(groups)]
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
    return "For more clusters or fewer, set --resolution above or below 0.3."
