"""How a row of `claims.csv` is put in words, alike in the picture, the report and the manual."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Claim: TypeAlias = Mapping[str, Any]

QUESTIONS = {
    "stated_": "Does it replicate, against the rivals as stated?",
    "": "Does it survive tuned rivals?",
}
NOT_ON_ITS_DATA = "not tested on the paper's data"
_OUTCOMES = {
    "supported": "supported",
    "contradicted": "contradicted",
    "differs": "depends on the reading",
    "inconclusive": "inconclusive",
    "untested": "untested",
    "stand-ins": NOT_ON_ITS_DATA,
}
_COUNTED = _OUTCOMES | {"differs": "depending on the reading"}


def points_with_interval(outcome: Mapping[str, Any]) -> str:
    difference, low, high = (100 * outcome[name] for name in ("difference", "low", "high"))
    return f"{difference:+.1f} ({low:+.1f} to {high:+.1f})"


def evidence(claim: Claim, prefix: str) -> str:
    """The counts and the effect, under the line-up that `prefix` names."""
    return "; ".join(filter(None, [claim[f"{prefix}in_words"], claim[f"{prefix}effect"]]))


def verdict_in_words(claim: Claim, prefix: str) -> str:
    """The verdict, and whether it rests on stand-ins or changes after Holm's correction."""
    verdict, corrected = claim[f"{prefix}verdict"], claim[f"{prefix}corrected_verdict"]
    said = verdict if corrected == verdict else f"{verdict} ({corrected} after correction)"
    if verdict and claim["stand_ins"]:
        return NOT_ON_ITS_DATA + ("" if verdict == "untested" else f"; on stand-ins, {said}")
    return said


def _outcome(claim: Claim, prefix: str) -> str:
    if claim["stand_ins"]:
        return "stand-ins"
    return "differs" if claim[f"{prefix}readings_agree"] == "no" else claim[f"{prefix}verdict"]


def short_answer(claims: Sequence[Claim]) -> list[dict[str, str]]:
    """For each paper and outcome, the claims that have it under both readings."""
    rows = []
    for paper in dict.fromkeys(claim["paper"] for claim in claims):
        own = [claim for claim in claims if claim["paper"] == paper]
        for outcome, words in _OUTCOMES.items():
            answers = {
                question: ", ".join(c["claim"] for c in own if _outcome(c, prefix) == outcome)
                for prefix, question in QUESTIONS.items()
            }
            if any(answers.values()):
                rows.append({"paper": paper, "outcome": words} | answers)
    return rows


def _counted(claims: Sequence[Claim], prefix: str) -> str:
    counts = Counter(_outcome(claim, prefix) for claim in claims)
    parts = [f"{counts[outcome]} {words}" for outcome, words in _COUNTED.items() if counts[outcome]]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def answer_in_sentences(claims: Sequence[Claim]) -> list[str]:
    """Of the first paper's claims: how they fare against each line-up, and what is left over."""
    own = [claim for claim in claims if claim["paper"] == claims[0]["paper"]]
    tested = [claim for claim in own if not claim["stand_ins"]]
    changed = [c["claim"] for c in tested if _outcome(c, "") != _outcome(c, "stated_")]
    paper, sentences = f" about {own[0]['paper']}" if own and own[0]["paper"] else "", []
    if tested:
        sentences += [
            f"Against the rivals as stated, the {len(tested)} claims{paper} come out as "
            f"{_counted(tested, 'stated_')}.",
            f"Tuned rivals change {', '.join(changed)}, which leaves {_counted(tested, '')}."
            if changed
            else "Tuned rivals change none of those outcomes.",
        ]
    others = [claim for claim in claims if claim not in own]
    rest = (
        [f"{len(own) - len(tested)} more are {NOT_ON_ITS_DATA}"] if len(own) > len(tested) else []
    )
    rest += [f"the other paper's come out as {_counted(others, '')}"] if others else []
    return sentences + ([f"Beyond those, {', and '.join(rest)}."] if rest else [])
