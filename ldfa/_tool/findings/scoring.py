"""The columns of --scores, for the fitted rows and for new ones, and the rows to look at."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ldfa._faithfulness.assessment import NEIGHBOURS, placed_faithfully
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.novelty import Belonging
from ldfa._tool.findings import duplicates, outliers
from ldfa._tool.findings.votes import VOTERS, Electorate, Votes
from ldfa._tool.model import Model, Placed, RowNames
from ldfa._tool.preparing.blanks import column_with_blanks
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import Samples
from ldfa._tool.reading.samples import listed
from ldfa._tool.reading.words import text_digest
from ldfa._types import Array

_SUSPECT_SHARE = 0.7  # A label is suspect if another has this share of the votes.
_PREDICTED = 0.85  # The features predict a class if the vote finds this share of its rows.
_TOO_REMOTE = 6  # A training row that is more remote than this gets no vote.
_STRANGE_COMPANY = 0.85  # A new row is among strangers if its nearest new rows have this mean rank.


class RowScores(NamedTuple):
    columns: dict[str, Array]
    remoteness: Array


def row_names(samples: Samples, names: list[str], graph: NeighbourGraph) -> RowNames:
    """What a model keeps of its samples, to say which of them a new row repeats."""
    first = graph.first_rows
    texts = samples.carried[samples.schema.text] if samples.schema.text else None
    digests = None if texts is None else [text_digest(texts[row]) for row in first]
    sketches = None if samples.sketches is None else samples.sketches[first]
    ids = {name: list(samples.carried[name]) for name in samples.shared_ids}
    return RowNames([names[row] for row in first], digests, sketches, samples.numbers, ids)


def _duplicate_column(samples: Samples, graph: NeighbourGraph, values: Any, names: Array) -> Array:
    """The name of the earlier row that each repeats. `graph` is that of the `values`."""
    pairs = duplicates.with_like_gaps(duplicates.close_pairs(graph, values), samples.values)
    if text := samples.schema.text:
        pairs = duplicates.with_like_texts(pairs, np.asarray(samples.carried[text], object))
    if samples.sketches is not None:
        pairs = np.r_[pairs, duplicates.same_pictures(samples.sketches)]
    originals = duplicates.originals(pairs, len(names))
    return np.where(originals < 0, "", names[originals])


def _suspect(labels: Array, winners: Array, shares: Array) -> Array:
    """Mark the labels that are outvoted, where the features predict both of the classes."""
    judged = (labels != "") & (winners != "")
    right = pd.Series(winners == labels)[judged].groupby(labels[judged])
    # One miss is allowed, or a single wrong label would clear a class of a few rows.
    poor = right.size().index[right.sum() + 1 < _PREDICTED * right.size()]
    if len(poor):
        log.info(
            f"The features don't predict {listed(map(repr, poor), 6)}: the vote is right for under "
            f"{_PREDICTED:.0%} of the rows of each. No row with such a label or vote is suspect."
        )
    excused = pd.Index(labels).isin(poor) | pd.Index(winners).isin(poor)
    return judged & (winners != labels) & (shares >= _SUSPECT_SHARE) & ~excused


def _vote_columns(votes: Votes, strange: Array, labels: Array | None) -> dict[str, Array]:
    """The table's columns for the votes, of which the `strange` rows get none."""
    winners = np.where(strange, "", votes.winners).astype(object)
    columns = {"vote": winners, "vote_share": np.where(strange, 0.0, votes.shares)}
    if labels is not None:
        columns["suspect"] = _suspect(labels, winners, votes.shares)
    return columns


