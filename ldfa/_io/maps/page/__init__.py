"""A map as one web page that needs no connection. The scripts beside this file draw it."""

import base64
import html
import json
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex

from ldfa._io import images, plotting
from ldfa._io.maps.picture import Colouring, Layer, Picture
from ldfa._types import Array

_SCRIPTS = ("rows", "view", "drawing", "panel", "legend", "selection", "gestures", "start")
_MOST_CLASSES = 200  # of a column that is offered as a colour
_NEIGHBOURS = 8
_DARKER_SHADES = 0.88  # of the colour bar, whose last yellow would vanish on white
_NOT_SEARCHED = ("faithfulness", "novelty", "vote", "vote_share", "suspect", "cluster_name")
_EXPLANATIONS = {
    "faithfulness": "From 0 to 1: how near the row's neighbours on the map are in the data too.",
    "novelty": "How far the row is from its nearest, where 1 is usual. Far above 1 is an outlier.",
    "vote": "The commonest label among the row's ten nearest labelled rows in the data.",
    "vote_share": "The share of those rows that have that label.",
    "suspect": "True if most neighbours contradict the row's own label.",
    "duplicate_of": "The earlier row that this one repeats, exactly or nearly.",
    "cluster": "A group found among neighbours in the data, not on the picture. 0 is the largest.",
    "cluster_name": "What sets the row's cluster apart from the others.",
}


def _packed(values: Array, dtype: str) -> str:
    return base64.b64encode(np.ascontiguousarray(values, dtype).tobytes()).decode()


def _column(name: str, cells: Sequence[str]) -> dict[str, Any]:
    codes, texts = pd.factorize(np.asarray(cells, object))
    return {"name": name, "texts": texts.tolist(), "codes": _packed(codes, "<i4")}


def _layer(picture: Picture, layer: Layer) -> dict[str, Any]:
    columns = {} if layer.cells is None else {picture.colour_name: layer.cells}
    side = 96 if len(layer.images) <= 10_000 else 40
    return {
        "heading": "training row" if layer is picture.reference else "row",
        "size": len(layer.points),
        "columns": [_column(*pair) for pair in (dict(layer.about) | columns).items()],
        "thumbnails": [images.thumbnail(path, side) for path in layer.images],
    }


def _colouring(picture: Picture) -> dict[str, Any]:
    if picture.numeric:
        numbers = np.concatenate([layer.numbers for layer in picture.layers])
        low, high = picture.number_range
        shades = np.nan_to_num((254 * (numbers - low) / (high - low or 1)).clip(0, 254), nan=-1)
        return {"name": picture.colour_name, "range": [low, high], "codes": _packed(shades, "<i4")}
    cells = np.concatenate([layer.classes for layer in picture.layers])
    codes = pd.Index(picture.class_names).get_indexer(cells)
    return {
        "name": picture.colour_name,
        "classes": picture.class_names,
        "codes": _packed(codes, "<i4"),
    }


def _colourings(picture: Picture) -> list[dict[str, Any]]:
    """The picture's own, then one by each other column that has numbers or few classes."""
    offered = [_colouring(picture)]
    for name, cells in picture.rows.about.items():
        numeric = name not in picture.classes and Colouring.by_content(name, cells).numeric
        few = 1 < len(set(cells)) <= min(_MOST_CLASSES, len(cells) / 2)
        if name != picture.colour_name and (numeric or few):
            reference = picture.reference and Layer(picture.reference.points)
            rows = Layer(picture.rows.points, cells)
            other = replace(
                picture, rows=rows, reference=reference, colour_name=name, numeric=numeric
            )
            offered.append(_colouring(other))
    return offered


def _palette() -> list[str]:
    """The first ten are those of the still pictures. The page makes more if it needs them."""
    others = [*colormaps["tab20b"](range(0, 20, 4)), *colormaps["tab20"](range(1, 20, 2))]
    return [*plotting.COLOURS, *map(to_hex, others)]


def _content(picture: Picture) -> dict[str, Any]:
    nearest = None
    if picture.nearest:
        indices, squared = (table[:, :_NEIGHBOURS] for table in picture.nearest)
        nearest = _packed(np.where(np.isfinite(squared), indices, -1), "<i4")
    meanings = (
        (name, _EXPLANATIONS.get(name.removeprefix("ldfa_"))) for name in picture.rows.about
    )
    return {
        "points": _packed(np.concatenate([layer.points for layer in picture.layers]), "<f8"),
        "secondAxis": picture.second_axis,
        "layers": [_layer(picture, layer) for layer in picture.layers],
        "colourings": _colourings(picture),
        "palette": _palette(),
        "shades": list(map(to_hex, colormaps["viridis"](np.linspace(0, _DARKER_SHADES, 255)))),
        "captions": [(plotting.shortened(text, 70), x, y) for text, x, y in picture.captions],
        "nearest": nearest,
        "scores": [n for n in picture.rows.about if n.removeprefix("ldfa_") in _NOT_SEARCHED],
        "explanations": [(name, meaning) for name, meaning in meanings if meaning],
    }


def write_page(picture: Picture, path: Path) -> None:
    def read(name: str) -> str:
        return resources.files(__name__).joinpath(name).read_text("utf-8")

    page = Template(read("page.html")).substitute(
        title=html.escape(picture.title),
        style=read("page.css"),
        scripts="\n".join(read(f"{name}.js") for name in _SCRIPTS),
        # Within a script, only "<" can begin anything that a browser acts on.
        content=json.dumps(_content(picture), separators=(",", ":")).replace("<", "\\u003c"),
    )
    path.write_text(page, "utf-8", errors="replace")
