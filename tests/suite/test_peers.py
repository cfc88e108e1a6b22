"""The yardstick for FastLDFA."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from ldfa._suite.data.draws import Draw
from ldfa._suite.methods import build
from ldfa._suite.planning.announcements import left_out_notice
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.plots.figures import draw_target
from ldfa._suite.scoring.scores import Scorer, purity
from ldfa._suite.scoring.tables import group_means
from ldfa._suite.sources.text import definitions

CONFIG = Path(__file__).parents[2] / "config"
SCORES = pd.DataFrame(
    {"study": study, "source": source, "method": "A", "metric": metric, "repeat": r, "value": value}
    for study, source, values in [("a", "X", (1, 1)), ("b", "Y", (2, 8)), ("c", "Z", (7, 7))]
    for metric in ("purity", "seconds")
    for r, value in enumerate(values)
)


def test_a_third_of_the_sets_are_put_aside_and_no_search_sees_them():
    plan = Plan(read_config(CONFIG, "peers-search"))
    aside, tuning = (set(plan.datasets_of(name)) for name in ("peers", "peers_tuning"))
    assert 2 * len(aside) == len(tuning) >= 12
    assert not aside & {*tuning, *plan.datasets_of("peers_search")}


def test_a_set_that_cannot_be_downloaded_is_skipped_with_a_word(tmp_path):
    plan = Plan(read_config(CONFIG) | {"data_dir": str(tmp_path)})
    assert not set(plan.files_when_named("peers_tuning")) & {plan.refusal("peer_yale")}
    assert "peer_yale, and so part of peers_tuning" in left_out_notice(plan, {"peers_tuning"})
    assert "yale" not in left_out_notice(plan)


def test_neighbours_kept_are_scikit_learns():
    values = np.random.default_rng(0).normal(size=(80, 4))
    draw = Draw(values, np.zeros(80), np.ones(80, bool))
    flat = draw._replace(values=values[:, :2])
    near, shown = (
        NearestNeighbors(n_neighbors=10).fit(d.values).kneighbors()[1] for d in (draw, flat)
    )
    kept = (near[:, :, None] == shown[:, None]).sum() / 800
    assert Scorer(draw, flat, 0).measure("neighbours kept")["value"] == pytest.approx(kept)
    assert Scorer(draw, draw, 0).measure("global order")["value"] == pytest.approx(1)


@pytest.mark.parametrize("name", ["genes", "tumours", "cells"])
def test_a_users_set_inherits_nothing_from_ours(tmp_path, name):
    described = {"path": "own.csv", "read": {"label": "kind"}}
    (tmp_path / "own.yaml").write_text(json.dumps({"datasets": {name: described}}))
    assert read_config(CONFIG, str(tmp_path / "own"))["datasets"][name] == described


def test_a_groups_mean_weighs_its_sets_alike_and_is_geometric_for_times():
    means = group_means(SCORES, {"a": "first", "b": "first", "c": "second"})
    whole = means[means["source"] == ""].set_index(["group", "metric"])["value"]
    assert list(whole) == pytest.approx([3, 2, 7, 7])


def test_the_overview_names_every_set_and_group(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr("ldfa._suite.plots.figures.save_figure", lambda f, _: drawn.append(f))
    studies = {name: {"plot": "overview", "title": "G", "methods": ["A"]} for name in "abc"}
    scores = SCORES.assign(dataset=SCORES["source"], dimensions="", tuned="", reused="")
    draw_target({"title": "T", "studies": studies, "colours": {"A": "red"}}, "", [scores], [])
    names = [label.get_text() for label in drawn[0].axes[0].get_yticklabels()]
    assert names == ["G: mean", "X", "Y", "Z"]


def test_definitions_lose_their_examples_and_keep_their_topic():
    listing = (
        '  1 Terms\n01 05 n 01 cat 0 | a small feline; "it purrs"  \n02 06 n 01 hat 0 | a hat\n'
    )
    assert definitions(listing, {5: "animal"}) == {"animal": ["a small feline"]}


@pytest.mark.parametrize("name", ["PaCMAP", "LocalMAP"])
def test_pacmap_keeps_to_its_jobs_threads_and_then_gives_the_rest_back(monkeypatch, name):
    def model(n_components, n_neighbors, random_state):
        return SimpleNamespace(fit_transform=lambda X: numba.get_num_threads())

    monkeypatch.setitem(sys.modules, "pacmap", SimpleNamespace(**{name: model}))
    before = numba.get_num_threads()
    assert build(name, {}, random_state=0, n_jobs=1).fit_transform(np.eye(3)) == 1
    assert numba.get_num_threads() == before


@pytest.mark.slow
def test_opentsne_clusters_digits(digits):
    layout = build("openTSNE", {}, random_state=0, n_jobs=1).fit_transform(digits[0][:150])
    assert purity(layout, digits[1][:150], 0) > 0.7
