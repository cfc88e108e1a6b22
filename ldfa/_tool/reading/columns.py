"""A table's column, and the numbers that its cells stand for."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ldfa._tool.reading import numbers
from ldfa._tool.reading.samples import warn
from ldfa._types import Array

MOST_GRADES = 12  # Text such as "3" or "3B" names categories, if it has at most so many values.
_SAMPLED_TEXTS = 2000


def as_text(cells: pd.Series) -> Array:
    """The cells as strings, with "" for the missing ones."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf":
        distinct, codes = np.unique(cells.to_numpy(), return_inverse=True)
        return np.where(pd.isna(distinct), "", distinct.astype(str).astype(object))[codes]
    return np.where(cells.isna(), "", np.array(list(map(str, cells.array)), object))


class Converted(NamedTuple):
    """What is left of a column's text, once the parser has made numbers of it."""

    sample: list[str]  # the first cells, as they were written
    mark: str  # the decimal mark that the parser assumed


class Column:
    """A column's cells, indexed by line. They are text, unless they were `converted` to numbers."""

    def __init__(
        self,
        name: str,
        cells: pd.Series,
        converted: Converted | None = None,
        declared_text: bool = False,  # by a file that has types
    ) -> None:
        self.name, self.converted, self.declared_text = name, converted, declared_text
        self.cells = cells if converted else cells.fillna("")
        self.gaps: Collection[str] = ()  # more words that stand for a missing value

    def only(self, kept: Array) -> "Column":
        column = Column(self.name, self.cells[kept], self.converted, self.declared_text)
        column.gaps = self.gaps
        return column

    def is_missing(self, text: str) -> bool:
        return numbers.is_missing(text) or text in self.gaps

    @cached_property
    def _stripped(self) -> pd.Series:
        return self.cells.map(str.strip)

    @cached_property
    def texts(self) -> list[str]:
        """The distinct cells, or of a converted column those of the sample."""
        return self.converted.sample if self.converted else list(self._stripped.unique())

    @cached_property
    def present(self) -> list[str]:
        """The distinct cells that are not missing."""
        return [text for text in dict.fromkeys(self.texts) if not self.is_missing(text)]

    @cached_property
    def unit(self) -> str:
        """The commonest unit among its numbers, or "" if most have none."""
        splits = filter(None, map(numbers.split_unit, self.present[:_SAMPLED_TEXTS]))
        units = Counter(unit for _, unit in splits)
        return units.most_common(1)[0][0] if units else ""

    def _number(self, text: str) -> str | None:
        """The number in a cell, if it has the column's unit, or is a zero or a detection limit."""
        if numbers.UNDETECTED.fullmatch(text):
            return "0"
        bound = numbers.BOUND.match(text)
        split = numbers.split_unit(text[bound.end() :] if bound else text)
        if not split:
            return None
        number, unit = split
        return number if unit == self.unit or text == "0" or (bound and not unit) else None

    @cached_property
    def _numbers(self) -> dict[str, str]:
        """For each distinct cell that holds a number, that number without its unit."""
        found = zip(self.present, map(self._number, self.present), strict=True)
        return {text: number for text, number in found if number}

    @cached_property
    def strays(self) -> list[str]:
        """The distinct cells that are neither numbers nor missing."""
        return [text for text in self.present if text not in self._numbers]

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks under which every cell is a number or is missing."""
        all_numbers = self.present and not self.strays
        return numbers.possible_marks(self._numbers.values()) if all_numbers else set()

    @cached_property
    def marked(self) -> list[str]:
        """The distinct cells whose number has a point or a comma."""
        return [text for text, number in self._numbers.items() if "." in number or "," in number]

    def as_written(self) -> Array:
        return as_text(self.cells) if self.converted else self.cells.to_numpy(object)

    def holding(self, texts: Collection[str]) -> Array:
        return self._stripped.isin(texts).to_numpy()

    def has_number(self) -> Array:
        return self.cells.notna().to_numpy() if self.converted else self.holding(self._numbers)

    def holds_booleans(self) -> bool:
        words = {text.casefold() for text in self.present}
        return bool(words) and words <= numbers.TRUTH.keys()

    def holds_categories(self) -> bool:
        # Among numbers "none" is a missing value. Beside "yes" it is an answer.
        is_a_flag = self.holds_booleans() and "none" not in map(str.casefold, self.texts)
        if is_a_flag or not self.present:
            return False
        holds_grades = self.declared_text and len(self.present) <= MOST_GRADES
        return holds_grades or not self.is_numeric()

    def is_numeric(self) -> bool:
        """Whether most of its cells are numbers."""
        if self.converted:
            return True
        counts = self._stripped.value_counts().head(_SAMPLED_TEXTS)
        # Bounds may be measurements, or categories such as "<100", so they decide nothing.
        undecided = self.is_missing, numbers.BOUND.match, numbers.UNDETECTED.fullmatch
        counts = counts[[not any(test(text) for test in undecided) for text in counts.index]]
        found = np.array([self._number(text) is not None for text in counts.index], bool)
        most_cells = counts[found].sum() >= max(counts[~found].sum(), 1)
        # Grades such as 1A, 2A and 1B share a letter without being measured in it.
        graded = self.unit.isalpha() and len(counts) <= MOST_GRADES and not found.all()
        most_distinct_cells = 2 * found.sum() > len(counts)
        return (most_cells or most_distinct_cells) and not graded

    def _at(self, text: str) -> str:
        line = self.cells.index[list(self.texts if self.converted else self._stripped).index(text)]
        return f"Line {line}, column {self.name!r}: {text!r}"

    def fault(self, mark: str | None) -> str | None:
        """Describe the first cell that is no number, with this decimal mark or else with either."""
        if mark in self.marks or (self.marks and not mark) or self.holds_booleans():
            return None
        if self.strays:
            wanted = f"a number of {self.unit}" if self.unit else "a plain number"
            return f"{self._at(self.strays[0])} is not {wanted}."
        mark = mark or "point"
        for text, number in self._numbers.items():
            if not numbers.GRAMMARS[mark].fullmatch(number):
                return f"{self._at(text)} does not have a decimal {mark}, as the rest do."
        return None

    def decimal_mark(self, elsewhere: str | None, separator: str) -> str:
        """Decide between "point" and "comma", or refuse to.

        Cells like 1.250 allow both. Then the mark seen `elsewhere` in the table may tell, or the
        `separator`: spreadsheets use semicolons where the comma is the decimal mark.
        """
        if len(self.marks) == 1 or not self.marked:
            return min(self.marks, default="point")
        example = self.marked[0]
        written = "point" if "." in self._numbers[example] else "comma"
        all_marked = len(self.marked) == len(self.present)
        expected = elsewhere or ("comma" if separator == ";" else "point")
        if written == expected and all_marked:
            return written
        # No program writes both 1.250 and 875 unless the mark separates thousands.
        thousands = not all_marked and any(self._numbers[t].endswith("0") for t in self.marked)
        if written == elsewhere:
            unclear = thousands
        elif elsewhere:
            unclear = written == "point" and all_marked
        elif separator == ";":
            unclear = written == "point" or thousands
        else:
            unclear = written == "point" or (separator != "," and not thousands)
        if unclear:
            advice = "Pass --decimal point or --decimal comma."
            raise ValueError(f"{self._at(example)} can be read two ways. {advice}")
        why = "as other columns have" if elsewhere else "as is usual in such a file"
        warn(
            f"Read {example!r} in column {self.name!r} with a decimal {expected}, {why}. "
            "If that is wrong, pass --decimal."
        )
        return expected

    def values(self, mark: str) -> Array:
        """The numbers, with NaN for those that are missing."""
        if self.converted:
            values = self.cells.to_numpy(float)
            if self.marked and mark != self.converted.mark:
                return (values * 1000).round()  # The parser's mark separates thousands after all.
            return values
        if self.holds_booleans():
            by_text = {text: numbers.TRUTH[text.casefold()] for text in self.present}
        else:
            by_text = {}
            for text, number in self._numbers.items():
                by_text[text] = numbers.to_float(number, mark)
                bound = numbers.BOUND.match(text)
                if bound and bound["below"]:  # "<0.5" counts as half the limit.
                    by_text[text] /= 2
        return self._stripped.map(by_text).to_numpy(float)


class TypedColumn(Column):
    """Numbers that were never text, so that no decimal mark is in doubt."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        super().__init__(name, cells, Converted(list(as_text(cells.dropna().head(100))), "point"))
        self.marks = {"point"}

    def only(self, kept: Array) -> Column:
        return TypedColumn(self.name, self.cells[kept])

    def values(self, mark: str) -> Array:
        return self.cells.to_numpy(float, na_value=np.nan)


def feature_values(
    columns: Sequence[Column], separator: str, chosen: str | None, mark_at_fit: str | None
) -> tuple[Array, str | None]:
    """The columns' numbers, and their decimal mark if they share one.

    Unless a mark is `chosen`, or a cell contradicts it, the mark is the one that the fit had.
    """
    written = [column for column in columns if not isinstance(column, TypedColumn)]
    if faults := list(filter(None, (column.fault(chosen) for column in written))):
        more = f" So it is in {len(faults) - 10:,} more columns." if len(faults) > 10 else ""
        raise ValueError(
            f"{' '.join(faults[:10])}{more} Correct the cell, name a word for a missing value with "
            "--fill-value, or leave the column out with --id."
        )
    certain = {min(column.marks) for column in written if len(column.marks) == 1}
    if not chosen and certain <= {mark_at_fit}:
        chosen = mark_at_fit
    elsewhere = certain.pop() if len(certain) == 1 else None
    marks = {column: chosen or column.decimal_mark(elsewhere, separator) for column in columns}
    used = {marks[column] for column in columns if column.marked}
    values = np.column_stack([column.values(marks[column]) for column in columns])
    return values, used.pop() if len(used) == 1 else None
