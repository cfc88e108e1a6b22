"""Rows that repeat an earlier one, exactly or nearly."""

from difflib import SequenceMatcher
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from sklearn.preprocessing import normalize

from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.space import Matches
from ldfa._tool.reading.missing import missing_in
from ldfa._tool.reading.words import plain_words
from ldfa._types import Array

_MOST_RATIO = 0.3  # A copy lies within this share of the distance between rows that are no copies.
_BY_CHANCE = 0.02  # In the whole data, so many pairs may be that close without being copies.
_SKETCH_RATIO = 0.5  # An edit moves a picture further than noise moves a row.
_SAME_WORDS = 0.97  # A word more or less can reverse a short text.
_COMPARED_WORDS = 500


def _copy_ratio(squared_distances: Array) -> float:
    """The share of the usual spacing within which two rows count as copies.

    It is smaller in few dimensions, where unrelated rows often lie very close by chance.
    """
    known = squared_distances[np.isfinite(squared_distances[:, -1]), 1:]
    if known.shape[1] < 2 or not len(known):
        return 0.0
    # The dimension is after Levina and Bickel (2004), but without the nearest, which may be a copy.
    logs = np.log(known[:, -1:] / known[:, :-1].clip(1e-300)) / 2
    count = known.shape[1]
    in_one_dimension = count - np.sum(1 / np.arange(1, count + 1))
    dimension = in_one_dimension / max(np.median(logs.sum(axis=1)), 1e-9)
    return min(_MOST_RATIO, (_BY_CHANCE / 2 / len(squared_distances)) ** (1 / dimension))


def _surrounding_spacing(graph: NeighbourGraph, squared_distances: Array) -> Array:
    """How far apart the rows lie around each sample.

    It is the median distance from the sample's further neighbours to their second nearest. The
    sample's distance to those neighbours would make all the rows of a rare class look like copies.
    """
    second = np.sqrt(np.nan_to_num(squared_distances[:, 1], posinf=0))
    around = np.median(second[graph.found.indices[:, graph.found.indices.shape[1] // 2 :]], axis=1)
    # Among many copies of one row, the neighbours are copies too.
    return np.maximum(around, np.median(second) / 4)


def close_pairs(graph: NeighbourGraph, values: Any, ratio: float | None = None) -> Array:
    """Pairs of rows that are equal, or far nearer than the rows around them are to one another."""
    indices, squared = graph.found
    first = graph.first_rows
    equal = np.c_[np.arange(len(graph.sample_of_row)), first[graph.sample_of_row]]
    if indices.shape[1] < 3:
        return equal
    ratio = ratio or _copy_ratio(squared)
    spacing = _surrounding_spacing(graph, squared)
    limits = ratio * np.minimum(spacing[:, None], spacing[indices])
    samples, ranks = np.nonzero(squared < limits**2)
    pairs = np.c_[first[samples], first[indices[samples, ranks]]]
    # Rows that meet on the principal axes may differ off them.
    apart = graph.space.pair_distances(values, pairs)
    close = apart < ratio * _surrounding_spacing(graph, graph.matches.distances)[samples]
    return np.r_[equal, pairs[close]]


def repeated_samples(matches: Matches, typical: float) -> Array:
    """For each new row, the sample that it repeats, or -1."""
    indices, squared = matches.found
    second = squared[:, :2][:, -1]
    usual = np.minimum(squared[:, -1], min(np.median(second), typical**2))
    close = squared[:, 0] <= _copy_ratio(squared) ** 2 * usual
    return np.where(close, indices[:, 0], -1)


def same_pictures(sketches: Array) -> Array:
    """Pairs of sketches that show one picture. Flat ones have no pattern to compare."""
    patterns = normalize(sketches.astype(np.float32))
    pairs = close_pairs(NeighbourGraph.of_rows(patterns), patterns, _SKETCH_RATIO)
    return pairs[sketches[pairs[:, 0]].any(axis=1)]


def with_like_gaps(pairs: Array, values: Any) -> Array:
    """Those pairs of two rows that lack the same cells. A gap may hide what tells them apart."""
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    one, other = (missing_in(values[ends]) for ends in pairs.T)
    return pairs[np.ravel((one != other).sum(axis=1)) == 0]


def with_like_texts(pairs: Array, texts: Array) -> Array:
    """Those pairs whose texts are alike too. Words that the features lack may tell them apart."""

    def alike(one: str, other: str) -> bool:
        first, second = (plain_words(text)[:_COMPARED_WORDS] for text in (one, other))
        return one == other or SequenceMatcher(None, first, second, False).ratio() >= _SAME_WORDS

    return pairs[np.array([alike(texts[one], texts[other]) for one, other in pairs], bool)]


def originals(pairs: Array, n_rows: int) -> Array:
    """For each row, the earliest that `pairs` join it to, or -1 if that is itself."""
    links = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), (n_rows, n_rows))
    groups = csgraph.connected_components(links, directed=False)[1]
    earliest = np.unique(groups, return_index=True)[1][groups]
    return np.where(earliest == np.arange(n_rows), -1, earliest)
