"""Changed data is noticed, damaged files cost only time, and settings arrive as they were meant."""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from snakemake.cli import parse_args
from snakemake.utils import update_config

from ldfa._suite.data import checksums
from ldfa._suite.data.damage import discard_damaged
from ldfa._suite.data.downloads import paths_to_read
from ldfa._suite.data.features import write_features
from ldfa._suite.data.receipts import write_receipt
from ldfa._suite.planning.config import read_config, with_exponents_read
from ldfa._suite.planning.datasets import Datasets
from ldfa._suite.planning.job_settings import embed_job
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.resources import embed_gpus
from ldfa._suite.scoring.stored_runs import run_batch

ROOT = Path(__file__).parents[2]


def datasets():
    config = {"data_dir": "data", "skip": [], "datasets": {"mine": {"path": "scans"}}}
    return Datasets(config, "results")


def take_receipt(data, name="mine"):
    Path(receipt := data.receipt(name)).parent.mkdir(parents=True, exist_ok=True)
    write_receipt(checksums.current_checksums(data.source(name), data.folder, receipt), receipt)


def marks():
    return [Path(marker).read_text() for marker in datasets().change_marker("mine")]


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A folder of scans, one of whose classes is a link, and its receipt."""
    for name in ("first/scans/a/1.bmp", "first/scans/a/2.bmp", "elsewhere/3.bmp"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name[-5])
    (tmp_path / "first/scans/b").symlink_to(tmp_path / "elsewhere")
    monkeypatch.chdir(tmp_path / "first")
    take_receipt(datasets())


def overwrite(name):
    """Other content, with the same size and time, as `cp -p` may leave."""
    before = Path(name).stat()
    Path(name).write_text(chr(ord(Path(name).read_text()) + 1))
    os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        lambda: overwrite("scans/a/1.bmp"),
        lambda: overwrite("../elsewhere/3.bmp"),
        lambda: Path("scans/a/2.bmp").rename("scans/b/2.bmp"),
        lambda: Path("results/sources/mine.json").unlink(),
    ],
    ids=["overwritten", "behind a link", "in another class", "no receipt"],
)
def test_any_change_of_the_data_is_noticed(study, change):
    Path("scans/a/1.bmp").touch()
    Path("scans/.DS_Store").touch()
    assert marks() == []
    change()
    assert marks()


def test_each_change_leaves_another_mark(study):
    overwrite("scans/a/1.bmp")
    first = marks()
    take_receipt(datasets())
    assert marks() == first
    overwrite("scans/a/1.bmp")
    assert marks() != first


def test_data_at_rest_is_not_read_again_until_it_is_written_to(study, monkeypatch):
    monkeypatch.setattr(checksums, "_TICK_SECONDS", 0)
    assert marks() == []
    with monkeypatch.context() as patch:
        patch.setattr(checksums, "digest", lambda *_: pytest.fail("The data was read."))
        assert marks() == []
    changed = Path("scans/a/1.bmp").stat().st_ctime_ns
    while Path("scans/a/1.bmp").stat().st_ctime_ns == changed:
        overwrite("scans/a/1.bmp")
    assert marks()


def test_a_copied_study_watches_and_reads_the_copy(study, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(tmp_path / "first", tmp_path / "second", symlinks=True))
    overwrite("../first/scans/a/1.bmp")
    assert marks() == []
    overwrite("scans/a/2.bmp")
    assert marks()
    assert paths_to_read(datasets().source("mine"), Path("data")) == [tmp_path / "second/scans"]


def plan_with(compared, **changes):
    config = read_config(ROOT / "config", "quick")
    study = {"plot": "comparison", "datasets": ["olivetti"], "metrics": ["purity"]}
    target = {"title": "", "caption": "", "studies": {"main": study | {"methods": compared}}}
    update_config(config, {"batch_by": "method", "targets": {"mine": target}} | changes)
    plan = Plan(config, ["mine"], ROOT)
    return plan, [batch for batch in plan.batches if batch.startswith("mine/")]


def test_a_store_that_is_damaged_or_cannot_be_written_gives_the_same_scores(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    plan, (batch, *_) = plan_with(["PCA"])
    take_receipt(plan.data, "olivetti")
    Path(plan.results, "features").mkdir()
    files = plan.data.feature_files("olivetti", "pixels")
    write_features(plan.data.source("olivetti"), [], {"features": "pixels"}, *files)
    job = embed_job(plan, batch)

    def scores_and_embeddings():
        run_batch(job, 1, "scores.json")
        records = json.loads(Path("scores.json").read_text()).values()
        return [record["scores"] for record in records], capsys.readouterr().out.count("Embedded")

    scores, _ = scores_and_embeddings()
    for suffix in ("npz", "json"):
        (stored,) = Path(job["store"]).glob(f"*.{suffix}")
        os.truncate(stored, stored.stat().st_size // 2)
        assert scores_and_embeddings() == (scores, 1)
        assert scores_and_embeddings() == (scores, 0)
    shutil.rmtree(job["store"])
    Path(job["store"]).touch()  # Unlike a folder's mode, this stops root too.
    assert scores_and_embeddings() == (scores, 1)


@pytest.mark.parametrize("share", [0, 0.1, 0.9])
def test_files_between_jobs_are_discarded_if_they_were_cut_short(tmp_path, share):
    for folder in ("features", "draws", "scores"):
        (tmp_path / folder).mkdir()
    for name in ("whole", "cut", ".partial"):
        np.save(tmp_path / f"features/{name}.npy", np.arange(100))
        np.savez(tmp_path / f"draws/{name}.npz", values=np.arange(100))
        (tmp_path / f"scores/{name}.json").write_text(json.dumps(list(range(100))))
    for path in tmp_path.glob("*/[!w]*"):
        os.truncate(path, int(share * path.stat().st_size))
    discard_damaged(tmp_path)
    assert sorted(path.stem for path in tmp_path.glob("*/*")) == [".partial"] * 3 + ["whole"] * 3


@pytest.mark.parametrize(("device", "gpus"), [("cpu", 0), ("cuda", 1), ("cuda:1", 2)])
def test_only_the_jobs_that_use_a_gpu_ask_for_one(device, gpus):
    plan, batches = plan_with(["LDFA", "PCA"], methods={"LDFA": {"parameters": {"device": device}}})
    asked = {batch.split("/")[1]: embed_gpus(plan, batch) for batch in batches}
    assert asked == {"ldfa": gpus, "pca": 0}


@pytest.mark.parametrize("way", ["--profile site", "--profile=site", "SNAKEMAKE_PROFILE"])
@pytest.mark.parametrize(
    ("site", "cores"),
    [({"cores": 999}, 999), ({"jobs": 7}, None), ({"latency-wait": 9}, "all")],
    ids=["cores", "jobs", "neither"],
)
def test_a_profile_holds_however_it_is_chosen(tmp_path, monkeypatch, way, site, cores):
    def settings(*flags):
        monkeypatch.setattr(sys, "argv", ["snakemake", "-s", str(ROOT / "Snakefile"), *flags])
        return parse_args(None)[1]

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    Path("site").mkdir()
    Path("site/config.yaml").write_text(yaml.safe_dump(site | {"keep-going": False}))
    usual = settings()
    assert usual.keep_going
    if way == "SNAKEMAKE_PROFILE":
        monkeypatch.setenv(way, "site")
    chosen = settings() if way == "SNAKEMAKE_PROFILE" else settings(*way.split())
    assert chosen.cores == (usual.cores if cores == "all" else cores)
    assert (chosen.keep_going, chosen.nolock) == (False, True)


def test_exponents_are_numbers_at_any_depth_but_names_stay_text():
    written = """
    name: 1e3
    datasets: {mine: {max_rows: 1e4, read: {label: 2e1}}}
    methods: {M: {parameters: {ridge: 1e-3, rate: 2.5E3, huge: 1e30, kind: "7", init: e3}}}
    sweep: {ridge: [1e-2, -1e+0]}
    """
    parameters = {"ridge": 0.001, "rate": 2500.0, "huge": 1e30, "kind": "7", "init": "e3"}
    meant = {
        "name": "1e3",
        "datasets": {"mine": {"max_rows": 10_000, "read": {"label": "2e1"}}},
        "methods": {"M": {"parameters": parameters}},
        "sweep": {"ridge": [0.01, -1]},
    }
    assert repr(with_exponents_read(yaml.safe_load(written))) == repr(meant)
