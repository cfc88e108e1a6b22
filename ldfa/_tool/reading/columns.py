"""A table's column, and the numbers that its cells stand for."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ldfa._tool.reading import numbers
from ldfa._tool.reading.samples import warn
from ldfa._types import Array

MOST_GRADES = 12  # Text such as "3" or "3B" names categories, if it has at most so many values.
_SAMPLED_TEXTS = 2000


def as_text(cells: pd.Series) -> Array:
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf":
        distinct, codes = np.unique(cells.to_numpy(), return_inverse=True)
        return np.where(pd.isna(distinct), "", distinct.astype(str).astype(object))[codes]
    return np.where(cells.isna(), "", np.array(list(map(str, cells.array)), object))


class Column:
    """Cells by line: text, or numbers `converted`, with their sample text and mark."""

    def __init__(
        self,
        name: str,
        cells: pd.Series,
        converted: tuple[list[str], str] | None = None,
        declared_text: bool = False,  # by a file that has types
    ) -> None:
        self.name, self.converted, self.declared_text = name, converted, declared_text
        self.cells = cells if converted else cells.fillna("")

    def only(self, kept: Array) -> "Column":
        return Column(self.name, self.cells[kept], self.converted, self.declared_text)

    @cached_property
    def _stripped(self) -> pd.Series:
        return self.cells.map(str.strip)

    @cached_property
    def texts(self) -> list[str]:
        """The distinct cells, or of a converted column those of the sample."""
        return self.converted[0] if self.converted else list(self._stripped.unique())

    @cached_property
    def present(self) -> list[str]:
        """The distinct cells that are not missing."""
        return [text for text in dict.fromkeys(self.texts) if not numbers.is_missing(text)]

    @cached_property
    def unit(self) -> str:
        """The commonest among its numbers."""
        splits = filter(None, map(numbers.split_unit, self.present[:_SAMPLED_TEXTS]))
        return max(
            (units := Counter(unit for _, unit in splits)), key=units.__getitem__, default=""
        )

    def _number(self, text: str) -> str | None:
        """The number in a cell, if it has the column's unit, or is a zero or a detection limit."""
        if numbers.UNDETECTED.fullmatch(text):
            return "0"
        bound = numbers.BOUND.match(text)
        split = numbers.split_unit(text[bound.end() :] if bound else text)
        needs_no_unit = text == "0" or (bound and split and not split[1])
        return split[0] if split and (split[1] == self.unit or needs_no_unit) else None

    @cached_property
    def _numbers(self) -> dict[str, str]:
        return {text: number for text in self.present if (number := self._number(text))}

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks under which every cell is a number or is missing."""
        whole = self.present and len(self._numbers) == len(self.present)
        return numbers.possible_marks(self._numbers.values()) if whole else set()

    @cached_property
    def _marked(self) -> list[str]:
        return [text for text, number in self._numbers.items() if "." in number or "," in number]

    @property
    def has_marks(self) -> bool:
        return bool(self._marked)

    def as_written(self) -> Array:
        return as_text(self.cells) if self.converted else self.cells.to_numpy(object)

    def has_number(self) -> Array:
        if self.converted:
            return self.cells.notna().to_numpy()
        return self._stripped.isin(self._numbers).to_numpy()

    def holds_truths(self) -> bool:
        return {text.casefold() for text in self.present or "?"} <= numbers.TRUTH.keys()

    def holds_categories(self) -> bool:
        graded = self.declared_text and len(self.present) <= MOST_GRADES
        # Among numbers "none" is a gap. Beside "yes" it is an answer.
        flags = self.holds_truths() and "none" not in map(str.casefold, self.texts)
        return bool(self.present) and not flags and (graded or not self.is_numeric())

    def is_numeric(self) -> bool:
        """Whether most of its cells are numbers."""
        if self.converted:
            return True
        counts = self._stripped.value_counts().head(_SAMPLED_TEXTS)
        # Bounds may be measurements, or categories such as "<100", so they decide nothing.
        silent = numbers.is_missing, numbers.BOUND.match, numbers.UNDETECTED.fullmatch
        counts = counts[[not any(test(text) for test in silent) for text in counts.index]]
        found = np.array([self._number(text) is not None for text in counts.index], bool)
        most_cells = counts[found].sum() >= max(counts[~found].sum(), 1)
        # Grades such as 1A, 2A and 1B share a letter without being measured in it.
        graded = self.unit.isalpha() and len(counts) <= MOST_GRADES and not found.all()
        return (most_cells or 2 * found.sum() > len(counts)) and not graded

    def refusal(self, text: str, problem: str) -> ValueError:
        line = self.cells.index[list(self.texts if self.converted else self._stripped).index(text)]
        return ValueError(f"Line {line}, column {self.name!r}: {problem}")

    def require_numbers(self, mark: str | None) -> None:
        if mark in self.marks or (self.marks and not mark) or self.holds_truths():
            return
        way_out = "Correct it, or leave the column out with --id."
        for text in self.present:
            if text not in self._numbers:
                wanted = f"a number of {self.unit}" if self.unit else "a plain number"
                raise self.refusal(text, f"{text!r} is not {wanted}. {way_out}")
        grammar = numbers.GRAMMARS[mark := mark or "point"]
        for text, number in self._numbers.items():
            if not grammar.fullmatch(number):
                problem = f"{text!r} does not have a decimal {mark}, as the rest do."
                raise self.refusal(text, f"{problem} {way_out}")

    def decimal_mark(self, elsewhere: str | None, separator: str) -> str:
        """The column's own mark. With only cells like 1.250, the one seen `elsewhere` may tell."""
        if len(self.marks) == 1 or not (marked := self._marked):
            return min(self.marks, default="point")
        own = "point" if "." in self._numbers[marked[0]] else "comma"
        mixed = len(marked) < len(self.present)
        # No program writes both 1.250 and 875 unless the mark separates thousands.
        grouped = mixed and any(self._numbers[text].endswith("0") for text in marked)
        # Spreadsheets separate by semicolons where the comma is the decimal mark.
        usual = elsewhere or ("point" if separator != ";" else "comma")
        if own == usual and not mixed:
            return own
        if elsewhere:
            unclear = grouped if elsewhere == own else own == "point" and not mixed
        else:
            unclear = own == "point" or (separator != "," and grouped == (separator == ";"))
        if unclear:
            advice = "Pass --decimal point or --decimal comma."
            raise self.refusal(marked[0], f"{marked[0]!r} can be read two ways. {advice}")
        why = "as other columns have" if elsewhere else "as is usual in such a file"
        warn(
            f"Read {marked[0]!r} in column {self.name!r} with a decimal {usual}, {why}. "
            "If that is wrong, pass --decimal."
        )
        return usual

    def values(self, mark: str) -> Array:
        """The numbers, with NaN for those that are missing."""
        if self.converted:
            # A mark that turns out to separate thousands is followed by three digits.
            values = self.cells.to_numpy(float)
            return (values * 1000).round() if self._marked and mark != self.converted[1] else values
        if self.holds_truths():
            by_text = {text: numbers.TRUTH[text.casefold()] for text in self.present}
        else:
            by_text = {text: numbers.to_float(own, mark) for text, own in self._numbers.items()}
            limits = (numbers.BOUND.match(text) for text in by_text)
            by_text |= {m.string: by_text[m.string] / 2 for m in limits if m and m["below"]}
        return self._stripped.map(by_text).to_numpy(float)


