"""What a workbook's markup says beside its values: formats, formulas, hidden and merged cells."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias
from xml.etree import ElementTree
from zipfile import ZipFile

from ldfa._tool.reading.samples import warn

Grid: TypeAlias = list[list[Any]]
Span: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # the first and last row and column

_HIDDEN = re.compile(rb'<(row|col) [^>]*hidden="(?:1|true)"')
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')
_STYLED = re.compile(rb'<c r="([A-Z]+)\d+"[^>]* s="(\d+)"')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def _column_number(letters: bytes) -> int:
    """The place of the column with these letters, counting A as 0."""
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters))) - 1


def _sheet_markup(archive: ZipFile, name: str) -> bytes:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")


def _pad_with_zeros(grid: Grid, markup: bytes, archive: ZipFile) -> None:
    """Write a whole number as its format shows it, if that is a row of zeros such as 00000."""
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = styles.iterfind(".//{*}numFmt")
    codes = {form.get("numFmtId"): form.get("formatCode") for form in formats}
    used = (codes.get(style.get("numFmtId")) or "" for style in styles.iterfind("{*}cellXfs/{*}xf"))
    widths = {style: len(code) for style, code in enumerate(used) if re.fullmatch("000+", code)}
    for letters, style in set(_STYLED.findall(markup[:1_000_000])):
        place, width = _column_number(letters), widths.get(int(style))
        if width and place < len(grid[0]):
            for row in grid:
                if isinstance(row[place], float) and row[place].is_integer():
                    row[place] = f"{row[place]:0{width}.0f}"


def apply_what_excel_shows(grid: Grid, archive: ZipFile, name: str) -> None:
    """Put in leading zeros, warn of hidden rows, and clear formulas that were never computed."""
    markup = _sheet_markup(archive, name)
    _pad_with_zeros(grid, markup, archive)
    if hidden := _HIDDEN.findall(markup):
        what = f"{hidden.count(b'row'):,} hidden rows" if b"row" in hidden else "hidden columns"
        warn(f"The sheet has {what}, which are read too. Delete any that are not wanted.")
    # A program that computes nothing leaves no value, or leaves 0 and asks for a calculation.
    uncomputed = {b"", b"0"} if b"fullCalcOnLoad" in archive.read("xl/workbook.xml") else {b""}
    formulas = _FORMULA.findall(markup)
    if formulas and {value for *_, value in formulas} <= uncomputed:
        for letters, line, _ in formulas:
            row, column = int(line) - 1, _column_number(letters)
            if row < len(grid) and column < len(grid[0]):
                grid[row][column] = ""
        warn(
            f"{len(formulas):,} formulas, from {b''.join(formulas[0][:2]).decode()} on, have not "
            "been computed, so count as empty. Open the workbook in a spreadsheet and save it."
        )


def merged_in_open_document(archive: ZipFile, name: str) -> Iterator[Span]:
    """Find the cells of an .ods sheet that are merged down a column."""
    sheets = ElementTree.fromstring(archive.read("content.xml")).iter(f"{_ODS}table")
    sheet = next(sheet for sheet in sheets if sheet.get(f"{_ODS}name") == name)
    top = 0
    for row in sheet.iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            height = int(cell.get(f"{_ODS}number-rows-spanned", 1))
            if height > 1:
                yield (top, left), (top + height - 1, left)
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))
