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
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters))) - 1


def _sheet_markup(archive: ZipFile, name: str) -> bytes:
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{part}"))
        for part in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    sheet = next(own for own in book.iterfind(".//{*}sheet") if own.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(own.attrib["Target"] for own in links if own.get("Id") == link)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")


def _widths_of_zeros(archive: ZipFile) -> dict[int, int]:
    """By a style's number, the width to which it pads with zeros."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {own.get("numFmtId"): own.get("formatCode") for own in styles.iterfind(".//{*}numFmt")}
    used = (codes.get(own.get("numFmtId")) or "" for own in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: len(code) for style, code in enumerate(used) if re.fullmatch("000+", code)}


def apply_what_excel_shows(grid: Grid, archive: ZipFile, name: str) -> None:
    """Put in leading zeros, empty formulas that were never computed, and tell of hidden rows."""
    markup, widths = _sheet_markup(archive, name), _widths_of_zeros(archive)
    for letters, style in set(_STYLED.findall(markup[:1_000_000])):
        place, width = _column_number(letters), widths.get(int(style))
        for row in grid if width and place < len(grid[0]) else []:
            if isinstance(row[place], float) and row[place].is_integer():
                row[place] = f"{row[place]:0{width}.0f}"
    if hidden := _HIDDEN.findall(markup):
        what = f"{hidden.count(b'row'):,} hidden rows" if b"row" in hidden else "hidden columns"
        warn(f"The sheet has {what}, which are read too. Delete any that are not wanted.")
    # A program that computes nothing leaves no value, or leaves 0 and asks for a calculation.
    absent = {b"", b"0"} if b"fullCalcOnLoad" in archive.read("xl/workbook.xml") else {b""}
    formulas = _FORMULA.findall(markup)
    if formulas and {value for *_, value in formulas} <= absent:
        for line, column in ((int(n) - 1, _column_number(letters)) for letters, n, _ in formulas):
            if line < len(grid) and column < len(grid[0]):
                grid[line][column] = ""
        warn(
            f"{len(formulas):,} formulas, from {b''.join(formulas[0][:2]).decode()} on, have not "
            "been computed, so count as empty. Open the workbook in a spreadsheet and save it."
        )


def merged_in_open_document(archive: ZipFile, name: str) -> Iterator[Span]:
    tables = ElementTree.fromstring(archive.read("content.xml")).iter(f"{_ODS}table")
    top = 0
    for row in next(t for t in tables if t.get(f"{_ODS}name") == name).iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                yield (top, left), (top + height - 1, left)
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))
