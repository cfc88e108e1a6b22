"""From a text file such as a CSV to a table's columns. Libraries decompress, decode and parse."""

import bz2
import codecs
import csv
import gzip
import io
import logging
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit
from packaging.version import parse as parse_version

from ldfa._compute.memory import check_memory
from ldfa._tool.reading import numbers
from ldfa._tool.reading.columns import Column, Converted
from ldfa._tool.reading.header import NO_SEPARATOR, TableLayout, find_layout
from ldfa._tool.reading.roles import ID_NAME
from ldfa._tool.reading.samples import ReadOptions, warn
from ldfa._types import Array

# Older releases get the last digit wrong unless asked, and newer ones warn if asked.
_EXACT = {"float_precision": "round_trip"} if parse_version(pd.__version__).release < (3, 1) else {}
# Exact parsing takes four times as long, so a file of more characters may lose a 16th digit.
_MOST_EXACT = 20_000_000
_DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}
logging.getLogger("bs4").addHandler(logging.NullHandler())  # We report its failures ourselves.


def _unpacked(path: Path) -> bytes:
    if decompress := _DECOMPRESSORS.get(path.suffix.lower()):
        return decompress(path.read_bytes())
    if path.suffix.lower() != ".zip":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:  # macOS packs hidden files beside the user's.
        names = [name for name in archive.namelist() if not re.search(r"(^|/)\.|/$", name)]
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files, not one table")
        return archive.read(names[0])


