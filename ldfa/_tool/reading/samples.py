"""What every reader is given, and what it returns."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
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
from ldfa._types import Array
from ldfa._warnings import ReadingWarning

KEPT_FLAGS = (
    *("decimal", "header", "encoding", "sheet", "array", "transpose"),
    *("fill_value", "keep_summaries"),
)
ROW_COLUMN = "input_row"
_MOST_HOVERED = 10_000_000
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
    """What a later input must share with a model's own.

    Renaming a field changes the model format.
    """

    kind: str  # "table", "array" or "images"
    label: str | None = None
    missing: str = ""  # what became of missing cells
    columns: Sequence[str] | None = None  # a table's features
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of those that have them
    text: str | None = None  # or its column of free text
    words: Sequence[str] | None = None
    array: str | None = None  # which matrix of an AnnData
    genes: Sequence[str] | None = None
    features: str | None = None  # of images or of text
    size: Sequence[int] | None = None
    signature: Sequence[float] | None = None  # which tells their network from another
    flags: Mapping[str, Any] = field(default_factory=dict)  # of `KEPT_FLAGS`, those that were given
    units: Mapping[str, str] = field(default_factory=dict)  # of the columns that have one
    ranges: Sequence[Sequence[float]] | None = None  # far outside which -999 is a fill value
    zero_is_blank: bool = False  # whether a row of zeros says nothing
    sets_blanks_aside: bool = False
    cell_names: Sequence[str] | None = None  # of a graph's columns
    top_similarity: float | None = None  # if the graph holds similarities
    components: Mapping[str, Any] | None = None  # which tell an AnnData's axes from another's
    batch: Any = None  # the column that names each row's batch, or a list of several
    marks: Mapping[str, str | None] = field(default_factory=dict)  # decimal, by the separator
    raw_counts: bool = False  # whether the genes must be
    total: float | None = None  # if the genes came normalised: to what, or 0 if that is unknown
    whole_texts: bool = False  # whether a network reads them in its own way, and to their end

    @property
    def batches(self) -> list[str]:
        return [self.batch] if isinstance(self.batch, str) else self.batch or []

    @property
    def features_by_name(self) -> Sequence[str]:
        return self.columns or self.genes or []


@dataclass(frozen=True)
class ReadOptions:
    """Named as the command's flags are."""

    label: Any = None  # For data in memory, this and `batch` may be the values themselves.
    batch: Any = ()
    id: Sequence[str] = ()
    use: Sequence[str] = ()
    decimal: str | None = None  # "point" or "comma"
    header: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    text: str | None = None
    missing: str | None = None  # "impute", "drop" or "refuse"
    stop_words: Sequence[Any] = ()
    metric: str | None = None
    graph: str | None = None  # "distances" or "similarities"
    hover: Sequence[str] = ()
    fill_value: Sequence[Any] = ()  # numbers that stand for a gap, or "none"
    keep_summaries: bool = False
    array: str | None = None
    transpose: bool | None = None
    features: str | None = None
    size: int | None = None
    quiet: bool = True
    fitted: Schema | None = None  # that of a model, if these are new rows for it

    def __post_init__(self) -> None:
        for name in "id", "use", "hover", "fill_value", "batch", "stop_words":  # One needs no list.
            if np.isscalar(own := getattr(self, name)) or isinstance(own, Path):
                object.__setattr__(self, name, [own])
        if self.batch is None:
            object.__setattr__(self, "batch", ())
        check_choice(self.missing, "missing", (None, "impute", "drop", "refuse"))
        check_choice(self.decimal, "decimal", (None, "point", "comma"))
        check_choice(self.header, "header", (None, True, False))
        check_choice(self.graph, "graph", (None, "distances", "similarities"))

    def kept(self, flag: str, among: Sequence[str] | None = None) -> Any:
        """The value that the flag had at the fit, if it is `among` those on offer."""
        value = self.fitted.flags.get(flag) if self.fitted else None
        return value if among is None else value and find_name(value, among)

    @property
    def fitted_label(self) -> str:
        return (self.fitted.label or "") if self.fitted else ""


