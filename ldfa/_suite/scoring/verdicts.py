"""Judging each claim in all its set-ups, and saying when it holds. See docs/protocol.md."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from ldfa._suite.scoring import conditions
from ldfa._suite.scoring.comparisons import compare
from ldfa._suite.scoring.conclusions import UNTESTED, Comparison, conclusion, holm, summary
from ldfa._suite.scoring.conditions import MAIN, Options

NOT_ON_ITS_DATA = "not tested on the paper's data"
CONFIRMATION = "confirmation"  # the target that repeats a set-up on fresh draws, and that repeat
_SAME_COMPARISON = ["claim", "target", "dataset", "metric", "higher", "lower", "margin"]


class SetUp(NamedTuple):
    """One combination of the options that bear on a claim."""

    name: str
    options: Options
    comparisons: list[dict[str, Any]]  # the claim's, between the methods that this set-up runs

    @property
    def changes(self) -> Options:
        return tuple(option for option in self.options if not option.is_main)

    @property
    def in_words(self) -> str:
        return conditions.in_words(self.changes) if self.changes else "the main set-up"


class Judgement(NamedTuple):
    """Three tables, which are stored under these names."""

    claims: pd.DataFrame  # a row a claim
    set_ups: pd.DataFrame  # a row for each claim and each set-up that bears on it
    comparisons: pd.DataFrame  # a row for each comparison in each of those


class _Judged(NamedTuple):
    """A claim in one set-up."""

    set_up: SetUp
    comparisons: list[Comparison]
    summary: dict[str, Any]

    @property
    def conclusion(self) -> str:
        return self.summary["conclusion"]


def _all_comparisons(
    set_ups: Mapping[str, Sequence[SetUp]], tables: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """Every comparison, also with its outcome after Holm's correction within its set-up."""
    declared = {
        (claim, set_up.name): {"comparisons": set_up.comparisons}
        for claim in set_ups
        for set_up in set_ups[claim]
    }
    found = compare(declared, tables).drop_duplicates(_SAME_COMPARISON)
    adjusted = found["p"].astype(float).groupby(found["claim"], sort=False).transform(holm)
    found.insert(1, "set_up", [set_up for _, set_up in found["claim"]])
    return found.assign(
        claim=[claim for claim, _ in found["claim"]],
        corrected=found["outcome"].mask(adjusted >= 0.05, "unclear"),
        wrong_way=(found["outcome"] == "reversed") & (found["high"].astype(float) < 0),
    )


def _holds_when(judged: Sequence[_Judged]) -> str:
    """The fewest conditions under which a claim holds, and any more under which most of it does."""
    tested = [one for one in judged if one.conclusion != UNTESTED]
    if not tested:
        return ""

    def when(*conclusions: str) -> str:
        wanted = [one.set_up.options for one in tested if one.conclusion in conclusions]
        others = [one.set_up.options for one in tested if one.conclusion not in conclusions]
        return conditions.when(wanted, others)

    clauses = [when("holds")]
    if any(one.conclusion == "holds in part" for one in tested):
        clauses.append(f"at least in part {when('holds', 'holds in part')}")
    if len(tested) < len(judged):
        clauses.append(f"{len(judged) - len(tested)} more not run")
    return "; ".join(clauses)


def _left_open(judged: Sequence[_Judged]) -> str:
    """The fewest conditions that describe the set-ups without results."""
    untested = [one.set_up.options for one in judged if one.conclusion == UNTESTED]
    tested = [one.set_up.options for one in judged if one.conclusion != UNTESTED]
    if not tested:
        return ""
    return "; ".join(map(conditions.in_words, conditions.fewest_conditions(untested, tested)))


def _depends_on(main: _Judged, judged: Sequence[_Judged]) -> str:
    """The options that change the main set-up's conclusion by themselves."""
    if main.conclusion == UNTESTED:
        return ""
    return "; ".join(
        f"{one.set_up.in_words} ({one.conclusion})"
        for one in judged
        if len(one.set_up.changes) == 1 and one.conclusion not in (main.conclusion, UNTESTED)
    )


