"""From a claim's comparisons to its conclusion, and what that depends on. See docs/protocol.md."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from ldfa._suite.scoring import comparisons as declared
from ldfa._suite.scoring.set_ups import MAIN, SetUp

NOT_ON_ITS_DATA = "not tested on the paper's data"
UNTESTED = "untested"
_PANEL = ["target", "dataset", "metric"]
_SAME_COMPARISON = ["claim", *_PANEL, "higher", "lower", "margin"]


class Judgement(NamedTuple):
    """Three tables, which are stored under these names."""

    claims: pd.DataFrame  # a row a claim
    set_ups: pd.DataFrame  # a row for each claim and each set-up that bears on it
    comparisons: pd.DataFrame  # a row for each comparison in each of those


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's adjusted p-values, which hold the chance of any false finding among them to theirs."""
    rising = p_values.dropna().sort_values()
    return (rising * range(len(rising), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def _bears_on(claim: Mapping[str, Any], set_up: SetUp, main: SetUp) -> bool:
    return set_up is main or any(
        set_up.rows_for(spec["target"], method) != main.rows_for(spec["target"], method)
        for spec in claim["comparisons"]
        for side in ("higher", "lower")
        for method in declared.as_list(spec[side]["method"])
    )


def _compared(
    name: str, claim: Mapping[str, Any], tables: Mapping[str, pd.DataFrame], set_up: SetUp
) -> pd.DataFrame:
    """A claim's comparisons in one set-up, with their outcomes after Holm's correction too."""
    scores = {spec["target"]: set_up.table(spec["target"], tables) for spec in claim["comparisons"]}
    found = declared.compare(
        {name: claim}, {t: own for t, own in scores.items() if own is not None}
    )
    found = found.drop_duplicates(_SAME_COMPARISON)
    return found.assign(
        target=found["target"].replace(set_up.tables),
        corrected=found["outcome"].mask(holm(found["p"].astype(float)) >= 0.05, "unclear"),
        wrong_way=(found["outcome"] == "reversed") & (found["high"].astype(float) < 0),
    )


def _strict_verdict(outcomes: pd.Series) -> str:
    if (outcomes == "reversed").any():
        return "contradicted"
    if (outcomes == UNTESTED).any() or outcomes.empty:
        return UNTESTED
    return "supported" if (outcomes == "holds").all() else "inconclusive"


def _against_every_rival(outcomes: pd.Series) -> str:
    """A method is best in a panel only if it beats every rival there, and one reverses it."""
    words = {"supported": "holds", "contradicted": "reversed", "inconclusive": "unclear"}
    return words.get(_strict_verdict(outcomes), UNTESTED)


def _counted(claim: Mapping[str, Any], own: pd.DataFrame) -> pd.DataFrame:
    """The corrected outcome and the difference of each comparison, or else of each panel."""
    if not claim.get("best"):
        return own[["corrected", "difference"]]
    panels = own.astype({"difference": float}).groupby(_PANEL, sort=False)
    return panels.agg({"corrected": _against_every_rival, "difference": "min"})


def _conclusion(outcomes: pd.Series) -> str:
    if (outcomes == UNTESTED).any() or outcomes.empty:
        return UNTESTED
    holding, reversals = (outcomes == "holds").sum(), (outcomes == "reversed").sum()
    if 2 * holding > len(outcomes):
        return "holds" if holding == len(outcomes) else "holds in part"
    return "fails" if reversals > holding else "unclear"


def _in_words(outcomes: pd.Series, unit: str) -> str:
    """What tells a claim that fails in one place from one that fails everywhere."""
    if not (tested := (outcomes != UNTESTED).sum()):
        return ""
    counts = {kind: (outcomes == kind).sum() for kind in ("reversed", "unclear")}
    rest = "".join(f", {count} {kind}" for kind, count in counts.items() if count)
    rest += ", others untested" if tested < len(outcomes) else ""
    return f"{(outcomes == 'holds').sum()} of {tested} {unit} hold{rest}"


def _effect(differences: pd.Series) -> str:
    """The median difference and the extremes, in points."""
    points = (100 * differences.astype(float).dropna()).round(7)
    if points.empty:
        return ""
    return f"{points.median():+.1f} ({points.min():+.1f} to {points.max():+.1f})"


def _in_a_set_up(claim: Mapping[str, Any], own: pd.DataFrame) -> dict[str, Any]:
    counted = _counted(claim, own)
    return {
        "conclusion": _conclusion(counted["corrected"]),
        "effect": _effect(counted["difference"][counted["corrected"] != UNTESTED]),
        "in_words": _in_words(
            counted["corrected"], "panels" if claim.get("best") else "comparisons"
        ),
        "verdict": _strict_verdict(own["outcome"]),
        "corrected_verdict": _strict_verdict(own["corrected"]),
        "hold": (own["outcome"] == "holds").sum(),
        "reversed": (own["outcome"] == "reversed").sum(),
        "comparisons": len(own),
        "repeats": own["repeats"].min() if len(own) else 0,
    }


def _cautions(own: pd.DataFrame) -> str:
    reasons = {"near_chance": "scores near chance", "unequal_dimensions": "unequal dimensions"}
    counts = {reason: own[column].eq(True).sum() for column, reason in reasons.items()}
    return "; ".join(f"{reason} in {n} of {len(own)}" for reason, n in counts.items() if n)


def _without_each(claim: Mapping[str, Any], own: pd.DataFrame, conclusion: str) -> str:
    """Whether a conclusion hinges on a score that the paper may not have used."""
    if not (metrics := claim.get("doubtful_metrics", [])) or conclusion == UNTESTED:
        return ""
    rest = {m: _conclusion(_counted(claim, own[own["metric"] != m])["corrected"]) for m in metrics}
    changes = [f"Without {m}: {other}." for m, other in rest.items() if other != conclusion]
    return " ".join(changes) or f"The conclusion stands without any one of {', '.join(metrics)}."


def _claim_row(
    claim: Mapping[str, Any], own: pd.DataFrame, main: Mapping[str, Any], others: list[dict]
) -> dict[str, Any]:
    """`own` is the claim's comparisons in the main set-up, and the rest its rows of `set_ups`."""
    outcome = main["conclusion"]
    stand_ins = "; ".join(own["source"][own["stands_in_for"].fillna("") != ""].unique())
    changes = [row for row in others if row["conclusion"] not in (outcome, UNTESTED)]
    depends_on = (f"{row['choice']} ({row['conclusion']})" for row in changes)
    return {
        "claim": main["claim"],
        "conclusion": NOT_ON_ITS_DATA if stand_ins else outcome,
        "depends_on": "" if outcome == UNTESTED else "; ".join(depends_on),
        "left_open": "; ".join(row["choice"] for row in others if row["conclusion"] == UNTESTED),
        "on_stand_ins": outcome if stand_ins else "",
        **{
            key: value
            for key, value in main.items()
            if key not in ("set_up", "choice", "conclusion")
        },
        "targets": " ".join(own["target"].unique()),
        "stand_ins": stand_ins,
        "cautions": _cautions(own),
        **{key: claim.get(key, "") for key in ("statement", "paper", "section")},
        "note": f"{claim.get('note', '')} {_without_each(claim, own, outcome)}".strip(),
    }


def judge(
    claims: Mapping[str, Any], tables: Mapping[str, pd.DataFrame], set_ups: Mapping[str, SetUp]
) -> Judgement:
    """Every claim's conclusion in the main set-up, and in each other one that bears on it."""
    claim_rows, set_up_rows, comparisons = [], list[dict[str, Any]](), []
    for name, claim in claims.items():
        found = {
            title: _compared(name, claim, tables, set_up)
            for title, set_up in set_ups.items()
            if _bears_on(claim, set_up, set_ups[MAIN])
        }
        rows = {
            title: {"claim": name, "set_up": title, "choice": set_ups[title].choice}
            | _in_a_set_up(claim, own)
            for title, own in found.items()
        }
        set_up_rows += rows.values()
        claim_rows.append(_claim_row(claim, found[MAIN], rows.pop(MAIN), list(rows.values())))
        for title, own in found.items():
            comparisons += [{"claim": name, "set_up": title} | r for r in own.to_dict("records")]
    return Judgement(*map(pd.DataFrame, (claim_rows, set_up_rows, comparisons)))
