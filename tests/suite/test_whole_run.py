"""The record of a plain run, and publishing it beside the extras."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from ldfa._suite.publishing.whole_run import publish_run
from ldfa._suite.scoring.tables import read_table
from ldfa._suite.sittings import Sitting

SETTINGS = {"extras": False, "reuse": "nothing", "repeats": 2, "first_seed": 0}
SITTING = SETTINGS | {"commit": "abc", "stored_runs": 0}


def test_sittings_add_up_and_count_the_time_of_their_jobs(tmp_path):
    def recorded():
        return json.loads((tmp_path / "run.json").read_text())

    Sitting(tmp_path, SETTINGS, cores=2).end(finished=False)
    before = recorded()
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/one.json").touch()
    sitting = Sitting(tmp_path, SETTINGS, cores=2)
    busy = "import time\nwhile time.process_time() < 1.1: pass"
    subprocess.run([sys.executable, "-c", busy], check=True)
    sitting.end(finished=True)
    first, second = (after := recorded())["sittings"]
    assert (before["finished"], after["finished"]) == (False, True)
    assert (first["stored_runs"], second["stored_runs"]) == (0, 1)
    assert second["core_seconds"] >= first["core_seconds"] + 1  # Here both are one process.
    assert after["wall_seconds"] == before["wall_seconds"] + second["wall_seconds"]


def write_target(folder, values, commit, seconds):
    folder.mkdir()
    place = {"study": "main", "dataset": "d", "source": "D", "setting": "", "stands_in_for": ""}
    rows = (
        place | {"method": m, "repeat": s, "value": v} for m, v in values.items() for s in (0, 1)
    )
    pd.DataFrame(rows).to_csv(folder / "fig13.csv", index=False)
    run = {"study": "main", "draw": {"dataset": "d"}, "setting": "", "features": {}}
    maker = {"commit": commit, "seeds": [0, 1]} | ({"seconds": seconds} if seconds else {})
    settings = [run | {"method": m, "estimator": m, "made_by": [maker]} for m in values]
    record = {"commit": commit, "core_seconds": 14, "settings": settings}
    (folder / "fig13.provenance.json").write_text(json.dumps(record))


def published_after(tmp_path, sittings, finished=True):
    results, published = tmp_path / "own", tmp_path / "published"
    write_target(published, {"LDFA": 0.1, "UMAP": 0.2, "PCA": 0.3}, "old", None)
    write_target(results, {"PCA": 0.6, "LDFA": 0.5}, "abc", [3, 4])
    (results / "table1.csv").write_text("dataset\nd\n")
    run = {"commit": sittings[-1]["commit"], "wall_seconds": 9, "finished": finished}
    (results / "run.json").write_text(json.dumps(run | {"sittings": sittings}))
    publish_run(results, published, ["fig13"], repeats=2)
    return published


def test_a_whole_run_replaces_its_own_rows_and_keeps_the_extras(tmp_path):
    folder = published_after(tmp_path, [SITTING, SITTING | {"stored_runs": 5}])
    assert list(read_table(folder / "fig13.csv")["value"]) == [0.5, 0.5, 0.2, 0.2, 0.6, 0.6]
    record = json.loads((folder / "fig13.provenance.json").read_text())
    commits = {row["method"]: row["made_by"][0]["commit"] for row in record["settings"]}
    assert commits == {"LDFA": "abc", "UMAP": "old", "PCA": "abc"}
    assert (record["core_seconds"], record["untimed_runs"]) == (14, 2)
    assert json.loads((folder / "run.json").read_text())["core_seconds_by_target"] == {"fig13": 14}
    assert (folder / "table1.csv").is_file()


@pytest.mark.parametrize(
    ("change", "finished", "said"),
    [
        ({}, False, "has not finished"),
        ({"commit": "abd"}, True, "several commits"),
        ({"stored_runs": 1}, True, "stored runs"),
        ({"reuse": "published"}, True, "reused"),
        ({"repeats": 1}, True, "seeds 0 to 1"),
    ],
)
def test_a_run_that_is_not_whole_is_refused(tmp_path, change, finished, said):
    with pytest.raises(SystemExit, match=said):
        published_after(tmp_path, [SITTING | change, SITTING], finished)
    assert set(read_table(tmp_path / "published/fig13.csv")["value"]) == {0.1, 0.2, 0.3}
