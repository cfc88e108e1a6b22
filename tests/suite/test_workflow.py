"""The workflow as a user runs it, on a copy of the project and a config of a few jobs."""

import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
import yaml

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workflow")]

TINY = {
    "batch_by": "method",
    "targets": {
        "local_structure": {"studies": {"main": {"datasets": []}}},
        "fig09": {"studies": {"main": {"methods": ["PCA"], "additions": []}}},
        "fig13": {
            "studies": {
                "main": {"datasets": ["mnist"], "methods": ["PCA", "LLE"], "additions": []}
            },
            "stated": False,
        },
    },
}
TABLE = "results/quick/fig13.csv"


def change_lle(folder, method):
    (folder / "tiny.yaml").write_text(yaml.safe_dump(TINY | {"methods": {"LLE": method}}))


def embeddings_redone(output):
    return set(re.findall(r"output: results/quick/scores/(\S+)\.json", output))


@pytest.fixture(scope="module")
def finished(copy_of_the_project, snakemake):
    folder = copy_of_the_project()
    (folder / "tiny.yaml").write_text(yaml.safe_dump(TINY))
    assert embeddings_redone(snakemake(folder, "fig13")) == {
        "fig13/pca/1000",
        "fig13/lle/1000",
    }
    return folder


@pytest.fixture
def project(finished, tmp_path):
    return Path(shutil.copytree(finished, tmp_path / "project"))


def test_a_second_run_does_nothing_with_the_data_folder_respelt_and_the_tool_edited(
    snakemake, project
):
    for file in (project / "ldfa/_tool").rglob("*.py"):
        file.write_text("raise ImportError\n")
    respelt = ["--config", "data_dir=./data/", "verify_checksums=false"]
    assert "Nothing to be done" in snakemake(project, "fig13", *respelt)
    columns = set(pd.read_csv(project / TABLE).columns)
    assert columns >= {"dataset", "method", "setting", "repeat", "metric", "value"}


def test_a_deleted_table_and_a_figure_that_shares_an_embedding_compute_nothing(snakemake, project):
    (project / TABLE).unlink()
    stored = {file: file.stat().st_mtime for file in project.glob("results/quick/runs/*.npz")}
    assert embeddings_redone(snakemake(project, "results/quick/fig09.csv", TABLE)) == {
        "fig09/pca/1000"
    }
    assert {
        file: file.stat().st_mtime for file in project.glob("results/quick/runs/*.npz")
    } == stored


def test_only_what_depends_on_a_changed_setting_is_computed(snakemake, project):
    change_lle(project, {"parameters": {"n_neighbors": 9}})
    assert embeddings_redone(snakemake(project, "-n", "fig13")) == {"fig13/lle/1000"}


@pytest.mark.parametrize(
    ("module", "redone"),
    [("baselines/_interpolating.py", {"fig13/lle/1000"}), ("_suite/colours.py", set())],
)
def test_a_changed_module_redoes_what_depends_on_it(snakemake, project, module, redone):
    with (project / "ldfa" / module).open("a") as source:
        source.write("\nEDITED = True\n")
    output = snakemake(project, "-n", "fig13")
    assert embeddings_redone(output) == redone
    assert "rule figure" in output


def test_a_run_killed_while_writing_redoes_only_that_job_and_on_one_thread(snakemake, project):
    # The first time, this estimator's result stalls in the middle of being saved.
    (project / "stalling.py").write_text(
        "import pathlib, time, numpy, ldfa.baselines, threadpoolctl\n"
        "class Stalling(ldfa.baselines.LLE):\n"
        "    def fit_transform(self, X):\n"
        "        if not pathlib.Path('stalled').exists():\n"
        "            numpy.savez = stall\n"
        "        pools = {pool['num_threads'] for pool in threadpoolctl.threadpool_info()}\n"
        "        print('threads', pools | {self.n_jobs})\n"
        "        return super().fit_transform(X)\n"
        "def stall(path, **_):\n"
        "    path.write_bytes(b'half')\n"
        "    pathlib.Path('stalled').touch()\n"
        "    time.sleep(100)\n"
    )
    change_lle(project, {"estimator": "stalling.Stalling"})
    environment = snakemake.environment(project)
    with subprocess.Popen(
        snakemake.command(TABLE), cwd=project, env=environment, stderr=subprocess.DEVNULL
    ) as run:
        while not (project / "stalled").exists():
            assert run.poll() is None
            time.sleep(0.1)
        for process in [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]:
            process.send_signal(signal.SIGKILL)
    assert not (project / "results/quick/scores/fig13/lle/1000.json").exists()
    said = snakemake(project, TABLE)
    assert embeddings_redone(said) == {"fig13/lle/1000"}
    assert "threads:" not in said
    log = project / "results/quick/logs/embed/fig13/lle/1000.log"
    assert "threads {1}" in log.read_text()


