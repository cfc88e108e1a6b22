"""Reading a table: which columns are features, and which rows are samples."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ldfa._neighbours.space_choice import has_features
from ldfa._tool.reading import frames, parquet, summaries, workbooks
from ldfa._tool.reading.categories import categories_of, one_hot
from ldfa._tool.reading.columns import Column, feature_values
from ldfa._tool.reading.delimited import read_columns, read_text, transposed_text
from ldfa._tool.reading.header import find_layout
from ldfa._tool.reading.numbers import is_missing, is_number
from ldfa._tool.reading.roles import ID_NAME, choose_features, private_among
from ldfa._tool.reading.samples import (
    ReadOptions,
    Samples,
    Schema,
    distinct_names,
    find_name,
    folded,
    listed,
    numbered,
    require_name,
    warn,
)
from ldfa._tool.reading.undetected import settle_undetected
from ldfa._tool.reading.words import stop_words_of, text_features
from ldfa._types import Array

# These formats are loaded as a DataFrame. Any other file is a workbook or is text.
FRAME_FORMATS: dict[str, Callable[[Path], pd.DataFrame]] = {
    **dict.fromkeys(parquet.SUFFIXES, parquet.read_parquet),
}


class Table(NamedTuple):
    """Named columns, before any is chosen as a feature."""

    columns: dict[str, Column]
    separator: str
    decimal: str | None
    typed: pd.DataFrame | None = None  # the columns whose types an output keeps
    row_names: Sequence[str] = ()  # the columns that were a DataFrame's index
    has_lines: bool = True  # whether a message can name a row by its line

    @property
    def lines(self) -> pd.Index:
        return next(iter(self.columns.values())).cells.index

    def numbers(self, names: Sequence[str], mark_at_fit: str | None) -> tuple[Array, str | None]:
        """The values of these columns, and their decimal mark if they share one."""
        columns = [self.columns[name] for name in names]
        return feature_values(columns, self.separator, self.decimal, mark_at_fit)

    def only(self, kept: Array) -> "Table":
        columns = {name: column.only(kept) for name, column in self.columns.items()}
        typed = None if self.typed is None else self.typed[kept]
        return self._replace(columns=columns, typed=typed)


def _is_a_margin(column: Column, has_header: bool) -> bool:
    """Whether it has no name, and holds nothing but a few notes beside the table."""
    if column.name and has_header:
        return False
    filled = np.count_nonzero(column.as_written() != "") if any(column.texts) else 0
    if has_header and 0 < filled <= len(column.cells) / 4:
        warn(f"Left out notes beside the table, such as {next(filter(None, column.texts))[:40]!r}.")
        return True
    return not filled


def _by_name(columns: Sequence[Column], has_header: bool) -> dict[str, Column]:
    """Leave out the margins, and give every other column a distinct name."""
    has_index = any(column.name == "index" for column in columns)
    columns = [column for column in columns if not _is_a_margin(column, has_header)]
    names = [column.name or f"column{place + 1}" for place, column in enumerate(columns)]
    if columns and not columns[0].name and not has_index:
        names[0] = "index"  # pandas and R leave their row names unnamed.
    for column, name in zip(columns, distinct_names(names), strict=True):
        column.name = name
    return {column.name: column for column in columns}


def _open_frame(frame: pd.DataFrame, options: ReadOptions) -> Table:
    frame = frames.transposed(frame) if options.transpose else frame
    columns, typed, row_names = frames.frame_columns(frame)
    return Table(_by_name(columns, True), ",", options.decimal, typed, row_names, has_lines=False)


def _open_sheet(grid: workbooks.Grid, options: ReadOptions, expected: Sequence[str]) -> Table:
    columns, layout, dates = workbooks.grid_columns(grid, options, expected)
    named = _by_name(columns, bool(layout.names))
    typed = {c.name: dates[place] for place, c in enumerate(columns) if place in dates}
    return Table(named, layout.separator, options.decimal, pd.DataFrame(typed) if typed else None)


def open_table(
    source: Path | pd.DataFrame,
    options: ReadOptions,
    as_text: Sequence[str],
    numeric: Sequence[str] | None,
) -> Table:
    """Load a table's columns.

    Those named in `as_text` stay as they are written. If `numeric` is given, so do all not in it.
    """
    if isinstance(source, pd.DataFrame):
        return _open_frame(source, options)
    suffix = ".parquet" if source.is_dir() else source.suffix.lower()
    if suffix in FRAME_FORMATS:
        return _open_frame(FRAME_FORMATS[suffix](source), options)
    expected = [*as_text, *(numeric or [])[:20], "id"]
    if suffix in workbooks.SUFFIXES:
        grid = workbooks.read_grid(source, options)
        if not options.transpose:
            return _open_sheet(grid, options, expected)
        text, separator = transposed_text(workbooks.grid_text(grid), options, workbooks.SEPARATOR)
    elif options.transpose:
        text, separator = transposed_text(read_text(source, options), options, None)
    else:
        text, separator = read_text(source, options), None
    layout = find_layout(text, options.header, expected, separator)
    carried = {find_name(name, layout.headings) or "" for name in as_text}
    if numeric is not None:
        carried |= set(layout.headings) - set(numeric)
    columns = read_columns(text, layout, carried, options.decimal)
    return Table(_by_name(columns, bool(layout.names)), layout.separator, options.decimal)


def _match_columns(wanted: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """For each wanted feature, the table's name, which may differ in letter case or spacing."""
    present = set(names)
    unclaimed = present - set(wanted)
    counts = Counter(map(folded, unclaimed))
    respelt = {folded(name): name for name in unclaimed if counts[folded(name)] == 1}
    if absent := [name for name in wanted if name not in present and folded(name) not in respelt]:
        raise ValueError(f"The input lacks columns that the model needs: {listed(absent)}.")
    return {name: name if name in present else respelt[folded(name)] for name in wanted}