class TypedColumn(Column):
    """Numbers that were never text, so that no decimal mark is in doubt."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        super().__init__(name, cells, (list(as_text(cells.dropna().head(100))), "point"))
        self.marks = {"point"}

    def only(self, kept: Array) -> Column:
        return TypedColumn(self.name, self.cells[kept])

    def values(self, mark: str) -> Array:
        return self.cells.to_numpy(float, na_value=np.nan)


def feature_values(
    columns: Sequence[Column], separator: str, chosen: str | None, remembered: str | None = None
) -> tuple[Array, str | None]:
    """The numbers, and the decimal mark if they share one.

    Where no cell settles it, the mark is the `remembered` one of the model's own table.
    """
    written = [column for column in columns if not isinstance(column, TypedColumn)]
    for column in written:
        column.require_numbers(chosen)
    seen = {min(column.marks) for column in written if len(column.marks) == 1}
    chosen = chosen or (remembered if seen <= {remembered} else None)
    elsewhere = seen.pop() if len(seen) == 1 else None
    marks = [chosen or column.decimal_mark(elsewhere, separator) for column in columns]
    used = {mark for column, mark in zip(columns, marks, strict=True) if column.has_marks}
    values = np.column_stack([c.values(mark) for c, mark in zip(columns, marks, strict=True)])
    return values, used.pop() if len(used) == 1 else None
