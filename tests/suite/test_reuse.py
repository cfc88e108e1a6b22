"""Which scores are taken from the published tables."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from snakemake.utils import update_config

from ldfa._suite.methods import estimator_class
from ldfa._suite.planning import job_settings as jobs
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.scoring.score_tables import points_table, read_entries, score_table
from ldfa._suite.scoring.tables import PUBLISHED, read_table

ROOT = Path(__file__).parents[2]


def plan_with(changes=None, overlays=(), requested=(), root=ROOT):
    """Without a data folder, every download is taken to be the published one."""
    config = read_config(ROOT / "config", *overlays) | {
        "reuse": "published",
        "data_dir": "none",
        "extras": True,
    }
    update_config(config, changes or {})
    return Plan(config, requested, root)


def reused(plan, target, seed=0):
    return {(cell.dataset, cell.method) for cell in plan.cells[target] if plan.reused(cell, seed)}


@pytest.fixture(scope="module")
def usual():
    return plan_with()


@pytest.mark.parametrize("target", ["fig07", "fig17"])
def test_a_wholly_published_table_comes_back_as_it_is_with_no_other_job(usual, target):
    job = jobs.table_job(usual, target)
    assert jobs.table_inputs([job]) == []  # not even the data
    ours, theirs = score_table(read_entries(job)), read_table(ROOT / PUBLISHED / f"{target}.csv")
    columns = ["study", "dataset", "method", "setting", "repeat", "metric", "value", "chance"]
    pd.testing.assert_frame_equal(
        *(table[columns].sort_values(columns, ignore_index=True) for table in (ours, theirs))
    )
    assert set(ours["reused"]) == {"published"}


def test_a_map_comes_back_with_its_points(usual):
    cells = [cell for cell in usual.cells["fig11"] if cell.method == "LDFA"]
    ours = points_table(read_entries(jobs.table_job(usual, "fig11", cells)))
    theirs = read_table(ROOT / PUBLISHED / "fig11.points.csv").query("method == 'LDFA'")
    assert ours[["label", "dim1"]].to_dict("list") == theirs[["label", "dim1"]].to_dict("list")


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ({"methods": {"SAE": {"parameters": {"n_steps": 9}}}}, lambda _, method: method == "SAE"),
        ({"recompute": ["LDFA"]}, lambda _, method: method == "LDFA"),
        ({"datasets": {"usps": {"per_class": 99}}}, lambda dataset, _: dataset == "usps"),
        ({"datasets": {"usps": {"source": "digits.MNIST"}}}, lambda dataset, _: dataset == "usps"),
        ({"metrics": {"NMI": {"add_to": ["fig13"]}}}, lambda *_: True),
        ({"metrics": {"purity": {"function": "sklearn.metrics.rand_score"}}}, lambda *_: True),
        ({"reuse": "nothing"}, lambda *_: True),
    ],
)
def test_a_change_ends_the_reuse_of_exactly_what_it_touches(usual, changes, lost):
    before = reused(usual, "fig13")
    assert {("usps", "SAE"), ("umist", "LDFA")} <= before
    assert reused(plan_with(changes), "fig13") == {pair for pair in before if not lost(*pair)}


def test_other_seeds_other_photographs_times_and_verifying_reuse_nothing(usual):
    assert not reused(usual, "fig13", seed=30)
    assert not reused(usual, "fig19")  # the published dogs are a stand-in
    assert not reused(usual, "peers")
    assert not reused(plan_with(requested=["verify"]), "fig13")


@pytest.mark.parametrize(
    "path", ["stated.StatedLLC", "stated:StatedTSNE", "interpolated.InterpolatedTSNE"]
)
def test_an_estimator_that_has_moved_is_found_by_its_earlier_path(path):
    found = estimator_class(f"ldfa._suite.controls.{path}")
    assert found is estimator_class(f"ldfa._suite.paper_rivals.{path}")


def test_scores_are_reused_if_the_provenance_and_the_config_name_an_earlier_path(tmp_path):
    (tmp_path / PUBLISHED).mkdir(parents=True)
    shutil.copy(ROOT / PUBLISHED / "fig13.csv", tmp_path / PUBLISHED)
    provenance = (ROOT / PUBLISHED / "fig13.provenance.json").read_text()
    earlier = provenance.replace("_suite.paper_rivals.", "_suite.controls.")
    (tmp_path / PUBLISHED / "fig13.provenance.json").write_text(earlier)
    mine = {"estimator": "ldfa._suite.controls.stated.StatedLTSA", "add_to": ["fig13"]}
    plan = plan_with({"methods": {"Mine": mine}}, root=tmp_path)
    assert {("usps", "LTSA (stated)"), ("usps", "Mine")} <= reused(plan, "fig13")


def test_a_file_with_another_checksum_is_not_the_published_data(tmp_path):
    (tmp_path / "olivetti").mkdir()
    (tmp_path / "olivetti/olivettifaces.mat").write_bytes(b"other faces")
    found = {dataset for dataset, _ in reused(plan_with({"data_dir": str(tmp_path)}), "fig13")}
    assert found == {"mnist", "usps", "umist"}


def test_features_made_otherwise_from_the_same_photographs_are_not_reused(data_dir):
    if not (data_dir / "stand-ins").exists():
        pytest.skip("no stand-ins in this data folder")
    changes = {"data_dir": str(data_dir), "datasets": {"dogs": {"hog_side": 128}}}
    plan = plan_with(changes, ["stand-ins"])
    assert [bool(reused(plan, target)) for target in ("fig19", "fig22", "fig21")] == [
        True,
        False,
        True,
    ]


def test_a_setting_whose_seeds_were_computed_at_different_times_comes_back_whole(usual):
    cells = [cell for cell in usual.cells["audit"] if cell.method == "LDFA (literal)"]
    seeds = [(cell, seed) for cell in cells for seed in usual.cell_seeds(cell)]
    assert max(seed for _, seed in seeds) == 29
    assert all(usual.reused(cell, seed).seed == seed for cell, seed in seeds)
