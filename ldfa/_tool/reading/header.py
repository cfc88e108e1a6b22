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
    filled: list[str]  # the cells that hold anything
    width: int  # up to the last cell that holds anything


class TableLayout(NamedTuple):
    separator: str
    names: list[str] | None  # the header, if there is one
    sample: list[Row]  # the first rows of data

    @property
    def width(self) -> int:
        return max(len(self.names or []), *(len(row.cells) for row in self.sample))

    @property
    def first_line(self) -> int:
        return self.sample[0].line

    @property
    def headings(self) -> list[str]:
        """The header's names, or else column1, column2 and so on."""
        if self.names:
            return self.names
        widths = [row.width for row in self.sample]
        count = max(int(np.median(widths)), min(len(self.sample[0].cells), max(widths)))
        return [f"column{place + 1}" for place in range(count)]

    def body(self, text: str) -> str:
        """The file's text from the first row of data on."""
        return text.split("\n", self.first_line - 1)[-1]


def _rows(lines: Sequence[str], separator: str) -> list[Row]:
    """Split the lines into cells, and leave out the empty rows."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    line = 1
    for record in reader:
        cells = [cell.strip() for cell in record]
        if places := [place for place, cell in enumerate(cells) if cell]:
            rows.append(Row(line, cells, [cells[place] for place in places], places[-1] + 1))
        line = reader.line_num + 1
    return rows


def _merit(rows: Sequence[Row]) -> tuple[float, int]:
    """Score a separator by the text that it leaves in numbers, then by the rows' usual width."""
    if not rows:
        return 0, 1
    width, n_of_that_width = Counter(len(row.cells) for row in rows).most_common(1)[0]
    in_numbers = sum(len(cell) + 1 for row in rows for cell in row.filled if is_quantity(cell))
    return (in_numbers * n_of_that_width / len(rows), width) if width > 1 else (0, 1)


def _separator(lines: Sequence[str], expected: Sequence[str]) -> str:
    """Choose the separator that brings out an `expected` name, or else the most numbers."""
    filled = [line.strip() for line in lines if line.strip()]
    if filled and any(find_name(name, [filled[0].strip('"')]) for name in expected):
        return NO_SEPARATOR
    splits = {separator: _rows(lines, separator) for separator in ",;\t|"}
    merits = {s: _merit(rows) for s, rows in splits.items() if s in "".join(lines)}
    # A space may lie within a number, so it separates only if it does so in the header too.
    if all(" " in line for line in filled):
        merits[" "] = _merit(_rows(lines, " "))[0] / 2, 0
    # Free text holds every separator and few numbers, so there the names asked for must tell.
    showing_a_name = {
        separator: merits.get(separator, (0, 1))
        for separator, rows in splits.items()
        if any(find_name(name, row.cells) for row in rows[:5] for name in expected)
    }
    candidates = showing_a_name or merits
    return max(candidates, key=lambda separator: candidates[separator], default=",")


