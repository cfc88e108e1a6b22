"""Many methods on many data sets at a glance: a row a set, and a column a score."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from ldfa._suite.scoring.metrics import axis_name
from ldfa._suite.scoring.settings import method_labels
from ldfa._suite.scoring.tables import group_means

_MARKERS = "oDs^vP<>X"
_CELL = ["group", "source", "method", "metric"]


def overview_figure(scores: pd.DataFrame, target: Mapping[str, Any]) -> Figure:
    """Draw the sets grouped by their studies' titles, with each group's mean at its top."""
    studies = target["studies"]
    groups = {name: study.get("title", "") for name, study in studies.items()}
    means = group_means(scores, groups)
    by_draw = pd.concat(group_means(draw, groups) for _, draw in scores.groupby("repeat"))
    ranges = by_draw.groupby(_CELL)["value"].agg(["min", "max"]).reset_index()
    rows = means[["group", "source"]].drop_duplicates().reset_index(drop=True)
    rows["place"] = rows.index + 0.6 * (rows["source"] == "").cumsum()
    metrics = means["metric"].unique()
    means = means.merge(rows).merge(ranges)
    colours = target["colours"]  # forms of one method share a colour, and so a marker
    families = list(dict.fromkeys(colours[method] for method in means["method"]))
    hollow = {name for study in studies.values() for name in study.get("additions", [])}
    order = sorted(means["method"].unique(), key=lambda name: families.index(colours[name]))

    figure = Figure(
        figsize=(3.4 + 2.2 * len(metrics), 1.6 + (0.1 + 0.062 * len(order)) * len(rows))
    )
    grid = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(grid, metrics, strict=True):
        for method, marks in means[means["metric"] == metric].groupby("method", sort=False):
            colour = colours[method]
            number = families.index(colour)
            heights = marks["place"] + 0.84 * ((order.index(method) + 0.5) / len(order) - 0.5)
            axes.hlines(heights, marks["min"], marks["max"], colors=colour, linewidth=0.8)
            axes.scatter(
                marks["value"],
                heights,
                s=24 if number == 0 else 12,
                marker=_MARKERS[number % len(_MARKERS)],
                facecolors="white" if method in hollow else colour,
                edgecolors=colour,
                linewidths=0.8,
                label=method,
                zorder=3,
            )
        for place, source in zip(rows["place"], rows["source"], strict=True):
            axes.axhspan(place - 0.45, place + 0.45, color="0.96" if source else "0.89", zorder=0)
        axes.set_title(axis_name(metric))
        axes.grid(axis="x", color="white")
        axes.tick_params(axis="y", length=0)
        if metric == "seconds":
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"))
            axes.xaxis.set(minor_formatter=NullFormatter())
    names = np.where(rows["source"] == "", rows["group"] + ": mean", rows["source"])
    ticks = grid[0].set_yticks(rows["place"], [name.replace(" (", "\n(") for name in names])
    for tick, source in zip(ticks, rows["source"], strict=True):
        tick.label1.set_fontweight("normal" if source else "bold")
    grid[0].set_ylim(rows["place"].max() + 0.6, 0)
    handles, methods = grid[-1].get_legend_handles_labels()
    handles = [handles[methods.index(name)] for name in order]
    labels = method_labels(scores)
    figure.legend(
        handles, [labels[name] for name in order], loc="outside right center", frameon=False
    )
    return figure
