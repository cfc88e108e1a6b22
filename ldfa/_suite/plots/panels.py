"""The kinds of panel. Each draws the rows of one study, data set and metric."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from ldfa._suite.plots.captions import method_labels
from ldfa._suite.plots.colours import CLEAR_OUTCOMES, CONTROL, base_name, method_colour
from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.settings import SWEPT
from ldfa._types import Array

_AXIS_NAMES = {
    "n_neighbors": "Neighbours, k",
    "n_components": "Output dimensions",
    "depth": "Layers",
    "layers": "Layers after the input",
    "train_per_class": "Training images a person",
    "sigma_scale": "Sigma, over its automatic value",
}
_NOT_ACCURACIES = ("purity", "neighbours kept", "trustworthiness", "global order")
_CHANCE: Any = {"color": "0.35", "linestyle": ":", "linewidth": 1, "label": "chance"}
_OUTLINE: Any = {"color": "0.25", "linewidth": 0.7}


def _metric_name(rows: pd.DataFrame) -> str:
    metric = rows["metric"].iloc[0]
    return metric.capitalize() if metric in _NOT_ACCURACIES else f"Accuracy, {metric}"


def _boxes(
    axes: Axes, scores: Sequence[Array], places: Array, width: float, colours: Any, upright: bool
) -> Any:
    """Tukey's boxes, with the repeats on top. Returns the bars, for a legend."""
    low, middle, high = np.array([np.quantile(own, [0.25, 0.5, 0.75]) for own in scores]).T
    reach = zip(scores, 2.5 * low - 1.5 * high, 2.5 * high - 1.5 * low, strict=True)
    within = [own[(own >= least - 1e-12) & (own <= most + 1e-12)] for own, least, most in reach]
    along, across = (axes.vlines, axes.hlines) if upright else (axes.hlines, axes.vlines)
    along(places, list(map(min, within)), list(map(max, within)), zorder=1, **_OUTLINE)
    across(middle, places - width / 2, places + width / 2, zorder=3, **_OUTLINE)
    counts = list(map(len, scores))
    dots = np.repeat(places, counts), np.concatenate(scores)
    axes.scatter(
        dots[not upright],
        dots[upright],
        s=6 if max(counts) > 3 else 20,
        c=np.repeat(list(map(to_rgb, colours)), counts, axis=0),
        edgecolors="0.15",
        linewidths=0.3,
        zorder=4,
    )
    look: Any = {"color": colours, "edgecolor": "0.25", "linewidth": 0.7, "zorder": 2}
    return (axes.bar if upright else axes.barh)(places, high - low, width, low, **look)


def _scores_by(rows: pd.DataFrame, column: str) -> dict[str, Array]:
    return {name: own.to_numpy() for name, own in rows.groupby(column, sort=False)["value"]}


