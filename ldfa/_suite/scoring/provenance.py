"""What made a table: each run's settings, data, code, packages and processor."""

import json
import platform
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

from ldfa._io.files import PathLike, atomic_path
from ldfa._suite.moved_estimators import current_path
from ldfa._suite.origin import origin
from ldfa._suite.records import Record
from ldfa._suite.scoring.score_tables import Entry

# How the photographs' features were made, in the tables whose provenance doesn't say.
_POOLS = {"birds": {"pool": {"classes": 100, "least": 30}}}
_HOG_SIDES = {"birds": 512, "dogs": 256, "caltech": 256}


def _makers(records: Sequence[Record]) -> list[dict[str, Any]]:
    """Each combination of code, packages, commit and processor behind a run, with its seeds.

    A seed's processor time is None if its score was reused from a table that has no times.
    """
    by_maker = defaultdict(list)
    for record in records:
        by_maker[json.dumps(asdict(record.maker))].append(record)
    return [
        json.loads(maker)
        | {"seeds": [record.seed for record in made]}
        | {"seconds": [round(record.seconds, 3) or None for record in made]}
        for maker, made in by_maker.items()
    ]


def total_time(settings: Sequence[Mapping[str, Any]]) -> dict[str, int]:
    """The processor time behind these runs, and how many of them have none on record."""
    seconds = [time for row in settings for maker in row["made_by"] for time in maker["seconds"]]
    return {"core_seconds": round(sum(filter(None, seconds))), "untimed_runs": seconds.count(None)}


def _settings(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    runs: dict[str, tuple[dict[str, Any], list[Record]]] = {}
    for place, _, record in entries:
        run: dict[str, Any] = {name: place[name] for name in ("study", "method", "setting")}
        run |= {name: getattr(record.run, name) for name in ("draw", "estimator", "parameters")}
        run |= {"fits_test_rows": record.run.fits_test_rows, "features": record.data.features}
        run["all_parameters"] = record.all_parameters
        runs.setdefault(json.dumps(run, sort_keys=True), (run, []))[1].append(record)
    return [run | {"made_by": _makers(records)} for run, records in runs.values()]


def write_provenance(entries: Sequence[Entry], path: PathLike) -> None:
    records = [entry.record for entry in entries]
    packages: dict[str, str] = {}
    for record in records:
        if not record.maker.reused:
            packages |= record.maker.packages
    settings = _settings(entries)
    provenance = {
        "commit": origin()["commit"],
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **total_time(settings),
        "seeds": sorted({record.seed for record in records}),
        "hardware": {
            "system": f"{platform.system()} {platform.machine()}",
            "processor": origin()["processor"],
            "cores": psutil.cpu_count(),
            "gigabytes": round(psutil.virtual_memory().total / 1e9),
        },
        "packages": {"python": platform.python_version()} | packages,
        "data": {record.run.draw["dataset"]: record.data.checksums for record in records},
        "settings": settings,
    }
    write_json(provenance, path)


def write_json(content: Mapping[str, Any], path: PathLike) -> None:
    with atomic_path(path) as partial:
        partial.write_text(json.dumps(content, indent=1) + "\n")


def _with_the_sheet_test(row: dict[str, Any]) -> dict[str, Any]:
    """The parameters of an LDFA from before it tested for sheets, in today's terms.

    The defaults then were today's for data that is no sheet, and no published draw is one.
    """
    parameters = row["all_parameters"]
    if "center_codes" not in parameters or "input_radius" in parameters:
        return parameters
    automatic = dict.fromkeys(("neighborhoods", "center_codes", "n_steps", "input_radius"), "auto")
    return parameters | automatic | row["parameters"]


def _from_second_layout(row: dict[str, Any], packages: dict[str, str]) -> dict[str, Any]:
    """Add what a run's entry did not record. Its network is unknown, so it matches no other."""
    dataset, kind = row["draw"]["dataset"], row["draw"]["features"]
    features: dict[str, Any] = dict(_POOLS.get(dataset, {}))
    if kind == "hog":
        features["hog_side"] = _HOG_SIDES[dataset]
    return row | {
        "fits_test_rows": False,
        "features": features,
        # FastLDFA alone had an `n_steps` of None, which stood for no networks.
        "all_parameters": {
            name: value
            for name, value in _with_the_sheet_test(row).items()
            if (name, value) != ("n_steps", None)
        },
        "made_by": [{"code": "", "packages": packages} | maker for maker in row["made_by"]],
    }


def read_provenance(path: PathLike) -> dict[str, Any]:
    """A published table's provenance, in today's layout and with today's paths of estimators."""
    provenance = json.loads(Path(path).read_text())
    settings = [
        row if "features" in row else _from_second_layout(row, provenance["packages"])
        for row in provenance["settings"]
    ]
    for row in settings:
        row["estimator"] = current_path(row["estimator"])
        for maker in row["made_by"]:
            maker.setdefault("seconds", [None] * len(maker["seeds"]))
    return provenance | {"settings": settings}
