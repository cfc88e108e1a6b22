"""The label that a row's nearest labelled neighbours vote for."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.graph import NEIGHBOURS, NeighbourGraph
from ldfa._neighbours.space import Matches, Space
from ldfa._types import Array

VOTERS = 10
_REACH = 3  # Voters lie within so many times the nearest one's distance, or the typical spacing.


class Votes(NamedTuple):
    winners: Array  # empty where nobody votes
    shares: Array


def heaviest(table: sparse.csr_array) -> tuple[Array, Array]:
    """The column of each row's largest cell, and that cell. SciPy's argmax is a loop in Python."""
    most = np.ravel(table.max(axis=1).toarray())
    cells = sparse.coo_array(table)
    best = cells.data == most[cells.row]
    columns = np.zeros(len(most), int)
    columns[cells.row[best]] = cells.col[best]
    return columns, most


def _ballots(labels: Array, names: pd.Index, rows: Array, count: int) -> sparse.csr_array:
    """Count the labels in a table of `count` rows, with a column for each of the `names`."""
    codes = names.get_indexer(labels)
    known = codes >= 0
    places = rows[known], codes[known]
    return sparse.csr_array((np.ones(known.sum()), places), (count, len(names)))


class Electorate:
    """The labelled training rows. An empty label does not vote."""

    def __init__(self, space: Space, labels: Array, sample_of_row: Array) -> None:
        self._space, self._labels = space, labels
        self._names = pd.Index(pd.unique(labels[labels != ""]), dtype=object)
        self._ballots = _ballots(labels, self._names, sample_of_row, sample_of_row.max() + 1)
        self._sizes = self._ballots.sum(axis=1)

    def on_training_rows(self, graph: NeighbourGraph) -> Votes:
        """Let the other rows vote on each training row, starting with those that equal it."""
        found = self._voters(graph.matches)
        itself = np.arange(len(graph.points))[:, None]
        distances = np.where(found.indices == itself, np.inf, found.squared_distances)
        found = Neighbours(np.c_[itself, found.indices], np.c_[np.zeros_like(itself), distances])
        return self._votes(found.of(graph.sample_of_row), self._labels)

    def on_new_rows(self, matches: Matches) -> Votes:
        found = self._voters(matches)
        return self._votes(found, np.full(len(found.indices), "", object))

    def _voters(self, matches: Matches) -> Neighbours:
        """Each row's nearest samples. If few have labels, only those that do are searched."""
        if np.mean(self._sizes > 0) > 1.5 * VOTERS / NEIGHBOURS:
            return matches.found
        return self._space.nearest_among(matches, np.flatnonzero(self._sizes), NEIGHBOURS)

    def _votes(self, found: Neighbours, withheld: Array) -> Votes:
        """Count the votes. A row's `withheld` label is taken from its first neighbour, itself."""
        every = np.arange(len(withheld))
        abstentions = _ballots(withheld, self._names, every, len(every))
        voters = np.where(np.isfinite(found.squared_distances), self._sizes[found.indices], 0)
        voters[:, 0] -= abstentions.sum(axis=1)
        # A voter far beyond the nearest is left out, so that a small class apart is not outvoted.
        nearest = np.where(voters > 0, found.squared_distances, np.inf).min(axis=1, keepdims=True)
        near = found.squared_distances <= _REACH**2 * np.maximum(nearest, self._space.typical**2)
        near &= np.isfinite(found.squared_distances)
        first = near & (voters.cumsum(axis=1) - voters < VOTERS)
        # Of two labels that tie, the one with the nearer voters wins.
        bonus = np.where(voters > 0, 1e-6 * 0.5 ** np.arange(first.shape[1]), 0)
        places = np.nonzero(first)[0], found.indices[first]
        chosen = sparse.csr_array((1 + bonus[first], places), (len(every), len(self._sizes)))
        winners, support = heaviest(chosen @ self._ballots - abstentions)
        turnout = voters.sum(axis=1, where=first)
        votes = np.where(turnout > 0, self._names.to_numpy()[winners], "")
        return Votes(votes, support.round() / turnout.clip(1))
