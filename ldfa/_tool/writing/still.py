"""A map as a PNG, PDF, SVG or JPEG, with a panel for each colouring."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ldfa._io import plotting
from ldfa._tool.writing.captions import Board, Place, anchors
from ldfa._tool.writing.picture import NO_CLUSTER, PALETTE, UNCOLOURED, Layer, Picture

_MOST_CAPTIONS = 120  # So many classes also fit in the legend of a figure that can grow.
_MOST_BESIDE_A_PANEL = 40
_LINES_AN_INCH, _LETTERS_AN_INCH = 4.6, 12
_CAPTION = {"ha": "center", "va": "center", "size": 7.5}
_BOX = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
_LINE = {"arrowstyle": "-", "linewidth": 0.6, "color": "0.25", "shrinkA": 0, "shrinkB": 0}


def _look(picture: Picture, layer: Layer) -> dict[str, Any]:
    """The style of a layer's dots. New rows are outlined, and the training rows are faint."""
    size = 2 * plotting.dot_size(max(len(other.points) for other in picture.layers)) ** 0.8
    look = {"s": size, "linewidths": 0, "alpha": 0.85, "rasterized": len(layer.points) > 5000}
    if layer is picture.reference:
        return look | {"alpha": 0.35}
    if picture.reference:
        size = plotting.dot_size(len(layer.points))
        return look | {"s": 1.3 * size, "linewidths": size / 40, "edgecolors": "0.1", "alpha": 1}
    return look


def _add_colour_bar(axes: Axes, picture: Picture, dots: Any, label: str, inset: bool) -> None:
    """Add the bar. If values go beyond an end, it is pointed and says how far they go."""
    low, high = picture.number_range
    values = np.concatenate([layer.numbers for layer in picture.layers])
    least, most = np.nanmin(values), np.nanmax(values)
    if least < low:
        extend = "both" if most > high else "min"
    else:
        extend = "max" if most > high else "neither"
    # Among panels, a bar that took its own room would stand beyond the widest legend.
    place: dict[str, Any] = (
        {"cax": axes.inset_axes((1.03, 0.15, 0.035, 0.7))} if inset else {"ax": axes, "shrink": 0.7}
    )
    bar = axes.figure.colorbar(dots, label=label, extend=extend, **place)
    bar.solids.set_alpha(1)  # type: ignore[union-attr]
    if most > high:
        bar.ax.set_title(f"up to {plotting.in_figures(most)}", size=7.5, loc="left")
    if least < low:
        bar.ax.set_xlabel(f"down to {plotting.in_figures(least)}", size=7.5, loc="left")


def _draw_layer(axes: Axes, picture: Picture, layer: Layer) -> Any:
    """Draw the dots. Return them for a colour bar, or else the legend's handles by name."""
    look = _look(picture, layer)
    numeric = picture.colouring.numeric
    blank = np.isnan(layer.numbers) if numeric else layer.classes == ""
    if picture.by_cluster:
        blank |= layer.classes == NO_CLUSTER
    plain = UNCOLOURED["new rows" if picture.reference and layer is picture.rows else "rows"]
    alone = blank.all() and not picture.reference
    grey = axes.scatter(*layer.points[blank].T, color="tab:blue" if alone else plain, **look)
    if not numeric:
        points, labels = layer.points[~blank], layer.classes[~blank]
        names = picture.class_names
        handles = plotting.scatter_classes(axes, points, labels, names, PALETTE, **look)
        if picture.by_cluster and NO_CLUSTER in handles:
            handles[NO_CLUSTER] = grey
        return handles
    low, high = picture.number_range
    rows = np.flatnonzero(~blank)[plotting.drawing_order(int((~blank).sum()))]
    xs, ys = layer.points[rows].T
    return axes.scatter(xs, ys, c=layer.numbers[rows], vmin=low, vmax=high, **look)


def _grow_by_a_legend(figure: Figure, handles: dict[str, Any], title: str) -> None:
    """Add a legend, and enlarge the figure so that the map keeps its room."""
    names = [plotting.wrapped(name, 48) for name in plotting.abridged(handles, 130).values()]
    width, height = figure.get_size_inches()
    lines = sum(name.count("\n") + 1 for name in names)
    columns = int(np.ceil(lines / (_LINES_AN_INCH * height)))
    legend = plotting.add_legend(figure, handles.values(), names, title, columns)
    needed = np.divide(legend.get_window_extent().size, figure.dpi)
    figure.set_size_inches(max(width, 0.85 * width + needed[0]), max(height, needed[1] + 0.3))


