"""The look of every figure, and the scatter plot of an embedding."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import TABLEAU_COLORS, to_rgba_array
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Bbox

from ldfa._io.files import PathLike, atomic_path
from ldfa._types import Array

if TYPE_CHECKING:  # They are slow to load, and most commands draw no figure.
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.legend import Legend

_STYLE: Any = {
    **dict.fromkeys(("font.size", "axes.labelsize", "axes.titlesize"), 9.6),
    **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), 8.8),
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "text.color"), "0.15"),
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "text.parse_math": False,  # a label such as $a_{ is text
    "text.usetex": False,
}
COLOURS = [str(colour) for colour in TABLEAU_COLORS.values()]
_MARKERS = "o^sDvP"
LEGEND_LIMIT = 20
_WORD = re.compile(r"[^\W_]{1,16}[\W_]*|[\W_]+")  # with the marks that follow it


@contextmanager
def house_style() -> Iterator[None]:
    with mpl.rc_context(_STYLE):
        yield


def save_figure(figure: Figure, paths: Sequence[PathLike]) -> None:
    # With any layout engine, even "none", saving would draw the figure twice for each format.
    engine = figure.get_layout_engine()
    if engine:
        engine.execute(figure)
        # The layout's last digits vary from run to run, and a PDF would record them.
        for axes in figure.axes:
            axes.set_position(Bbox(axes.get_position(original=True).get_points().round(9)))
    with mpl.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
        for path in paths:
            with atomic_path(path) as partial:
                # Without a date, the same figure is the same file.
                dateless = {"metadata": {"CreationDate": None}} if partial.suffix == ".pdf" else {}
                figure.savefig(partial, **dateless)  # type: ignore[arg-type]


def printable(text: str) -> str:
    """The text as one line without control characters, which no XML file may hold."""
    return re.sub("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", "\ufffd", " ".join(text.split()))


def wrapped(text: str, width: float) -> str:
    """The whole text, in lines of at most `width` characters."""
    return textwrap.fill(printable(text), max(int(width), 1))


def _rarest_words(words: list[str], uses: Counter[str], most: int) -> str:
    """The first word, and as many of the rarest as fit. Of equally rare ones, the last stay."""
    kept = [words[0], *"…" * (len(words) - 1)]
    text = ""
    for place in sorted(range(len(words)), key=lambda n: (uses[words[n]], -n)):
        kept[place] = words[place]
        longer = re.sub("…+", "…", "".join(kept))
        if text and len(longer) > most:
            break
        text = longer
    return text


def abridged(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name in about `most` characters. A long one loses what it shares with the others.

    Names that would then read alike stay whole.
    """
    words = {name: _WORD.findall(printable(name)) for name in names}
    uses = Counter(word for found in words.values() for word in set(found))
    whole = {name: "".join(found) for name, found in words.items()}
    short = {
        name: text if len(text) <= most else _rarest_words(words[name], uses, most)
        for name, text in whole.items()
    }
    readings = Counter(short.values())
    return {name: text if readings[text] == 1 else whole[name] for name, text in short.items()}


def in_figures(value: float) -> str:
    """A number to three significant digits, or in full from a thousand to a billion."""
    return f"{value:.3g}" if abs(value) < 1000 or abs(value) > 1e9 else f"{value:,.0f}"


def first_two(coordinates: Array) -> Array:
    """The plane to draw. One dimension is spread out by row number."""
    return np.column_stack([coordinates[:, :2], np.arange(len(coordinates))])[:, :2]


def classes_in_order(labels: Array) -> list[str]:
    """The distinct labels: numbers by their value, and then the others alphabetically."""
    names = pd.Series(np.unique(labels))
    numbers = pd.to_numeric(names, errors="coerce").to_numpy()
    return list(names.iloc[np.argsort(numbers, kind="stable")])


def dot_size(n_points: int) -> float:
    return float(np.clip(9000 / max(n_points, 1), 1, 22))


def frame_map(axes: Axes) -> None:
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="0.8")


def drawing_order(n_points: int) -> Array:
    return np.random.default_rng(0).permutation(n_points)


def scatter_classes(
    axes: Axes,
    points: Array,
    labels: Array,
    names: list[str] | None = None,
    palette: Sequence[str] = tuple(COLOURS),
    **look: Any,
) -> dict[str, Any]:
    """Draw with a new marker each time the colours repeat. Returns handles by name."""
    names = classes_in_order(labels) if names is None else names
    n_styles = len(palette) * len(_MARKERS)
    styles = pd.Index(names).get_indexer(labels) % n_styles
    usual: dict[str, Any] = {"s": dot_size(len(points)), "linewidths": 0, "alpha": 0.85}
    look = usual | {"rasterized": len(points) > 5000} | look
    frame_map(axes)
    # In shuffled order, or the class drawn last would hide those that it is mixed with.
    order = drawing_order(len(points))
    colours = to_rgba_array(palette)[styles[order] % len(palette)]
    dots = axes.scatter(*points[order].T, color=colours, **look)
    if len(names) > len(palette):
        markers = map(MarkerStyle, _MARKERS)
        shapes = [marker.get_path().transformed(marker.get_transform()) for marker in markers]
        dots.set_paths([shapes[style // len(palette)] for style in styles[order]])
    return {
        name: axes.scatter(
            [], [], color=palette[style % len(palette)], marker=_MARKERS[style // len(palette)]
        )
        for style, name in enumerate(names[:n_styles])
    }


def add_legend(
    owner: Any, handles: Iterable[Any], names: Sequence[str], title: str, columns: int
) -> Legend:
    """Draw a legend to the right of `owner`, a figure or some axes."""
    beside_axes = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
    legend = owner.legend(
        list(handles),
        ["x"] * len(names),  # Matplotlib would drop a name that starts with an underscore.
        title=wrapped(title, 24),
        ncols=columns,
        frameon=False,
        **(beside_axes if hasattr(owner, "transAxes") else {"loc": "outside right center"}),
    )
    for marker, text, name in zip(legend.legend_handles, legend.texts, names, strict=True):
        text.set_text(name)
        marker.set(sizes=[30], alpha=0.85, linewidth=0)
    return legend


def class_legend(owner: Any, handles: dict[str, Any], title: str, most: int = LEGEND_LIMIT) -> None:
    """Draw a legend of 2 to `most` classes, narrow enough for a figure of a fixed size."""
    if not 1 < len(handles) <= most:
        return
    two_columns = len(handles) > most * 0.6
    room = 16 if two_columns else 32  # the characters of a name
    if len(handles) <= 14:
        room = 64
    names = [wrapped(name, 32) for name in abridged(handles, room).values()]
    add_legend(owner, handles.values(), names, title, 2 if two_columns else 1)
