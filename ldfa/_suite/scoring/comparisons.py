"""The paired comparisons that a claim declares, from the tables alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ldfa._suite.scoring.settings import SWEPT, as_text

MIN_REPEATS = 3
NEAR_CHANCE = 0.05
_COMPARISON_COLUMNS = [
    "claim", "target", "dataset", "source", "metric", "higher", "lower", "margin", "repeats",
    "difference", "low", "high", "outcome", "stands_in_for", "p", "near_chance",
    "unequal_dimensions",
]  # fmt: skip


class _Scores(NamedTuple):
    """One method's scores in one setting, on one data set and by one metric."""

    place: Mapping[str, Any]  # the columns of its first row
    by_repeat: dict[int, float]
    lead_over_chance: float


class _Pair(NamedTuple):
    """The two sides of a comparison, each with a name and a value for every repeat."""

    higher: str
    lower: str
    higher_values: dict[int, float]
    lower_values: dict[int, float]
    cautions: dict[str, bool]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _by_panel(table: pd.DataFrame) -> dict[tuple[str, str], list[_Scores]]:
    """A table's scores by data set and metric, read once, as hundreds of set-ups look them up."""
    grouped = defaultdict(list)
    for row in table.to_dict("records"):
        place = row["dataset"], row["metric"], row["study"], row["method"], row["setting"]
        grouped[place].append(row)
    panels = defaultdict(list)
    for (dataset, metric, *_), rows in grouped.items():
        lead = float(np.mean([row["value"] - row.get("chance", -1) for row in rows]))
        by_repeat = {row["repeat"]: row["value"] for row in rows}
        panels[dataset, metric].append(_Scores(rows[0], by_repeat, lead))
    return panels


def _select(panel: Sequence[_Scores], side: Mapping[str, Any]) -> list[_Scores]:
    """The scores that one side of a comparison names, by method, study and swept values."""
    wanted = {column: as_list(value) for column, value in side.items() if column != "at"}
    for name, values in side.get("at", {}).items():
        wanted[SWEPT + name] = list(map(as_text, as_list(values)))
    return [
        scores
        for scores in panel
        if all(scores.place.get(column) in values for column, values in wanted.items())
    ]


def _distinct(group: Sequence[_Scores], column: str) -> list[Any]:
    return list(dict.fromkeys(scores.place.get(column) for scores in group))


def _describe(group: Sequence[_Scores]) -> str:
    methods, settings = (" or ".join(_distinct(group, name)) for name in ("method", "setting"))
    study = group[0].place["study"]
    details = ": ".join(filter(None, ["" if study == "main" else study, settings]))
    return f"{methods} ({details})" if details else methods


def _values_by_repeat(group: Sequence[_Scores]) -> dict[int, list[float]]:
    values = defaultdict(list)
    for scores in group:
        for repeat, value in scores.by_repeat.items():
            values[repeat].append(value)
    return values


def _cautions(ours: Sequence[_Scores], rival: _Scores) -> dict[str, bool]:
    """Why a difference between these may say little about the methods."""
    our_lead = sum(scores.lead_over_chance for scores in ours) / len(ours)
    methods, widths = (_distinct([*ours, rival], name) for name in ("method", "dimensions"))
    return {
        "near_chance": max(our_lead, rival.lead_over_chance) < NEAR_CHANCE,
        "unequal_dimensions": len(methods) > 1 and len(widths) > 1,
    }


def _means(higher: list[_Scores], lower: list[_Scores], matched: bool) -> Iterator[_Pair]:
    """Pair each run of `lower` with the mean of `higher` in its study or, if `matched`, setting."""
    shared = ("study", "setting") if matched else ("study",)
    for rival in lower:
        ours = _select(higher, {column: rival.place[column] for column in shared})
        if ours and rival not in higher:
            by_repeat = _values_by_repeat(ours)
            means = {repeat: sum(values) / len(values) for repeat, values in by_repeat.items()}
            names = _describe(ours), _describe([rival])
            yield _Pair(*names, means, rival.by_repeat, _cautions(ours, rival))