def _choose_schema(table: Table, options: ReadOptions, label: str | None) -> Schema:
    """Choose the features of a table that is being fitted, and find their categories."""
    columns, names = table.columns, list(table.columns)
    excluded = {require_name(name, names, "column") for name in options.id} | {label or ""}
    use_all = "all" in options.use and "all" not in names
    asked = set(options.use) - {"all"} if use_all else set(options.use)
    forced = {require_name(name, names, "column") for name in asked if name}
    excluded |= set(table.row_names) - forced
    features = choose_features(columns, excluded, forced, use_all)
    nominal = [name for name in features if columns[name].holds_categories()]
    categories = {name: categories_of(columns[name]) for name in nominal}
    return Schema("table", label, columns=features, categories=categories)


def _without_notes(table: Table, numeric: Sequence[str], nominal: Sequence[str]) -> Table:
    """Leave out the rows with no number in any feature: units, notes, or the header again."""
    columns = [table.columns[name] for name in numeric if not table.columns[name].holds_booleans()]
    if not columns or not table.has_lines:
        return table
    kept = np.any([column.has_number() for column in columns], axis=0)
    if nominal:  # A row with all its categories is a sample, even if its numbers are missing.
        cells = np.column_stack([table.columns[name].as_written()[~kept] for name in numeric])
        named = np.all([table.columns[name].as_written()[~kept] != "" for name in nominal], axis=0)
        kept[~kept] = named & np.vectorize(is_missing, [bool])(cells).all(axis=1)
    if kept.all() or not kept.any():
        return table
    warn(f"Left out {numbered('line', table.lines[~kept])}, with no values at all in the features.")
    return table.only(kept)


def _units(table: Table, headings: dict[str, str], fitted: Schema | None) -> dict[str, str]:
    """The unit of each feature that has one. One that differs from the model's is refused."""
    units = {name: table.columns[heading].unit for name, heading in headings.items()}
    for name, unit in units.items():
        if unit and fitted and fitted.units.get(name, unit) != unit:
            raise ValueError(
                f"Column {name!r} is in {unit}, and the model's in {fitted.units[name]}."
            )
    return {name: unit for name, unit in units.items() if unit}


