"""What every reader is given, and what it returns."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._checks.parameters import check_choice
from ldfa._tool.reading.numbers import is_number, to_float
from ldfa._types import Array
from ldfa._warnings import ReadingWarning

REMEMBERED_FLAGS = (
    "decimal",
    "header",
    "encoding",
    "sheet",
    "array",
    "transpose",
    "fill_value",
    "keep_summaries",
)
ROW_COLUMN = "input_row"
_MOST_HOVERED = 10_000_000  # cells in a page
NO_LABEL = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?", "-999", "-9999"}


def warn(message: str) -> None:
    warnings.warn(message, ReadingWarning, stacklevel=2)


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Turn the many errors of a library's decoder into one message."""
    try:
        yield
    except (PermissionError, MemoryError):
        raise
    except Exception as error:
        raise ValueError(f"{path} is not a whole {path.suffix} file ({error}).") from None


@dataclass(frozen=True)
class Schema:
    """What a later input must share with the one that a model was fitted on.

    Renaming a field changes the model format.
    """

    kind: str  # "table", "array" or "images"
    label: str | None = None
    missing: str = ""  # what became of missing cells
    columns: Sequence[str] | None = None  # a table's features
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by column
    text: str | None = None  # a table's column of free text
    words: Sequence[str] | None = None  # those that are counted in the text
    array: str | None = None  # which matrix of an AnnData
    genes: Sequence[str] | None = None
    features: str | None = None  # how images or texts become numbers, as --features says
    size: Sequence[int] | None = None  # to which images are scaled
    signature: Sequence[float] | None = None  # which tells a pretrained network from another
    flags: Mapping[str, Any] = field(default_factory=dict)  # `REMEMBERED_FLAGS`, and "codes" found
    units: Mapping[str, str] = field(default_factory=dict)  # of the columns that have one
    ranges: Sequence[Sequence[float]] | None = None  # the columns' lowest, and their highest
    zero_is_blank: bool = False  # whether a row of zeros says nothing
    sets_blanks_aside: bool = False  # whether a row that is mostly missing is set aside
    cell_names: Sequence[str] | None = None  # of a graph's columns
    top_similarity: float | None = None  # if the graph holds similarities
    components: Mapping[str, Any] | None = None  # which tell an AnnData's axes from another's
    batch: Any = None  # the column that names each row's batch, or a list of several
    marks: Mapping[str, str | None] = field(default_factory=dict)  # decimal, by the separator
    raw_counts: bool = False  # whether the genes must come as raw counts
    total: float | None = None  # if the genes came normalised: to what, or 0 if that is unknown
    whole_texts: bool = False  # whether a network follows its settings, and reads a text whole

    @property
    def batches(self) -> list[str]:
        return [self.batch] if isinstance(self.batch, str) else self.batch or []

    @property
    def features_by_name(self) -> Sequence[str]:
        return self.columns or self.genes or []


@dataclass(frozen=True)
class ReadOptions:
    """How to read an input. The fields are named as the command's flags are."""

    label: Any = None  # For data in memory, this and `batch` may be the values themselves.
    batch: Any = ()
    id: Sequence[str] = ()
    use: Sequence[str] = ()
    decimal: str | None = None  # "point" or "comma"
    header: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    text: str | None = None
    missing: str | None = None  # "impute", "zero", "drop" or "refuse"
    stop_words: Sequence[Any] = ()
    metric: str | None = None
    graph: str | None = None  # "distances" or "similarities"
    hover: Sequence[str] = ()
    fill_value: Sequence[Any] = ()  # numbers or words that stand for a missing value, or "none"
    keep_summaries: bool = False
    array: str | None = None
    transpose: bool | None = None
    features: str | None = None
    size: int | None = None
    quiet: bool = True
    fitted: Schema | None = None  # that of a model, if these are new rows for it

    def __post_init__(self) -> None:
        for name in "id", "use", "hover", "fill_value", "batch", "stop_words":
            value = getattr(self, name)
            if np.isscalar(value) or isinstance(value, Path):  # A single value needs no list.
                object.__setattr__(self, name, [value])
        if self.batch is None:
            object.__setattr__(self, "batch", ())
        check_choice(self.missing, "missing", (None, "impute", "zero", "drop", "refuse"))
        check_choice(self.decimal, "decimal", (None, "point", "comma"))
        check_choice(self.header, "header", (None, True, False))
        check_choice(self.graph, "graph", (None, "distances", "similarities"))

    @property
    def codes(self) -> list[float] | None:
        """The numbers that stand for a missing value, or None if they are to be found."""
        numbers = [to_float(text) for text in map(str, self.fill_value) if is_number(text)]
        return numbers if numbers or "none" in self.fill_value else None

    def flag_at_fit(self, flag: str, among: Sequence[str] | None = None) -> Any:
        """The value that a flag had at the fit, or None. A name must be `among` those on offer."""
        value = self.fitted.flags.get(flag) if self.fitted else None
        return find_name(value, among) if value and among is not None else value

    def label_among(self, names: Sequence[str], kind: str = "column") -> str | None:
        """The name that holds the labels: that of --label, or else the model's if it is there."""
        if self.label:
            return require_name(self.label, names, kind)
        return find_name(self.fitted.label, names) if self.fitted and self.fitted.label else None


