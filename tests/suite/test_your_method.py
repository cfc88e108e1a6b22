"""docs/your-method.md, run as it is written, in a clone that has published some toy scores."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
import yaml
from PIL import Image
from sklearn.datasets import load_wine
from snakemake.utils import update_config

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("your_method")]

PAGE = (Path(__file__).parents[2] / "docs/your-method.md").read_text(encoding="utf-8")
(METHOD,) = re.findall(r"(?s)```python\n(.*?)```", PAGE)
ADDED, SEARCHED, METRICS, WINES, CLAIMS = map(
    yaml.safe_load, re.findall(r"(?s)```yaml\n(.*?)```", PAGE)
)
TARGETS = shlex.split(re.search(r"    snakemake (.*) --configfile mine.yaml", PAGE)[1])
FACES = {"datasets": ["olivetti", "umist"], "methods": ["PCA", "LLE"], "additions": []}
SMALL = {
    "extras": True,
    "first_seed": 0,
    "repeats": 2,
    "choices": {"test_rows": {"bears_on": {"except": ["fig17"]}}},
    "targets": {
        "fig13": {"studies": {"main": FACES}},
        "fig17": {"studies": {"main": FACES | {"metrics": ["1-NN"]}}},
    },
    "search": {
        "repeats": 1,
        "scored_on": ["search_purity"],
        "settings": {"search_purity": {"datasets": ["olivetti"]}},
    },
}


def configure(folder, *overlays):
    config = {}
    for overlay in (SMALL, *overlays):
        update_config(config, overlay)
    (folder / "tiny.yaml").write_text(yaml.safe_dump(config))


@pytest.fixture(scope="module")
def published(copy_of_the_project, snakemake):
    folder = copy_of_the_project()
    (folder / "mine.py").write_text(METHOD)
    (folder / "results/published").mkdir(parents=True)
    configure(folder)
    for step in "init -q", "-c user.name=A -c user.email=a@example.org commit -qm A --allow-empty":
        subprocess.run(["git", *step.split()], cwd=folder, check=True)
    snakemake(folder, *(f"results/quick/{target}.csv" for target in TARGETS))
    for table in (folder / "results/quick").glob("fig1[37].*"):
        shutil.copy(table, folder / "results/published")
    shutil.rmtree(folder / "results/quick/runs")
    return folder


@pytest.fixture
def clone(published, tmp_path):
    return Path(shutil.copytree(published, tmp_path / "clone"))


def scores(folder, target="fig13", name="quick"):
    return pd.read_csv(folder / f"results/{name}/{target}.csv", keep_default_na=False)


def test_a_method_in_a_file_joins_the_published_rows_and_an_edited_helper_is_noticed(
    clone, snakemake
):
    (clone / "helper.py").write_text("def finish(rows):\n    return rows\n")
    helped = METHOD.replace("self.pca.transform(X)", "finish(self.pca.transform(X))")
    (clone / "mine.py").write_text(f"from helper import finish\n{helped}")
    configure(clone, ADDED)
    snakemake(clone, *TARGETS)
    before = scores(clone).set_index("method")
    assert set(before["reused"][["PCA", "LLE"]]) == {"published"}
    assert set(before["reused"]["Shrunk PCA"]) == {""}
    assert list(before["value"]["Shrunk PCA"]) == list(before["value"]["PCA"])  # its power is zero
    assert len(list((clone / "results/quick/runs").glob("*.npz"))) == 2 * 2 * 2  # its own alone
    table = (clone / "results/quick/fig17.tex").read_text()
    assert re.search(r"\{PCA \\textdaggerdbl\{\}\} & .*\\pm", table)
    assert re.search(r"\{Shrunk PCA\} & .* & \d\.\d\d \\\\", table)
    assert "Friedman" in table
    settings = json.loads((clone / "results/quick/fig13.provenance.json").read_text())["settings"]
    marks = {row["method"]: row["made_by"][0]["reused"] for row in settings}
    assert marks == {"PCA": True, "LLE": True, "LLE (default)": True, "Shrunk PCA": False}

    (clone / "helper.py").write_text("def finish(rows):\n    return rows[:, :1] ** 2\n")
    configure(clone, ADDED, {"column_width": 3.5, "repeats": 1})
    snakemake(clone, "fig13")
    after = scores(clone).set_index("method")["value"]
    assert after["Shrunk PCA"].mean() < after["PCA"].mean() - 0.05
    assert Image.open(clone / "figures/quick/fig13.png").width == 3.5 * 300


def test_a_search_hands_its_winner_to_a_claim_of_ones_own(clone, snakemake):
    # Its default is now so poor that the search must move it.
    start = {"methods": {"Shrunk PCA": {"parameters": {"power": 30}, "search": {"power": [0, 60]}}}}
    configure(clone, ADDED, SEARCHED, CLAIMS, start, {"repeats": 3})  # enough for a verdict
    assert "The search for Shrunk PCA: power=0 gains" in snakemake(
        clone, "results/quick/claims.csv"
    )
    assert set(scores(clone, "search_purity")["repeat"]) == {1000}
    found = scores(clone).set_index("method")
    assert set(found["tuned"]["Shrunk PCA"]) == {"power=0"}
    assert list(found["value"]["Shrunk PCA"]) == list(found["value"]["PCA"])
    assert scores(clone, "claims")[["claim", "on_stand_ins"]].to_numpy().tolist() == [
        ["M1", "unclear"]
    ]


def test_thirteen_columns_and_new_metrics_join_both_figures(clone, snakemake):
    load_wine(as_frame=True).frame.rename(columns={"target": "grower"}).to_csv(
        clone / "wines.csv", index=False
    )
    wide = {"structures": {"classification": {"mnist": [64]}}, "repeats": 1}
    configure(clone, WINES, METRICS, wide)
    snakemake(clone, "results/quick/fig13.csv", "results/quick/fig17.csv")
    wines = scores(clone, "fig17").query("dataset == 'wines'")
    assert set(wines["dimensions"]) == {6}
    assert wines["value"].min() > 0.8
    wines = scores(clone).query("dataset == 'wines' and method == 'PCA'").set_index("metric")
    assert list(wines.index) == ["purity", "NMI", "silhouette"]
    assert (wines["value"] > wines["chance"] + 0.4).all()


def test_verify_names_a_wrong_score_and_publish_replaces_only_that_methods_rows(clone, snakemake):
    right = scores(clone, name="published")
    wrong = right.assign(value=right["value"] - 0.4 * right["method"].isin(["PCA", "LLE"]))
    wrong.to_csv(clone / "results/published/fig13.csv", index=False)
    said = snakemake(clone, "verify", "--config", "only=fig13", "reuse=published")
    assert (
        "4 of 6 recomputed scores are outside their tolerance: PCA in fig13, LLE in fig13." in said
    )
    rows = scores(clone, "verify")
    assert set(rows["target"]) == {"fig13"}
    assert list(rows.query("outcome == 'outside'")["difference"]) == [pytest.approx(0.4)] * 4
    snakemake(clone, "publish_verify")
    pd.testing.assert_frame_equal(scores(clone, "verify", "published"), rows)

    said = snakemake(clone, "publish", "--config", "only=fig13", "reuse=published", "recompute=PCA")
    assert "4 runs computed, and 8 kept" in said
    expected = right["value"].where(right["method"] != "LLE", wrong["value"])
    assert list(scores(clone, name="published")["value"]) == pytest.approx(list(expected))
    assert set(scores(clone, name="published")["reused"]) == {""}
