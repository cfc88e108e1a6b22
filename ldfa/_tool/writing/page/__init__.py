"""A map as one web page that needs no connection. The scripts beside this file draw it."""

import base64
import html
import json
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex

from ldfa._io import images
from ldfa._io.plotting import abridged
from ldfa._tool.reading.words import function_words
from ldfa._tool.writing.captions import anchors
from ldfa._tool.writing.picture import PALETTE, Picture, are_measurements, as_numbers, in_order
from ldfa._types import Array

_SCRIPTS = (
    "files", "rows", "view", "captions", "drawing", "panel", "legend", "contrast",
    "search", "selection", "snapshot", "gestures", "start",
)  # fmt: skip
_MOST_CLASSES = 200  # A column with more classes is not offered as a colour.
_NEIGHBOURS = 8
_LETTERS_IN_THE_LEGEND = 80
_DARKER_SHADES = 0.88  # The colour bar stops here, as its last yellow would vanish on white.
_EXPLANATIONS = {
    "faithfulness": "How well the map keeps this row's neighbours, from 0 (badly) to 1 (fully).",
    "novelty": "How far this row lies from its nearest rows. 1 is usual, and far more is unusual.",
    "vote": "The commonest label among the ten labelled rows nearest to this one in the data.",
    "vote_share": "The share of the voting rows that have the winning label.",
    "suspect": "True if most of this row's neighbours agree on a label other than its own.",
    "duplicate_of": "The earlier row that this one repeats, exactly or nearly.",
    "cluster": "The row's cluster, found in the data and not on the map. Cluster 0 is the "
    "largest, and a row in no cluster has -1.",
    "cluster_name": "What sets the row's cluster apart from the others.",
}


def _packed(values: Array, dtype: Any) -> dict[str, str]:
    """An array as base64, with the name of the JavaScript array that reads it."""
    little_endian = np.ascontiguousarray(values, np.dtype(dtype).newbyteorder("<"))
    kind = f"{np.dtype(dtype).name.capitalize()}Array"
    return {"kind": kind, "bytes": base64.b64encode(little_endian.tobytes()).decode()}


def _codes(codes: Array) -> dict[str, str]:
    return _packed(codes, np.min_scalar_type(codes.max(initial=0)))


def _column(name: str, pictures: Sequence[Picture]) -> dict[str, Any]:
    """A column over all the layers, as its distinct texts and a code for each row. 0 is empty."""
    first = pictures[0]
    coloured = next((picture for picture in pictures if picture.colouring.name == name), None)
    if coloured:
        cells = np.concatenate([layer.classes for layer in coloured.layers])
        kind = "numbers" if coloured.colouring.numeric else "classes"
        texts = coloured.class_names
    else:
        parts = [np.asarray(n.about.get(name, [""] * len(n.points)), object) for n in first.layers]
        cells = np.concatenate(parts)
        texts = [text for text in pd.unique(cells) if text]
        if name not in (*first.classes, *first.ids) and are_measurements(texts):
            kind = "numbers"
        elif name in first.classes or len(texts) <= min(_MOST_CLASSES, len(cells) / 2):
            kind, texts = "classes", in_order(parts, first.classes.get(name, ()))
        else:
            kind = "texts"
    codes = _codes(pd.Index(["", *texts]).get_indexer(cells))
    if kind == "numbers" and pd.to_numeric(pd.Series(texts), errors="coerce").isna().any():
        values = as_numbers(np.array(texts, object)).tolist()
        texts = ["" if np.isnan(value) else repr(value) for value in values]
    return {
        "name": name,
        "kind": kind,
        "texts": ["", *texts],
        "titles": list(abridged(texts, _LETTERS_IN_THE_LEGEND).values())
        if kind == "classes"
        else [],
        "codes": codes,
        "meaning": _EXPLANATIONS.get(name.removeprefix("ldfa_"), ""),
        "unit": coloured.colouring.unit if coloured else "",
    }


def _content(pictures: Sequence[Picture]) -> dict[str, Any]:
    """All that the page's scripts know of the map."""
    first = pictures[0]
    nearest = None
    if first.nearest:  # They count from 1, so that 0 is none.
        indices, squared = (table[:, :_NEIGHBOURS] for table in first.nearest)
        nearest = _codes(np.where(np.isfinite(squared), indices + 1, 0))
    held = [name for layer in reversed(first.layers) for name in layer.about]
    names = dict.fromkeys(filter(None, [*held, *(picture.colouring.name for picture in pictures)]))
    side = 96 if len(first.rows.images) <= 10_000 else 40
    texts = first.rows.about.get(first.text)
    clusters = pd.Index(["", *first.cluster_titles]).get_indexer(first.clusters).clip(0)
    return {
        "points": _packed(first.points, np.float64),
        "secondAxis": first.second_axis,
        "mappedRows": len(first.rows.points),
        "rowNumbers": _codes(np.concatenate([layer.row_numbers for layer in first.layers])),
        "columns": [_column(name, pictures) for name in names],
        "thumbnails": [images.thumbnail(path, side) for path in first.rows.images],
        "colour": first.colouring.name,
        "ids": list(first.ids),
        "classes": list(first.classes),
        "text": first.text,
        "stopWords": [] if texts is None else sorted(function_words(texts, first.stop_words)),
        "lacksFeatures": first.lacks_features,
        "palette": PALETTE,
        "shades": list(map(to_hex, colormaps["viridis"](np.linspace(0, _DARKER_SHADES, 255)))),
        "clusterColumn": first.cluster_column,
        "clusters": _codes(clusters),
        "captions": list(first.cluster_titles.items()),
        "anchors": [(number, *place.tolist()) for number, place in anchors(first).items()],
        "nearest": nearest,
    }


def read_part(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")


def write_page(pictures: Sequence[Picture], path: Path) -> None:
    page = Template(read_part("page.html")).substitute(
        title=html.escape(pictures[0].title),
        verdict=html.escape(pictures[0].verdict),
        style=read_part("page.css"),
        scripts="\n".join(read_part(f"{name}.js") for name in _SCRIPTS),
        # Within a script, only "<" can begin anything that a browser acts on.
        content=json.dumps(_content(pictures), separators=(",", ":")).replace("<", "\\u003c"),
    )
    path.write_text(page, "utf-8", errors="replace")
