"""Publishing the tables of one whole run, beside the extras that are published already."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ldfa._suite.scoring.provenance import read_provenance, total_time, write_json
from ldfa._suite.scoring.tables import read_table, write_table
from ldfa._suite.sittings import RUN_RECORD

_PLACE = ["study", "dataset", "method", "setting"]


def _check_whole(run: Mapping[str, Any], repeats: int) -> None:
    sittings = run["sittings"]
    faults = {
        "has not finished": not run["finished"],
        "was made at several commits": any(
            sitting["commit"] != run["commit"] for sitting in sittings
        ),
        "was made with uncommitted changes": run["commit"].endswith(("dirty", "unknown")),
        "began with stored runs": sittings[0]["stored_runs"] > 0,
        "reused published scores": any(sitting["reuse"] != "nothing" for sitting in sittings),
        f"is not of seeds 0 to {repeats - 1}": any(
            (sitting["first_seed"], sitting["repeats"]) != (0, repeats) for sitting in sittings
        ),
    }
    found = [fault for fault, applies in faults.items() if applies]
    if found:
        raise SystemExit(f"This run cannot be published whole: it {', and '.join(found)}.")


def _merged_table(fresh: Path, published: Path) -> pd.DataFrame:
    """The run's rows in the places of their published ones, among the rest of those."""
    if not published.is_file():
        return read_table(fresh)
    both = pd.concat([read_table(published), read_table(fresh)], keys=[0, 1], names=["newness"])
    both = both.reset_index("newness").reset_index(drop=True)
    places = both.groupby(_PLACE, sort=False)
    is_newest = both["newness"] == places["newness"].transform("max")
    newest = both.assign(order=places.ngroup())[is_newest]
    return newest.sort_values("order", kind="stable").drop(columns=["newness", "order"])


def _merged_provenance(fresh: Mapping[str, Any], published: Path) -> dict[str, Any]:
    earlier = read_provenance(published)["settings"] if published.is_file() else []
    by_place = {
        (row["study"], row["draw"]["dataset"], row["method"], row["setting"]): row
        for row in [*earlier, *fresh["settings"]]
    }
    settings = list(by_place.values())
    return dict(fresh) | total_time(settings) | {"settings": settings}


def publish_run(results: Path, folder: Path, targets: Sequence[str], repeats: int) -> str:
    """Publish these targets, Table I and the times, and say so."""
    if not (results / RUN_RECORD).is_file():
        raise SystemExit(f"Plain `snakemake` has not been run into {results}.")
    run = json.loads((results / RUN_RECORD).read_text())
    _check_whole(run, repeats)
    provenance = {name: read_provenance(results / f"{name}.provenance.json") for name in targets}
    for name, fresh in provenance.items():
        for table in (f"{name}.csv", f"{name}.points.csv"):
            if (results / table).is_file():
                write_table(_merged_table(results / table, folder / table), folder / table)
        path = folder / f"{name}.provenance.json"
        write_json(_merged_provenance(fresh, path), path)
    shutil.copy(results / "table1.csv", folder)
    by_target = {name: fresh["core_seconds"] for name, fresh in provenance.items()}
    write_json(run | {"core_seconds_by_target": by_target}, folder / RUN_RECORD)
    return f"Published {len(targets)} tables from a run of {run['wall_seconds'] / 3600:.1f} hours."
