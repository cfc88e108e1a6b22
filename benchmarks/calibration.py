"""How often the groups and the clusters are right, under each metric and preparation."""

import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, homogeneity_score
from sklearn.neighbors import NearestNeighbors

from benchmarks import common, known_answers
from benchmarks.class_sets import class_sets
from ldfa import Map, embed
from ldfa._checks.data import as_matrix, densified
from ldfa._types import Array

METRICS = ("cosine", "correlation", "manhattan", "braycurtis", "jaccard")
CONDITIONS = ("plain", *METRICS, "gaps filled", "batches", "supervision")
_MOST_REAL_ROWS, _MOST_REAL_COLUMNS = 700, 5000
_MOST = 0.8  # A real group is apart if it holds this share of its rows' neighbours or classmates.


def _mapped(condition: str, rows: Any, rng: np.random.Generator, **keywords: Any) -> Map:
    """Map the rows with clusters, after any change that the condition needs."""
    if condition in ("braycurtis", "jaccard"):
        rows = rows - rows.min(axis=0)
        keywords = {}
    if condition == "jaccard":
        rows = 1.0 * (rows > np.median(rows, axis=0))
    if condition in METRICS:
        keywords["metric"] = condition
    if condition == "gaps filled":
        is_empty = rng.random(rows.shape) < rng.uniform(0, 0.5) / rows.shape[1]
        is_empty[:, 0] = False  # A row with no value at all would be left out.
        rows = np.where(is_empty, np.nan, rows)
        keywords["missing"] = "impute"
    if condition == "batches":
        keywords["batch"] = rng.integers(2, size=len(rows))
        rows = rows + keywords["batch"][:, None] * rng.random(rows.shape[1]) * rows.std(axis=0) / 2
    if condition == "supervision":
        keywords |= {"label": rng.integers(3, size=len(rows)), "supervision": 1}
    return embed(rows, clusters=True, quiet=True, **keywords)


def _groups(made: Map) -> Array:
    """Each row's group, which the verdict must count alike, or -1 if it has none."""
    assert made.clusters is not None
    groups = np.r_[made.clusters["group"], -1][made.table["cluster"]]
    counted = re.match(r"Verdict: (\d+) groups", made.verdict)
    assert int(counted[1] if counted else 1) == groups.max() + 1
    return groups


def _cuts_no_group(found: Array, planted: Array) -> Iterator[tuple[str, bool]]:
    """If the verdict says that groups are apart, whether that cuts none of those `planted`."""
    placed = found >= 0
    if found.max() > 0:
        yield "the groups are apart", homogeneity_score(found[placed], planted[placed]) > 0.95


def _generated(condition: str, count: int, rng: np.random.Generator) -> Iterator[tuple[str, bool]]:
    for _, rows in known_answers.noise(2 * count, rng):
        made = _mapped(condition, rows, rng)
        yield "noise is one cluster", made.table["cluster"].max() == 0
        yield from _cuts_no_group(_groups(made), np.zeros(len(rows)))
    for _, rows in known_answers.continua(count // 2, rng):
        found = _groups(_mapped(condition, rows, rng))
        yield "a curve or a sheet is one group", found.max() == 0
        yield from _cuts_no_group(found, np.zeros(len(rows)))
    for rows, labels in known_answers.groups(count, rng):
        found = _groups(_mapped(condition, rows, rng))
        right = found.max() == labels.max() and adjusted_rand_score(labels, found) > 0.95
        yield "planted groups are all found", right
        yield from _cuts_no_group(found, labels)


def generated(half: int, conditions: tuple[str, ...], count: int, _: Path) -> pd.DataFrame:
    """A row for each case of one half, and whether the command was right in it."""
    cases = [
        (condition, *case)
        for condition in conditions
        for case in _generated(condition, count, np.random.default_rng(half))
    ]
    return pd.DataFrame(cases, columns=["condition", "case", "right"])


def _are_apart(made: Map, labels: Array) -> bool:
    """Whether each group holds most of its rows' true nearest, on all features, or classmates."""
    placed = _groups(made) >= 0
    groups, labels = _groups(made)[placed], labels[placed]
    values = densified(as_matrix(made._model.prepare(made._samples.only(placed))[1]))
    metric = made.estimator.metric
    search = NearestNeighbors(n_neighbors=5, metric=metric, algorithm="brute")
    nearest = search.fit(values > 0 if metric == "jaccard" else values).kneighbors()[1]
    rows = pd.DataFrame({"group": groups, "label": labels})
    rows["neighbours"] = (groups[nearest] == groups[:, None]).mean(axis=1)
    together = rows.groupby(["group", "label"]).transform("size")
    rows["classmates"] = together / rows.groupby("label").transform("size")
    held = rows.groupby("group")[["neighbours", "classmates"]].mean()
    return bool((held.max(axis=1) >= _MOST).all())


def real(data_dir: Path) -> pd.DataFrame:
    """A row for each map of a real set whose verdict says that groups are apart."""
    rng, cases = np.random.default_rng(0), []
    for given in class_sets(data_dir):
        if not isinstance(given.data, np.ndarray) or given.data.shape[1] > _MOST_REAL_COLUMNS:
            continue
        some = rng.permutation(len(given.labels))[:_MOST_REAL_ROWS]
        for condition in CONDITIONS:
            made = _mapped(condition, given.data[some], rng, **given.keywords)
            if _groups(made).max() > 0:
                right = _are_apart(made, given.labels[some])
                cases.append((condition, "the groups are apart", right, given.name))
    table = pd.DataFrame(cases, columns=["condition", "case", "right", "set"])
    print(f"Misses:\n{table[~table['right']].groupby('condition')['set'].agg(', '.join)}")
    return table


def show(cases: pd.DataFrame) -> None:
    counts = cases.groupby(["condition", "case"], sort=False)["right"].agg(["sum", "size"])
    cells = counts["sum"].astype(str) + " of " + counts["size"].astype(str)
    print(cells.unstack("case").to_string(na_rep=""), flush=True)


if __name__ == "__main__":
    parts: dict[str, Callable[[Path], pd.DataFrame]] = {
        "first-half": partial(generated, 1, CONDITIONS[:1], 50),
        "second-half": partial(generated, 3, CONDITIONS[:1], 50),
        "conditions": partial(generated, 5, CONDITIONS[1:], 14),
        "real": real,
    }
    options = common.parse_options(__doc__, list(parts))
    warnings.simplefilter("ignore")
    for part in options.only:
        print(part)
        show(parts[part](options.data_dir))
