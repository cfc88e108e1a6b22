"""From a file to columns of cells. Libraries decompress, decode and parse."""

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
from collections.abc import Callable, Collection
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit
from packaging.version import parse as parse_version

from ldfa._compute.memory import check_memory
from ldfa._tool.reading import numbers
from ldfa._tool.reading.columns import Column
from ldfa._tool.reading.features import ID_NAME
from ldfa._tool.reading.header import NO_SEPARATOR, Layout, find_layout
from ldfa._tool.reading.samples import ReadOptions, warn

# Older releases get the last digit wrong unless asked, and newer ones warn if asked.
_EXACT = {"float_precision": "round_trip"} if parse_version(pd.__version__).release < (3, 1) else {}
# Exact parsing takes four times as long, so a file of more characters may lose a 16th digit.
_MOST_EXACT = 20_000_000
_DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}
logging.getLogger("bs4").addHandler(logging.NullHandler())  # its failures get our own message


def _unpacked(path: Path) -> bytes:
    if decompress := _DECOMPRESSORS.get(path.suffix.lower()):
        return decompress(path.read_bytes())
    if path.suffix.lower() != ".zip":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:  # macOS packs hidden files beside the user's
        names = [name for name in archive.namelist() if not re.search(r"(^|/)\.|/$", name)]
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files, not one table")
        return archive.read(names[0])


def read_text(path: Path, options: ReadOptions) -> str:
    check_memory(12 * path.stat().st_size, f"Reading {path}", "Fit on a sample of its rows.")
    try:
        asked = [codecs.lookup(options.encoding).name] if options.encoding else []
        content = _unpacked(path)
    except Exception as error:  # each decompressor has its own kinds of error
        raise ValueError(f"Cannot read {path}: {error}.") from None
    kept = options.kept("encoding")
    likely = [kept] if kept and "utf" in kept.lower() else ["utf-8", kept or "cp1252"]
    decoded = UnicodeDammit(content or b"\n", asked, user_encodings=likely)
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text or decoded.contains_replacement_characters:
        raise ValueError(
            f"{path} is a binary file, not a table of text. Save it as CSV, or if it is UTF-16 "
            "without a byte-order mark, pass --encoding utf-16-le."
        )
    if not used.startswith("utf") and used not in (*asked, kept):
        warn(f"Read {path} as {used} text. If letters look wrong, name another with --encoding.")
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).rstrip("\n")


def transposed_text(text: str, options: ReadOptions, separator: str | None) -> tuple[str, str]:
    """The table with its columns as rows, and its separator. Features of one name are numbered."""
    check_memory(40 * len(text), "Turning the table", "Save it with the samples in its rows.")
    layout = find_layout(text, options.header is not False, [], separator)
    separator, body = layout.separator, text.split("\n", layout.sample[0].line - 1)[-1]
    rows = list(
        filter(any, csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True))
    )
    seen: Counter[str] = Counter()
    for row in rows if layout.names else []:
        seen[row[0]] += 1
        row[0] += f"-{seen[row[0]] - 1}" if seen[row[0]] > 1 else ""
    rows = [["id", *layout.names[1:]], *rows] if layout.names else rows
    csv.writer(turned := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(
        zip_longest(*rows, fillvalue="")
    )
    return turned.getvalue().rstrip("\n"), separator


def _parse(text: str, layout: Layout, mark: str, as_text: set[int]) -> pd.DataFrame:
    """The rows that hold anything, indexed by line. Columns in `as_text` are not converted."""
    first, separator = layout.sample[0].line, layout.separator
    body = text.split("\n", first - 1)[-1]
    width = layout.width
    # In a tab-separated file, a quotation mark may be just a character, as in "Big" pot.
    quoted_part = re.search(r'(?m)(^|\t)"[^"\t\n]*"[^"\t\n]', body[:100_000])
    bare = separator in ("\t", NO_SEPARATOR) and quoted_part
    try:
        cells = pd.read_csv(
            io.BytesIO(body.encode(errors="replace")),
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            dtype=dict.fromkeys(as_text, object),
            decimal="," if mark == "comma" else ".",
            quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **(_EXACT if len(body) < _MOST_EXACT else {}),
        )
    except pd.errors.ParserError as error:
        if wide := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise _too_many_cells(first - 1 + int(wide[1]), int(wide[2]), width) from None
        row = re.search(r"row (\d+)", str(error))
        raise _stray_quotation_mark(first + int(row[1]) if row else first) from None
    breaks = np.zeros(len(cells), int)
    for _, column in cells.select_dtypes(exclude=["number", "bool"]).items() if '"' in body else []:
        for row, cell in column[column.astype(str).str.contains("\n", regex=False)].items():
            if _swallowed_rows(cell, separator, width):
                raise _stray_quotation_mark(first + row + breaks[:row].sum())
            breaks[row] += cell.count("\n")
    cells.index = first + np.arange(len(cells)) + np.cumsum(breaks) - breaks
    return cells.dropna(how="all")


def _swallowed_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a cell of several lines has a row's worth of cells a line, unlike prose."""
    lines = [line.split(separator) for line in cell.split("\n") if line.strip()]
    whole = [len(line) == width for line in lines[1:-1]]
    as_rows = cell.count(separator) >= width - 1 > 0 and sum(whole) >= 0.75 * len(whole)
    return as_rows and any(numbers.is_number(part.strip()) for line in lines for part in line)


def _stray_quotation_mark(line: int) -> ValueError:
    return ValueError(f"A quoted cell does not end: check the quotation marks from line {line}.")


def _too_many_cells(line: int, count: int, width: int) -> ValueError:
    return ValueError(
        f"Line {line} has {count} cells where the table has {width} columns. "
        "Quote any text that holds the separator."
    )


def read_columns(
    text: str, layout: Layout, carried: Collection[str], mark: str | None
) -> list[Column]:
    """Columns that are plainly numbers come back converted, and the others as they are written."""
    width, names = layout.width, layout.headings
    samples = [[row.cells[n] for row in layout.sample if n < len(row.cells)] for n in range(width)]
    marks = [numbers.possible_marks(sample) for sample in samples]
    mark = mark or ("comma" if {"comma"} in marks else "point")
    mark = "point" if layout.separator == "," else mark
    as_text = {n for n in range(width) if mark not in marks[n] or not samples[n]}
    as_text |= {n for n in range(width) if any(re.fullmatch(r"0\d+", s) for s in samples[n])}
    as_text |= {
        n for n, name in enumerate(names) if not name or ID_NAME.fullmatch(name) or name in carried
    }
    cells = _parse(text, layout, mark, as_text)

    def needs_its_text(place: int) -> bool:
        """Whether conversion hid an error, or hid that 1.250 stands beside 875."""
        values = cells[place].to_numpy()
        if values.dtype.kind != "f":
            return values.dtype.kind not in "iu"
        unsettled = len(marks[place]) > 1 and (
            samples[place][0].isdecimal() or np.mean(values % 1 == 0) > 0.003
        )
        return not np.isfinite(values).all() or unsettled

    with np.errstate(invalid="ignore"):
        if doubtful := set(filter(needs_its_text, set(range(width)) - as_text)):
            cells = _parse(text, layout, mark, as_text := as_text | doubtful)
    if (beyond := cells.iloc[:, len(names) :].notna().any(axis=1)).any():
        line = beyond.idxmax()
        raise _too_many_cells(line, cells.loc[line].last_valid_index() + 1, len(names))
    return [
        Column(name, cells[n], None if n in as_text else (samples[n], mark))
        for n, name in enumerate(names)
    ]
