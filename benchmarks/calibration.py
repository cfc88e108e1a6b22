"""How often the verdict and the warning about new rows are right, where the answer is known."""

import warnings
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
from sklearn.datasets import make_swiss_roll
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import common, labelled_sets
from ldfa import FastLDFA
from ldfa._layout.misleading import why_rows_do_not_belong
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space import FeatureSpace
from ldfa._trust.assessment import Judge
from ldfa._trust.shuffling import shuffled_columns
from ldfa._trust.verdict import Verdict
from ldfa._types import Array

Sets: TypeAlias = dict[str, tuple[Array, Array]]

ROWS = 2000
BATCHES = (30, 100, 300)
_LEAST_CLASS, _DISTINCT, _APART = 50, 0.9, 0.98


def _recognised(values: Array, labels: Array) -> Array:
    """Each class's precision or recall, whichever is lower, by five nearest neighbours."""
    points = Projection.to_principal_axes(values, 2, 0).apply(values)
    votes = cross_val_predict(KNeighborsClassifier(), points, labels, cv=3)
    right = np.bincount(labels, votes == labels)
    return right / np.maximum(np.bincount(labels), np.bincount(votes, minlength=len(right)))


def _batches(values: Array, labels: Array, rng: np.random.Generator) -> Iterator[tuple[str, bool]]:
    """Each batch's kind, and whether it drew the warning. A class at a time is left out."""
    distinct = _recognised(values, labels) >= _DISTINCT
    for unseen in rng.permutation(np.flatnonzero(np.bincount(labels) >= _LEAST_CLASS))[:6]:
        rows = rng.permutation(np.flatnonzero(labels != unseen))
        training, held_out = np.split(values[rows], [len(rows) * 2 // 3])
        space = FeatureSpace.build(training, Projection.to_principal_axes(training, 2, 0), -1)[0]
        spreads, strangers = training.std(axis=0), values[labels == unseen]
        held_out_labels = labels[rows[len(training) :]]
        kind = "distinct" if distinct[unseen] else "overlapping"
        for size in BATCHES * 2:
            ordinary = rng.permutation(held_out)[:size]
            shift = spreads * rng.normal(size=len(spreads))
            for name, batch in {
                "ordinary": ordinary,
                "ordinary, of one class": held_out[held_out_labels == rng.choice(held_out_labels)][
                    :size
                ],
                "shifted by one deviation": ordinary + shift,
                "shifted by half a deviation": ordinary + shift / 2,
                f"an unseen class, {kind}": rng.permutation(strangers)[:size],
            }.items():
                _, found, distances = space.search(batch, 5, -1)
                yield name, bool(why_rows_do_not_belong(space, found.indices, distances))


def new_rows(sets: Sets) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    rows = [(name, *batch) for name, own in sets.items() for batch in _batches(*own, rng)]
    return pd.DataFrame(rows, columns=["set", "case", "said"])


def _verdict(values: Array) -> Verdict:
    model = FastLDFA(random_state=0).fit(values)
    distinct = values[np.unique(model._space.sample_of_each_row(values), return_index=True)[1]]
    return Verdict.of(model, distinct, Judge(distinct, model._coordinates), "euclidean")


def _real_cases(
    values: Array, labels: Array, rng: np.random.Generator
) -> Iterator[tuple[str, bool]]:
    values, labels = values[: ROWS // 2], labels[: ROWS // 2]
    yield "noise? a real set", bool(_verdict(values).shuffled)
    yield (
        "noise? its columns shuffled",
        bool(_verdict(shuffled_columns(values[:500], rng)).shuffled),
    )
    mixing = rng.normal(size=(len(values), len(values))).astype(values.dtype)
    yield (
        "groups? a cloud of its covariance",
        _verdict(mixing @ (values - values.mean(0))).n_real > 1,
    )
    large = np.flatnonzero(np.bincount(labels) >= _LEAST_CLASS)
    for pair in (rng.permutation(large)[:2] for _ in range(3)):
        own = np.isin(labels, pair)
        if _recognised(values[own], 1 * (labels[own] == pair[0])).min() >= _APART:
            yield "groups? two classes that lie apart", _verdict(values[own]).n_real > 1


def _generated_cases(size: int, rng: np.random.Generator) -> Iterator[tuple[str, bool]]:
    for width in 2, 5, 30:
        yield "groups? a uniform cloud", _verdict(rng.random((size, width))).n_real > 1
    along = rng.random((size, 1))
    curve = np.sin(along * rng.uniform(2, 9, 10)) + rng.normal(0, 0.05, (size, 10))
    yield "groups? a trajectory", _verdict(curve).n_real > 1
    for count, width in (2, 100), (3, 10), (6, 30):
        clusters = rng.normal(size=(size, width)) + 7 * np.eye(width)[np.arange(size) % count]
        yield "the right count? planted clusters", (found := _verdict(clusters)).n_real == count
        yield "detail? noise within clusters", found.detail_is_readable
        yield "torn? planted clusters", found.is_torn
    roll, position = make_swiss_roll(2 * size, random_state=size)
    yield "groups? a swiss roll", (found := _verdict(roll)).n_real > 1
    yield "detail? a swiss roll", found.detail_is_readable
    model = FastLDFA(random_state=0).fit(roll)
    for name, cut in {"whole": 0, "cut in two": 15}.items():
        model._coordinates = np.c_[position**2 / 2 + cut * (position > 10), roll[:, 1]]
        found = Verdict.of(model, roll, Judge(roll, model._coordinates), "euclidean")
        yield f"torn? the unrolled sheet, {name}", found.is_torn


def verdicts(sets: Sets) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    rows = [(name, *case) for name, own in sets.items() for case in _real_cases(*own, rng)]
    for size in 200, 400, 700, 1000, 1500:
        rows += [(f"{size} rows", *case) for case in _generated_cases(size, rng)]
    return pd.DataFrame(rows, columns=["set", "case", "said"])


def show(cases: pd.DataFrame) -> None:
    rates = cases.groupby("case")["said"].agg(cases="size", said="mean")
    print(rates.round(3).to_string())
    by_set = cases.pivot_table("said", "set", "case").set_axis(range(1, len(rates) + 1), axis=1)
    print(
        f"By set, with the cases in that order:\n{by_set.round(2).to_string(na_rep='')}", flush=True
    )


if __name__ == "__main__":
    parts = {"new-rows": new_rows, "verdicts": verdicts}
    options = common.parse_options(__doc__, list(parts))
    warnings.simplefilter("ignore")
    every = labelled_sets.fields(options.data_dir, ROWS) | labelled_sets.public(
        options.data_dir, ROWS
    )
    for part in options.only:
        show(parts[part](every))
