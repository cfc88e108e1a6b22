"""Reading back a map that was written earlier."""

import warnings
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd

from ldfa._tool.reading import read_samples
from ldfa._tool.reading.annotated import MAP_KEY
from ldfa._tool.reading.missing import settle_missing
from ldfa._tool.reading.roles import ID_NAME, private_among
from ldfa._tool.reading.samples import (
    ROW_COLUMN,
    ReadOptions,
    Samples,
    Schema,
    find_name,
)
from ldfa._tool.reading.table import open_table
from ldfa._types import Array


def _read_table(path: Path, options: ReadOptions) -> Samples:
    """Read dim1 and dim2 as the values, and carry every other column."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}.")
    table = open_table(path, options, [], ["dim1", "dim2"])
    found = (find_name(name, list(table.columns)) for name in ("dim1", "dim2"))
    dims = list(map(str, takewhile(bool, found)))
    if not dims:
        raise ValueError(f"{path} is not a map: it has no column dim1. `ldfa embed` makes one.")
    carried = {name: c.as_written() for name, c in table.columns.items() if name not in dims}
    samples = Samples(table.numbers(dims, None)[0], Schema("table"), dims, carried)
    samples.label = options.label_among(list(carried))
    samples.lines = table.lines.to_numpy() if table.has_lines else None
    our_ids = ("file", "obs_names", ROW_COLUMN)
    samples.ids = [name for name in carried if name in our_ids or ID_NAME.fullmatch(name)]
    samples.private_ids = private_among(samples.ids)
    return settle_missing(samples, options).with_named_columns(options)


def _check_images(samples: Samples, folder: Path) -> None:
    if "file" not in samples.carried:
        raise ValueError("--images is for a map of images, which has a column `file`.")
    for name in samples.carried["file"]:
        if Path(name).is_absolute() or ".." in Path(name).parts or not (folder / name).is_file():
            raise ValueError(f"The map names the image {name!r}, which is not within {folder}.")


def read_map(path: Path, options: ReadOptions, images: Path | None) -> Samples:
    """Read a map as samples whose values are its coordinates. `images` is its folder of images."""
    options = replace(options, missing="drop", fill_value=["none"])
    if path.suffix.lower() == ".h5ad":
        samples = read_samples(path, replace(options, array=options.array or MAP_KEY))
    else:
        samples = _read_table(path, options)
    if images:
        _check_images(samples, images)
    label = samples.label or find_name("label", list(samples.carried))
    return replace(samples, label=label, image_folder=images)


def _rows_of(mapped: Samples, original: Samples) -> Array | None:
    """Match the map's rows to the original's: by a column that tells them apart, or in order."""
    shared = [name for name in mapped.carried if name in original.carried]
    for name in shared:
        ids = pd.Index(original.carried[name])
        if ids.is_unique:
            places = ids.get_indexer(mapped.carried[name])
            if places.min() >= 0:
                return places
    if mapped.values.shape[0] != original.values.shape[0]:
        return None
    for name in shared:
        # A cell that a spreadsheet would run was written with an apostrophe in front.
        pairs = zip(mapped.carried[name], original.carried[name], strict=True)
        if any(one.removeprefix("'") != other.removeprefix("'") for one, other in pairs):
            return None
    return np.arange(len(mapped.values))


def read_original(mapped: Samples, path: Path, options: ReadOptions) -> tuple[Samples, Array]:
    """The input at `path`, and which of its rows each of the map's is."""
    for missing in "impute", "drop":  # The map may have been made in either way.
        with warnings.catch_warnings(action="ignore"):  # They were said when the map was made.
            original = read_samples(path, replace(options, missing=missing, label=None, hover=()))
        rows = _rows_of(mapped, original)
        if rows is not None:
            return original, rows
    raise ValueError(f"The rows of {path} are not the map's, in their ids, number or order.")
