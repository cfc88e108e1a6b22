"""The label that a row's nearest labelled neighbours give it, and whether its own is suspect."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.graph import NEIGHBOURS, NeighbourGraph
from ldfa._neighbours.space import Matches, Space
from ldfa._types import Array

VOTERS = 10
# Voters lie within so many times the nearest one's distance, or the typical spacing if that is
# more.
_REACH = 3
_SUSPECT_SHARE = 0.7  # A label is suspect if another has this share of the votes.


class Votes(NamedTuple):
    winners: Array  # empty where nobody votes
    shares: Array
    suspect: Array


def heaviest(table: sparse.csr_array) -> tuple[Array, Array]:
    """Each row's column with the most, and that much. SciPy's argmax loops over rows in Python."""
    most, cells = np.ravel(table.max(axis=1).toarray()), sparse.coo_array(table)
    best, columns = cells.data == most[cells.row], np.zeros(len(most), int)
    columns[cells.row[best]] = cells.col[best]
    return columns, most


def _ballots(labels: Array, names: pd.Index, rows: Array, count: int) -> sparse.csr_array:
    """How many of each label stand at each of `count` rows."""
    known = (codes := names.get_indexer(labels)) >= 0
    return sparse.csr_array(
        (np.ones(known.sum()), (rows[known], codes[known])), (count, len(names))
    )


class Electorate:
    """The labelled training rows. An empty label does not vote."""

    def __init__(self, space: Space, labels: Array, sample_of_row: Array) -> None:
        self._space, self._labels = space, labels
        self._names = pd.Index(pd.unique(labels[labels != ""]), dtype=object)
        self._ballots = _ballots(labels, self._names, sample_of_row, sample_of_row.max() + 1)
        self._sizes = self._ballots.sum(axis=1)

    def on_training_rows(self, graph: NeighbourGraph) -> Votes:
        """Each is voted on by the others, of which those that equal it come first."""
        found, own = self._voters(graph.matches), np.arange(len(graph.points))[:, None]
        distances = np.where(found.indices == own, np.inf, found.squared_distances)
        found = Neighbours(np.hstack([own, found.indices]), np.hstack([0 * own, distances]))
        return self._votes(found.of(graph.sample_of_row), self._labels, abstains=True)

    def on_new_rows(self, matches: Matches, labels: Array | None = None) -> Votes:
        found = self._voters(matches)
        labels = np.full(len(found.indices), "", object) if labels is None else labels
        return self._votes(found, labels, abstains=False)

    def _voters(self, matches: Matches) -> Neighbours:
        """Where many samples have no label, the graph would hold too few that have one."""
        if np.mean(self._sizes > 0) > 1.5 * VOTERS / NEIGHBOURS:
            return matches.found
        return self._space.nearest_among(matches, np.flatnonzero(self._sizes), NEIGHBOURS)

    def _votes(self, found: Neighbours, labels: Array, abstains: bool) -> Votes:
        """If a row `abstains`, its first neighbour is its own sample."""
        every = np.arange(len(labels))
        own = _ballots(labels, self._names, every, len(labels))
        voters = self._sizes[found.indices] * np.isfinite(found.squared_distances)
        voters[:, 0] -= abstains * own.sum(axis=1)
        # A voter far beyond the nearest is left out, so that a small class apart is not outvoted.
        nearest = np.where(voters > 0, found.squared_distances, np.inf).min(axis=1, keepdims=True)
        near = found.squared_distances <= _REACH**2 * np.maximum(nearest, self._space.typical**2)
        near &= np.isfinite(found.squared_distances)

        def tally(weights: Array) -> sparse.csr_array:
            places = np.repeat(every, weights.shape[1]), found.indices.ravel()
            chosen = sparse.csr_array((weights.ravel(), places), (len(labels), len(self._sizes)))
            return chosen @ self._ballots - abstains * own

        first = near & (voters.cumsum(axis=1) - voters < VOTERS)
        # Of two labels that tie, the one with the nearer voters wins.
        counts = tally(first * (1 + 1e-6 * 0.5 ** np.arange(first.shape[1]) * (voters > 0)))
        winners, support = heaviest(counts)
        turnout = (voters * first).sum(axis=1)
        shares = support.round() / turnout.clip(1)
        votes = np.where(turnout > 0, self._names.to_numpy()[winners], "")
        # A small class is outvoted wherever it overlaps a large one. So a label is suspect only if
        # it is rarer around the row than in the data as a whole.
        around = tally(near * 1.0).multiply(own).sum(axis=1) / (voters * near).sum(axis=1).clip(1)
        rarer = around <= own @ (self._ballots.sum(axis=0) / self._sizes.sum())
        return Votes(
            votes, shares, (labels != "") & (votes != labels) & (shares >= _SUSPECT_SHARE) & rarer
        )
