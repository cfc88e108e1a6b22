"""How often what is said of single rows and of new rows is right, under each way of making a map.

Each map lacks one class, and has planted copies, outliers and wrong labels. Thresholds are chosen
on the first half of the sets, and the manual reports the second.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances

from benchmarks import common, known_answers, labelled_sets
from ldfa import Map, embed
from ldfa._tool.findings.outliers import OUTLYING
from ldfa._types import Array

Sets: TypeAlias = dict[str, tuple[Array, Array]]
Rng = np.random.Generator
Count: TypeAlias = tuple[str, int, int]  # what was asked, how often it held, and out of how many

METRICS = ("euclidean", "cosine", "correlation", "manhattan", "jaccard", "braycurtis")
CONDITIONS = (*METRICS, "precomputed", "gaps", "batches", "supervision")
HALVES = ("first-half", "second-half")
ROWS, PLANTED = 1000, 5
BATCHES = (30, 100, 300)
_GAPS = 0.1  # of the cells


@dataclass
class Condition:
    """One way of giving rows to `embed` and `transform`."""

    name: str
    reference: Array  # the training rows
    rng: Rng

    def __post_init__(self) -> None:
        self.metric = self.name if self.name in METRICS else "euclidean"
        self.offset = self.reference.std(axis=0) * self.rng.normal(size=self.reference.shape[1]) / 2

    def suited(self, rows: Array) -> Array:
        """The rows as the metric needs them: as amounts, or as present and absent."""
        if self.metric == "jaccard":
            return (rows > np.median(self.reference, axis=0)).astype(float)
        if self.metric == "braycurtis":
            return (rows - self.reference.min(axis=0)).clip(0)
        return rows

    def given(self, rows: Array) -> dict[str, Any]:
        """The rows, with any gaps or batch effect, and the keywords that go with them."""
        if self.name == "precomputed":
            return {"data": pairwise_distances(rows, self.reference)}
        if self.name == "gaps":
            gaps = self.rng.random(rows.shape) < _GAPS
            gaps[gaps.all(axis=1)] = False  # A row with no values would be left out.
            return {"data": np.where(gaps, np.nan, rows)}
        if self.name == "batches":
            batch = self.rng.integers(2, size=len(rows))
            return {"data": rows + batch[:, None] * self.offset, "batch": batch}
        return {"data": self.suited(rows)}

    def fit(self, labels: Array) -> Map:
        return embed(
            **self.given(self.reference),
            label=labels,
            metric="precomputed" if self.name == "precomputed" else self.metric,
            supervision=float(self.name == "supervision"),
            standardize=False,
            fill_value="none",
            scores=True,
        )

    def true_distances(self) -> Array:
        """Between every two training rows, on all their features, before any gap or batch."""
        rows = self.suited(self.reference)
        if self.metric == "braycurtis":  # Between shares, it is half the Manhattan distance.
            rows = rows / rows.sum(axis=1, keepdims=True).clip(1e-30)
        elif self.metric == "jaccard":
            shared = rows @ rows.T
            return 1 - shared / (rows.sum(axis=1) + rows.sum(axis=1)[:, None] - shared).clip(1)
        distances = pairwise_distances(rows, metric=self.metric.replace("braycurtis", "manhattan"))
        return np.sqrt(distances.clip(0)) if self.metric in ("cosine", "correlation") else distances


class Spoilt(NamedTuple):
    rows: Array
    labels: Array
    copies: Array
    wrong: Array


def _spoilt(rows: Array, labels: Array, rng: Rng) -> Spoilt:
    chosen = rng.permutation(len(rows))[: 4 * PLANTED].reshape(4, PLANTED)
    originals, copies = np.sort(chosen[:2], axis=0)
    far, wrong = chosen[2:]
    rows, labels, spread = rows.copy(), labels.copy(), rows.std(axis=0)
    rows[copies] = rows[originals] + 1e-4 * spread * rng.normal(size=rows[copies].shape)
    labels[copies] = labels[originals]
    rows[far] += 3 * spread * rng.normal(size=rows[far].shape)
    labels[wrong] = [rng.choice(labels[labels != label]) for label in labels[wrong]]
    return Spoilt(rows, labels, copies, wrong)


def _counted(case: str, held: Any) -> Count:
    return case, int(np.sum(held)), np.size(held)


def _single_rows(made: Map, spoilt: Spoilt, distances: Array) -> Iterator[Count]:
    """Check the listed rows against distances that were computed apart from the map."""
    table = made.table
    np.fill_diagonal(distances, np.inf)
    spacing = np.sort(np.where(distances > 1e-9, distances, np.inf), axis=1)[:, :5].mean(axis=1)
    is_copy = (table["duplicate_of"] != "").to_numpy()
    originals = table["duplicate_of"][is_copy].astype(int) - 1
    close = distances[is_copy, originals] < np.maximum(spacing, np.median(spacing))[is_copy] / 2
    yield _counted("a duplicate is within half the spacing of its original", close)
    yield _counted("a planted copy is listed", is_copy[spoilt.copies])
    assert made._remoteness is not None
    far = spacing > 1.5 * np.median(spacing)
    is_outlier = np.isfinite(made._remoteness) & (made._remoteness > OUTLYING)
    yield _counted("an outlier is over 1.5 times as far out as is usual", far[is_outlier])
    suspect = table["suspect"].to_numpy()
    yield _counted("a planted wrong label is suspect", suspect[spoilt.wrong])
    yield _counted(
        "a suspect label is a planted one", np.isin(np.flatnonzero(suspect), spoilt.wrong)
    )
    yield _counted("any other label is spared", ~np.delete(suspect, spoilt.wrong))


def _new_rows(
    made: Map, condition: Condition, held_out: Array, classes: Array, unseen: Array
) -> Iterator[Count]:
    """Judge batches of new rows. `classes` are those of the `held_out` rows."""
    rng = condition.rng
    for size in BATCHES:
        ordinary = rng.permutation(held_out)[:size]
        shift = held_out.std(axis=0) * rng.normal(size=held_out.shape[1]) / 2
        batches = [
            ("ordinary rows", ordinary, False),
            ("ordinary rows of one class", held_out[classes == rng.choice(classes)][:size], False),
            ("shifted rows", ordinary + shift, True),
            ("an unseen class", rng.permutation(unseen)[:size], True),
        ]
        for kind, rows, are_strange in batches:
            if not len(rows):
                continue
            said = "unusually far" in made.transform(**condition.given(rows)).verdict
            yield _counted(f"'unusually far' is said of {kind}", said)
            if said:
                yield _counted("rows called far are shifted or unseen", are_strange)


def _of_one_map(values: Array, labels: Array, name: str, rng: Rng) -> Iterator[Count]:
    sizes = np.bincount(labels)
    # Of two classes, neither can be left out.
    unseen = rng.choice(np.flatnonzero(sizes >= np.median(sizes))) if len(sizes) > 2 else -1
    rows = rng.permutation(np.flatnonzero(labels != unseen))
    training, held_out = np.split(rows, [len(rows) * 2 // 3])
    spoilt = _spoilt(values[training], labels[training], rng)
    condition = Condition(name, spoilt.rows, rng)
    made = condition.fit(spoilt.labels)
    yield from _single_rows(made, spoilt, condition.true_distances())
    yield from _new_rows(
        made, condition, values[held_out], labels[held_out], values[labels == unseen]
    )


def counts(sets: Sets, conditions: tuple[str, ...] = CONDITIONS) -> pd.DataFrame:
    """A row for each question on each set's map under each condition."""
    rng = np.random.default_rng(0)
    rows = [
        (name, condition, *count)
        for name, (values, labels) in sets.items()
        for condition in conditions
        for count in _of_one_map(values.astype(float), labels, condition, rng)
    ]
    return pd.DataFrame(rows, columns=["set", "condition", "case", "held", "of"])


def _generated(rng: Rng) -> Sets:
    sizes = np.array([400, 200, 100, 100])
    return {tails: known_answers.planted(4, sizes, tails, rng) for tails in known_answers.TAILS[:4]}


def show(table: pd.DataFrame) -> None:
    whole = table.groupby("case", sort=False)[["held", "of"]].sum()
    parts = table.groupby(["case", "condition"])[["held", "of"]].sum()
    rates = (parts["held"] / parts["of"]).unstack().loc[whole.index, table["condition"].unique()]
    rates = rates.assign(all=whole["held"] / whole["of"], cases=whole["of"])
    print(rates.round(3).to_string(), flush=True)


if __name__ == "__main__":
    options = common.parse_options(__doc__, list(HALVES))
    warnings.simplefilter("ignore")
    real = labelled_sets.fields(options.data_dir, ROWS)
    real |= labelled_sets.public(options.data_dir, ROWS)
    every = list((real | _generated(np.random.default_rng(0))).items())
    for half in options.only:
        chosen = dict(every[HALVES.index(half) :: 2])
        print(f"The {half}: {', '.join(chosen)}")
        show(counts(chosen))
