"""From a map's samples and scores to its pictures."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldfa._checks.data import densified
from ldfa._io.plotting import first_two
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import ReadOptions, Samples
from ldfa._tool.reading.columns import as_text
from ldfa._tool.reading.maps import read_map, read_original
from ldfa._tool.reading.samples import find_name, listed
from ldfa._tool.writing import colours
from ldfa._tool.writing.annotated import OUR_COLUMNS, SCORE_COLUMNS
from ldfa._tool.writing.outputs import check_plot_name, staged
from ldfa._tool.writing.page import write_page
from ldfa._tool.writing.picture import Colouring, Layer, Picture
from ldfa._tool.writing.tables import names_beside
from ldfa._types import Array

_SHOWN_DIGITS = 7
_NUMBERED = re.compile(r"|training row \d+")  # An empty cell holds no id either.


def with_scores(samples: Samples, scores: Mapping[str, Array]) -> Samples:
    """The samples with their scores as text, which hover shows and a colour may name."""
    texts = {
        name: cells if cells.dtype == object else as_text(pd.Series(cells).round(3))
        for name, cells in scores.items()
    }
    ours = [*texts, *(f"ldfa_{name}" for name in OUR_COLUMNS)]  # The latter are an earlier map's.
    new = dict(zip(samples.carried, names_beside(list(samples.carried), ours), strict=True))
    carried = {new[name]: cells for name, cells in samples.carried.items()} | texts
    hovered = [*(new.get(name, name) for name in samples.hovered), *texts]
    return replace(samples, carried=carried, hovered=hovered, label=new.get(samples.label or ""))


def _rounded(cells: Array) -> Array:
    """The numbers as texts. Digits beyond any measurement's would only make the page large."""
    distinct, codes = np.unique(cells, return_inverse=True)
    forms = (
        f"{n:.{_SHOWN_DIGITS}g}" if abs(n) < 10**_SHOWN_DIGITS else f"{n:.0f}" for n in distinct
    )
    return np.where(np.isnan(distinct), "", np.array(list(forms), object))[codes]


def _originals(names: Array, samples: Samples) -> Array:
    """The rows that these repeat, by their numbers wherever the page must not hold their ids."""
    codes, distinct = pd.factorize(np.asarray(names, object))
    shown = np.array([n if _NUMBERED.fullmatch(n) else "another row" for n in distinct], object)
    if any(distinct):
        places = pd.Index(samples.row_names).get_indexer(distinct)
        numbers = samples.numbers[places].astype(str)
        shown = np.where(places < 0, shown, distinct if samples.shares_row_names else numbers)
    return shown[codes]


def _shown(samples: Samples) -> dict[str, Any]:
    """The columns that a page holds. Any other may be private."""
    features = list(samples.columns or [])
    carried = dict(samples.carried)
    for name in carried.keys() & {"duplicate_of", "ldfa_duplicate_of"}:
        carried[name] = _originals(carried[name], samples)
    names = [*samples.shared_ids, samples.label, samples.schema.text]
    shown = {}
    for name in filter(None, [*names, *samples.schema.batches, *samples.hovered]):
        if name in carried:
            shown[name] = carried[name]
        elif name in features:
            cells = densified(samples.values[:, [features.index(name)]])
            shown[name] = _rounded(np.ravel(cells).astype(float))
    return shown


def pictures_of(
    samples: Samples, coordinates: Array, title: str, colourings: Sequence[Colouring]
) -> list[Picture]:
    """A picture for each colouring, or one plain picture if there is none."""
    folder = samples.image_folder
    column = colours.cluster_column(samples)
    images = [folder / name for name in samples.carried["file"]] if folder else []
    rows = Layer(first_two(coordinates), None, _shown(samples), images, row_numbers=samples.numbers)
    names = {}
    if column:
        rows.clusters = np.asarray(samples.carried[column], object)
        names = dict(zip(rows.clusters, samples.carried[f"{column}_name"], strict=True))
    classes = filter(None, [samples.label, column, *samples.schema.batches])
    features = set(samples.schema.columns or [])
    holds_features = bool(features) and features <= set(rows.about)
    plain = Picture(
        title,
        rows,
        second_axis="dim2" if coordinates.shape[1] > 1 else "row",
        cluster_column=column or "",
        cluster_names=names,
        classes={name: colours.order_in_source(samples, name) for name in classes},
        ids=samples.shared_ids,
        text=samples.schema.text or "",
        stop_words=samples.stop_words,
        lacks_features=not (samples.schema.text or folder or holds_features),
    )
    if not colourings:
        return [plain]
    return [
        replace(plain, rows=replace(rows, cells=colouring.cells), colouring=colouring)
        for colouring in colourings
    ]


def write_pictures(pictures: Sequence[Picture], path: Path) -> None:
    """Write an image or a page. A page is often shared, so say which columns it holds."""
    if path.suffix.lower() != ".html":
        from ldfa._tool.writing.still import write_still

        write_still(pictures, path)
        return
    write_page(pictures, path)
    names = [*pictures[0].rows.about, *(picture.colouring.name for picture in pictures)]
    held = listed(list(dict.fromkeys(filter(None, names)))) or "only coordinates"
    note = f"The HTML page holds {held}."
    reference = pictures[0].reference
    if reference:
        note += f" Of the training rows, it holds {listed(['the colours', *reference.about])}."
    log.info(f"{note} To add columns, pass --hover COLUMN or --hover all.")


def draw_written_map(
    path: Path,
    output: Path,
    options: ReadOptions,
    color: Sequence[str],
    images: Path | None,
    original: Path | None,
) -> None:
    """Draw a map from the table that `embed` or `transform` wrote of the `original` input."""
    check_plot_name(output, "-o")
    if original and not color:
        raise ValueError("--data is only used to colour the map. Name a feature with --color.")
    with staged([output], [path, original, images]) as files:
        # The flags on reading are for the original, if there is one.
        of_map = ReadOptions(label=options.label, hover=options.hover) if original else options
        samples = read_map(path, of_map, images)
        ours = OUR_COLUMNS if colours.cluster_column(samples) else SCORE_COLUMNS
        scores = (name for name in samples.carried if name.removeprefix("ldfa_") in ours)
        samples.hovered = [*samples.hovered, *scores]
        source, rows = read_original(samples, original, options) if original else (samples, None)

        def colouring(name: str) -> Colouring:
            if rows is None or find_name(name, list(samples.carried)):
                return colours.by_name(samples, name)
            of_input = colours.by_name(source, name)
            return of_input._replace(cells=list(np.asarray(of_input.cells, object)[rows]))

        try:
            found = list(map(colouring, color))
        except ValueError as error:
            advice = "" if original else " To colour by a feature, pass the input as --data."
            raise ValueError(f"{error}{advice}") from None
        colourings = found or colours.colourings_of(samples, None)
        write_pictures(pictures_of(samples, samples.values, path.name, colourings), files[output])
