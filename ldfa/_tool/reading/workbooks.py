"""A sheet of a workbook, as columns that keep the types of their cells."""

import datetime
import re
import zipfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldfa._compute.memory import check_memory
from ldfa._extras import require
from ldfa._tool.reading import numbers, sheet_markup
from ldfa._tool.reading.columns import Column, TypedColumn
from ldfa._tool.reading.delimited import as_delimited
from ldfa._tool.reading.header import SAMPLE_LINES, TableLayout, find_layout
from ldfa._tool.reading.samples import ReadOptions, decoding, listed, require_name, warn
from ldfa._tool.reading.sheet_markup import Grid, Span

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SEPARATOR = "|"


def _choose_sheet(book: Any, options: ReadOptions, with_merges: bool) -> Any:
    """Load the sheet that was asked for, or else the first visible one that holds a table."""
    load = partial(book.get_sheet_by_name, load_merged_cells=with_merges)
    is_visible = {
        about.name: about.visible == type(about.visible).Visible
        for about in book.sheets_metadata
        if about.typ == type(about.typ).WorkSheet
    }
    wanted = options.sheet or options.flag_at_fit("sheet", among=list(is_visible))
    if wanted:
        return load(require_name(wanted, list(is_visible), "sheet"))
    sheets = (load(name) for name, visible in is_visible.items() if visible)
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        raise ValueError("The table is empty.")
    # A cover sheet has a line or two, or a single column.
    filled.sort(key=lambda sheet: sheet.height < 4 or sheet.width < 2)
    if len(filled) > 1:
        others = listed(sheet.name for sheet in filled[1:])
        warn(f"Read the sheet {filled[0].name!r}, and not {others}. --sheet chooses another.")
    return filled[0]


def _spread_merged(grid: Grid, merged: Iterable[Span]) -> None:
    """Copy a cell that is merged down a column into each of its rows."""
    for (top, left), (bottom, _) in merged:
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]


def _plain(cell: Any) -> Any:
    """Make an empty cell None, and a whole number an int: workbooks hold all numbers as floats."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return None if cell == "" else cell


def read_grid(path: Path, options: ReadOptions) -> Grid:
    """The cells from A1 on, with None for the empty ones."""
    library = require("python_calamine", "A workbook")
    with path.open("rb") as file, decoding(path):
        book = library.CalamineWorkbook.from_filelike(file)
        members = zipfile.ZipFile(file).infolist() if zipfile.is_zipfile(file) else []
    check_memory(6 * sum(m.file_size for m in members), f"Reading {path}", "Save a sample of it.")
    names = {member.filename for member in members}
    is_open_document = "content.xml" in names  # The library cannot find its merged cells.
    try:
        sheet = _choose_sheet(book, options, with_merges=not is_open_document)
    except library.CalamineError as error:
        raise ValueError(f"{path} is not a whole {path.suffix} file ({error}).") from None
    grid = sheet.to_python(skip_empty_area=False)
    if not grid:
        raise ValueError(f"The sheet {sheet.name!r} is empty.")
    if is_open_document:
        with decoding(path), zipfile.ZipFile(path) as archive:
            _spread_merged(grid, sheet_markup.merged_in_open_document(archive, sheet.name))
    else:
        _spread_merged(grid, sheet.merged_cell_ranges)
    if "xl/workbook.xml" in names:
        with decoding(path), zipfile.ZipFile(path) as archive:
            sheet_markup.apply_what_excel_shows(grid, archive, sheet.name)
    return [list(map(_plain, row)) for row in grid]


def _as_text(cell: Any) -> str:
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)


def grid_text(grid: Grid) -> str:
    """Write the grid as delimited text, with exactly one line for each row."""
    rows = ([" ".join(_as_text(cell).splitlines()) for cell in row] for row in grid)
    return as_delimited(rows, SEPARATOR)


def _column(name: str, cells: pd.Series, decimal: str | None) -> Column:
    """Keep true numbers as they are. Beside text, write them with the text's decimal mark."""
    if set(map(type, cells.dropna())) <= {int, float}:
        return TypedColumn(name, cells)
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    marks = numbers.possible_marks(list(filter(numbers.is_number, texts)))
    mark = "," if decimal == "comma" or marks == {"comma"} else "."

    def written(cell: Any) -> str:
        if not isinstance(cell, float):
            return _as_text(cell)
        # With a fourth place, the mark cannot be taken to separate thousands.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(cell)).replace(".", mark)

    return Column(name, cells.map(written))


def grid_columns(
    grid: Grid, options: ReadOptions, expected: Sequence[str]
) -> tuple[list[Column], TableLayout, dict[int, pd.Series]]:
    """The table's columns and layout, and by their place the columns of dates."""
    filled = [line for line, row in enumerate(grid, 1) if any(cell is not None for cell in row)]
    head = grid_text(grid[: max(filled[:SAMPLE_LINES], default=0)])
    layout = find_layout(head, options.header, expected, SEPARATOR)
    lines = [line for line in filled if line >= layout.first_line]
    cells = pd.DataFrame([grid[line - 1] for line in lines], lines, dtype=object)

    dates = {
        place: pd.Series(np.array(column, "datetime64[us]"), lines)
        for place, column in cells.items()
        if pd.api.types.infer_dtype(column) in ("date", "datetime")
    }
    named = zip(layout.headings, cells, strict=False)
    return [_column(name, cells[place], options.decimal) for name, place in named], layout, dates
