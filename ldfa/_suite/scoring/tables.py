"""Reading, writing and summarising tidy tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ldfa._io.files import PathLike, atomic_path
from ldfa._suite.scoring.settings import SWEPT, swept_columns

PUBLISHED = "results/published"
STORED_FIGURES = 6
_LATER_COLUMNS = ("dimensions", "tuned", "reused")
_TEXT_COLUMNS = ("study", "dataset", "source", "method", "setting", "label", "stands_in_for")


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    with atomic_path(path) as partial:
        table.to_csv(partial, index=False, float_format=f"%.{STORED_FIGURES}g")


def _from_first_layout(table: pd.DataFrame) -> pd.DataFrame:
    """Add the columns whose content the first layout held only within its labels."""
    settings = [
        dict(part.split("=", 1) for part in label.split(", ") if "=" in part)
        for label in table["setting"]
    ]
    originals = table["source"].str.extract(r" \(stand-in for (.*)\)$", expand=False)
    swept = pd.DataFrame(map(swept_columns, settings), index=table.index)
    return table.assign(stands_in_for=originals.fillna("")).join(swept.fillna(""))


def read_table(path: PathLike) -> pd.DataFrame:
    """Any table that a release has written, in today's layout."""
    names = pd.read_csv(path, nrows=0).columns
    known_text = (*_TEXT_COLUMNS, *_LATER_COLUMNS)
    text = [name for name in names if name in known_text or name.startswith(SWEPT)]
    table = pd.read_csv(path, keep_default_na=False, dtype=dict.fromkeys(text, str))
    if not {"setting", "source"} <= set(names):  # it is no table of scores or points
        return table
    if "stands_in_for" not in names:
        table = _from_first_layout(table)
    return table.assign(**{name: "" for name in _LATER_COLUMNS if name not in names})


def group_means(scores: pd.DataFrame, group_of_study: Mapping[str, str]) -> pd.DataFrame:
    """Each method's mean on each set, after its group's mean, whose source is empty."""
    # Times get a geometric mean, so that the largest set does not decide alone.
    timed = scores["metric"] == "seconds"
    logged = scores["value"].mask(timed, np.log(scores["value"].where(timed)))
    scores = scores.assign(group=scores["study"].map(group_of_study), value=logged)
    parts = []
    for group, rows in scores.groupby("group", sort=False):
        sets = rows.groupby(["source", "method", "metric"], sort=False)["value"].mean()
        whole = sets.groupby(["method", "metric"], sort=False).mean().reset_index()
        parts.append(whole.assign(source="", group=group))
        parts.append(sets.reset_index().assign(group=group))
    means = pd.concat(parts, ignore_index=True)
    means.loc[means["metric"] == "seconds", "value"] = np.exp(means["value"])
    return means


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """A row a method and setting, with each metric's mean and standard deviation over repeats."""

    def spread(values: pd.Series) -> str:
        return f"{values.mean():.3f}" + (f" ± {values.std():.3f}" if len(values) > 1 else "")

    place = [name for name in ("study", "source", "method", "setting") if name in scores]
    wide = scores.pivot_table("value", place, "metric", spread, fill_value="", sort=False)
    return wide.reset_index().rename_axis(columns=None)
