"""A target's tidy tables, which are all that its figure and its verdicts read."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ldfa._suite.records import Record
from ldfa._suite.scoring.settings import label

_FIRST_COLUMNS = ["study", "dataset", "source", "method", "setting", "repeat"]


class Entry(NamedTuple):
    """A record, with its place in a table and the metrics that the table shows of it."""

    place: Mapping[str, str]
    metrics: Iterable[str]
    record: Record


def _place(cell: Mapping[str, Any], record: Record) -> dict[str, str]:
    """The cell's place, with what only the record knows: its width, and any search's winner."""
    planned, ran = cell["run"], record.run.parameters
    winner = {
        name: ran[name]
        for name in planned["left_to_search"]
        if ran.get(name) != planned["parameters"].get(name)
    }
    return cell["place"] | {
        "dimensions": str(record.all_parameters.get("n_components", "")),
        "tuned": label(cell["tuned"] | winner),
    }


def read_entries(job: Mapping[str, Any]) -> list[Entry]:
    """A table job's records: those that it brings from the published tables, and those computed."""

    @cache
    def batch(path: str) -> dict[str, Any]:
        return json.loads(Path(path).read_text())

    entries = []
    for cell in job["cells"]:
        for seed in cell["seeds"]:
            if seed in cell["reused"]:
                stored = cell["reused"][seed]
            else:
                stored = batch(cell["scores"][seed])[f"{cell['key']}.{seed}"]
            record = Record.from_json(stored)
            entries.append(Entry(_place(cell, record), cell["metrics"], record))
    return entries


def _in_order(table: pd.DataFrame, measured: list[str]) -> pd.DataFrame:
    """The table with its leading columns in the order that every release has had."""
    leading = _FIRST_COLUMNS + measured
    return table[[*leading, *table.columns.drop(leading)]]


def score_table(entries: Iterable[Entry]) -> pd.DataFrame:
    rows = (
        {**place, "repeat": record.seed, "metric": metric, **record.scores[metric]}
        | {"reused": "published" if record.maker.reused else ""}
        for place, metrics, record in entries
        for metric in metrics
    )
    return _in_order(pd.DataFrame(rows), ["metric", "value", "chance"])


def points_table(entries: Iterable[Entry]) -> pd.DataFrame:
    """The coordinates of the first seed's maps."""
    mapped = [entry for entry in entries if entry.record.points]
    first = min(entry.record.seed for entry in mapped)
    parts = (
        pd.DataFrame({**place, "repeat": first, **record.points})
        for place, _, record in mapped
        if record.seed == first
    )
    return _in_order(pd.concat(parts, ignore_index=True), ["label", "dim1", "dim2"])
