"""Finding a table in the first lines of a file: its separator, its header and its first row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ldfa._tool.reading.numbers import is_missing, is_number, is_quantity, to_float
from ldfa._tool.reading.samples import find_name, warn

SAMPLE_LINES = 100
NO_SEPARATOR = "\x1f"  # for a file of one column


class Row(NamedTuple):
    line: int
    cells: list[str]
    filled: list[str]
    width: int  # up to the last cell that holds anything


class Layout(NamedTuple):
    separator: str
    names: list[str] | None
    sample: list[Row]  # the first rows of data

    @property
    def width(self) -> int:
        return max(len(self.names or []), *(len(row.cells) for row in self.sample))

    @property
    def headings(self) -> list[str]:
        filled = int(np.median([row.width for row in self.sample]))
        count = max(filled, min(len(self.sample[0].cells), max(row.width for row in self.sample)))
        return self.names or [f"column{place + 1}" for place in range(count)]


def _rows(lines: Sequence[str], separator: str) -> list[Row]:
    reader, rows, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), [], 1
    for cells in ([cell.strip() for cell in record] for record in reader):
        if places := [place for place, cell in enumerate(cells) if cell]:
            rows.append(Row(start, cells, [cells[place] for place in places], places[-1] + 1))
        start = reader.line_num + 1
    return rows


def _separator(lines: Sequence[str], expected: Sequence[str]) -> str:
    """The one that leaves the largest share of the text in numbers, in rows of one length."""

    first = next((line.strip() for line in lines if line.strip()), "")
    if any(find_name(name, [first.strip('"')]) for name in expected):
        return NO_SEPARATOR

    def merit(separator: str) -> tuple[float, int]:
        rows = _rows(lines, separator)
        width, count = Counter(len(row.cells) for row in rows).most_common(1)[0] if rows else (1, 0)
        numbers = sum(len(cell) + 1 for row in rows for cell in row.filled if is_quantity(cell))
        return (numbers * count / len(rows), width) if width > 1 else (0, 1)

    merits = {separator: merit(separator) for separator in ",;\t|" if separator in "".join(lines)}
    # A space may lie within a number, so it separates only if it does so in the header too.
    if all(" " in line.strip() for line in lines if line.strip()):
        merits[" "] = merit(" ")[0] / 2, 0
    # Free text holds every separator and few numbers, so there the names asked for must tell.
    naming = [
        separator
        for separator in [*",;\t|"]
        if any(find_name(n, row.cells) for row in _rows(lines, separator)[:5] for n in expected)
    ]
    merits = {s: merits.get(s, (0, 1)) for s in naming} or merits
    return max(merits, key=lambda separator: merits[separator], default=",")


def _first_table_row(rows: Sequence[Row]) -> int:
    """How many rows of title come first: those with fewer cells than the table, or much emptier."""
    width, filled = np.median([(r.width, len(r.filled)) for r in rows[len(rows) // 2 :]], axis=0)
    for start, (row, below) in enumerate(pairwise(rows)):
        numbers = sum(map(is_number, row.filled))
        if numbers > len(row.filled) / 2 and len(row.cells) >= int(width) and len(row.filled) > 1:
            return start  # data, even if it has gaps
        short = len(row.cells) < int(width) or len(row.filled) <= filled // 2
        above_names = len(below.filled) > len(row.filled) and not any(map(is_number, below.filled))
        if not (short or above_names):
            return start
    return len(rows) - 1


def _is_a_scale(first: Row, rest: Sequence[Row]) -> bool:
    """Whether a row of numbers runs like wavelengths or years, as the rows below it do not."""
    places = [place for place, cell in enumerate(first.cells) if is_number(cell)]
    places = [n for n in places if any(row.width > n and row.cells[n] for row in rest)]
    alike = [
        [r.cells[n] for n in places] for r in (first, *rest) if r.width > max(places, default=0)
    ]
    numeric = [cells for cells in alike if all(map(is_number, cells))]
    if len(numeric) < 2 or len(places) < 2:
        return False
    values = np.array([[to_float(cell) for cell in cells] for cells in numeric])
    top, below = values[0], values[1:]
    steps, low, high = np.diff(top), below.min(axis=0), below.max(axis=0)
    counting = list(top) in (list(range(len(top))), list(range(1, len(top) + 1)))
    even = len(top) > 3 and np.allclose(steps, steps[0]) and np.diff(below, 2).any(axis=1).all()
    apart = len(below) > 4 and (np.maximum(low - top, top - high) > high - low).all()
    one_way = (steps > 0).all() or (steps < 0).all()
    return bool((counting and (len(top) > 4 or (below % 1).any())) or (one_way and (even or apart)))


def _is_header(first: Row, rest: Sequence[Row], expected: Sequence[str]) -> bool:
    cells = first.cells
    below = [[r.cells[n] for r in rest if n < len(r.cells)] for n in range(len(cells))]
    words = [n for n, c in enumerate(cells) if not (is_quantity(c) or is_missing(c))]
    numbers = [cell for cell in cells if is_number(cell)]
    if not numbers or any(find_name(name, [cells[n] for n in words]) for name in expected):
        return True
    repeated = any(cells == row.cells for row in rest)  # as where two files were joined
    if not repeated and any(cells[n] in below[n] for n in words):
        return False  # a class, which later rows repeat
    if any(below[n] and all(map(is_number, below[n])) for n in words):
        return True
    if _is_a_scale(first, [row for row in rest if row.cells != cells]):
        warn(f"Read line {first.line} as column names. If it is a sample, pass --header no.")
        return True
    if numbers == [str(n) for n in range(len(numbers))] and len(numbers) > 1:
        return True  # pandas' default names, beside named columns
    if words or (not cells[0] and rest and all(below[0])):
        raise ValueError(
            f"Line {first.line} could be column names or data. Say which with --header yes or no."
        )
    return False


def _names_all_but_the_ids(
    title: Row, rows: Sequence[Row], lines: Sequence[str], separator: str
) -> bool:
    """Whether `title` is a header as R writes one, with no name above the rows' own names."""
    ids, quoted = [row.cells[0] for row in rows], lines[title.line - 1].startswith('"')
    numbered = all(map(str.isdecimal, ids)) and (separator != "," or quoted)
    one_short = title.width == max(row.width for row in rows) - 1 == len(title.filled)
    plausible = (title.width > 1 or quoted) and len(set(ids)) == len(ids)
    return one_short and plausible and (numbered or not any(map(is_number, ids)))


