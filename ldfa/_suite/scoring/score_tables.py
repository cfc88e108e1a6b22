"""A target's tidy tables, which are all that its figure and its verdicts read."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

Records: TypeAlias = dict[str, dict[int, dict[str, Any]]]  # by a run's key, then by seed

_FIRST_COLUMNS = ["study", "dataset", "source", "method", "setting", "repeat"]


def read_records(job: Mapping[str, Any]) -> Records:
    @cache
    def batch(path: str) -> dict[str, Any]:
        return json.loads(Path(path).read_text())

    return {
        cell["key"]: {s: batch(cell["scores"].format(seed=s))[cell["key"]] for s in cell["seeds"]}
        for cell in job["cells"]
    }


def _in_order(table: pd.DataFrame, measured: list[str]) -> pd.DataFrame:
    """The columns of the first layout keep their places."""
    leading = _FIRST_COLUMNS + measured
    return table[[*leading, *table.columns.drop(leading)]]


def score_table(job: Mapping[str, Any], records: Records) -> pd.DataFrame:
    rows = (
        cell["place"] | {"repeat": seed, "metric": metric} | record["scores"][metric]
        for cell in job["cells"]
        for seed, record in records[cell["key"]].items()
        for metric in cell["metrics"]
    )
    return _in_order(pd.DataFrame(rows), ["metric", "value", "chance"])


def points_table(job: Mapping[str, Any], records: Records) -> pd.DataFrame:
    """The coordinates of the first seed's maps."""
    seed = job["seeds"][0]
    parts = (
        pd.DataFrame(cell["place"] | {"repeat": seed} | records[cell["key"]][seed]["points"])
        for cell in job["cells"]
    )
    return _in_order(pd.concat(parts, ignore_index=True), ["label", "dim1", "dim2"])
