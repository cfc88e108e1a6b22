"""The manual's examples, run as they are written."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from ldfa._tool.cli.main import main

DOCS = Path(__file__).parents[3] / "docs"
DIMS = ["dim1", "dim2"]


def run_blocks(text):
    names = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                assert main(shlex.split(line)[1:]) == 0
    return names


def recipe(title, *packages):
    for package in packages:
        pytest.importorskip(package)
    sections = (DOCS / "tutorial.md").read_text().split("\n## ")
    return run_blocks(next(section for section in sections if section.startswith(title)))


def accuracy(table, label):
    return cross_val_score(KNeighborsClassifier(3), table[DIMS], table[label], cv=4).mean()


def test_a_first_map(tmp_path):
    recipe("A first map")
    old, new = (pd.read_csv(name, index_col="id") for name in ("map.csv", "new-map.csv"))
    classifier = KNeighborsClassifier().fit(old[DIMS], old["grower"])
    assert classifier.score(new[DIMS], new["grower"]) > 0.85
    assert (tmp_path / "comparison/maps.png").exists()


def test_a_spreadsheet():
    made = recipe("A spreadsheet", "openpyxl")["made"]
    table = pd.read_excel("map.xlsx")
    assert_python_gave_the_same(made, table)
    assert list(table["id"]) == list(range(178))
    assert accuracy(table, "grower") > 0.9
    assert f'"{table["cluster_name"][0]}"' in (DOCS / "tutorial.md").read_text()


def test_text():
    made = recipe("Text")["made"]
    assert_python_gave_the_same(made, pd.read_csv("map.csv"))
    assert accuracy(made.table, "topic") > 0.8
    assert any("matrix" in name for name in made.clusters["cluster_name"])


def test_single_cells():
    names = recipe("Single cells", "anndata", "harmonypy")
    mapped, later = names["anndata"].read_h5ad("mapped.h5ad"), pd.read_csv("map.csv")
    np.testing.assert_array_equal(names["atlas"].table[DIMS], mapped.obsm["X_ldfa"])
    np.testing.assert_allclose(names["later"].table[DIMS], later[DIMS])
    clusters = [*mapped.obs["ldfa_cluster"].astype(int), *later["cluster"]]
    assert adjusted_rand_score(names["kinds"], clusters) == 1


@pytest.mark.slow
@pytest.mark.xdist_group("network")
def test_photographs_with_an_untrained_network(tiny_network, monkeypatch):
    untrained = str(tiny_network())
    monkeypatch.setattr("ldfa._tool.reading.images.network_name", lambda _: untrained)
    made = recipe("Photographs")["made"]
    written = pd.read_csv("map.csv")
    assert_python_gave_the_same(made, written)
    assert written["duplicate_of"].iloc[-1] == "china/5.jpg"
    assert "flower/11.jpg" in Path("map.html").read_text("utf-8")
    assert "flower/copy.jpg" in Path("review.html").read_text("utf-8")


def test_sensors():
    names = recipe("Sensors")
    assert "unusually far" in names["february"].verdict
    updated = pd.read_csv("updated.csv")
    assert_python_gave_the_same(names["updated"], updated)
    assert procrustes(updated[DIMS][:600], names["january"].coordinates)[2] < 0.05


def test_judging_a_map():
    assert len(recipe("Judging a map")["doubtful_rows"]) == 10


def assert_python_gave_the_same(made, written):
    pd.testing.assert_frame_equal(
        made.table.replace("", np.nan), written, check_dtype=False, check_categorical=False
    )