def find_layout(
    text: str, header: bool | None, expected: Sequence[str], separator: str | None = None
) -> Layout:
    """`expected` are column names that the user has given, which help to recognise the header."""
    head = re.match(rf"(?:\s*.*\n?){{0,{SAMPLE_LINES}}}", text)[0]  # type: ignore[index]
    lines = io.StringIO(head.removeprefix("# ")).readlines()  # NumPy writes "# " before a header
    usual_limit = csv.field_size_limit(len(head) + 1)
    try:
        rows = _rows(lines, separator := separator or _separator(lines, expected))
    finally:
        csv.field_size_limit(usual_limit)
    if not rows:
        raise ValueError("The table is empty.")
    start = _first_table_row(rows)
    titles, first, rest = rows[:start], rows[start], rows[start + 1 :]
    above_data = titles and header is not False and any(map(is_number, first.cells))
    if above_data and _names_all_but_the_ids(titles[-1], rows[start:], lines, separator):
        first, rest, header = titles.pop(), rows[start:], True
        first.cells.insert(0, "")
    for row in titles:
        warn(f"Skipped the title on line {row.line}: {row.filled[0][:40]!r}.")
    if header or (header is None and _is_header(first, rest, expected)):
        if not rest:
            raise ValueError("The table has column names but no rows.")
        return Layout(separator, first.cells, rest)
    if header is None:
        if titles:
            raise ValueError(
                f"Line {titles[-1].line} has too few cells to name the columns of line "
                f"{first.line}. Name every column, or pass --header no if that line is a title."
            )
        warn(f"Read line {first.line} as data. If it names the columns, pass --header yes.")
    return Layout(separator, None, [first, *rest])