def test_a_mistyped_key_stops_the_workflow(snakemake, finished):
    assert "'repeets'" in snakemake(finished, "-n", "--config", "repeets=3", succeeds=False)


def test_a_value_added_to_a_sweep_is_computed_alone(snakemake, project):
    log = project / "results/quick/logs/embed/fig07/npe/1000.log"
    for values, wanted in ([5, 9], "scores/fig07/npe/1000.json"), ([5, 7, 9], "fig07.csv"):
        study = {"datasets": ["mnist"], "methods": ["NPE"], "sweep": {"n_neighbors": values}}
        config = {"batch_by": "method", "targets": {"fig07": {"studies": {"main": study}}}}
        (project / "tiny.yaml").write_text(yaml.safe_dump(config))
        snakemake(project, f"results/quick/{wanted}")
    assert re.findall(r'"n_neighbors": (\d+)', log.read_text()) == ["7"]
    assert list(pd.read_csv(project / "results/quick/fig07.csv")["at_n_neighbors"]) == values


def test_provenance_has_each_runs_defaults_code_and_processor(finished):
    record = json.loads((finished / "results/quick/fig13.provenance.json").read_text())
    pca, lle = record["settings"]
    assert lle["all_parameters"] == {"n_components": 2, "n_neighbors": 12, "ridge": 0.1}
    assert lle["made_by"][0].keys() == {
        "code",
        "commit",
        "processor",
        "packages",
        "reused",
        "seeds",
        "seconds",
    }
    assert lle["made_by"][0]["code"] != pca["made_by"][0]["code"]


def test_a_users_own_table_and_method_join_a_figure_and_an_edit_is_noticed(
    snakemake, project, digits
):
    table = pd.DataFrame(digits[0][:200]).add_prefix("p").assign(digit=digits[1][:200], id=7)
    table.to_csv(project / "mine.csv", sep=";", index=False)
    additions = {
        "datasets": {"mine": {"path": "mine.csv", "read": {"label": "digit"}, "add_to": ["fig13"]}},
        "methods": {"Isomap": {"estimator": "sklearn.manifold.Isomap", "add_to": ["fig13"]}},
    }
    (project / "tiny.yaml").write_text(yaml.safe_dump(TINY | additions))
    assert re.search("Warning: mine.csv: Left out 1 column: .*'id'", snakemake(project, TABLE))
    scores = pd.read_csv(project / TABLE).set_index(["source", "method"])["value"]["mine.csv"]
    assert list(scores.index) == ["PCA", "LLE", "Isomap"]
    assert scores.min() > 0.5
    table[1:].to_csv(project / "mine.csv", index=False)
    assert "features/mine.pixels" in snakemake(project, "-n", TABLE)


def test_an_environment_with_a_space_in_its_path_is_refused_at_the_start(snakemake, project):
    (environment := project / "my venv").symlink_to(sys.prefix)
    line = [environment / "bin/python", *snakemake.command("-n")[1:]]
    run = subprocess.run(line, cwd=project, capture_output=True, text=True)
    assert run.returncode
    assert "holds a space" in run.stdout + run.stderr


def test_conda_environments_are_refused_with_the_way_round(snakemake, finished):
    assert "micromamba create" in snakemake(finished, "-n", "--use-conda", succeeds=False)


def test_a_missing_archive_stops_only_what_needs_it(snakemake, project):
    missing = ["--config", "datasets={birds: {source: photos.NABIRDS}}"]
    (project / "figures/quick/fig13.png").unlink()
    output = snakemake(project, "fig13", "fig14", *missing, succeeds=False)
    assert "Put it at data/nabirds/nabirds.tar.gz" in output
    assert (project / "figures/quick/fig13.png").exists()
    planned = snakemake(project, "-n", "report", *missing)
    assert "fig19" in planned
    assert "results/quick/fig18.csv" not in planned


def test_a_clusters_jobs_are_not_held_to_the_cores_of_the_machine_that_submits(project):
    line = (
        "fig15 --dry-run --profile profiles/slurm --configfile config/open.yaml --config repeats=1"
    )
    command = [sys.executable, "-m", "snakemake", *line.split()]
    said = subprocess.check_output(command, cwd=project, stderr=subprocess.STDOUT, text=True)
    assert "threads: 8" in said
