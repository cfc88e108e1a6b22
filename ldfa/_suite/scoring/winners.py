"""Choosing the winner of each method's search, and handing it to that method's runs."""

import csv
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ldfa._suite.records import Run


def choose_winners(job: Mapping[str, Any], tables: Sequence[Any]) -> list[dict[str, Any]]:
    """A row for each value tried. A method's best change is chosen if it gains enough.

    A value's score is its mean in each of the search's targets, which then weigh equally.
    """
    rows = []
    for method, search in job["searches"].items():
        tried = []
        for parameter, candidates in search["parameters"].items():
            study, labels = candidates["study"], candidates["labels"]
            scores = [_mean_score(job, tables, study, label) for label in labels]
            tried += [
                {"method": method, "parameter": parameter, "value": json.dumps(value)}
                | {"score": score, "gain": round(score - scores[candidates["start"]], 9)}
                for value, score in zip(candidates["values"], scores, strict=True)
            ]
        best = max(tried, key=lambda row: row["gain"])
        wins = best["gain"] > 0 and best["gain"] >= search["least_gain"]
        rows += [row | {"chosen": wins and row is best} for row in tried]
    return rows


def _mean_score(job: Mapping[str, Any], tables: Sequence[Any], study: str, label: str) -> float:
    means = []
    for table in tables:
        rows = table[(table["study"] == study) & (table["setting"] == label)]
        values = rows["value"].mask(rows["metric"].isin(job["lower_is_better"]), -rows["value"])
        if len(rows):
            means.append(values.mean())
    return sum(means) / len(means)


def winners_in_words(rows: Sequence[Mapping[str, Any]]) -> str:
    said = dict.fromkeys((row["method"] for row in rows), "no change gained enough to be chosen")
    said |= {
        row["method"]: f"{row['parameter']}={row['value']} gains {100 * row['gain']:.1f} points"
        for row in rows
        if row["chosen"]
    }
    return "\n".join(f"The search for {method}: {outcome}." for method, outcome in said.items())


def with_winner(run: Run, winners: str) -> Run:
    """The run with the setting that its method's search chose. `winners` is `search.csv`."""
    if not run.searched_as:
        return run
    with Path(winners).open(encoding="utf-8", newline="") as file:
        chosen = {
            row["parameter"]: json.loads(row["value"])
            for row in csv.DictReader(file)
            if (row["method"], row["chosen"]) == (run.searched_as, "True")
            and row["parameter"] in run.left_to_search
        }
    return replace(run, parameters=run.parameters | chosen, searched_as="", left_to_search=[])
