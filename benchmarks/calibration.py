"""How often the findings and the warning about new rows are right, where the answer is known."""

import re
import warnings
from collections.abc import Iterator
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import common, known_answers, labelled_sets
from ldfa import Map, embed
from ldfa._layout.misleading import why_rows_do_not_belong
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space import FeatureSpace
from ldfa._types import Array

Sets: TypeAlias = dict[str, tuple[Array, Array]]

ROWS = 2000
BATCHES = (30, 100, 300)
_LEAST_CLASS, _DISTINCT = 50, 0.9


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
        spreads = training.std(axis=0)
        strangers = values[labels == unseen]
        held_out_labels = labels[rows[len(training) :]]
        kind = "distinct" if distinct[unseen] else "overlapping"
        for size in BATCHES * 2:
            ordinary = rng.permutation(held_out)[:size]
            shift = spreads * rng.normal(size=len(spreads))
            of_one_class = held_out[held_out_labels == rng.choice(held_out_labels)]
            batches = {
                "ordinary": ordinary,
                "ordinary, of one class": of_one_class[:size],
                "shifted by one deviation": ordinary + shift,
                "shifted by half a deviation": ordinary + shift / 2,
                f"an unseen class, {kind}": rng.permutation(strangers)[:size],
            }
            for name, batch in batches.items():
                _, found, distances, _ = space.search(batch, 5, -1)
                yield name, bool(why_rows_do_not_belong(space, found.indices, distances))


def new_rows(sets: Sets) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    rows = [(name, *batch) for name in sets for batch in _batches(*sets[name], rng)]
    return pd.DataFrame(rows, columns=["set", "case", "said"])


def _groups(made: Map) -> Array:
    assert made.clusters is not None
    return made.clusters["group"].to_numpy()[made.table["cluster"]]


def _agrees(made: Map) -> tuple[str, bool]:
    """Whether the verdict counts the groups that the table of clusters has."""
    counted = re.match(r"Verdict: (\d+) groups", made.verdict)
    return "the verdict agrees", int(counted[1] if counted else 1) == _groups(made).max() + 1


def _partitions(count: int, rng: np.random.Generator) -> Iterator[tuple[str, str, float]]:
    for kind, rows in known_answers.noise(2 * count, rng):
        made = embed(rows, clusters=True)
        yield f"{kind} {rows.shape}", "noise is one cluster", made.table["cluster"].max() == 0
        yield "", *_agrees(made)
    for kind, rows in known_answers.continua(count // 2, rng):
        made = embed(rows, clusters=True)
        yield f"{kind} {rows.shape}", "a curve or a sheet is one group", not _groups(made).any()
        yield "", *_agrees(made)
    for rows, labels in known_answers.groups(count, rng):
        made = embed(rows, clusters=True)
        found = _groups(made)
        right = found.max() == labels.max() and adjusted_rand_score(labels, found) > 0.95
        name = f"{found.max() + 1} for {labels.max() + 1} in {rows.shape}"
        yield name, "planted groups are found", right
        yield "", *_agrees(made)


def _single_rows(count: int, rng: np.random.Generator) -> Iterator[tuple[str, str, float]]:
    for tails in np.resize(known_answers.TAILS[:4], count // 2):
        rows, labels, spoilt = known_answers.with_faults(tails, rng)
        made = embed(rows, label=labels, scores=True)
        listed = made.table["duplicate_of"] != "", made._outlying, made.table["suspect"]
        others = np.setdiff1d(np.arange(len(rows)), list(spoilt.values()))
        for (fault, planted), said in zip(spoilt.items(), map(np.asarray, listed), strict=True):
            yield f"{tails} {rows.shape}", f"{fault}: planted ones listed", said[planted].mean()
            yield f"{tails} {rows.shape}", f"{fault}: other rows spared", 1 - said[others].mean()


def findings(half: int, count: int = 50) -> pd.DataFrame:
    """A row for each case of one half, and how right the command was in it."""
    rng = np.random.default_rng(half)
    cases = [*_partitions(count, rng), *_single_rows(count, rng)]
    return pd.DataFrame(cases, columns=["set", "case", "said"]).astype({"said": float})


def show(cases: pd.DataFrame, with_misses: bool) -> None:
    print(cases.groupby("case")["said"].agg(cases="size", rate="mean").round(4).to_string())
    if with_misses:
        print(f"Misses:\n{cases[cases['said'] < 0.98].round(3).to_string(index=False)}", flush=True)


if __name__ == "__main__":
    halves = {"first-half": partial(findings, 1), "second-half": partial(findings, 3)}
    options = common.parse_options(__doc__, ["new-rows", *halves])
    warnings.simplefilter("ignore")
    for part in options.only:
        if part in halves:
            show(halves[part](), with_misses=True)
        else:
            sets = labelled_sets.fields(options.data_dir, ROWS)
            show(new_rows(sets | labelled_sets.public(options.data_dir, ROWS)), with_misses=False)
