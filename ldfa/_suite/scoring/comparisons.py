"""The paired comparisons that a claim declares, from the tables alone."""

import warnings
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ldfa._suite.scoring.settings import SWEPT, as_text

MIN_REPEATS = 3
NEAR_CHANCE = 0.05
_COMPARISON_COLUMNS = [
    *("claim", "target", "dataset", "source", "metric", "higher", "lower", "margin", "repeats"),
    *("difference", "low", "high", "outcome", "stands_in_for"),
    *("p", "near_chance", "unequal_dimensions"),
]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _select(table: pd.DataFrame, side: Mapping[str, Any]) -> pd.DataFrame:
    wanted = {column: as_list(value) for column, value in side.items() if column != "at"}
    for name, values in side.get("at", {}).items():
        wanted[SWEPT + name] = list(map(as_text, as_list(values)))
    for column, values in wanted.items():
        table = table[table[column].isin(values)] if column in table else table[:0]
    return table


def _describe(rows: pd.DataFrame) -> str:
    methods, settings = (" or ".join(rows[name].unique()) for name in ("method", "setting"))
    study = rows["study"].iloc[0]
    details = ": ".join(filter(None, ["" if study == "main" else study, settings]))
    return f"{methods} ({details})" if details else methods


def _cautions(ours: pd.DataFrame, rival: pd.DataFrame) -> dict[str, bool]:
    """Why a difference between these may say little about the methods."""
    leads = [(rows["value"] - rows.get("chance", -1)).mean() for rows in (ours, rival)]
    both = pd.concat([ours, rival])
    unequal = both["method"].nunique() > 1 and len(set(both.get("dimensions", []))) > 1
    return {"near_chance": bool(max(leads) < NEAR_CHANCE), "unequal_dimensions": unequal}


def _means(higher: pd.DataFrame, lower: pd.DataFrame, matched: bool) -> Iterator[tuple]:
    """Each run of `lower`, against the mean of `higher` in its study, or the matching setting."""
    rivals = lower.drop(index=higher.index, errors="ignore")
    for (study, _, setting), rival in rivals.groupby(["study", "method", "setting"], sort=False):
        ours = _select(higher, {"study": study} | ({"setting": setting} if matched else {}))
        if len(ours):
            values = (rows.groupby("repeat")["value"].mean() for rows in (ours, rival))
            yield _describe(ours), _describe(rival), *values, _cautions(ours, rival)


def _ranges(higher: pd.DataFrame, lower: pd.DataFrame) -> Iterator[tuple]:
    """How far each method's score moves over a study's settings, for every pair of the sides."""

    def sides(rows: pd.DataFrame) -> list[tuple[str, pd.Series]]:
        return [
            (f"range of {method} over {study}", group.groupby("repeat")["value"].agg(np.ptp))
            for (method, study), group in rows.groupby(["method", "study"], sort=False)
        ]

    for (name, values), (rival_name, rival_values) in product(sides(higher), sides(lower)):
        yield name, rival_name, values, rival_values, {}


def paired_outcome(differences: pd.Series, margin: float) -> dict[str, Any]:
    """The mean difference, its 95% Student interval, and where that lies against the margin."""
    count, mean = len(differences), differences.mean()
    if count < MIN_REPEATS:
        return {"repeats": count, "difference": mean, "outcome": "untested"}
    with warnings.catch_warnings(action="ignore"):  # that differences are all but equal
        test = stats.ttest_1samp(differences, margin)
    # Rounded, so that an exact tie is one. Without any spread the interval is a point.
    low, high = np.nan_to_num(test.confidence_interval(), nan=mean).round(9)
    outcome = "holds" if low > margin else "reversed" if high < margin else "unclear"
    found = {"repeats": count, "difference": mean, "low": low, "high": high, "outcome": outcome}
    return found | {"p": 1.0 if round(mean - margin, 9) == 0 else test.pvalue}


def _compare(spec: Mapping[str, Any], table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    margin, higher_side, lower_side = spec.get("margin", 0.0), spec["higher"], spec["lower"]
    for dataset, metric in product(spec["datasets"], spec["metrics"]):
        place = {"target": spec["target"], "dataset": dataset, "metric": metric, "margin": margin}
        rows = _select(table, {"dataset": dataset, "metric": metric})
        higher, lower = _select(rows, higher_side), _select(rows, lower_side)
        if spec.get("statistic") == "range":
            pairs = list(_ranges(higher, lower))
        else:
            pairs = list(_means(higher, lower, spec.get("matched", False)))
        for name, rival, values, rival_values, cautions in pairs:
            named = {"higher": name, "lower": rival} | dict(
                rows.iloc[0][["source", "stands_in_for"]]
            )
            yield (
                place | named | cautions | paired_outcome((values - rival_values).dropna(), margin)
            )
        # A declared comparison that has no rows must not pass in silence.
        absent = [
            method
            for side, found in ((higher_side, higher), (lower_side, lower))
            for method in as_list(side["method"])
            if method not in set(found["method"])
        ]
        if absent or not pairs:
            missing = "no results for " + (", ".join(dict.fromkeys(absent)) or "these settings")
            yield place | {"lower": missing, "repeats": 0, "outcome": "untested"}


def compare(claims: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for every comparison of every claim."""
    nothing = pd.DataFrame(
        columns=["study", "dataset", "method", "setting", "repeat", "metric", "value"]
    )
    rows = [
        {"claim": name} | row
        for name, claim in claims.items()
        for spec in claim["comparisons"]
        for row in _compare(spec, tables.get(spec["target"], nothing))
    ]
    return pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)
