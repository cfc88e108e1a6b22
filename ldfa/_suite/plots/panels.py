"""The kinds of panel. Each draws the rows of one study, data set and metric."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import cbook, colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from ldfa._suite.colours import CLEAR_OUTCOMES, CONTROL
from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.metrics import axis_name
from ldfa._suite.scoring.settings import SWEPT, method_labels

_AXIS_NAMES = {
    "n_neighbors": "Neighbours, k",
    "n_components": "Output dimensions",
    "depth": "Layers",
    "layers": "Layers after the input",
    "per_class": "Samples a class",
    "train_per_class": "Training samples a class",
    "rows": "Samples",
    "noise": "Noise",
    "sigma_scale": "Sigma, over its automatic value",
}
_CHANCE: Any = {"color": "0.35", "linestyle": ":", "linewidth": 1, "label": "chance"}
_BOX_LINE = {"color": "0.25", "linewidth": 0.7}
_DARKEST_BOX = 0.65  # of the way along the colour map, beyond which a median would not show


def _metric_name(rows: pd.DataFrame) -> str:
    return axis_name(rows["metric"].iloc[0])


def _boxes(
    axes: Axes, values: pd.Series, places: Any, width: float, colours: list[Any], upright: bool
) -> None:
    """Tukey's boxes at numbered places, with the repeats on top. Each value has a colour."""
    scores = np.asarray(values)
    x, y = (np.asarray(places), scores) if upright else (scores, np.asarray(places))
    shades = dict(zip(places, map(to_hex, colours), strict=True))
    drawn = axes.bxp(
        cbook.boxplot_stats([scores[np.asarray(places) == place] for place in shades]),
        list(shades),
        widths=width,
        patch_artist=True,
        showfliers=False,
        manage_ticks=False,
        orientation="vertical" if upright else "horizontal",
        whiskerprops=_BOX_LINE,
        capprops=_BOX_LINE,
        medianprops={"color": "black", "linewidth": 1.3, "solid_capstyle": "butt", "zorder": 5},
    )
    for box, shade in zip(drawn["boxes"], shades.values(), strict=True):
        box.set(facecolor=shade, edgecolor=_BOX_LINE["color"], linewidth=_BOX_LINE["linewidth"])
    size = 6 if len(values) > 3 * len(set(places)) else 20
    dots = [shades[place] for place in places]
    axes.scatter(x, y, s=size, c=dots, edgecolors="0.15", linewidths=0.3, zorder=4)


