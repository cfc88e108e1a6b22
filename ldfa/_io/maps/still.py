"""A map as a PNG, PDF, SVG or JPEG."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ldfa._io import plotting
from ldfa._io.maps.picture import UNCOLOURED, Layer, Picture

_MOST_CAPTIONS = 60


def _look(picture: Picture, layer: Layer) -> dict[str, Any]:
    size = plotting.dot_size(max(len(other.points) for other in picture.layers))
    look = {"s": size, "linewidths": 0, "alpha": 0.85, "rasterized": len(layer.points) > 5000}
    if layer is picture.reference:
        return look | {"alpha": 0.35}
    if picture.reference:
        own = plotting.dot_size(len(layer.points))
        return look | {"s": 1.3 * own, "linewidths": own / 40, "edgecolors": "0.1", "alpha": 1}
    return look


def _draw(axes: Axes, picture: Picture, layer: Layer) -> dict[str, Any]:
    """Returns the legend's handles by name."""
    look = _look(picture, layer)
    blank = np.isnan(layer.numbers) if picture.numeric else layer.classes == ""
    plain = UNCOLOURED["new rows" if picture.reference and layer is picture.rows else "rows"]
    alone = blank.all() and not picture.reference
    axes.scatter(*layer.points[blank].T, color="tab:blue" if alone else plain, **look)
    if not picture.numeric:
        points, labels = layer.points[~blank], layer.classes[~blank]
        return plotting.scatter_classes(axes, points, labels, picture.class_names, **look)
    low, high = picture.number_range
    rows = np.flatnonzero(~blank)[plotting.drawing_order(int((~blank).sum()))]
    xs, ys = layer.points[rows].T
    dots = axes.scatter(xs, ys, c=layer.numbers[rows], vmin=low, vmax=high, **look)
    if layer is picture.rows:
        axes.figure.colorbar(dots, label=plotting.shortened(picture.colour_name, 50), shrink=0.7)
    return {}


def _write_captions(axes: Axes, figure: Figure, picture: Picture) -> None:
    """A name that would cover another is cut to its number."""
    axes.margins(y=0.09)
    figure.draw_without_rendering()
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.75, "linewidth": 0}
    frame, taken = axes.get_window_extent(), list[Any]()
    for text, x, y in picture.captions[:_MOST_CAPTIONS]:
        wrapped = textwrap.fill(plotting.shortened(text, 66), 24)
        drawn = axes.text(x, y, wrapped, ha="center", va="bottom", size=7.5, bbox=box)
        drawn.set_in_layout(False)
        extent = drawn.get_window_extent()
        if extent.x0 < frame.x0 or extent.x1 > frame.x1:
            drawn.set_horizontalalignment("left" if extent.x0 < frame.x0 else "right")
        if drawn.get_window_extent().count_overlaps(taken):
            drawn.set_text(text.partition(":")[0])
        taken.append(drawn.get_window_extent())


def still_figure(picture: Picture) -> Figure:
    with plotting.house_style():
        figure = Figure(figsize=(8, 6.5))
        axes = figure.add_subplot(title=plotting.shortened(picture.title, 70), xlabel="dim1")
        handles = [_draw(axes, picture, layer) for layer in picture.layers][-1]
        if len(picture.class_names) <= plotting.LEGEND_LIMIT:
            plotting.class_legend(figure, handles, picture.colour_name)
        plotting.frame_map(axes)
        axes.set_ylabel(picture.second_axis)
        if picture.captions:
            _write_captions(axes, figure, picture)
    return figure


def write_still(picture: Picture, path: Path) -> None:
    with plotting.house_style():
        plotting.save_figure(still_figure(picture), [path])
