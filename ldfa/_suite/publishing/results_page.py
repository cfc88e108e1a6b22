"""The manual's generated tables."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ldfa._suite.publishing.search_page import SEARCH_TABLES, Development
from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.tables import group_means
from ldfa._suite.scoring.verdicts import Judgement
from ldfa._suite.scoring.wording import conclusion_in_words, points_with_interval

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_MINUTES_WORTH_A_ROW = 5


class Findings(NamedTuple):
    tables: Mapping[str, pd.DataFrame]
    provenance: Mapping[str, Any]
    judged: Judgement
    targets: Mapping[str, Any]
    verification: pd.DataFrame | None = None
    development: Development = Development({}, {})
    whole_run: Mapping[str, Any] | None = None


def _markdown(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return "None, in the published tables."
    table = (
        pd.DataFrame(rows)
        .fillna("")
        .to_markdown(index=False, tablefmt="github", disable_numparse=True)
    )
    # Padded to one width, a table of sentences could not be read as text.
    return re.sub(r"(?<=\|)-{4,}(?=\|)", "---", re.sub(" {2,}", " ", table))


def _link(target: str, findings: Findings) -> str:
    published = target in findings.tables
    return f"[{target}](../figures/published/{target}.png)" if published else target


def _claims(findings: Findings) -> list[dict[str, Any]]:
    rows = []
    for claim in findings.judged.claims.to_dict("records"):
        figure = f"[{claim['claim']}](../figures/published/{claim['targets'].split()[0]}.png)"
        rows.append(
            {
                "the paper says": f"{claim['statement']} {figure}",
                "effect": claim["effect"],
                "conclusion": conclusion_in_words(claim),
                "changes with": claim["depends_on"],
            }
        )
    return rows


def _audit(of_rivals: bool, findings: Findings) -> list[dict[str, Any]]:
    """Each control, against the first method of its study: over all the sets, then on each."""
    if (scores := findings.tables.get("audit")) is None:
        return []
    rows, scores = [], scores[scores["study"].str.startswith("unsaid_") == of_rivals]
    for (name, metric), study in scores.groupby(["study", "metric"], sort=False):
        wide = study.pivot_table("value", ["source", "repeat"], "method", sort=False)
        base, *controls = wide.columns
        title = findings.targets["audit"]["studies"].get(name, {}).get("title")
        subject = f"{base}, {metric}" + (f", {title}" if title and not of_rivals else "")
        for control in controls:
            change = (wide[control] - wide[base]).dropna()
            columns = [
                ("mean", change.groupby("repeat").mean()),
                *change.groupby("source", sort=False),
            ]
            points = {where: points_with_interval(paired_outcome(own, 0)) for where, own in columns}
            rows.append({"of": subject, "control": control} | points)
    return rows


def _peers(findings: Findings) -> pd.DataFrame:
    """The means on each set that was put aside. Those over all have no source."""
    studies = findings.targets["peers"]["studies"]
    aside = {name: "" for name, study in studies.items() if study.get("held_out")}
    return group_means(findings.tables["peers"], aside)


def _rivals(findings: Findings) -> list[dict[str, Any]]:
    """Each method's means over the sets that were put aside."""
    if "peers" not in findings.tables:
        return []
    means = _peers(findings).query("source == ''")
    wide = means.pivot_table("value", "method", "metric", sort=False).round(9)
    shown = wide.map("{:.3f}".format).assign(seconds=wide["seconds"].map("{:.1f}".format))
    return shown.reset_index().to_dict("records")


def _leads(findings: Findings) -> list[dict[str, Any]]:
    """On each set that was put aside, FastLDFA's lead over the rival with the best mean."""
    if "peers" not in findings.tables:
        return []
    leads = {}
    for metric, own in _peers(findings).query("metric != 'seconds'").groupby("metric", sort=False):
        wide = own.pivot_table("value", "source", "method", sort=False)
        best = wide.loc[""].drop("FastLDFA").idxmax()
        points = (100 * (wide["FastLDFA"] - wide[best])).round(9).map("{:+.1f}".format)
        leads[metric] = {"the best rival": best} | points.rename({"": "mean"}).to_dict()
    return pd.DataFrame(leads).rename_axis("set").reset_index().to_dict("records")


def _methods_at_chance(panel: pd.DataFrame) -> list[str]:
    """Those not clearly above chance in some setting. Where there are several, in how many."""
    names = []
    for method, own in panel.groupby("method", sort=False):
        leads = (own["value"] - own["chance"]).groupby([own["study"], own["setting"]])
        outcomes = [paired_outcome(lead, 0)["outcome"] for _, lead in leads]
        if count := sum(outcome in ("unclear", "reversed") for outcome in outcomes):
            share = f" in {count} of {len(outcomes)} settings" if len(outcomes) > 1 else ""
            names.append(f"{method}{share}")
    return names


def _at_chance(findings: Findings) -> list[dict[str, Any]]:
    rows = []
    for target, scores in findings.tables.items():
        panels = scores.query("metric != 'seconds'").groupby(["source", "metric"], sort=False)
        for (source, metric), panel in panels:
            if names := _methods_at_chance(panel):
                place = {"figure": _link(target, findings), "data": source, "score": metric}
                rows.append(place | {"not clearly above chance": "; ".join(names)})
    return rows


def _verified(findings: Findings) -> list[dict[str, Any]]:
    """For each table, how many of its first seed's scores came out the same when computed again."""
    if findings.verification is None:
        return []
    return [
        {
            "table": target,
            "scores": len(own),
            "equal": (own["difference"] == 0).sum(),
            "within tolerance": ((own["outcome"] == "within") & (own["difference"] != 0)).sum(),
            "outside": (own["outcome"] == "outside").sum(),
            "not recomputed": own["value"].isna().sum(),
        }
        for target, own in findings.verification.groupby("target", sort=False)
    ]


def _times(findings: Findings) -> list[dict[str, Any]]:
    """The whole run's processor time by target, longest first. The shortest share a row."""
    if findings.whole_run is None:
        return []
    minutes = pd.Series(findings.whole_run["core_seconds_by_target"]) / 60
    long = minutes[minutes >= _MINUTES_WORTH_A_ROW].sort_values(ascending=False)
    short = minutes.drop(long.index)
    rows = long.to_dict() | ({", ".join(short.index): short.sum()} if len(short) else {})
    return [{"target": name, "core minutes": f"{own:.0f}"} for name, own in rows.items()]


_TABLES: dict[str, Callable[[Findings], list[dict[str, Any]]]] = {
    "claims": _claims,
    "audit": partial(_audit, False),
    "unsaid": partial(_audit, True),
    "verified": _verified,
    "rivals": _rivals,
    "leads": _leads,
    "chance": _at_chance,
    "times": _times,
}


def _rows(name: str, findings: Findings) -> list[dict[str, Any]]:
    return _TABLES[name](findings) if name in _TABLES else SEARCH_TABLES[name](findings.development)


def refill(page: str, findings: Findings) -> str:
    """The page, with a fresh table between each pair of markers."""
    return _BLOCK.sub(lambda m: f"{m[1]}{_markdown(_rows(m[2], findings))}\n\n{m[3]}", page)
