"""Writing a map's table, in the format that its name promises."""

import csv
import datetime
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldfa._extras import require
from ldfa._io.files import atomic_path, check_room
from ldfa._io.spreadsheets import inert
from ldfa._tool.reading import Samples
from ldfa._tool.reading.samples import warn
from ldfa._tool.writing import annotated
from ldfa._types import Array

LIBRARIES = {".parquet": "pyarrow", ".pq": "pyarrow", ".xlsx": "openpyxl", ".h5ad": "anndata"}
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 2**20 - 1, 2**14, 2**15 - 1
_TRIED_ROWS = 100
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _check_sheet(samples: Samples, n_dims: int) -> None:
    longest = max((len(cell) for cells in samples.carried.values() for cell in cells), default=0)
    wide = len(samples.carried) + n_dims > _SHEET_COLUMNS
    if samples.values.shape[0] > _SHEET_ROWS or wide or longest > _CELL_CHARACTERS:
        raise ValueError(
            f"This map is too large for a worksheet, which holds {_SHEET_ROWS:,} rows, "
            f"{_SHEET_COLUMNS:,} columns and {_CELL_CHARACTERS:,} characters a cell. Write a .csv."
        )


def check_writable(samples: Samples, n_dims: int, path: Path | None) -> None:
    """Find before the fit what could not be written after it."""
    if path is None or path.suffix.lower() not in LIBRARIES:
        return
    suffix = path.suffix.lower()
    # HDF5 crashes on a full disk, and openpyxl leaves a half-closed sheet.
    size = (60 * (len(samples.carried) + n_dims + 20)) * samples.values.shape[0] + 2**15
    size += sum(len(cell) for cells in samples.carried.values() for cell in cells)
    if suffix == ".xlsx":
        _check_sheet(samples, n_dims)
        check_room(path, size)
        return
    if suffix == ".h5ad":
        check_room(path, size + annotated.size_in_bytes(samples.source))
    first = samples.only(np.arange(samples.values.shape[0]) < _TRIED_ROWS)
    try:
        with warnings.catch_warnings(action="ignore"):
            write_coordinates(first, np.zeros((first.values.shape[0], n_dims)), path, {})
    except (TypeError, ValueError, NotImplementedError, RuntimeError) as error:
        raise ValueError(
            f"This input cannot be written as {suffix}: {error} Write a .csv instead."
        ) from None


def names_beside(carried: list[str], ours: list[str]) -> list[str]:
    """The carried columns' names, with "input_" put before any that clashes with one of ours."""
    names = list(carried)
    for place in range(len(names)):
        while names[place] in ours or names[place] in names[:place]:
            names[place] = f"input_{names[place]}"
    return names


def _is_plain_number(text: str) -> bool:
    """Whether the text is unchanged by becoming a number. 007, 1.50 and a long id would change."""
    decimal = re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and repr(float(text)) == text
    return bool(decimal or _WHOLE_NUMBER.fullmatch(text))


def _typed(samples: Samples, name: str) -> pd.Series:
    """A carried column in its source's type, or as numbers if it is plainly those."""
    source = samples.source.obs if hasattr(samples.source, "obsm") else samples.source
    if source is not None and name in source:
        cells = source[name].reset_index(drop=True)
        mixed = pd.api.types.infer_dtype(cells).startswith("mixed")
        if not mixed or not cells.map(np.isscalar).any():
            return cells
    texts = [cell.encode(errors="backslashreplace").decode() for cell in samples.carried[name]]
    present = set(texts) - {""}
    if present and all(map(_is_plain_number, present)):
        whole = all(map(_WHOLE_NUMBER.fullmatch, texts))
        return pd.Series([int(text) if whole else float(text or "nan") for text in texts])
    return pd.Series(texts, dtype=object)


def write_text(columns: Mapping[str, Any], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(inert, columns))
        for row in zip(*columns.values(), strict=True):
            writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in row])
    texts = (cell for cells in columns.values() for cell in cells if isinstance(cell, str))
    if changed := next((text for text in texts if inert(text) != text), None):
        warn(
            f"Cells such as {changed[:30]!r} were given an apostrophe, so that a spreadsheet won't "
            "run them. An .xlsx or .parquet output keeps them as they are."
        )


def _write_sheet(table: pd.DataFrame, path: Path) -> None:
    library = require("openpyxl", "An .xlsx file")
    book = library.Workbook(write_only=True)
    sheet = book.create_sheet("map")

    def cell(value: Any) -> Any:
        if value is None or value is pd.NA or value is pd.NaT:
            return None
        if isinstance(value, float) or (isinstance(value, int) and abs(value) < 1e15):
            return None if np.isnan(value) else value
        dated = isinstance(value, datetime.date) and getattr(value, "tzinfo", None) is None
        if dated and value.year >= 1900:
            return value.date() if str(value).endswith(" 00:00:00") else value
        text = _NOT_IN_XML.sub(lambda found: repr(found[0])[1:-1], str(value))
        made = library.cell.WriteOnlyCell(sheet, text)
        made.data_type = "s"  # Otherwise a text that starts with = would be a formula.
        return made

    for row in table.columns, *table.astype(object).itertuples(index=False):
        sheet.append([cell(value) for value in row])
    book.save(path)


def _columns(
    samples: Samples, coordinates: Array, scores: Mapping[str, Array]
) -> tuple[dict[str, str], dict[str, Array]]:
    """Each carried column's new name with its old one, and the columns that the map adds."""
    ours = {f"dim{axis + 1}": values for axis, values in enumerate(coordinates.T)} | dict(scores)
    renamed = names_beside(list(samples.carried), list(ours))
    return dict(zip(renamed, samples.carried, strict=True)), ours


def map_table(samples: Samples, coordinates: Array, scores: Mapping[str, Array]) -> pd.DataFrame:
    """The carried columns in their types, then the coordinates, then any scores."""
    names, ours = _columns(samples, coordinates, scores)
    typed = {name: _typed(samples, old) for name, old in names.items()}
    return pd.DataFrame(typed, index=range(len(coordinates))).assign(**ours)


def write_coordinates(
    samples: Samples,
    coordinates: Array,
    path: Path,
    scores: Mapping[str, Array],
    graph: annotated.Graph | None = None,
) -> None:
    names, ours = _columns(samples, coordinates, scores)
    suffix = path.suffix.lower()
    with atomic_path(path) as partial:
        if suffix not in LIBRARIES:
            carried = {name: samples.carried[old] for name, old in names.items()}
            write_text(carried | {name: cells.tolist() for name, cells in ours.items()}, partial)
            return
        table = map_table(samples, coordinates, scores)
        if suffix == ".h5ad":
            annotated.write_annotated(
                samples.source, table[list(names)], coordinates, scores, graph, partial
            )
        elif suffix == ".xlsx":
            _write_sheet(table, partial)
        else:
            table.to_parquet(partial, engine="pyarrow", index=False)
