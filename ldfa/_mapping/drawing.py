"""From a map's samples and scores to its picture."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldfa._io.maps.outputs import check_plot_name, staged
from ldfa._io.maps.page import write_page
from ldfa._io.maps.picture import Caption, Colouring, Layer, Picture
from ldfa._io.maps.still import write_still
from ldfa._io.maps.tables import names_beside
from ldfa._io.plotting import first_two
from ldfa._io.readers import ReadOptions, Samples
from ldfa._io.readers.annotated import colour_from_annotated
from ldfa._io.readers.columns import as_text
from ldfa._io.readers.maps import colour_from_original, read_map
from ldfa._io.readers.samples import find_name, listed, require_name
from ldfa._mapping.options import CLUSTER_COLUMNS, SCORE_COLUMNS, log
from ldfa._types import Array


def with_scores(samples: Samples, scores: Mapping[str, Array]) -> Samples:
    """The samples with their scores as text, which hover shows and a colour may name."""
    texts = {
        name: as_text(pd.Series(cells.round(3) if cells.dtype.kind == "f" else cells))
        for name, cells in scores.items()
    }
    new = dict(zip(samples.carried, names_beside(list(samples.carried), list(texts)), strict=True))
    carried = {new[name]: cells for name, cells in samples.carried.items()} | texts
    hovered = [*(new[name] for name in samples.hovered), *texts]
    return replace(samples, carried=carried, hovered=hovered, label=new.get(samples.label or ""))


def _shown(samples: Samples) -> dict[str, Any]:
    """The columns that a page holds. Any other may be private."""
    names = [
        *samples.ids,
        samples.label,
        samples.schema.text,
        samples.schema.batch,
        *samples.hovered,
    ]
    return {name: samples.carried[name] for name in names if name and name in samples.carried}


def _cluster_column(samples: Samples) -> str | None:
    """That of the numbers of clusters which have names, as ours do."""
    named = (n for n in ("ldfa_cluster", "cluster") if {n, f"{n}_name"} <= samples.carried.keys())
    return next(named, None)


def _captions(samples: Samples, points: Array) -> list[Caption]:
    """Each cluster's name, to stand above most of its rows, the largest first."""
    if not (column := _cluster_column(samples)):
        return []
    numbers, names = (np.asarray(samples.carried[n], object) for n in (column, f"{column}_name"))
    groups = pd.Series(numbers).groupby(numbers).indices
    captions = [
        Caption(
            f"{number}: {names[rows[0]]}",
            np.median(points[rows, 0]),
            np.quantile(points[rows, 1], 0.9),
        )
        for number, rows in sorted(groups.items(), key=lambda group: -len(group[1]))
        if names[rows[0]]
    ]
    return captions if len(captions) > 1 else []


def _cells(samples: Samples, wanted: str) -> tuple[str, Array]:
    """The name and the cells of a carried column, a feature or a gene."""
    if samples.colour and find_name(wanted, [samples.colour[0]]):
        return samples.colour
    if hasattr(samples.source, "var_names"):
        return colour_from_annotated(samples.source, samples.carried, wanted)
    features = samples.columns or []
    name = require_name(wanted, list(dict.fromkeys([*samples.carried, *features])), "column")
    if name in samples.carried:
        return name, samples.carried[name]
    return name, as_text(pd.Series(np.asarray(samples.values)[:, features.index(name)]))


def colouring_of(samples: Samples, wanted: str | None, default: str = "") -> Colouring | None:
    """By the `wanted` column, or else by `default` if it is there, or else by label or cluster."""
    usual = default if default in samples.carried else samples.label or _cluster_column(samples)
    if not (name := wanted or usual):
        return None
    name, cells = _cells(samples, name)
    if name == samples.label:
        return Colouring(name, list(samples.labels if samples.labels is not None else cells))
    if name in (_cluster_column(samples), samples.schema.batch):
        return Colouring(name, list(cells))
    return Colouring.by_content(name, list(cells))


def picture_of(
    samples: Samples, coordinates: Array, title: str, colouring: Colouring | None
) -> Picture:
    folder = samples.image_folder
    images = [folder / name for name in samples.carried["file"]] if folder else []
    name, cells, numeric = colouring or ("", None, False)
    rows = Layer(first_two(coordinates), cells, _shown(samples), images)
    second_axis = "dim2" if coordinates.shape[1] > 1 else "row"
    classes = list(filter(None, [samples.label, samples.schema.batch, _cluster_column(samples)]))
    captions = _captions(samples, rows.points)
    return Picture(title, rows, None, name, numeric, second_axis, captions, classes)


def over_reference(picture: Picture, reference: Array, colouring: Colouring | None) -> Picture:
    """The picture of new rows, over the map of the training rows."""
    picture = replace(picture, reference=Layer(first_two(reference), colouring and colouring.cells))
    if colouring:
        return replace(picture, colour_name=colouring.name, numeric=colouring.numeric)
    return picture


def write_picture(picture: Picture, path: Path) -> None:
    if path.suffix.lower() != ".html":
        write_still(picture, path)
        return
    write_page(picture, path)
    held = listed(list(dict.fromkeys(filter(None, [*picture.rows.about, picture.colour_name]))))
    reference = ", and the training rows' colours" if picture.reference else ""
    log.info(f"The HTML page holds {held or 'only coordinates'}{reference}. --hover adds a column.")


def draw_written_map(
    path: Path, output: Path, options: ReadOptions, images: Path | None, original: Path | None
) -> None:
    """Draw a map from the table that `embed` or `transform` wrote of the `original` input."""
    check_plot_name(output, "-o")
    if original and not options.color:
        raise ValueError("--data is for a --color that the map's table lacks.")
    with staged([output], [path, original]) as files:
        if original:  # then the flags on reading are for that
            samples = read_map(path, ReadOptions(label=options.label, hover=options.hover), images)
            samples.colour = colour_from_original(samples, original, options)
        else:
            samples = read_map(path, options, images)
        ours = SCORE_COLUMNS + CLUSTER_COLUMNS * bool(_cluster_column(samples))
        samples.hovered = [
            *samples.hovered,
            *(n for n in samples.carried if n.removeprefix("ldfa_") in ours),
        ]
        colouring = colouring_of(samples, options.color)
        write_picture(picture_of(samples, samples.values, path.name, colouring), files[output])