def comparison(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """A box a method: the paper's first, then a divider, then the rest."""
    places, methods = rows["method"].factorize()
    colours = list(rows["colour"].mask(rows["method"].isin(study.get("controls", [])), CONTROL))
    _boxes(axes, rows["value"], places, 0.8, colours, upright=False)
    above = methods.isin(study["methods"]).sum()
    if above < len(methods):
        axes.axhline(above - 0.5, color="0.5", linewidth=0.7)
    axes.set_yticks(range(len(methods)), list(method_labels(rows).values()))
    axes.set(xlabel=_metric_name(rows), ylim=(len(methods) - 0.5, -0.5))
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
    labels = method_labels(rows)
    axes.set_yticks(range(len(others)), [labels[method] for method in others])
    axes.set_ylim(max(len(others), 1) - 0.5, -0.5)
    against = f"{base}'s {wide[base].mean():.1f}%\non {len(wide)} draws"
    axes.set_xlabel(f"{_metric_name(rows)}: points over\n{against}")
    axes.grid(axis="x", color="0.92")


def _sweep_axis(axes: Axes, rows: pd.DataFrame, setting: str) -> dict[str, int]:
    """Label the axis along a swept setting. Returns each value's place on it."""
    values = list(rows[SWEPT + setting].unique())
    crowded = sum(len(value) + 1 for value in values) > 45
    axes.set_xticks(range(len(values)), values, rotation=90 if crowded else 0)
    name = _AXIS_NAMES.get(setting, setting.capitalize())
    steps = np.diff(pd.to_numeric(values, errors="coerce"))
    is_uneven = np.isfinite(steps).all() and not np.allclose(steps, steps[:1])
    axes.set(xlabel=f"{name} (not to scale)" if is_uneven else name, ylabel=_metric_name(rows))
    axes.set_xlim(-0.5, len(values) - 0.5)
    axes.grid(axis="y", color="0.92")
    return {value: place for place, value in enumerate(values)}


def sweep(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """Boxes along the first swept setting, side by side for the second one or for the methods."""
    across, *others = study["sweep"]
    places = _sweep_axis(axes, rows, across)
    series = list(rows.groupby(SWEPT + others[0] if others else "method", sort=False))
    width = 0.8 / len(series)
    for number, (name, scores) in enumerate(series):
        if others:
            colour = colormaps["viridis_r"](_DARKEST_BOX * (number + 0.5) / len(series))
            label = f"{_AXIS_NAMES.get(others[0], others[0])}: {name}"
        else:
            colour = scores["colour"].iloc[0]
            label = method_labels(rows)[name]
        at = scores[SWEPT + across].map(places) - 0.4 + (number + 0.5) * width
        _boxes(axes, scores["value"], at, width, [colour] * len(scores), upright=True)
        if len(series) > 1:
            axes.fill([], [], facecolor=colour, edgecolor="0.25", linewidth=0.7, label=label)


def lines(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """Each method's mean along the swept setting, with a standard deviation either side."""
    across = next(iter(study["sweep"]))
    controls = study.get("controls", [])
    places = _sweep_axis(axes, rows, across)
    look: Any = {"marker": "o", "markersize": 3, "linewidth": 1.2, "elinewidth": 0.6}
    for method, repeats in rows.groupby("method", sort=False):
        scores = repeats.groupby(SWEPT + across, sort=False)["value"].agg(["mean", "std"]).fillna(0)
        at = [places[value] for value in scores.index]
        style: Any = {"color": repeats["colour"].iloc[0], "label": method_labels(repeats)[method]}
        if method in controls:  # on top, but dashed, as it may all but equal another
            style |= {"color": str(0.15 + 0.4 * (controls.index(method) % 2)), "marker": ""}
            style |= {"linestyle": (0, (2, 3))}
        axes.errorbar(at, scores["mean"], scores["std"], **look | style)


def grid(axes: Axes, rows: pd.DataFrame, study: Mapping[str, Any]) -> None:
    """The mean at every combination of settings: the first across, and the others down."""
    across, *others = (SWEPT + name for name in study["sweep"])
    named = rows.assign(method=rows["method"].map(method_labels(rows)))
    means = named.pivot_table("value", ["method", *others], across, sort=False)
    axes.imshow(means, cmap="Greens", aspect="auto", alpha=0.5, vmin=rows["chance"].mean())
    for (row, column), mean in np.ndenumerate(means):
        axes.text(column, row, f"{mean:.3f}", ha="center", va="center")
    axes.set_xticks(range(means.shape[1]), means.columns)
    axes.set_yticks(range(len(means)), [", ".join(np.atleast_1d(name)) for name in means.index])
    setting = across.removeprefix(SWEPT)
    score = f"{_metric_name(rows)} (chance {rows['chance'].mean():.3f})"
    axes.set_xlabel(f"{_AXIS_NAMES.get(setting, setting.capitalize())}\n{score}")


def fit_scale(axes: Axes, plot: str, rows: pd.DataFrame, alike: pd.DataFrame) -> None:
    """Fit the axis of scores to those `alike`, and mark chance: at the edge, if it is far off."""
    if plot in ("grid", "differences"):
        return
    values = alike["value"]
    chance = rows["chance"].mean()
    upright = plot != "comparison"
    if plot == "lines":
        points = alike.groupby(["study", "dataset", "method", "setting"])["value"]
        spread = points.std().fillna(0)
        values = pd.concat([points.mean() - spread, points.mean() + spread])
    low, high = values.min(), values.max()
    span = max(high - low, 0.01)
    by_setting = rows.groupby("setting", sort=False)["chance"].mean()
    if plot == "lines" and np.ptp(by_setting) > 0.02:  # as purity's does, with the samples a class
        axes.plot(by_setting.to_numpy(), **_CHANCE)
        return
    chances = alike.groupby(["study", "dataset", "metric"])["chance"].mean()
    low = min([low, *chances[chances > low - 0.35 * span]])
    high = max(high, chances.max())
    if upright:
        axes.set_ylim(low - 0.06 * span, high + 0.06 * span)
    else:
        axes.set_xlim(low - 0.06 * span, high + 0.06 * span)
        axes.locator_params("x", nbins=5, steps=[1, 2, 5, 10])
    if chance >= low - 0.03 * span:
        draw_line = axes.axhline if upright else axes.axvline
        draw_line(chance, **_CHANCE)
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
