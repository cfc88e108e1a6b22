"""FastLDFA's maps beside its rivals', set by set, on the development sets."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

from benchmarks import common, labelled_sets
from ldfa._suite.data.draws import Draw
from ldfa._suite.methods import build
from ldfa._suite.scoring.scores import Scorer
from ldfa._types import Array

MOST_ROWS, FEW_ROWS = 3000, 350
RIVALS = ("UMAP", "UMAP 0.6", "PaCMAP", "LocalMAP", "openTSNE")
METRICS = ("purity", "gaps", "same class", "neighbours kept", "global order")
LEADS = {"purity": 0.02, "gaps": 0, "same class": 0.01}  # wanted over the best rival's mean
LEVEL = 0.005  # A smaller difference is neither a win nor a loss.
SQUARES = 50  # The picture is ruled into so many a side.


def filled(layout: Array) -> float:
    """The share of a square picture's squares that hold a row."""
    squares = ((layout - layout.min(axis=0)) / np.ptp(layout, axis=0).max() * SQUARES).astype(int)
    return len(np.unique(squares.clip(max=SQUARES - 1), axis=0)) / SQUARES**2


def _table(sets: dict[str, tuple[Array, Array]]) -> pd.DataFrame:
    rows = {(m, name): scores(m, *sets[name]) for m in ("FastLDFA", *RIVALS) for name in sets}
    return pd.DataFrame(rows).T.rename_axis(["method", "set"])


def _sets(data_dir: Path, most_rows: int) -> dict[str, tuple[Array, Array]]:
    return labelled_sets.fields(data_dir, most_rows) or labelled_sets.public(data_dir, most_rows)


def scores(method: str, values: Array, labels: Array) -> dict[str, float]:
    warnings.simplefilter("ignore")
    layout = build(method, {}, random_state=0).fit_transform(values.copy())
    every = np.ones(len(labels), bool)
    scorer = Scorer(Draw(values, labels, every), Draw(layout, labels, every), seed=0)
    measured = {metric: scorer.measure(metric)["value"] for metric in METRICS}
    return measured | {"filled": filled(layout)}


def show(table: pd.DataFrame) -> None:
    """Print a table that has a row for each method and set, and a column for each metric."""
    means = table.groupby("method", sort=False).mean()
    print(means.round(3).to_string())
    for metric in METRICS:
        by_set = table[metric].unstack("method")
        best = means[metric][list(RIVALS)].idxmax()
        lead = by_set["FastLDFA"] - by_set[best]
        print(f"\n{metric}\n{by_set.round(3).to_string()}")
        print(f"  against {best}: {sum(lead > LEVEL)} wins, {sum(lead < -LEVEL)} losses")
        if metric in LEADS:
            wanted = LEADS[metric]
            common.show_target("lead", lead.mean(), f"at least {wanted}", lead.mean() >= wanted)
    kept = means["neighbours kept"]["FastLDFA"] - means["neighbours kept"]["UMAP"]
    common.show_target("lead over UMAP in neighbours kept", kept, "at least 0.05", kept >= 0.05)


def maps(data_dir: Path) -> None:
    show(_table(_sets(data_dir, MOST_ROWS)))


def small(data_dir: Path) -> None:
    means = _table(_sets(data_dir, FEW_ROWS)).groupby("method", sort=False).mean()
    print(f"{FEW_ROWS} rows of each set\n{means.round(3).to_string()}")
    lead = means["gaps"]["FastLDFA"] - means["gaps"][list(RIVALS)].max()
    common.show_target("lead in gaps", lead, f"at least {-LEVEL}", lead >= -LEVEL)


def far_groups(data_dir: Path) -> None:
    cells, kinds = common.load_pixels("simulated.CELL_COUNTS", data_dir)
    digits, numbers = load_digits(return_X_y=True)
    with_far = np.r_[digits, digits[:30] + 300], np.r_[numbers, [10] * 30]
    sets = {"simulated cells": (cells[:MOST_ROWS], kinds[:MOST_ROWS]), "a far group": with_far}
    shares = _table(sets)["filled"].unstack("set", sort=False)
    print(f"The share of the picture that is filled\n{shares.round(3).to_string()}")


if __name__ == "__main__":
    parts = {"maps": maps, "small": small, "far": far_groups}
    options = common.parse_options(__doc__, list(parts))
    for part in options.only:
        parts[part](options.data_dir)
