"""What a paper prints of a comparison: means with intervals, the best, and mean ranks."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from scipy import stats

from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.tables import STORED_FIGURES

BLOCK = ["study", "metric"]  # each is a table of its own
ROW = ["method", "setting"]


def _to_figures(values: pd.Series, count: int) -> pd.Series:
    return values.map(lambda value: float(f"{value:.{count}g}"))


def _rank_test(means: pd.DataFrame) -> dict[str, object]:
    """Whether the rows differ, with the data sets in the columns as blocks (Demšar 2006)."""
    if len(means) < 2 or (means.nunique() == 1).all():
        return {}
    if len(means) == 2:
        return {"test": "Wilcoxon", "p": stats.wilcoxon(*means.to_numpy()).pvalue}
    return {"test": "Friedman", "p": stats.friedmanchisquare(*means.to_numpy()).pvalue}


def _summarise_block(rows: pd.DataFrame, lower_is_better: bool) -> pd.DataFrame:
    grouped = rows.groupby([*BLOCK, *ROW, "dataset", "source"], sort=False)
    summary = grouped["value"].agg(repeats="size", mean="mean", error="sem")
    reach = stats.t.ppf(0.975, summary["repeats"] - 1) * summary.pop("error")
    summary = summary.assign(low=summary["mean"] - reach, high=summary["mean"] + reach)
    summary = summary.join(grouped[["dimensions", "tuned", "reused"]].max()).reset_index()
    # With fewer figures than a stored score has, or its rounding would break a tie.
    rounded = _to_figures(summary["mean"], STORED_FIGURES - 1)
    summary["merit"] = -rounded if lower_is_better else rounded
    summary["best"] = summary["merit"] == summary.groupby("dataset")["merit"].transform("max")
    merits = summary.pivot_table("merit", ROW, "dataset").dropna()
    if merits.shape[1] > 1:
        ranks = merits.rank(ascending=False).mean(axis=1).rename("mean_rank")
        summary = summary.join(ranks, on=ROW).assign(**_rank_test(merits))
    return summary.drop(columns="merit")


def summary_table(scores: pd.DataFrame, lower_is_better: Collection[str]) -> pd.DataFrame:
    """A row for each method, setting and data set. The interval is Student's, at 95%."""
    as_stored = scores.assign(value=_to_figures(scores["value"], STORED_FIGURES))
    blocks = as_stored.groupby(BLOCK, sort=False)
    summary = pd.concat(_summarise_block(rows, name[1] in lower_is_better) for name, rows in blocks)
    absent = {name: np.nan for name in ("mean_rank", "test", "p") if name not in summary}
    return summary.assign(**absent).reset_index(drop=True)


def at_chance(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each method and setting, in any of these targets, that is not clearly above chance."""
    place = ["study", "source", "metric", *ROW]
    rows = []
    for target, scores in tables.items():
        scores = scores[scores["metric"] != "seconds"]
        leads = (scores["value"] - scores["chance"]).groupby([scores[name] for name in place])
        for names, lead in leads:
            found = paired_outcome(lead, 0)
            if found["outcome"] in ("unclear", "reversed"):
                rows.append([target, *names, found["difference"], found["low"], found["high"]])
    return pd.DataFrame(rows, columns=["target", *place, "lead", "low", "high"])