def _draw_panel(axes: Axes, picture: Picture, name: str, alone: bool, inset: bool) -> None:
    """Draw one picture, with this `name` on its key. If it is `alone`, its figure may grow."""
    drawn = [_draw_layer(axes, picture, layer) for layer in picture.layers][-1]
    if picture.colouring.numeric:
        label = ", ".join(filter(None, [name, picture.colouring.unit]))
        _add_colour_bar(axes, picture, drawn, plotting.wrapped(label, 50), inset)
    elif 1 < len(picture.class_names) <= _MOST_CAPTIONS:
        titles = picture.cluster_titles if picture.by_cluster else {}
        handles = {titles.get(value, value): handle for value, handle in drawn.items()}
        if alone:
            _grow_by_a_legend(cast(Figure, axes.figure), handles, name)
        else:
            plotting.class_legend(axes, handles, name, _MOST_BESIDE_A_PANEL)
    plotting.frame_map(axes)
    axes.set(xlabel="dim1", ylabel=picture.second_axis)
    if len(picture.captions) > 1:  # The names need room.
        axes.margins(0.08 + 0.003 * min(len(picture.captions), 40))


def _write_title(axes: Axes, *titles: str) -> None:
    letters = _LETTERS_AN_INCH * axes.get_window_extent().width / axes.figure.dpi
    axes.set_title("\n".join(plotting.wrapped(title, letters) for title in titles))


def _in_lines(name: str, width: int) -> str:
    """Wrap a cluster's name, breaking it only between its phrases."""
    lines: list[str] = []
    for phrase in name.split(", "):
        if lines and len(lines[-1]) + len(phrase) < width:
            lines[-1] += f", {phrase}"
        else:
            lines.append(phrase)
    return ",\n".join(lines)


def _write_captions(axes: Any, picture: Picture, with_names: bool) -> None:
    """Write each cluster's name beside it, or only its number if there is no room."""
    to_points = 72 / axes.figure.dpi
    frame = axes.get_window_extent()

    def on_the_board(points: Any) -> Any:
        return (axes.transData.transform(points) - frame.min) * to_points

    board = Board(frame.size * to_points, on_the_board(picture.points), picture.clusters)
    pointed = dict(list(anchors(picture).items())[:_MOST_CAPTIONS])
    ruler = axes.text(0, 0, "", **_CAPTION)
    placed: dict[str, tuple[str, Place]] = {}

    def fits(number: str, words: str) -> bool:
        ruler.set_text(words)
        # The box has a margin, as the text's width varies with the resolution.
        size = ruler.get_window_extent().size * to_points * 1.05 + 4
        place = board.place(number, size, on_the_board(pointed[number]))
        if place:
            placed[number] = words, place
        return place is not None

    # Every cluster gets its number first, so that no name takes another's last room.
    for number in pointed:
        fits(number, number)
    for number in pointed if with_names else ():
        for width in 28, 14:
            if fits(number, _in_lines(picture.captions[number], width)):
                break
    ruler.remove()
    for number, (words, place) in placed.items():
        centre = axes.transData.inverted().transform(place.centre / to_points + frame.min)
        drawn = axes.text(*centre, words, bbox=_BOX, zorder=5, in_layout=False, **_CAPTION)
        if place.needs_a_line:
            style = _LINE | {"patchA": drawn.get_bbox_patch()}
            axes.annotate("", pointed[number], centre, arrowprops=style, zorder=6, in_layout=False)


def _panels(pictures: Sequence[Picture]) -> tuple[Figure, list[Any]]:
    """The figure, and its axes for each picture."""
    if len(pictures) == 1:
        growth = max(1, len(pictures[0].captions) / 16) ** 0.4
        figure = Figure(figsize=np.array([9, 6.5]) * min(growth, 1.7))
        return figure, [figure.add_subplot()]
    across = min(3, int(np.ceil(np.sqrt(len(pictures)))))
    down = int(np.ceil(len(pictures) / across))
    figure = Figure(figsize=(6.8 * across, 4.8 * down))
    figure.suptitle(plotting.wrapped(pictures[0].title, 65 * across))
    return figure, [figure.add_subplot(down, across, n + 1) for n in range(len(pictures))]


def still_figure(pictures: Sequence[Picture], given: Any = None) -> Figure:
    """Draw the pictures in a new figure, or each in one of the `given` axes."""
    with plotting.house_style():
        if given is None:
            figure, panels = _panels(pictures)
        else:
            panels = list(np.ravel(given))
            if len(panels) != len(pictures):
                raise ValueError(
                    f"ax must be one Axes for each colour: {len(pictures)}, not {len(panels)}."
                )
            figure = panels[0].get_figure(root=True)
        several = len(pictures) > 1
        for axes, picture in zip(panels, pictures, strict=True):
            name = picture.colouring.name
            if not several:
                _write_title(axes, picture.title)
            elif given is None:
                _write_title(axes, name)
            else:  # The caller's figure may hold other things, so each panel has the title.
                _write_title(axes, picture.title, name)
            _draw_panel(
                axes, picture, "" if several else name, given is None and not several, several
            )
        if len(pictures[0].captions) > 1:
            figure.draw_without_rendering()
            # The names stand once, on the clusters' own panel if there is one.
            named = max(pictures, key=lambda panel: panel.by_cluster)
            for axes, picture in zip(panels, pictures, strict=True):
                _write_captions(axes, picture, with_names=picture is named)
    return figure


def write_still(pictures: Sequence[Picture], path: Path) -> None:
    with plotting.house_style():
        plotting.save_figure(still_figure(pictures), [path])
