"""A target's figure: a grid of panels, with its title and what a reader must know of the run."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ldfa._io.files import PathLike
from ldfa._io.plotting import class_legend, house_style, save_figure, scatter_classes
from ldfa._suite.colours import CONTROL
from ldfa._suite.plots.captions import add_caption, add_heading, caption_of
from ldfa._suite.plots.overview import overview_figure
from ldfa._suite.plots.panels import PANELS, fit_scale
from ldfa._suite.scoring.settings import TUNED_MARK, method_labels, study_methods
from ldfa._suite.sources import stand_in_note
from ldfa._types import Array

_MOST_VECTOR_DOTS = 20_000
_SIZED = ("font.size", "axes.labelsize", "axes.titlesize", "legend.fontsize")
_SMALL_TYPE: Any = dict.fromkeys((*_SIZED, "xtick.labelsize", "ytick.labelsize"), 7)
_SMALL_TYPE |= {"savefig.dpi": 300, "figure.titlesize": 7}


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _grid(
    n_panels: int,
    columns: int,
    inches: Sequence[float],
    column_width: float | None,
    narrowest: float,
) -> tuple[Figure, list[Axes]]:
    """A figure with a panel of these `inches` for each of `n_panels`.

    A figure that must be `column_width` wide gets only as many columns as leave each `narrowest`.
    """
    width, height = inches
    columns = min(columns, n_panels)
    if column_width:
        columns = min(columns, max(1, int(column_width / narrowest)))
    rows = ceil(n_panels / columns)
    columns = ceil(n_panels / rows)  # the fewest that need no more rows, so that the grid is full
    size = max(columns * width, 6), rows * height + 0.8
    if column_width:
        size = column_width, rows * min(0.7 * height, 1.15 * column_width / columns) + 0.3
    figure = Figure(figsize=size)
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(n_panels)]


def _zoom_past_strays(axes: Axes, places: Array) -> None:
    """Frame the bulk of a map that a few far points would flatten, and say how many those are."""
    low, high = np.quantile(places, [0.02, 0.98], axis=0)
    inside = places[((places >= 2 * low - high) & (places <= 2 * high - low)).all(axis=1)]
    strays = len(places) - len(inside)
    if strays and np.ptp(inside, axis=0).all():
        margin = 0.05 * np.ptp(inside, axis=0)
        across, up = zip(inside.min(axis=0) - margin, inside.max(axis=0) + margin, strict=True)
        axes.set(xlim=across, ylim=up)
        axes.set_xlabel(f"{_counted(strays, 'far point')} not shown", size=8, color="0.35")


def maps_figure(scores: pd.DataFrame, points: pd.DataFrame, target: Mapping[str, Any]) -> Figure:
    """A map for each method and data set, headed by its scores."""
    columns = target.get("columns", 2)
    width = target.get("column_width")
    place = ["source", "method"] if "source" in points else ["method"]
    maps = points.groupby(place, sort=False)
    several_sets = scores["source"].nunique() > 1
    figure, grid = _grid(len(maps), columns, (2.7, 2.6) if columns > 4 else (3.6, 3.1), width, 1.3)
    for axes, (names, rows) in zip(grid, maps, strict=True):
        places, labels = rows[["dim1", "dim2"]].to_numpy(), rows["label"].to_numpy()
        handles = scatter_classes(axes, places, labels, rasterized=len(points) > _MOST_VECTOR_DOTS)
        _zoom_past_strays(axes, places)
        found = scores.merge(rows[[*place, "repeat"]][:1]).set_index("metric")
        if several_sets:
            told = ", ".join(f"{metric} {value:.2f}" for metric, value in found["value"].items())
            axes.set_title(f"{names[-1]}\n{told}")
            axes.set_ylabel(names[0] if axes.get_subplotspec().is_first_col() else "")  # type: ignore[union-attr]
        else:
            metric = found.index[0]
            value, chance = found.loc[metric, ["value", "chance"]]
            name = method_labels(scores)[names[-1]]
            told = f"{metric} {value:.2f}"
            axes.set_title(f"{name}\n{told}" if width else f"{name}: {told} (chance {chance:.2f})")
    if not several_sets and not width:
        class_legend(figure, handles, "Class")
    return figure


def _panels(scores: pd.DataFrame, target: Mapping[str, Any]) -> list[tuple[Any, pd.DataFrame]]:
    """Each panel's study and rows. Two swept settings leave no room for a second method."""
    panels = []
    for (name, _, _), rows in scores.groupby(["study", "dataset", "metric"], sort=False):
        study = target["studies"][name]
        if study["plot"] == "sweep" and len(study["sweep"]) > 1 and rows["method"].nunique() > 1:
            by_method = rows.groupby("method", sort=False)
            panels += [(study | {"title": method}, part) for method, part in by_method]
        else:
            panels.append((study, rows))
    return panels


