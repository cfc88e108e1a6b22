"""From a map's samples and scores to its picture."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldfa._io.maps.outputs import check_plot_name, staged
from ldfa._io.maps.page import write_page
from ldfa._io.maps.picture import Colouring, Layer, Picture
from ldfa._io.maps.still import write_still
from ldfa._io.plotting import first_two
from ldfa._io.readers import ReadOptions, Samples
from ldfa._io.readers.annotated import colour_from_annotated
from ldfa._io.readers.columns import as_text
from ldfa._io.readers.maps import read_map
from ldfa._io.readers.samples import find_name, listed, require_name
from ldfa._mapping.options import SCORE_COLUMNS, log
from ldfa._types import Array


def with_scores(samples: Samples, scores: Mapping[str, Array]) -> Samples:
    """The samples with their scores as text, which hover shows and a colour may name."""
    texts = {
        name: as_text(pd.Series(cells.round(3) if cells.dtype.kind == "f" else cells))
        for name, cells in scores.items()
    }
    return replace(samples, carried=samples.carried | texts, hovered=[*samples.hovered, *texts])


def _shown(samples: Samples) -> dict[str, Any]:
    """The columns that a page holds. Any other may be private."""
    names = [*samples.ids, samples.label, samples.schema.text, *samples.hovered]
    return {name: samples.carried[name] for name in names if name and name in samples.carried}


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
    """By the `wanted` column, or else by `default` if it is there, or else by the label."""
    if not (name := wanted or (default if default in samples.carried else samples.label)):
        return None
    name, cells = _cells(samples, name)
    if name == samples.label:
        return Colouring(name, list(samples.labels if samples.labels is not None else cells))
    return Colouring.by_content(name, list(cells))


def picture_of(
    samples: Samples, coordinates: Array, title: str, colouring: Colouring | None
) -> Picture:
    folder = samples.image_folder
    images = [folder / name for name in samples.carried["file"]] if folder else []
    name, cells, numeric = colouring or ("", None, False)
    rows = Layer(first_two(coordinates), cells, _shown(samples), images)
    return Picture(title, rows, None, name, numeric, "dim2" if coordinates.shape[1] > 1 else "row")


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


def draw_written_map(path: Path, output: Path, options: ReadOptions, images: Path | None) -> None:
    """Draw a map from the table that `embed` or `transform` wrote."""
    check_plot_name(output, "-o")
    with staged([output], [path]) as files:
        samples = read_map(path, options, images)
        ours = (name for name in samples.carried if name.removeprefix("ldfa_") in SCORE_COLUMNS)
        samples.hovered = [*samples.hovered, *ours]
        colouring = colouring_of(samples, options.color)
        write_picture(picture_of(samples, samples.values, path.name, colouring), files[output])