@dataclass
class Samples:
    """The features that were read, and all that goes with them to the output."""

    values: Any  # an array or a sparse matrix, a row a sample
    schema: Schema
    columns: list[str] | None = None  # the features' names, if they have any
    carried: dict[str, Any] = field(default_factory=dict)  # columns of text to copy to the output
    label: str | None = None  # which of `carried` holds the classes
    notes: list[str] = field(default_factory=list)  # sentences that tell the user what was read
    n_indicators: int = 0  # how many of the last features stand for categories
    matched: bool = False  # whether the features were matched to a model's by name
    stop_words: Sequence[str] = ()
    source: Any = None  # the DataFrame or AnnData that was read, whose types an output keeps
    path: Path | None = None  # of the file or folder, if it came from one
    image_folder: Path | None = None
    sketches: Array | None = None  # of the images, by which copies are known
    ids: Sequence[str] = ()  # which of `carried` name the rows
    private_ids: Sequence[str] = ()  # those of them that a page must not hold
    hovered: Sequence[str] = ()  # which others a page may hold
    lines: Array | None = None  # where the rows stand in a file that has lines
    numbers: Any = None  # of the rows in the input, from 1
    counts: bool = False  # whether the format and the values say that these are raw counts
    spellings: Mapping[str, str] = field(default_factory=dict)  # of labels that are one class

    def __post_init__(self) -> None:
        if self.numbers is None:
            self.numbers = np.arange(1, self.values.shape[0] + 1)

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""

    def traceable(self) -> "Samples":
        """Add the rows' numbers as a column, if some rows were left out and there is no id."""
        if self.numbers[-1] == len(self.numbers) or self._unique_id:
            return self
        return replace(self, carried={ROW_COLUMN: self.row_names} | self.carried)

    def with_named_columns(self, options: ReadOptions) -> "Samples":
        """Find the columns that --id, --hover and --batch name, and note their roles."""
        names = list(self.carried)
        asked_ids = list(filter(None, (find_name(name, names) for name in options.id)))
        numeric = (self.columns or [])[: self.values.shape[1] - self.n_indicators]
        if "all" in options.hover and "all" not in names:
            hovered = [*names, *numeric]
            if len(hovered) * len(self.numbers) > _MOST_HOVERED:
                raise ValueError(
                    f"--hover all is too much for a page, which holds at most {_MOST_HOVERED:,} "
                    "cells. Name only some columns."
                )
        else:
            hovered = [require_name(name, [*names, *numeric], "column") for name in options.hover]
        batches = [require_name(name, names, "column") for name in dict.fromkeys(options.batch)]
        ids = [name for name in dict.fromkeys([*asked_ids, *self.ids]) if name not in batches]
        private = [name for name in self.private_ids if name not in (*asked_ids, *hovered)]
        schema = replace(self.schema, batch=batches)
        return replace(self, ids=ids, private_ids=private, hovered=hovered, schema=schema)

    def only(self, kept: Array) -> "Samples":
        if kept.all():
            return self
        return replace(
            self,
            values=self.values[kept],
            carried={name: np.asarray(cells, object)[kept] for name, cells in self.carried.items()},
            lines=None if self.lines is None else self.lines[kept],
            numbers=self.numbers[kept],
            sketches=None if self.sketches is None else self.sketches[kept],
            source=None if self.source is None else self.source[kept].copy(),
        )

    @property
    def labels(self) -> Array | None:
        """Each row's class, or "" if it has none."""
        if self.label is None:
            return None
        codes, cells = pd.factorize(np.asarray(self.carried[self.label], object))
        texts = map(str.strip, cells)
        # As objects, since one long label would otherwise set the width of all.
        names = [self.spellings.get(text, "" if text in NO_LABEL else text) for text in texts]
        return np.array(names, object)[codes]

    def labelled_rows(self, how_to_label: str) -> tuple[Array, Array]:
        """The rows whose class has at least two rows, and their labels."""
        labels = self.labels
        if labels is None:
            raise ValueError(f"Scores need classes: {how_to_label}, or put images in subfolders.")
        names, class_of_row, counts = np.unique(labels, return_inverse=True, return_counts=True)
        usable_classes = (counts >= 2) & (names != "")
        if usable_classes.sum() < 2:
            raise ValueError(f"{self.label!r} must hold at least two classes of two or more rows.")
        usable = usable_classes[class_of_row]
        if left_out := np.count_nonzero(~usable):
            warn(f"Left out {left_out} rows that have no label, or are alone in their class.")
        return np.flatnonzero(usable), labels[usable]

    @property
    def feature_names(self) -> Sequence[str]:
        """The names of the columns, genes or words, or else the features' numbers."""
        named = self.columns or self.schema.genes or self.schema.words
        return named or [f"feature {place}" for place in range(self.values.shape[1])]

    @cached_property
    def _unique_id(self) -> str | None:
        """The first column of ids that tells all the rows apart."""
        n_rows = self.values.shape[0]
        for name in self.ids:
            if name != self.schema.text and len(set(self.carried[name]) - {""}) == n_rows:
                return name
        return None

    @property
    def row_names(self) -> Array:
        """The ids, if they tell the rows apart, or else the rows' numbers, counting from 1."""
        if self._unique_id:
            return np.asarray(self.carried[self._unique_id], object)
        return self.numbers.astype(str).astype(object)

    @property
    def shared_ids(self) -> list[str]:
        return [name for name in self.ids if name not in self.private_ids]

    @property
    def shares_row_names(self) -> bool:
        """Whether `row_names` are ids that a page may hold."""
        return self._unique_id in self.shared_ids

    @property
    def row_word(self) -> str:
        """What goes before one of `row_names` in a sentence."""
        return "" if self._unique_id else "row "

    def where(self, rows: Array, most: int = 12) -> str:
        """Name some rows for a message: by their lines in the file, or else by their numbers."""
        if self.lines is None:
            return numbered("row", self.numbers[rows], most)
        return numbered("line", self.lines[rows], most)

    def for_estimator(self) -> Any:
        return pd.DataFrame(self.values, columns=self.columns) if self.columns else self.values


