"""--supervision: the labels that a fit is given, and an honest score of what they bought."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

from ldfa._neighbours.graph import NeighbourGraph
from ldfa._tool.findings.votes import VOTERS
from ldfa._tool.reading import Samples
from ldfa._types import Array

_HIDDEN_SHARE = 0.2
_SHAPED = "The labels shaped this map"


def labels_to_fit(samples: Samples) -> Array:
    """Number the classes from 0, with -1 for a row that has no label."""
    labels = np.array([]) if samples.labels is None else samples.labels
    if len(set(labels) - {""}) < 2:
        raise ValueError("--supervision needs a --label with two classes or more.")
    return pd.factorize(np.where(labels == "", None, labels))[0]  # type: ignore[call-overload]


def caveat(estimator: Any) -> str:
    """The sentence that goes with any picture of a supervised map, or "" for another map."""
    if not getattr(estimator, "supervision", 0):
        return ""
    return f"{_SHAPED}, so it would part even random ones."


def on_hidden_labels(
    estimator: Any, values: Any, classes: Array, graph: NeighbourGraph, seed: int
) -> str:
    """Fit a second map with a fifth of the labels hidden, and say how well it places those rows."""
    labelled = classes >= 0
    # Copies of a row share a place, so they are hidden together.
    order = np.random.default_rng(seed).permutation(np.unique(graph.sample_of_row[labelled]))
    n_hidden = int(np.ceil(_HIDDEN_SHARE * len(order)))
    hidden = labelled & np.isin(graph.sample_of_row, order[:n_hidden])
    shown = labelled & ~hidden
    # The earlier map that a fit starts from may have seen the labels that are hidden here.
    if not shown.any() or not isinstance(estimator.init, str):
        return caveat(estimator)
    with warnings.catch_warnings(action="ignore"):  # They have been said once.
        points = clone(estimator).fit_transform(values, np.where(shown, classes, -1))
    voters = KNeighborsClassifier(min(VOTERS, shown.sum())).fit(points[shown], classes[shown])
    right = voters.score(points[hidden], classes[hidden])
    chance = np.mean(classes[hidden] == np.bincount(classes[shown]).argmax())
    return (
        f"{_SHAPED}: with {hidden.sum():,} of them hidden, {right:.0%} of those rows land in "
        f"their class, against {chance:.0%} by guessing."
    )
