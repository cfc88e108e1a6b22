"""The manual's generated tables of the searches, from the scores on development draws."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd

from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.wording import points_with_interval

# The column that a score has, by the end of its target's name and its metric.
_COLUMNS = {
    ("purity", "purity"): "Fig. 13",
    ("accuracy", "1-NN"): "Fig. 17",
    ("lbp", "purity"): "LBP",
    ("hog", "1-NN"): "HOG, 1-NN",
    ("hog", "LDA"): "HOG, LDA",
}
_SHOWN = 6
_PLAINEST = ["nearest", "orthonormal", ""]
_READING = ["neighbourhoods", "constraint", "other change"]


Development: TypeAlias = Mapping[str, pd.DataFrame]  # the scores, by target


def _percent(share: float) -> str:
    # Rounded first, or the last bit of a sum would decide a mean such as 63.15.
    return f"{round(100 * share, 7):.1f}"


def _scores(development: Development, prefix: str) -> pd.DataFrame:
    """The targets named `prefix` and a `part`, as one table with each score's `column`."""
    scores = pd.concat(
        (
            table.assign(part=target.removeprefix(prefix))
            for target, table in development.items()
            if target.startswith(prefix)
        ),
        ignore_index=True,
    )
    columns = [_COLUMNS[key] for key in zip(scores["part"], scores["metric"], strict=True)]
    return scores.assign(column=columns)


def _summary(scores: pd.DataFrame) -> dict[str, str]:
    """One reading's mean in each column, and the share of its axes that single rows take."""
    means = scores.groupby("column")["value"].mean()
    taken = scores.groupby("part")["axes_taken"].mean()
    shown = {column: _percent(means[column]) for column in _COLUMNS.values() if column in means}
    shown["Fig. 13's axes taken"] = f"{taken['purity']:.0%}"
    shown["HOG axes taken"] = f"{taken['hog']:.0%}"
    return shown


def _readings(development: Development) -> list[dict[str, Any]]:
    """The best few readings, and the plainest. The mean weighs the four settings equally."""
    scores = _scores(development, "readings_").query("method == 'LDFA'")
    ranks = scores["at_local_rank"].map(lambda rank: f"rank {rank}" if rank else "")
    change = ranks.mask(scores["at_center_codes"] == "True", "centred")
    readings = scores.groupby([scores["at_neighborhoods"], scores["at_constraint"], change])
    rows: list[dict[str, Any]] = [
        dict(zip(_READING, reading, strict=True))
        | {"mean": of_reading.groupby("part")["value"].mean().mean()}
        | _summary(of_reading)
        for reading, of_reading in readings
    ]
    rows.sort(key=lambda row: -round(row["mean"], 9))
    plainest = [row for row in rows[_SHOWN:] if [row[key] for key in _READING] == _PLAINEST]
    return [row | {"mean": _percent(row["mean"])} for row in rows[:_SHOWN] + plainest]


def _fresh_leads(development: Development) -> list[dict[str, Any]]:
    """LDFA's score minus each control's, paired by draw."""
    scores = _scores(development, "check_")
    leads = {}
    for column in _COLUMNS.values():
        in_column = scores[scores["column"] == column]
        draws = in_column.pivot_table("value", "repeat", "method", sort=False)
        leads[column] = {
            control: points_with_interval(paired_outcome(draws["LDFA"] - draws[control], 0))
            for control in draws.columns.drop("LDFA", errors="ignore")
        }
    table = pd.DataFrame(leads).dropna(axis="columns", how="all")
    return table.rename_axis("LDFA minus").reset_index().to_dict("records")


SEARCH_TABLES = {"readings": _readings, "fresh_leads": _fresh_leads}