def _ranges(higher: list[_Scores], lower: list[_Scores]) -> Iterator[_Pair]:
    """How far each method's score moves over a study's settings, for every pair of the sides."""

    def ranges(side: list[_Scores]) -> Iterator[tuple[str, dict[int, float]]]:
        places = ((scores.place["method"], scores.place["study"]) for scores in side)
        for method, study in dict.fromkeys(places):
            by_repeat = _values_by_repeat(_select(side, {"method": method, "study": study}))
            spans = {repeat: max(values) - min(values) for repeat, values in by_repeat.items()}
            yield f"range of {method} over {study}", spans

    for (name, values), (rival_name, rival_values) in product(ranges(higher), ranges(lower)):
        yield _Pair(name, rival_name, values, rival_values, {})


def paired_outcome(differences: ArrayLike, margin: float) -> dict[str, Any]:
    """The mean difference, its 95% Student interval, and where that lies against the margin."""
    values = np.asarray(differences, float)
    count = len(values)
    mean = values.mean() if count else np.nan
    if count < MIN_REPEATS:
        return {"repeats": count, "difference": mean, "outcome": "untested"}
    error = values.std(ddof=1) / np.sqrt(count)
    reach = stdtrit(count - 1, 0.975) * error
    # Rounded, so that an exact tie is one. Without any spread the interval is a point.
    low, high, excess = np.round([mean - reach, mean + reach, mean - margin], 9)
    if low > margin:
        outcome = "holds"
    elif high < margin:
        outcome = "reversed"
    else:
        outcome = "unclear"
    with np.errstate(divide="ignore"):
        p = 2 * stdtr(count - 1, -abs(mean - margin) / error) if excess else 1.0
    found = {"repeats": count, "difference": mean, "low": low, "high": high, "outcome": outcome}
    return found | {"p": p}


def _compare(spec: Mapping[str, Any], panel: Sequence[_Scores]) -> Iterator[dict[str, Any]]:
    """The comparisons that `spec` declares on one data set and by one metric."""
    higher, lower = _select(panel, spec["higher"]), _select(panel, spec["lower"])
    if spec.get("statistic") == "range":
        pairs = list(_ranges(higher, lower))
    else:
        pairs = list(_means(higher, lower, spec.get("matched", False)))
    for pair in pairs:
        repeats = sorted(pair.higher_values.keys() & pair.lower_values.keys())
        differences = [pair.higher_values[seed] - pair.lower_values[seed] for seed in repeats]
        named = {"higher": pair.higher, "lower": pair.lower}
        named |= {column: panel[0].place[column] for column in ("source", "stands_in_for")}
        yield named | pair.cautions | paired_outcome(differences, spec.get("margin", 0.0))
    # A declared comparison that has no rows must not pass in silence.
    absent = [
        method
        for side, found in ((spec["higher"], higher), (spec["lower"], lower))
        for method in as_list(side["method"])
        if method not in _distinct(found, "method")
    ]
    if absent or not pairs:
        missing = "; ".join(dict.fromkeys(absent)) or "these settings"
        yield {"lower": f"no results for {missing}", "repeats": 0, "outcome": "untested"}


def compare(claims: Mapping[Any, Any], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for every comparison of every claim."""
    targets = {spec["target"] for claim in claims.values() for spec in claim["comparisons"]}
    panels = {target: _by_panel(tables[target]) for target in targets & tables.keys()}
    rows = []
    for name, claim in claims.items():
        for spec in claim["comparisons"]:
            for dataset, metric in product(spec["datasets"], spec["metrics"]):
                place = {"claim": name, "target": spec["target"], "dataset": dataset}
                place |= {"metric": metric, "margin": spec.get("margin", 0.0)}
                panel = panels.get(spec["target"], {}).get((dataset, metric), [])
                rows += [place | row for row in _compare(spec, panel)]
    return pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)
