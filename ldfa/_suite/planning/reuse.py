"""The published scores, as records that can stand in for runs with the same settings and data."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ldfa._suite.fingerprints import fingerprint
from ldfa._suite.methods import all_parameters
from ldfa._suite.records import Data, Maker, Record, Run
from ldfa._suite.scoring.provenance import read_provenance
from ldfa._suite.scoring.tables import read_table

_PLACE = ["study", "dataset", "method", "setting"]
_SCORE = ("value", "chance", "axes_taken")
_POINT = ("label", "dim1", "dim2")


def _settings_key(run: Run, parameters: Mapping[str, Any]) -> str:
    return fingerprint([run.draw, run.estimator, parameters, run.fits_test_rows])


def _run_of(row: Mapping[str, Any]) -> Run:
    return Run(row["draw"], row["estimator"], row["parameters"], row["fits_test_rows"])


def _by_place_and_seed(table: pd.DataFrame) -> dict[tuple, list[dict]]:
    groups = defaultdict(list)
    for row in table.to_dict("records"):
        groups[*(row[name] for name in _PLACE), row["repeat"]].append(row)
    return groups


class PublishedTable:
    """One published target. Its scores are read when they are first asked for."""

    def __init__(self, provenance: Path) -> None:
        self.name = provenance.name.partition(".")[0]
        self.provenance = read_provenance(provenance)
        self._folder = provenance.parent

    @cached_property
    def _scores(self) -> dict[tuple, list[dict]]:
        return _by_place_and_seed(read_table(self._folder / f"{self.name}.csv"))

    @cached_property
    def _points(self) -> dict[tuple, list[dict]]:
        path = self._folder / f"{self.name}.points.csv"
        return _by_place_and_seed(read_table(path)) if path.is_file() else {}

    def record(self, row: Mapping[str, Any], seed: int) -> Record | None:
        """The record of one of the provenance's settings, if that seed was published."""
        dataset = row["draw"]["dataset"]
        place = row["study"], dataset, row["method"], row["setting"], seed
        scores = self._scores.get(place)
        # In a stored table, one setting's seeds may lie in several rows.
        maker = next((maker for maker in row["made_by"] if seed in maker["seeds"]), None)
        if not scores or maker is None:
            return None
        record = Record(
            _run_of(row),
            seed,
            row["all_parameters"],
            Data(scores[0]["source"], self.provenance["data"][dataset], row["features"]),
            Maker(maker["code"], maker["packages"], maker["commit"], maker["processor"], True),
            seconds=maker["seconds"][maker["seeds"].index(seed)] or 0.0,
        )
        for score in scores:
            filled = (name for name in _SCORE if score.get(name, "") != "")
            record.scores[score["metric"]] = {name: float(score[name]) for name in filled}
        if points := self._points.get(place):
            record.points = {name: [point[name] for point in points] for name in _POINT}
        return record


class Published:
    """All the tables in a folder and its subfolders, by the settings of their runs."""

    def __init__(self, folder: Path) -> None:
        self._rows = defaultdict(list)
        for table in map(PublishedTable, sorted(folder.rglob("*.provenance.json"))):
            for row in table.provenance["settings"]:
                self._rows[_settings_key(_run_of(row), row["all_parameters"])].append((table, row))

    def _matches(self, run: Run) -> list[tuple[PublishedTable, Mapping[str, Any]]]:
        if run.searched_as:  # Its settings are not known yet.
            return []
        return self._rows.get(_settings_key(run, all_parameters(run)), [])

    def records(self, run: Run, seed: int, target: str) -> Iterator[Record]:
        """The records with this run's settings and seed, on any data, with the target's first."""
        for table, row in sorted(self._matches(run), key=lambda pair: pair[0].name != target):
            if record := table.record(row, seed):
                yield record

    def seconds(self, run: Run) -> float | None:
        """The mean processor time of one seed with this run's settings, if any was recorded."""
        makers = (maker for _, row in self._matches(run) for maker in row["made_by"])
        times = [seconds for maker in makers for seconds in maker["seconds"] if seconds]
        return sum(times) / len(times) if times else None