def comparison(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """A box a method: the paper's first, then a divider, then the rest."""
    scores, controls = _scores_by(rows, "method"), study.get("controls", [])
    colours = [CONTROL if name in controls else method_colour(name) for name in scores]
    _boxes(axes, list(scores.values()), np.arange(len(scores)), 0.8, colours, upright=False)
    if len(study["methods"]) < len(scores):
        axes.axhline(len(study["methods"]) - 0.5, color="0.5", linewidth=0.7)
    axes.set_yticks(range(len(scores)), list(method_labels(rows).values()))
    axes.set(xlabel=_metric_name(rows), ylim=(len(scores) - 0.5, -0.5))
    axes.grid(axis="x", color="0.92")


def differences(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """Each method's score minus the first's, draw by draw, with the mean's interval."""
    wide = 100 * rows.pivot_table("value", "repeat", "method", sort=False)
    base, *others = wide.columns
    for place, method in enumerate(others):
        changes = (wide[method] - wide[base]).dropna()
        found = paired_outcome(changes, 0)
        colour = CLEAR_OUTCOMES.get(found["outcome"], "0.3")
        axes.scatter(changes, np.full(len(changes), place), s=7, color="0.72", linewidths=0)
        axes.hlines(place, found.get("low", np.nan), found.get("high", np.nan), color=colour)
        axes.scatter(found["difference"], place, s=24, color=colour, zorder=3)
    axes.axvline(0, color="0.2", linewidth=0.8)
    axes.set_yticks(range(len(others)), others)
    axes.set_ylim(max(len(others), 1) - 0.5, -0.5)
    axes.set_xlabel(f"{_metric_name(rows)}: points over\n{base}'s {wide[base].mean():.1f}%")
    axes.grid(axis="x", color="0.92")


def _sweep_axis(axes: Axes, rows: pd.DataFrame, setting: str) -> dict[str, int]:
    """Label the axis along a swept setting. Returns each value's place on it."""
    values = list(rows[SWEPT + setting].unique())
    crowded = sum(len(value) + 1 for value in values) > 45
    axes.set_xticks(range(len(values)), values, rotation=90 if crowded else 0)
    axes.set(xlabel=_AXIS_NAMES.get(setting, setting.capitalize()), ylabel=_metric_name(rows))
    axes.set_xlim(-0.5, len(values) - 0.5)
    axes.grid(axis="y", color="0.92")
    return {value: place for place, value in enumerate(values)}


def sweep(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """Boxes along the first swept setting, side by side for the second one or for the methods."""
    across, *others = study["sweep"]
    places = _sweep_axis(axes, rows, across)
    series = list(rows.groupby(SWEPT + others[0] if others else "method", sort=False))
    width = 0.8 / len(series)
    for number, (name, own) in enumerate(series):
        method = own["method"].iloc[0]
        colour = np.array(to_rgb(method_colour(base_name(method) if others else method)))
        if others:
            colour = 1 - (1 - colour) * (number + 1) / len(series)
            name = f"{_AXIS_NAMES.get(others[0], others[0])}: {name}"
        scores = _scores_by(own, SWEPT + across)
        at = np.array([places[value] for value in scores]) - 0.4 + (number + 0.5) * width
        bars = _boxes(axes, list(scores.values()), at, width, [colour] * len(at), upright=True)
        bars.set_label(method_labels(rows).get(name, name) if len(series) > 1 else "_")


def lines(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """Each method's mean along the swept setting, with a standard deviation either side."""
    across = next(iter(study["sweep"]))
    places = _sweep_axis(axes, rows, across)
    look: Any = {"marker": "o", "markersize": 3, "linewidth": 1.2, "elinewidth": 0.6}
    for method, own in rows.groupby("method", sort=False):
        scores = own.groupby(SWEPT + across, sort=False)["value"].agg(["mean", "std"]).fillna(0)
        at, colour = [places[value] for value in scores.index], method_colour(method)
        name = method_labels(own)[method]
        axes.errorbar(at, scores["mean"], scores["std"], color=colour, label=name, **look)


def grid(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """The mean at every combination of settings: the first across, and the others down."""
    across, *others = (SWEPT + name for name in study["sweep"])
    means = rows.pivot_table("value", ["method", *others], across, sort=False)
    axes.imshow(means, cmap="Reds", aspect="auto", alpha=0.5, vmin=rows["chance"].mean())
    for (row, column), mean in np.ndenumerate(means):
        axes.text(column, row, f"{mean:.3f}", ha="center", va="center")
    axes.set_xticks(range(means.shape[1]), means.columns)
    axes.set_yticks(range(len(means)), [", ".join(np.atleast_1d(name)) for name in means.index])
    axes.set_xlabel(f"{_metric_name(rows)} (chance {rows['chance'].mean():.3f})")


def fit_scale(axes: Axes, plot: str, rows: pd.DataFrame, alike: pd.DataFrame) -> None:
    """Fit the axis of scores to those `alike`, and mark chance: at the edge, if it is far off."""
    if plot in ("grid", "differences"):
        return
    values, chance, upright = alike["value"], rows["chance"].mean(), plot != "comparison"
    if plot == "lines":
        points = alike.groupby(["study", "dataset", "method", "setting"])["value"]
        spread = points.std().fillna(0)
        values = pd.concat([points.mean() - spread, points.mean() + spread])
    low, high = values.min(), values.max()
    span = max(high - low, 0.01)
    chances = alike.groupby(["study", "dataset", "metric"])["chance"].mean()
    low = min([low, *chances[chances > low - 0.35 * span]])
    high = max(high, chances.max())
    (axes.set_ylim if upright else axes.set_xlim)(low - 0.06 * span, high + 0.06 * span)
    if not upright:
        axes.locator_params("x", nbins=5, steps=[1, 2, 5, 10])
    if chance >= low - 0.03 * span:
        (axes.axhline if upright else axes.axvline)(chance, **_CHANCE)
    else:
        said = f"{'↓' if upright else '←'} chance {chance:.{2 if chance > 0.095 else 3}f}"
        look: Any = {"xycoords": "axes fraction", "textcoords": "offset points", "size": 8}
        if not upright:  # a line of its own, below the last method
            axes.set_ylim(bottom=axes.get_ylim()[0] + 0.7)
        axes.annotate(said, (0, 0), (3, 3), color="0.35", **look)


PANELS = {
    "comparison": comparison,
    "differences": differences,
    "sweep": sweep,
    "lines": lines,
    "grid": grid,
}