@dataclass
class Samples:
    values: Any  # an array or a sparse matrix, a row a sample
    schema: Schema
    columns: list[str] | None = None  # the features' names, if they have any
    carried: dict[str, Any] = field(default_factory=dict)  # text for the output
    label: str | None = None  # which of `carried` holds the classes
    notes: list[str] = field(default_factory=list)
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
        """With the rows' numbers as a column, if some were left out and no id leads back."""
        if self.numbers[-1] == len(self.numbers) or self._unique_id:
            return self
        return replace(self, carried={ROW_COLUMN: self.row_names} | self.carried)

    def showing(self, options: ReadOptions) -> "Samples":
        """With the columns that --id, --hover and --batch name."""
        names = list(self.carried)
        named = [name for wanted in options.id if (name := find_name(wanted, names))]
        numeric = (self.columns or [])[: self.values.shape[1] - self.n_indicators]
        if "all" not in options.hover or "all" in names:
            hovered = [require_name(name, [*names, *numeric], "column") for name in options.hover]
        elif len(hovered := [*names, *numeric]) * len(self.numbers) > _MOST_HOVERED:
            raise ValueError(
                f"A page holds at most {_MOST_HOVERED:,} cells: name fewer than --hover all."
            )
        batches = [require_name(name, names, "column") for name in dict.fromkeys(options.batch)]
        ids = [name for name in dict.fromkeys([*named, *self.ids]) if name not in batches]
        private = [name for name in self.private_ids if name not in (*named, *hovered)]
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
        if self.label is None:
            return None
        codes, cells = pd.factorize(np.asarray(self.carried[self.label], object))
        texts = map(str.strip, cells)
        # As objects, since one long label would otherwise set the width of all.
        names = [self.spellings.get(text, "" if text in NO_LABEL else text) for text in texts]
        return np.array(names, object)[codes]

    def labelled_rows(self, how_to_label: str) -> tuple[Array, Array]:
        """The rows whose class has at least two, and their labels."""
        if (labels := self.labels) is None:
            raise ValueError(f"Scores need classes: {how_to_label}, or put images in subfolders.")
        names, groups, counts = np.unique(labels, return_inverse=True, return_counts=True)
        usable = (counts >= 2) & (names != "")
        if usable.sum() < 2:
            raise ValueError(f"{self.label!r} must hold at least two classes of two or more rows.")
        if left_out := int((~usable[groups]).sum()):
            warn(f"Left out {left_out} rows that have no label, or are alone in their class.")
        return np.flatnonzero(usable[groups]), labels[usable[groups]]

    @property
    def feature_names(self) -> Sequence[str]:
        """Those of the columns, genes or words, or else their numbers."""
        named = self.columns or self.schema.genes or self.schema.words
        return named or [f"feature {place}" for place in range(self.values.shape[1])]

    @cached_property
    def _unique_id(self) -> str | None:
        ids = (
            (name, set(self.carried[name]) - {""}) for name in self.ids if name != self.schema.text
        )
        return next((name for name, cells in ids if len(cells) == self.values.shape[0]), None)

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
        """Some rows, by their lines or else by their numbers, counting from 1."""
        places = (self.numbers if self.lines is None else self.lines)[rows]
        unit = plural("row" if self.lines is None else "line", len(rows))
        return f"{unit} {listed(list(map(str, places)), most)}"

    def for_estimator(self) -> Any:
        return pd.DataFrame(self.values, columns=self.columns) if self.columns else self.values


def sorted_rows(matrix: Any) -> sparse.csr_array:
    """A sparse matrix in SciPy's canonical form, copied if it was not.

    SciPy would otherwise sort the caller's own in place, even to answer a question about it.
    """
    rows = sparse.csr_array(matrix)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def listed(names: Sequence[str], most: int = 30) -> str:
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])}, ... {names[-1]} ({len(names)} in all)"


def plural(word: str, count: Any) -> str:
    return word if count == 1 else f"{word}s"


def folded(text: str) -> str:
    """Without differences of letter case and spacing."""
    return " ".join(text.casefold().split())


def distinct_names(names: Sequence[str]) -> list[str]:
    """A name that repeats gets a number, as pandas gives it: Comment, Comment.1."""
    made: dict[str, None] = {}
    for name in names:
        numbered = (f"{name}.{number}" if number else name for number in count())
        made[next(own for own in numbered if own not in made)] = None
    return list(made)


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The name itself, or the only one that differs from it just in letter case or spacing."""
    if wanted in names:
        return wanted
    close = [name for name in names if folded(name) == folded(wanted)]
    return close[0] if len(close) == 1 else None


def require_name(wanted: str, names: Sequence[str], kind: str) -> str:
    if (found := find_name(wanted, names)) is None:
        raise ValueError(f"There is no {kind} named {wanted!r}. The choices are: {listed(names)}.")
    return found
