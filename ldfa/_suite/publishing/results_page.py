"""The manual's generated tables."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

import pandas as pd

from ldfa._suite.publishing.search_page import SEARCH_TABLES, Development
from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.tables import group_means
from ldfa._suite.scoring.verdicts import CONFIRMATION, Judgement
from ldfa._suite.scoring.wording import claims_by_robustness, effect_in_words, points_with_interval

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_MINUTES_WORTH_A_ROW = 5


class Findings(NamedTuple):
    tables: Mapping[str, pd.DataFrame]
    provenance: Mapping[str, Any]
    judged: Judgement
    targets: Mapping[str, Any]
    verification: pd.DataFrame | None = None
    development: Development = MappingProxyType({})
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


def _claims(findings: Findings) -> list[dict[str, Any]]:
    """Each claim in the main set-up and across all of them, under a heading for its group."""
    rows = []
    for heading, claims in claims_by_robustness(findings.judged).items():
        rows.append({"the paper says": f"**{heading}**"})
        for claim in claims:
            figure = f"[{claim['claim']}](../figures/published/{claim['targets'].split()[0]}.png)"
            stand_ins = ", on stand-ins" if claim["on_stand_ins"] else ""
            conclusion = claim["on_stand_ins"] or claim["conclusion"]
            rows.append(
                {
                    "the paper says": f"{claim['statement']} {figure}{stand_ins}",
                    "it holds": claim["holds_when"],
                    "main set-up": f"{conclusion}: {effect_in_words(claim)}",
                }
            )
    return rows


def _confirmation(findings: Findings) -> list[dict[str, Any]]:
    """On the fresh draws, the lead over the best rival in each panel that a claim names."""
    comparisons = findings.judged.comparisons
    fresh = comparisons[comparisons["set_up"] == CONFIRMATION].dropna(subset="low")
    rows = []
    for metric, panels in fresh.groupby("metric", sort=False):
        closest = panels.loc[panels.groupby("source", sort=False)["difference"].idxmin()]
        leads = {
            row["source"]: f"{points_with_interval(row)}, {row['lower'].partition(' (')[0]}"
            for row in closest.to_dict("records")
        }
        rows.append({"score": metric} | leads)
    return rows


def _mean_with_interval(differences: pd.Series) -> str:
    return points_with_interval(paired_outcome(differences, 0))


def _networks(findings: Findings) -> list[dict[str, Any]]:
    """What each reading gains from its trained networks, in the mean over the data sets."""
    if "audit" not in findings.tables:
        return []
    rows = []
    for (_, metric), study in findings.tables["audit"].groupby(["study", "metric"]):
        means = study.pivot_table("value", "repeat", "method", sort=False)
        base = means.columns[0]
        gains = {
            f"over {kind.lower()}": _mean_with_interval(means[base] - means[method])
            for kind in ("Untrained networks", "No networks")
            for method in means.columns
            if method.startswith(kind)
        }
        if gains:
            rows.append({"reading": base, "score": metric, "draws": len(means)} | gains)
    return sorted(rows, key=lambda row: (row["reading"], row["score"] != "purity"))


def _audit(of_rivals: bool, findings: Findings) -> list[dict[str, Any]]:
    """Each control, against the first method of its study: over all the sets, then on each."""
    if "audit" not in findings.tables:
        return []
    scores = findings.tables["audit"]
    scores = scores[scores["study"].str.startswith("unsaid_") == of_rivals]
    rows = []
    for (name, metric), study in scores.groupby(["study", "metric"], sort=False):
        wide = study.pivot_table("value", ["source", "repeat"], "method", sort=False)
        base, *controls = wide.columns
        title = findings.targets["audit"]["studies"].get(name, {}).get("title")
        subject = f"{base}, {metric}" + (f", {title}" if title and not of_rivals else "")
        for control in controls:
            change = (wide[control] - wide[base]).dropna()
            points = {"mean": _mean_with_interval(change.groupby("repeat").mean())}
            for source, on_source in change.groupby("source", sort=False):
                points[source] = _mean_with_interval(on_source)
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
    for metric, means in (
        _peers(findings).query("metric != 'seconds'").groupby("metric", sort=False)
    ):
        wide = means.pivot_table("value", "source", "method", sort=False)
        best = wide.loc[""].drop("FastLDFA").idxmax()
        points = (100 * (wide["FastLDFA"] - wide[best])).round(9).map("{:+.1f}".format)
        leads[metric] = {"the best rival": best} | points.rename({"": "mean"}).to_dict()
    return pd.DataFrame(leads).rename_axis("set").reset_index().to_dict("records")


def _verified(findings: Findings) -> list[dict[str, Any]]:
    """For each table, how many of its first seed's scores came out the same when computed again."""
    if findings.verification is None:
        return []
    return [
        {
            "table": target,
            "scores": len(rows),
            "equal": (rows["difference"] == 0).sum(),
            "within tolerance": ((rows["outcome"] == "within") & (rows["difference"] != 0)).sum(),
            "outside": (rows["outcome"] == "outside").sum(),
            "not recomputed": rows["value"].isna().sum(),
        }
        for target, rows in findings.verification.groupby("target", sort=False)
    ]


def _times(findings: Findings) -> list[dict[str, Any]]:
    """The whole run's processor time by target, longest first. The shortest share a row."""
    if findings.whole_run is None:
        return []
    minutes = pd.Series(findings.whole_run["core_seconds_by_target"]) / 60
    long = minutes[minutes >= _MINUTES_WORTH_A_ROW].sort_values(ascending=False)
    short = minutes.drop(long.index)
    rows = long.to_dict()
    if len(short):
        rows[", ".join(short.index)] = short.sum()
    return [{"target": name, "core minutes": f"{time:.0f}"} for name, time in rows.items()]


_TABLES: dict[str, Callable[[Findings], list[dict[str, Any]]]] = {
    "claims": _claims,
    "audit": partial(_audit, False),
    "unsaid": partial(_audit, True),
    "verified": _verified,
    "rivals": _rivals,
    "leads": _leads,
    "confirmation": _confirmation,
    "networks": _networks,
    "times": _times,
}


def refill(page: str, findings: Findings) -> str:
    """The page, with a fresh table between each pair of markers."""

    def fresh_block(block: re.Match[str]) -> str:
        opening, name, closing = block.groups()
        if name in _TABLES:
            rows = _TABLES[name](findings)
        else:
            rows = SEARCH_TABLES[name](findings.development)
        return f"{opening}{_markdown(rows)}\n\n{closing}"

    return _BLOCK.sub(fresh_block, page)