def _on_fresh_draws(repeated: _Judged | None) -> str:
    if repeated is None or repeated.conclusion == UNTESTED:
        return ""
    found = repeated.summary
    return (
        f"with {repeated.set_up.in_words}: {found['conclusion']}, "
        f"at {found['effect']}; {found['in_words']}"
    )


def _cautions(comparisons: Sequence[Comparison]) -> str:
    reasons = {"near_chance": "scores near chance", "unequal_dimensions": "unequal dimensions"}
    counts = {
        reason: sum(row[column] is True for row in comparisons)
        for column, reason in reasons.items()
    }
    return "; ".join(f"{reason} in {n} of {len(comparisons)}" for reason, n in counts.items() if n)


def _without_each(claim: Mapping[str, Any], main: _Judged) -> str:
    """Say whether the conclusion changes without a metric that the paper may not have used."""
    metrics = claim.get("doubtful_metrics", [])
    if not metrics or main.conclusion == UNTESTED:
        return ""
    changes = []
    for metric in metrics:
        other = conclusion(claim, [row for row in main.comparisons if row["metric"] != metric])
        if other != main.conclusion:
            changes.append(f"Without {metric}: {other}.")
    return " ".join(changes) or f"The conclusion stands without any one of {', '.join(metrics)}."


def _claim_row(claim: Mapping[str, Any], by_set_up: Mapping[str, _Judged]) -> dict[str, Any]:
    main = by_set_up[MAIN]
    judged = [one for name, one in by_set_up.items() if name != CONFIRMATION]
    on_stand_ins = (row for row in main.comparisons if pd.notna(row["stands_in_for"]))
    stand_ins = dict.fromkeys(row["source"] for row in on_stand_ins if row["stands_in_for"])
    margins = sorted({100 * row["margin"] for row in main.comparisons})
    return {
        "conclusion": NOT_ON_ITS_DATA if stand_ins else main.conclusion,
        "holds_when": _holds_when(judged),
        "depends_on": _depends_on(main, judged),
        "left_open": _left_open(judged),
        "on_stand_ins": main.conclusion if stand_ins else "",
        "on_fresh_draws": _on_fresh_draws(by_set_up.get(CONFIRMATION)),
        "must_exceed": " or ".join(f"{margin:g}" for margin in margins) + " points",
        **{key: value for key, value in main.summary.items() if key != "conclusion"},
        "targets": " ".join(dict.fromkeys(row["target"] for row in main.comparisons)),
        "stand_ins": "; ".join(stand_ins),
        "cautions": _cautions(main.comparisons),
        **{key: claim.get(key, "") for key in ("statement", "paper", "section")},
        "note": f"{claim.get('note', '')} {_without_each(claim, main)}".strip(),
    }


def judge(
    claims: Mapping[str, Any],
    tables: Mapping[str, pd.DataFrame],
    set_ups: Mapping[str, Sequence[SetUp]],
) -> Judgement:
    """Every claim's conclusion in each of its set-ups, which are given by the claim's name."""
    comparisons = _all_comparisons({name: set_ups[name] for name in claims}, tables)
    grouped = defaultdict(list)
    for row in comparisons.to_dict("records"):
        grouped[row["claim"], row["set_up"]].append(row)
    choices = [option.choice for name in claims for option in set_ups[name][0].options]
    claim_rows, set_up_rows = [], []
    for name, claim in claims.items():
        by_set_up = {}
        for set_up in set_ups[name]:
            rows: list[Any] = grouped[name, set_up.name]
            judged = _Judged(set_up, rows, summary(claim, rows))
            by_set_up[set_up.name] = judged
            if set_up.name != CONFIRMATION:
                place = {"claim": name, "set_up": set_up.name, "choice": set_up.in_words}
                options = {option.choice: option.name for option in set_up.options}
                set_up_rows.append(place | judged.summary | dict.fromkeys(choices, "") | options)
        claim_rows.append({"claim": name} | _claim_row(claim, by_set_up))
    return Judgement(pd.DataFrame(claim_rows), pd.DataFrame(set_up_rows), comparisons)