def of_fitted_rows(
    samples: Samples,
    names: Array,
    graph: NeighbourGraph,
    coordinates: Array,
    prepared: Any,
    corrected: bool,
) -> RowScores:
    """Score each row against the others. `coordinates` are those of the graph's samples."""
    if len(graph.points) < 3:
        raise ValueError("--scores needs at least three distinct rows.")
    space, matches, sample_of_row = graph.space, graph.matches, graph.sample_of_row
    nearest = graph.found.first(min(NEIGHBOURS, (len(graph.points) - 1) // 2))
    columns = {
        "faithfulness": placed_faithfully(coordinates, coordinates, nearest)[sample_of_row],
        "novelty": space.novelty(matches.distances)[sample_of_row],
    }
    remote = outliers.remoteness(space, matches, outliers.samples_alone(graph, samples))
    labels = samples.labels
    if labels is not None and any(labels):
        votes = Electorate(space, labels, sample_of_row).on_training_rows(graph)
        columns |= _vote_columns(votes, remote[sample_of_row] > _TOO_REMOTE, labels)
    # Correcting moves a copy in another batch away from its original.
    as_given = NeighbourGraph.of_rows(prepared) if corrected else graph
    columns["duplicate_of"] = _duplicate_column(samples, as_given, prepared, names)
    return RowScores(columns, remote[sample_of_row])


def _strange_rows(belonging: Belonging, among_new: NeighbourGraph) -> Array:
    """Mark the new rows that lie unusually far from the training rows, alone or as a group."""
    if len(among_new.points) <= VOTERS:
        return belonging.rare
    ranks = belonging.ranks
    company = ranks[among_new.first_rows][among_new.found.indices[:, :VOTERS]].mean(axis=1)
    return belonging.rare | ((company[among_new.sample_of_row] > _STRANGE_COMPANY) & (ranks > 0.5))


def _repeated_training_rows(model: Model, samples: Samples, placed: Placed) -> Array:
    """For each new row, the name of the training row that it repeats, or an empty text."""
    repeated = duplicates.repeated_samples(placed.matches, model.space.typical)
    numbered = model.row_names or RowNames([f"row {n + 1}" for n in model.first_rows])
    names, digests, sketches = numbered.names, numbered.digests, numbered.sketches
    if sketches is not None and samples.sketches is not None:
        both = np.r_[sketches, samples.sketches]
        earliest = duplicates.originals(duplicates.same_pictures(both), len(both))[len(sketches) :]
        repeated = np.where((earliest >= 0) & (earliest < len(sketches)), earliest, repeated)
    if digests and samples.schema.text:
        new_digests = list(map(text_digest, samples.carried[samples.schema.text]))
        repeated[np.take(digests, repeated) != new_digests] = -1
    return np.array([f"training {names[n]}" if n >= 0 else "" for n in repeated], object)


def of_new_rows(
    model: Model, samples: Samples, names: Array, placed: Placed, prepared: Any
) -> RowScores:
    """Score new rows against the training rows, and find the copies among them."""
    space, matches, alone = model.space, placed.matches, placed.alone
    among_new = NeighbourGraph.of_rows(prepared)
    nearest = matches.found.first(NEIGHBOURS)
    columns = {
        "faithfulness": placed_faithfully(placed.coordinates, model.coordinates, nearest),
        "novelty": placed.novelty,
    }
    if model.known:
        strange = _strange_rows(space.belonging(nearest.indices, matches.distances), among_new)
        votes = model.known.electorate(space).on_new_rows(matches)
        columns |= _vote_columns(votes, strange | alone, samples.labels)
    else:
        log.info("The rows have no vote for a label, as the model was fitted without --label.")
    training = _repeated_training_rows(model, samples, placed)
    earlier = _duplicate_column(samples, among_new, prepared, names)
    columns["duplicate_of"] = np.where(training != "", training, earlier)
    return RowScores(columns, outliers.remoteness(space, matches, alone))


def of_no_rows(voted: bool, labelled: bool) -> RowScores:
    """The same columns with no cells, for when every new row is blank."""
    kinds: dict[str, type] = {"faithfulness": float, "novelty": float}
    if voted:
        kinds |= {"vote": object, "vote_share": float}
    if voted and labelled:
        kinds["suspect"] = bool
    kinds["duplicate_of"] = object
    return RowScores({name: np.empty(0, kind) for name, kind in kinds.items()}, np.empty(0))


def with_blanks(
    clusters: dict[str, Array], scores: RowScores | None, blank: Array
) -> tuple[dict[str, Array], Array | None]:
    """Put the blank rows back into the columns, and into the rows' remoteness."""
    columns = clusters | (scores.columns if scores else {})
    whole = {name: column_with_blanks(cells, blank, name) for name, cells in columns.items()}
    return whole, column_with_blanks(scores.remoteness, blank) if scores else None
