"""From a claim's comparisons in one set-up to its conclusion there. See docs/protocol.md."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

UNTESTED = "untested"
Comparison: TypeAlias = Mapping[str, Any]  # a row of comparisons.csv


class _Counted(NamedTuple):
    """A comparison or a panel, as a conclusion counts it."""

    outcome: str
    difference: float


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's adjusted p-values, which bound the chance of any false finding among them all."""
    rising = p_values.dropna().sort_values()
    return (rising * range(len(rising), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def _weakest(outcomes: Sequence[str]) -> str:
    """The outcome of needing all of these to hold, so that one reversal decides."""
    return min(outcomes, key=["reversed", UNTESTED, "unclear", "holds"].index, default=UNTESTED)


def _strict_verdict(outcomes: Sequence[str]) -> str:
    words = {"holds": "supported", "reversed": "contradicted", "unclear": "inconclusive"}
    return words.get(_weakest(outcomes), UNTESTED)


def _is_counted_by_panel(claim: Mapping[str, Any]) -> bool:
    return claim.get("best", False) or claim.get("by_panel", False)


def _counted(claim: Mapping[str, Any], comparisons: Sequence[Comparison]) -> list[_Counted]:
    """Each comparison after correction or, for a claim counted by panel, each panel's weakest."""
    counted = [_Counted(row["corrected"], row["difference"]) for row in comparisons]
    if not _is_counted_by_panel(claim):
        return counted
    panels = defaultdict(list)
    for row, found in zip(comparisons, counted, strict=True):
        panels[row["target"], row["dataset"], row["metric"]].append(found)
    weakest = []
    for panel in panels.values():
        outcomes, differences = zip(*panel, strict=True)
        # Without one of the rivals, the lead over the best is not known.
        outcome = UNTESTED if UNTESTED in outcomes else _weakest(outcomes)
        weakest.append(_Counted(outcome, min(differences)))
    return weakest


def _largest_gain(comparisons: Sequence[Comparison]) -> float:
    """The highest difference that any comparison's interval leaves possible."""
    return max(row["high"] for row in comparisons)


def conclusion(claim: Mapping[str, Any], comparisons: Sequence[Comparison]) -> str:
    """Whether a claim holds, holds in part, fails, or is negligible, unclear or untested."""
    counts = Counter(found.outcome for found in _counted(claim, comparisons))
    if counts[UNTESTED] or not counts:
        return UNTESTED
    if 2 * counts["holds"] > counts.total():
        return "holds" if counts["holds"] == counts.total() else "holds in part"
    if counts["reversed"] > counts["holds"]:
        return "fails"
    if _largest_gain(comparisons) < claim.get("negligible_below", -np.inf):
        return "negligible"
    return "unclear"


def _counts_in_words(counted: Sequence[_Counted], unit: str) -> str:
    """How many hold, are reversed or are unclear, which shows how widely a claim fails."""
    counts = Counter(found.outcome for found in counted)
    tested = counts.total() - counts[UNTESTED]
    if not tested:
        return ""
    parts = [f"{counts['holds']} of {tested} {unit} hold"]
    parts += [f"{counts[kind]} {kind}" for kind in ("reversed", "unclear") if counts[kind]]
    if counts[UNTESTED]:
        parts.append("others untested")
    return ", ".join(parts)


def _effect(counted: Sequence[_Counted]) -> dict[str, Any]:
    """The median difference and its range, in points, as numbers and in words."""
    points = np.round([100 * found.difference for found in counted if found.outcome != UNTESTED], 7)
    if not len(points):
        return {"effect": "", "median": np.nan, "lowest": np.nan, "highest": np.nan}
    median, lowest, highest = np.median(points), points.min(), points.max()
    effect = f"{median:+.1f} (range {lowest:+.1f} to {highest:+.1f})"
    return {"effect": effect, "median": median, "lowest": lowest, "highest": highest}


def summary(claim: Mapping[str, Any], comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """The conclusion in one set-up, with the figures behind it."""
    counted = _counted(claim, comparisons)
    found = conclusion(claim, comparisons)
    outcomes = [row["outcome"] for row in comparisons]
    words = _counts_in_words(counted, "panels" if _is_counted_by_panel(claim) else "comparisons")
    if found == "negligible":
        words += f"; no gain is above {ceil(1000 * _largest_gain(comparisons)) / 10} points"
    return {
        "conclusion": found,
        **_effect(counted),
        "in_words": words,
        "verdict": _strict_verdict(outcomes),
        "corrected_verdict": _strict_verdict([row["corrected"] for row in comparisons]),
        "hold": outcomes.count("holds"),
        "reversed": outcomes.count("reversed"),
        "comparisons": len(comparisons),
        "repeats": min((row["repeats"] for row in comparisons), default=0),
    }
