"""How a row of `claims.csv` is put in words, alike in the picture, the report and the manual."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ldfa._suite.scoring.verdicts import UNTESTED

Claim: TypeAlias = Mapping[str, Any]


def points_with_interval(outcome: Mapping[str, Any]) -> str:
    difference, low, high = (100 * outcome[name] for name in ("difference", "low", "high"))
    return f"{difference:+.1f} ({low:+.1f} to {high:+.1f})"


def conclusion_in_words(claim: Claim) -> str:
    """The conclusion, with the outcome on any stand-ins beside it."""
    outcome = claim["on_stand_ins"]
    beside = f"; on stand-ins: {outcome}" if outcome not in ("", UNTESTED) else ""
    return claim["conclusion"] + beside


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
