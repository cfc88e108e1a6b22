"""How the rows of `claims.csv` are put in words, alike in the report and the manual."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ldfa._suite.scoring.conclusions import UNTESTED
from ldfa._suite.scoring.verdicts import Judgement

Claim: TypeAlias = Mapping[str, Any]

_HOLDING = {"holds", "holds in part"}
_GROUPS = (
    "Holds, at least in part, in every set-up that was run",
    "Turns on a choice",
    "Fails in every set-up that was run",
    "Shown in no set-up, though not always refuted",
    "Not tested",
)


def points_with_interval(outcome: Mapping[str, Any]) -> str:
    difference, low, high = (100 * outcome[name] for name in ("difference", "low", "high"))
    return f"{difference:+.1f} ({low:+.1f} to {high:+.1f})"


def conclusion_in_words(claim: Claim) -> str:
    """The conclusion, with the outcome on any stand-ins beside it."""
    outcome = claim["on_stand_ins"]
    beside = f"; on stand-ins: {outcome}" if outcome not in ("", UNTESTED) else ""
    return claim["conclusion"] + beside


def effect_in_words(claim: Claim) -> str:
    """The effect, with any margin that it must exceed, or with its bound if it is negligible."""
    if "negligible" in (claim["conclusion"], claim["on_stand_ins"]):
        bound = claim["in_words"].rpartition("; ")[2]
        return f"{claim['effect']}; {bound}"
    if not claim["effect"] or claim["must_exceed"] == "0 points":
        return claim["effect"]
    return f"{claim['effect']}; must exceed {claim['must_exceed']}"


def _group(conclusions: set[str]) -> str:
    always, depends, never, unproven, untested = _GROUPS
    if not conclusions:
        return untested
    if conclusions & _HOLDING:
        return always if conclusions <= _HOLDING else depends
    return never if conclusions == {"fails"} else unproven


def claims_by_robustness(judged: Judgement) -> dict[str, list[Any]]:
    """The claims under headings that say how their conclusions vary over the set-ups."""
    conclusions = judged.set_ups.groupby("claim")["conclusion"].agg(set)
    groups: dict[str, list[Any]] = {heading: [] for heading in _GROUPS}
    for claim in judged.claims.to_dict("records"):
        groups[_group(conclusions[claim["claim"]] - {UNTESTED})].append(claim)
    return {heading: claims for heading, claims in groups.items() if claims}


def open_questions(claims: Sequence[Claim]) -> list[str]:
    """What these results cannot answer: the claims without any, and the choices not tried."""
    questions, by_choice = [], defaultdict(list)
    for claim in claims:
        if UNTESTED in (claim["conclusion"], claim["on_stand_ins"]):
            questions.append(f"Whether this is so: {claim['statement']} ({claim['claim']})")
        else:
            for choice in filter(None, claim["left_open"].split("; ")):
                by_choice[choice].append(claim["claim"])
    return questions + [
        f"Whether a conclusion changes with {choice} ({', '.join(names)})"
        for choice, names in by_choice.items()
    ]