def _count_titles(rows: Sequence[Row]) -> int:
    """Count the rows above the table: those with fewer cells than it has, or much emptier."""
    later = rows[len(rows) // 2 :]
    usual_width = int(np.median([row.width for row in later]))
    usually_filled = np.median([len(row.filled) for row in later])
    for count, (row, below) in enumerate(pairwise(rows)):
        mostly_numbers = sum(map(is_number, row.filled)) > len(row.filled) / 2
        if mostly_numbers and len(row.cells) >= usual_width and len(row.filled) > 1:
            return count  # It is data, even if some of its values are missing.
        short = len(row.cells) < usual_width or len(row.filled) <= usually_filled // 2
        above_names = len(below.filled) > len(row.filled) and not any(map(is_number, below.filled))
        if not (short or above_names):
            return count
    return len(rows) - 1


def _is_a_scale(first: Row, rest: Sequence[Row]) -> bool:
    """Whether a row of numbers runs like wavelengths or years, as the rows below it do not."""
    places = [place for place, cell in enumerate(first.cells) if is_number(cell)]
    places = [n for n in places if any(row.width > n and row.cells[n] for row in rest)]
    if len(places) < 2:
        return False
    texts = [[row.cells[n] for n in places] for row in (first, *rest) if row.width > places[-1]]
    values = np.array([list(map(to_float, cells)) for cells in texts if all(map(is_number, cells))])
    if len(values) < 2:
        return False
    top, below = values[0], values[1:]
    counts_up = list(top) in (list(range(len(top))), list(range(1, len(top) + 1)))
    if counts_up and (len(top) > 4 or (below % 1).any()):
        return True
    steps = np.diff(top)
    low, high = below.min(axis=0), below.max(axis=0)
    alone_even = len(top) > 3 and np.allclose(steps, steps[0]) and np.diff(below, 2).any(1).all()
    far_apart = len(below) > 4 and (np.maximum(low - top, top - high) > high - low).all()
    return bool(((steps > 0).all() or (steps < 0).all()) and (alone_even or far_apart))


def _is_header(first: Row, rest: Sequence[Row], expected: Sequence[str]) -> bool:
    """Whether the first row names the columns. A row that could as well be data is refused."""
    cells = first.cells
    below = [[row.cells[n] for row in rest if n < len(row.cells)] for n in range(len(cells))]
    text_places = [n for n, cell in enumerate(cells) if not (is_quantity(cell) or is_missing(cell))]
    numbers = [cell for cell in cells if is_number(cell)]
    if not numbers or any(find_name(name, [cells[n] for n in text_places]) for name in expected):
        return True
    repeated = any(cells == row.cells for row in rest)  # as where two files were joined
    if not repeated and any(cells[n] in below[n] for n in text_places):
        return False  # The text is a class, which later rows repeat.
    if any(below[n] and all(map(is_number, below[n])) for n in text_places):
        return True  # Text stands above numbers.
    if _is_a_scale(first, [row for row in rest if row.cells != cells]):
        warn(f"Read line {first.line} as column names. If it is a sample, pass --header no.")
        return True
    if numbers == [str(n) for n in range(len(numbers))] and len(numbers) > 1:
        return True  # These are pandas' default names, beside named columns.
    if text_places or (not cells[0] and rest and all(below[0])):
        raise ValueError(
            f"Line {first.line} could be column names or data. Say which with --header yes or no."
        )
    return False


def _is_a_header_from_r(title: Row, rows: Sequence[Row], quoted: bool, separator: str) -> bool:
    """Whether a seeming title is a header as R writes one, with no name above the row names."""
    ids = [row.cells[0] for row in rows]
    are_row_numbers = all(map(str.isdecimal, ids)) and (separator != "," or quoted)
    are_row_names = len(set(ids)) == len(ids) and (are_row_numbers or not any(map(is_number, ids)))
    one_short = title.width == max(row.width for row in rows) - 1 == len(title.filled)
    return are_row_names and one_short and (title.width > 1 or quoted)


def find_layout(
    text: str, header: bool | None, expected: Sequence[str], separator: str | None = None
) -> TableLayout:
    """Find the table in a text. `expected` column names help to recognise its header."""
    head = re.match(rf"(?:\s*.*\n?){{0,{SAMPLE_LINES}}}", text)[0]  # type: ignore[index]
    lines = io.StringIO(head.removeprefix("# ")).readlines()  # NumPy puts "# " before a header.
    usual_limit = csv.field_size_limit(len(head) + 1)
    try:
        separator = separator or _separator(lines, expected)
        rows = _rows(lines, separator)
    finally:
        csv.field_size_limit(usual_limit)
    if not rows:
        raise ValueError("The table is empty.")
    start = _count_titles(rows)
    if start > 0 and header is not False and any(map(is_number, rows[start].cells)):
        title = rows[start - 1]
        quoted = lines[title.line - 1].startswith('"')
        if _is_a_header_from_r(title, rows[start:], quoted, separator):
            title.cells.insert(0, "")
            start -= 1
            header = True
    titles, first, rest = rows[:start], rows[start], rows[start + 1 :]
    for row in titles:
        warn(f"Skipped the title on line {row.line}: {row.filled[0][:40]!r}.")
    if header or (header is None and _is_header(first, rest, expected)):
        if not rest:
            raise ValueError("The table has column names but no rows.")
        return TableLayout(separator, first.cells, rest)
    if header is None:
        if titles:
            raise ValueError(
                f"Line {titles[-1].line} has too few cells to name the columns of line "
                f"{first.line}. Name every column, or pass --header no if that line is a title."
            )
        warn(f"Read line {first.line} as data. If it names the columns, pass --header yes.")
    return TableLayout(separator, None, [first, *rest])