def read_text(path: Path, options: ReadOptions) -> str:
    """Decompress and decode a file, and give its lines plain endings."""
    check_memory(12 * path.stat().st_size, f"Reading {path}", "Fit on a sample of its rows.")
    try:
        asked = [codecs.lookup(options.encoding).name] if options.encoding else []
        content = _unpacked(path)
    except Exception as error:  # Each decompressor has its own kinds of error.
        raise ValueError(f"Cannot read {path}: {error}.") from None
    at_fit = options.flag_at_fit("encoding")
    likely = [at_fit] if at_fit and "utf" in at_fit.lower() else ["utf-8", at_fit or "cp1252"]
    decoded = UnicodeDammit(content or b"\n", asked, user_encodings=likely)
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.contains_replacement_characters:
        raise ValueError(
            f"{path} is a binary file, not a table of text. Save it as CSV, or if it is UTF-16 "
            "without a byte-order mark, pass --encoding utf-16-le."
        )
    used = decoded.original_encoding or "utf-8"
    if not used.startswith("utf") and used not in (*asked, at_fit):
        warn(f"Read {path} as {used} text. If letters look wrong, choose another --encoding.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.rstrip("\n")


def as_delimited(rows: Iterable[Iterable[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().rstrip("\n")


def transposed_text(text: str, options: ReadOptions, separator: str | None) -> tuple[str, str]:
    """The table with its columns as rows, and its separator. Features of one name are numbered."""
    check_memory(40 * len(text), "Transposing the table", "Save it with the samples in its rows.")
    layout = find_layout(text, options.header is not False, [], separator)
    body = io.StringIO(layout.body(text))
    rows = list(filter(any, csv.reader(body, delimiter=layout.separator, skipinitialspace=True)))
    if layout.names:
        seen: Counter[str] = Counter()
        for row in rows:
            name = row[0]
            if seen[name]:
                row[0] = f"{name}-{seen[name]}"
            seen[name] += 1
        rows.insert(0, ["id", *layout.names[1:]])
    return as_delimited(zip_longest(*rows, fillvalue=""), layout.separator), layout.separator


def _parse(text: str, layout: TableLayout, mark: str, as_text: set[int]) -> pd.DataFrame:
    """The rows that hold anything, indexed by line. Columns in `as_text` are not converted."""
    body, separator = layout.body(text), layout.separator
    # In a tab-separated file, a quotation mark may be just a character, as in "Big" pot.
    quoted_part = re.search(r'(?m)(^|\t)"[^"\t\n]*"[^"\t\n]', body[:100_000])
    quotes_are_text = separator in ("\t", NO_SEPARATOR) and quoted_part
    try:
        cells = pd.read_csv(
            io.BytesIO(body.encode(errors="replace")),
            sep=r"\s+" if separator == " " else separator,
            names=range(layout.width),
            dtype=dict.fromkeys(as_text, object),
            decimal="," if mark == "comma" else ".",
            quoting=csv.QUOTE_NONE if quotes_are_text else csv.QUOTE_MINIMAL,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **(_EXACT if len(body) < _MOST_EXACT else {}),
        )
    except pd.errors.ParserError as error:
        if wide := re.search(r"line (\d+), saw (\d+)", str(error)):
            line = layout.first_line - 1 + int(wide[1])
            raise _too_many_cells(line, int(wide[2]), layout.width) from None
        row = re.search(r"row (\d+)", str(error))
        raise _stray_quotation_mark(layout.first_line + (int(row[1]) if row else 0)) from None
    breaks = _line_breaks(cells, layout) if '"' in body else np.zeros(len(cells), int)
    cells.index = layout.first_line + np.arange(len(cells)) + np.cumsum(breaks) - breaks
    return cells.dropna(how="all")


def _line_breaks(cells: pd.DataFrame, layout: TableLayout) -> Array:
    """Count the line breaks within each row's quoted cells."""
    breaks = np.zeros(len(cells), int)
    for _, column in cells.select_dtypes(exclude=["number", "bool"]).items():
        for row, cell in column[column.astype(str).str.contains("\n", regex=False)].items():
            if _swallowed_rows(cell, layout.separator, layout.width):
                raise _stray_quotation_mark(layout.first_line + row + breaks[:row].sum())
            breaks[row] += cell.count("\n")
    return breaks


def _swallowed_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a cell of several lines is rows of the table behind a stray quotation mark."""
    if width < 2 or cell.count(separator) < width - 1:
        return False
    lines = [line.split(separator) for line in cell.split("\n") if line.strip()]
    full_rows = [len(line) == width for line in lines[1:-1]]
    has_numbers = any(numbers.is_number(part.strip()) for line in lines for part in line)
    return sum(full_rows) >= 0.75 * len(full_rows) and has_numbers


def _stray_quotation_mark(line: int) -> ValueError:
    return ValueError(f"A quoted cell does not end: check the quotation marks from line {line}.")


def _too_many_cells(line: int, count: int, width: int) -> ValueError:
    return ValueError(
        f"Line {line} has {count} cells where the table has {width} columns. "
        "Quote any text that holds the separator."
    )


def _needs_its_text(values: Array, sample: list[str], marks: set[str]) -> bool:
    """Whether converting a column hid a cell that is no number, or that 1.250 stands beside 875."""
    if values.dtype.kind != "f":
        return values.dtype.kind not in "iu"
    if not np.isfinite(values).all():
        return True
    return len(marks) > 1 and (sample[0].isdecimal() or np.mean(values % 1 == 0) > 0.003)


def read_columns(
    text: str, layout: TableLayout, carried: Collection[str], mark: str | None
) -> list[Column]:
    """Parse the table. Plain numbers are converted at once, and all else stays as it is written."""
    places, names = range(layout.width), layout.headings
    samples = [[row.cells[n] for row in layout.sample if n < len(row.cells)] for n in places]
    marks = [numbers.possible_marks(sample) for sample in samples]
    if layout.separator == ",":
        mark = "point"
    elif not mark:
        mark = "comma" if {"comma"} in marks else "point"
    as_text = {n for n in places if mark not in marks[n] or not samples[n]}
    # Conversion would drop the leading zeros of codes and ids.
    as_text |= {n for n in places if any(re.fullmatch(r"0\d+", cell) for cell in samples[n])}
    as_text |= {
        n for n, name in enumerate(names) if not name or ID_NAME.fullmatch(name) or name in carried
    }
    cells = _parse(text, layout, mark, as_text)
    converted = set(places) - as_text
    doubtful = {n for n in converted if _needs_its_text(cells[n].to_numpy(), samples[n], marks[n])}
    if doubtful:
        as_text |= doubtful
        cells = _parse(text, layout, mark, as_text)
    too_long = cells.iloc[:, len(names) :].notna().any(axis=1)
    if too_long.any():
        line = too_long.idxmax()
        raise _too_many_cells(line, cells.loc[line].last_valid_index() + 1, len(names))
    return [
        Column(name, cells[n], None if n in as_text else Converted(samples[n], mark))
        for n, name in enumerate(names)
    ]