def _differ_only_in_metric(scores: pd.DataFrame) -> bool:
    """Whether the panels share a study and a data set, which the figure's title then names."""
    counts = scores[["study", "dataset", "metric"]].nunique()
    return counts["study"] == counts["dataset"] == 1 and counts["metric"] > 1


def _panel_title(study: Mapping[str, Any], rows: pd.DataFrame, by_metric: bool) -> str:
    metric, source, original = rows[["metric", "source", "stands_in_for"]].iloc[0]
    if by_metric:
        return metric[:1].upper() + metric[1:]
    if original:
        source = source.replace(f" {stand_in_note(original)}", f"\n{stand_in_note(original)}")
    return f"{study['title']}: {source}" if "title" in study else source


def scores_figure(scores: pd.DataFrame, target: Mapping[str, Any]) -> Figure:
    panels = _panels(scores, target)
    tallest = max(rows["method"].nunique() for _, rows in panels)
    size = target.get("panel_inches", (3.6, max(2.6, 1 + 0.19 * tallest)))
    figure, grid = _grid(
        len(panels), target.get("columns", 4), size, target.get("column_width"), 2.3
    )
    legend: dict[str, Any] = {}
    shared = target.get("shared_scale", ["study", "dataset", "metric"])
    for axes, (study, rows) in zip(grid, panels, strict=True):
        PANELS[study["plot"]](axes, rows, study)
        alike = (scores[shared] == rows[shared].iloc[0]).all(axis=1)
        fit_scale(axes, study["plot"], rows, scores[alike])
        axes.set_title(_panel_title(study, rows, by_metric=_differ_only_in_metric(scores)))
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    if legend:
        names = [name for name in legend if f"{name} {TUNED_MARK}" not in legend]
        names.sort(key=lambda name: name == "chance")
        handles = [legend[name] for name in names]
        across = max(1, min(6, int(figure.get_figwidth() / 1.4)))
        figure.legend(handles, names, loc="outside lower center", ncols=across, frameon=False)
    return figure


def _shown(table: pd.DataFrame, target: Mapping[str, Any]) -> pd.DataFrame:
    """The rows of the methods that the target's studies list, in that order, with their colours."""
    places = {
        (name, method): place
        for name, study in target["studies"].items()
        for place, method in enumerate(study_methods(study))
    }
    listed = [places.get(pair) for pair in zip(table["study"], table["method"], strict=True)]
    panel = table.groupby(["study", "dataset"], sort=False).ngroup()
    order = pd.DataFrame({"panel": panel, "place": listed}).dropna()
    table = table.loc[order.sort_values(["panel", "place"]).index]
    return table.assign(colour=[target["colours"].get(name, CONTROL) for name in table["method"]])


def draw_target(
    target: Mapping[str, Any], note: str, tables: Sequence[pd.DataFrame], paths: Sequence[PathLike]
) -> None:
    """Draw and save a target's figure, from its scores and, for a figure of maps, its points."""
    scores, *points = (_shown(table, target) for table in tables)
    width = target.get("column_width")
    with house_style(), mpl.rc_context(_SMALL_TYPE if width else {}):
        if points:
            figure = maps_figure(scores, points[0], target)
            source, *others = scores["source"].unique()
            title = target["title"] if others else f"{target['title']}: {source}"
        else:
            if any(study["plot"] == "overview" for study in target["studies"].values()):
                figure = overview_figure(scores, target)
            else:
                figure = scores_figure(scores, target)
            count = scores.groupby("study")["repeat"].nunique().min()
            source = f": {scores['source'].iloc[0]}" if _differ_only_in_metric(scores) else ""
            title = f"{target['title']}{source}, {_counted(count, 'repeat')}"
        if width:
            figure.set_figwidth(width)
            if _differ_only_in_metric(scores) and not points:
                note = f"{scores['source'].iloc[0]}. {note}".strip()
            if note:  # such as that this is a smoke run, which no picture may lose
                add_heading(figure, "", note)
        else:
            add_heading(figure, title, note)
            if caption := caption_of(target, scores):
                add_caption(figure, caption)
        save_figure(figure, paths)