def sorted_rows(matrix: Any) -> sparse.csr_array:
    """A sparse matrix in SciPy's canonical form, copied if it was not.

    SciPy would otherwise sort the caller's matrix in place, even to answer a question about it.
    """
    rows = sparse.csr_array(matrix)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def listed(items: Iterable[Any], most: int = 30) -> str:
    """Join the items with commas, leaving out the middle of a long list."""
    names = list(map(str, items))
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])}, ... {names[-1]} ({len(names)} in all)"


def numbered(noun: str, numbers: Collection[Any], most: int = 12) -> str:
    """A phrase such as "line 5" or "lines 5, 11"."""
    return f"{plural(noun, len(numbers))} {listed(numbers, most)}"


def plural(word: str, count: Any) -> str:
    return word if count == 1 else f"{word}s"


def folded(text: str) -> str:
    """The text without differences of letter case and spacing."""
    return " ".join(text.casefold().split())


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number the names that repeat, as pandas does: Comment, Comment.1."""
    taken: dict[str, None] = {}
    for name in names:
        candidates = (f"{name}.{number}" if number else name for number in count())
        taken[next(free for free in candidates if free not in taken)] = None
    return list(taken)


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The name itself, or the only one that differs from it just in letter case or spacing."""
    if wanted in names:
        return wanted
    close = [name for name in names if folded(name) == folded(wanted)]
    return close[0] if len(close) == 1 else None


def require_name(wanted: str, names: Sequence[str], kind: str) -> str:
    found = find_name(wanted, names)
    if found is None:
        raise ValueError(f"There is no {kind} named {wanted!r}. The choices are: {listed(names)}.")
    return found