def _read_features(table: Table, schema: Schema, options: ReadOptions) -> tuple[Table, Samples]:
    """Read the schema's features. Returns the table without the rows left out, and the samples."""
    categories = schema.categories
    headings = _match_columns(schema.features_by_name, list(table.columns))
    numeric = {name: heading for name, heading in headings.items() if name not in categories}
    table = _without_notes(table, list(numeric.values()), [headings[name] for name in categories])
    blocks = []
    if numeric:
        values, mark = table.numbers(list(numeric.values()), schema.marks.get(table.separator))
        settle_undetected(values, [table.columns[name] for name in numeric.values()], options)
        blocks.append(values)
        schema = replace(schema, marks={table.separator: mark})
    # Indicators come last, so that the numeric columns keep their places.
    columns = list(numeric)
    for name, known in categories.items():
        blocks.append(one_hot(table.columns[headings[name]], known))
        columns += [f"{name}={category}" for category in known]
    unused = (table.columns.keys() - numeric.values()) | {schema.label}
    carried = {name: c.as_written() for name, c in table.columns.items() if name in unused}
    schema = replace(schema, units=_units(table, numeric, options.fitted))
    samples = Samples(np.hstack(blocks) if len(blocks) > 1 else blocks[0], schema, columns, carried)
    samples.n_indicators = len(columns) - len(numeric)
    if numeric and has_features(options.metric) and not options.keep_summaries:
        summary = summaries.summary_rows(blocks[0], list(carried.values()))
        if summary.any():
            lines = numbered("line", table.lines[summary])
            warn(f"Left out {lines}, as totals or averages. --keep-summaries keeps them.")
            table, samples = table.only(~summary), samples.only(~summary)

    remarks = {name: f" ({unit})" for name, unit in schema.units.items()}
    remarks |= {name: f" ({len(known)} categories)" for name, known in categories.items()}
    described = [heading + remarks.get(name, "") for name, heading in headings.items()]
    # With those that the notes on gaps and tails name, the opening lines name at most ten.
    features = listed(described, 10 if len(described) <= 10 else 4)
    samples.notes.append(f"Read {len(table.lines):,} rows. Features: {features}.")
    left_out = [name for name in carried if name not in headings.values()]
    if options.fitted and left_out:
        samples.notes.append(f"Not used as features: {listed(left_out, 10)}.")
    return table, samples


def _read_words(table: Table, schema: Schema, options: ReadOptions) -> Samples:
    if options.use:
        raise ValueError("With --text, the words are the only features: leave out --use.")
    carried = {name: column.as_written() for name, column in table.columns.items()}
    values, schema = text_features(list(carried[str(schema.text)]), schema, options)
    kind = "words" if schema.words else f"outputs of {schema.features} for the text"
    n_rows, n_features = values.shape
    note = f"Read {n_rows:,} rows. Features: {n_features:,} {kind} of {schema.text!r}."
    return Samples(values, schema, carried=carried, notes=[note], stop_words=stop_words_of(options))


def read_table(source: Path | pd.DataFrame, options: ReadOptions) -> Samples:
    """Read a table's text, the columns that a model needs, or else those that are features."""
    fitted = options.fitted or Schema("table")
    wanted = fitted.features_by_name
    text = options.text or fitted.text
    if options.features and not text:
        raise ValueError("--features is for a folder of images, or for a column named by --text.")
    if options.stop_words and not text:
        raise ValueError("--stop-words is for a column named by --text, or a folder of texts.")
    numeric = [name for name in wanted if name not in fitted.categories] if wanted or text else None
    as_text = [*filter(None, [options.label or fitted.label, text]), *options.id]
    table = open_table(source, options, as_text, numeric)
    for column in table.columns.values():
        column.gaps = [word for word in map(str, options.fill_value) if not is_number(word)]
    every_line = table.lines
    label = options.label_among(list(table.columns))

    if text:
        schema = Schema("table", label, text=require_name(text, list(table.columns), "column"))
        samples = _read_words(table, schema, options)
    else:
        schema = replace(fitted, label=label) if wanted else _choose_schema(table, options, label)
        table, samples = _read_features(table, schema, options)
    samples.lines = table.lines.to_numpy() if table.has_lines else None
    samples.numbers = every_line.get_indexer(table.lines) + 1
    samples.ids = [n for n in samples.carried if n in table.row_names or ID_NAME.fullmatch(n)]
    samples.private_ids = private_among(n for n in samples.ids if n not in table.row_names)
    return replace(samples, label=label, matched=bool(wanted or text), source=table.typed)
