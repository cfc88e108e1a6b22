"""FastLDFA with labels beside UMAP with labels, and each distance beside its own matrix."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import common, labelled_sets
from ldfa import FastLDFA, assess
from ldfa._suite.scoring.scores import purity
from ldfa._types import Array

ROWS = 2000


def _held_out_accuracy(values: Array, labels: Array) -> dict[str, float]:
    """The accuracy of ten nearest neighbours on each map, for the last quarter of the rows."""
    import umap

    known, new = np.split(values, [len(values) * 3 // 4])
    y, truth = np.split(labels, [len(known)])
    models: dict[str, tuple[Any, Array | None]] = {
        "FastLDFA, without": (FastLDFA(random_state=0), None),
        "FastLDFA": (FastLDFA(supervision=1, random_state=0), y),
        "UMAP": (umap.UMAP(random_state=0), y),
    }
    return {
        name: KNeighborsClassifier(10)
        .fit(model.fit_transform(known, given), y)
        .score(model.transform(new), truth)
        for name, (model, given) in models.items()
    }


def labels(data_dir: Path) -> None:
    """Compare supervised maps of the public sets. Supervision was developed on the others."""
    sets = labelled_sets.public(data_dir, ROWS)
    table = pd.DataFrame({name: _held_out_accuracy(*sets[name]) for name in sets}).T
    print(table.round(3).to_string(), table.mean().round(3).to_string(), sep="\n")
    lead = (table["FastLDFA"] - table["UMAP"]).mean()
    common.show_target("lead over supervised UMAP", lead, "at least 0.02", lead >= 0.02)


def _beside_its_matrix(values: Array, labels: Array, metric: str) -> dict[str, float]:
    compared = values != 0 if metric == "jaccard" else values
    matrix = cdist(compared, compared, "cityblock" if metric == "manhattan" else metric)
    found = {}
    for name, given, asked in ("rows", values, metric), ("matrix", matrix, "precomputed"):
        points = FastLDFA(metric=asked, random_state=0).fit_transform(given)
        found[f"kept, {name}"] = assess(matrix, points, metric="precomputed").neighbors_kept
        found[f"purity, {name}"] = purity(points, labels, 0)
    return dict(sorted(found.items()))


def distances(data_dir: Path) -> None:
    sets = labelled_sets.public(data_dir, ROWS // 2)
    metrics = "manhattan", "correlation", "jaccard", "braycurtis"
    rows = {(m, name): _beside_its_matrix(*sets[name], m) for m in metrics for name in sets}
    table = pd.DataFrame(rows).T.groupby(level=0).mean()
    print(table.round(3).to_string())
    for score in "kept", "purity":
        worst = (table[f"{score}, rows"] - table[f"{score}, matrix"]).min()
        common.show_target(f"{score}, the worst lead", worst, "at least -0.01", worst >= -0.01)


if __name__ == "__main__":
    parts = {"labels": labels, "distances": distances}
    options = common.parse_options(__doc__, list(parts))
    warnings.simplefilter("ignore")
    for part in options.only:
        parts[part](options.data_dir)
