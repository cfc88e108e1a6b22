"""From a claim's comparisons to its verdict, under each reading. See docs/protocol.md."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ldfa._suite.scoring import comparisons as declared
from ldfa._types import Array

LITERAL = "LDFA (literal)"
_PLACE = ["claim", "target", "dataset", "metric"]
_SAME_COMPARISON = [*_PLACE, "higher", "lower", "margin"]
_BY_READING = ["difference", "low", "high", "outcome", "corrected", "wrong_way"]
_SHARES = ((1, "all"), (0.9, "nearly all"), (0.55, "most"), (0.45, "about half"), (0.1, "some"))


def is_about_ldfa(claim: Mapping[str, Any]) -> bool:
    sides = (spec[side]["method"] for spec in claim["comparisons"] for side in ("higher", "lower"))
    return any("LDFA" in declared.as_list(methods) for methods in sides)


def _as_if_literal(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["method"] != "LDFA"].replace({"method": {LITERAL: "LDFA"}})


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's adjusted p-values, which hold the chance of any false finding among them to theirs."""
    rising = p_values.dropna().sort_values()
    return (rising * range(len(rising), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def _corrected(comparisons: pd.DataFrame) -> pd.DataFrame:
    adjusted = comparisons["p"].astype(float).groupby(comparisons["claim"]).transform(holm)
    outcomes = comparisons["outcome"]
    return comparisons.assign(
        corrected=outcomes.mask(adjusted >= 0.05, "unclear"),
        wrong_way=(outcomes == "reversed") & (comparisons["high"].astype(float) < 0),
    )


def _with_room_for(literal: pd.DataFrame, default: pd.DataFrame) -> pd.DataFrame:
    """`default`, with an untested row for each comparison that only the literal reading made."""

    def among(rows: pd.DataFrame, others: pd.DataFrame, key: list[str]) -> Array:
        return rows.set_index(key).index.isin(others.set_index(key).index)

    alone = literal[(literal["outcome"] != "untested") & ~among(literal, default, _SAME_COMPARISON)]
    if alone.empty:
        return default
    alone = alone.drop(columns=["p", *_BY_READING])
    alone = alone.assign(outcome="untested", corrected="untested", wrong_way=False, repeats=0)
    answered = (default["lower"] == declared.no_results("LDFA")) & among(default, alone, _PLACE)
    rank = {claim: place for place, claim in enumerate(default["claim"].unique())}
    both = pd.concat([default[~answered], alone])
    return both.sort_values("claim", key=lambda c: c.map(rank), kind="stable", ignore_index=True)


def compare(claims: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for every comparison, with its outcome under the literal reading in further columns."""
    ours = {name: claim for name, claim in claims.items() if is_about_ldfa(claim)}
    literal = _corrected(declared.compare(ours, {t: _as_if_literal(s) for t, s in tables.items()}))
    default = _with_room_for(literal, _corrected(declared.compare(claims, tables)))
    literal = literal.drop_duplicates(_SAME_COMPARISON)[[*_SAME_COMPARISON, *_BY_READING]]
    literal = literal.rename(columns={name: f"literal_{name}" for name in _BY_READING})
    as_text = {"higher": object}  # it is all NaN if nothing was tested
    both = default.astype(as_text).merge(literal.astype(as_text), how="left", on=_SAME_COMPARISON)
    for name in ("literal_outcome", "literal_corrected"):
        unanswered = both["claim"].isin(ours).map({True: "untested", False: ""})
        both[name] = both[name].astype(object).where(both[name].notna(), unanswered)
    return both


def _verdict(outcomes: pd.Series) -> str:
    if (outcomes == "reversed").any():
        return "contradicted"
    if (outcomes == "untested").any() or outcomes.empty:
        return "untested"
    return "supported" if (outcomes == "holds").all() else "inconclusive"


def _in_words(outcomes: pd.Series, wrong_way: pd.Series) -> str:
    """What tells a claim that fails in one place from one that fails everywhere."""
    if not (tested := (outcomes != "untested").sum()):
        return ""
    holding, wrong = (outcomes == "holds").sum(), wrong_way.eq(True).sum()
    few = "almost none" if holding else "none"
    share = next((word for least, word in _SHARES if holding >= least * tested), few)
    counts = {
        "the wrong way": wrong,
        "short of our margin": (outcomes == "reversed").sum() - wrong,
        "unclear": (outcomes == "unclear").sum(),
    }
    rest = "".join(f"; {count} {kind}" for kind, count in counts.items() if count)
    return f"holds in {share} ({declared.tally(outcomes)}){rest}"


def _cautions(own: pd.DataFrame) -> str:
    reasons = {"near_chance": "scores near chance", "unequal_dimensions": "unequal dimensions"}
    counts = {reason: own[column].eq(True).sum() for column, reason in reasons.items()}
    return "; ".join(f"{reason} in {n} of {len(own)}" for reason, n in counts.items() if n)


def _under_the_literal_reading(own: pd.DataFrame) -> dict[str, Any]:
    verdict = _verdict(own["literal_outcome"])
    both_tested = "untested" not in (verdict, _verdict(own["outcome"]))
    return {
        "literal_verdict": verdict,
        "literal_corrected_verdict": _verdict(own["literal_corrected"]),
        "literal_in_words": _in_words(own["literal_outcome"], own["literal_wrong_way"]),
        "readings_agree": ("yes" if verdict == _verdict(own["outcome"]) else "no") * both_tested,
    }


def verdicts(claims: Mapping[str, Any], comparisons: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, claim in claims.items():
        own = comparisons[comparisons["claim"] == name]
        stand_ins = own["source"][own["stands_in_for"].fillna("") != ""].unique()
        literal = _under_the_literal_reading(own)
        rows.append(
            {
                "claim": name,
                "verdict": _verdict(own["outcome"]),
                "hold": (own["outcome"] == "holds").sum(),
                "reversed": (own["outcome"] == "reversed").sum(),
                "comparisons": len(own),
                "repeats": own["repeats"].min() if len(own) else 0,
                "targets": " ".join(own["target"].unique()),
                "stand_ins": "; ".join(stand_ins),
                "statement": claim["statement"],
                "section": claim.get("section", ""),
                "corrected_verdict": _verdict(own["corrected"]),
                "in_words": _in_words(own["outcome"], own["wrong_way"]),
                **(literal if is_about_ldfa(claim) else dict.fromkeys(literal, "")),
                "cautions": _cautions(own),
            }
        )
    return pd.DataFrame(rows)
