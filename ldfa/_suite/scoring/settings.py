"""How tables and figures name a study's methods and swept settings."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

TUNED_MARK, REUSED_MARK = "†", "‡"
ROLES = ("methods", "additions", "controls")  # the lists in which a study names its methods
SWEPT = "at_"  # begins the name of a swept setting's column


def as_text(value: Any) -> str:
    return "-".join(map(str, value)) if isinstance(value, list) else str(value)


def label(setting: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={as_text(value)}" for name, value in setting.items())


def swept_columns(setting: Mapping[str, Any]) -> dict[str, str]:
    return {f"{SWEPT}{name}": as_text(value) for name, value in setting.items()}


def method_labels(rows: pd.DataFrame) -> dict[str, str]:
    """Each method's name, marked if tuned or reused, with its dimensions if they are unusual."""
    known = rows["dimensions"][rows["dimensions"] != ""]
    usual = known.mode()[0] if len(known) else ""
    labels = {}
    for method, scores in rows.groupby("method", sort=False):
        marks = {TUNED_MARK: "tuned", REUSED_MARK: "reused"}
        parts = [method, *(mark for mark, column in marks.items() if scores[column].ne("").any())]
        widths = scores["dimensions"].unique()
        if len(widths) == 1 and widths[0] not in ("", usual):
            parts.append(f"({widths[0]}-D)")
        labels[method] = " ".join(parts)
    return labels


def study_methods(study: Mapping[str, Any]) -> list[Any]:
    return [method for role in ROLES for method in study.get(role, [])]
