"""Reading a table: which columns are features, and which rows are samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ldfa._tool.reading import frames, parquet, summaries, workbooks
from ldfa._tool.reading.categories import categories_of, one_hot
from ldfa._tool.reading.cells import read_columns, read_text, transposed_text
from ldfa._tool.reading.columns import Column, feature_values
from ldfa._tool.reading.features import ID_NAME, choose_features, private_among
from ldfa._tool.reading.header import find_layout
from ldfa._tool.reading.numbers import is_missing, is_number, to_float
from ldfa._tool.reading.samples import (
    ReadOptions,
    Samples,
    Schema,
    distinct_names,
    find_name,
    folded,
    listed,
    plural,
    require_name,
    warn,
)
from ldfa._tool.reading.words import stop_words_of, text_features
from ldfa._types import Array


class Table(NamedTuple):
    columns: dict[str, Column]
    separator: str
    decimal: str | None
    typed: pd.DataFrame | None = None  # the columns whose types an output keeps
    row_names: Sequence[str] = ()  # the columns that were a DataFrame's index
    has_lines: bool = True

    @property
    def lines(self) -> pd.Index:
        return next(iter(self.columns.values())).cells.index

    def numbers(self, names: Sequence[str], remembered: str | None) -> tuple[Array, str | None]:
        columns = [self.columns[name] for name in names]
        return feature_values(columns, self.separator, self.decimal, remembered)

    def only(self, kept: Array) -> "Table":
        columns = {name: column.only(kept) for name, column in self.columns.items()}
        return self._replace(
            columns=columns, typed=None if self.typed is None else self.typed[kept]
        )


def _is_a_margin(column: Column, has_header: bool) -> bool:
    """Whether it has no name, and holds nothing but a few notes beside the table."""
    if column.name and has_header:
        return False
    filled = np.count_nonzero(column.as_written() != "") if any(column.texts) else 0
    if notes := has_header and 0 < filled <= len(column.cells) / 4:
        warn(f"Left out notes beside the table, such as {next(filter(None, column.texts))[:40]!r}.")
    return bool(notes or not filled)


def _by_name(columns: Sequence[Column], has_header: bool) -> dict[str, Column]:
    names = [column.name for column in columns]
    columns = [column for column in columns if not _is_a_margin(column, has_header)]
    for place, column in enumerate(columns):  # pandas and R leave their row names unnamed
        column.name = column.name or (
            "index" if place == 0 and "index" not in names else f"column{place + 1}"
        )
    for column, name in zip(columns, distinct_names([c.name for c in columns]), strict=True):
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
    path: Path | pd.DataFrame,
    options: ReadOptions,
    as_text: Sequence[str],
    numeric: Sequence[str] | None,
) -> Table:
    """`as_text` names columns to keep as written. If `numeric` is given, all others are too."""
    if isinstance(path, pd.DataFrame):
        return _open_frame(path, options)
    if path.suffix.lower() in parquet.SUFFIXES or path.is_dir():
        return _open_frame(parquet.read_parquet(path), options)
    expected, separator = [*as_text, *(numeric or [])[:20], "id"], None
    if path.suffix.lower() in workbooks.SUFFIXES:
        grid = workbooks.read_grid(path, options)
        if not options.transpose:
            return _open_sheet(grid, options, expected)
        text, separator = workbooks.grid_text(grid), workbooks.SEPARATOR
    else:
        text = read_text(path, options)
    if options.transpose:
        text, separator = transposed_text(text, options, separator)
    layout = find_layout(text, options.header, expected, separator)
    kept = {find_name(name, layout.headings) or "" for name in as_text}
    kept |= set() if numeric is None else set(layout.headings) - set(numeric)
    columns = read_columns(text, layout, kept, options.decimal)
    return Table(_by_name(columns, bool(layout.names)), layout.separator, options.decimal)


def match_columns(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    present = set(names)
    unclaimed = present - set(wanted)
    counts = Counter(map(folded, unclaimed))
    respelt = {folded(name): name for name in unclaimed if counts[folded(name)] == 1}
    found = [name if name in present else respelt.get(folded(name)) for name in wanted]
    if missing := [name for name, match in zip(wanted, found, strict=True) if match is None]:
        raise ValueError(f"The input lacks columns that the model needs: {listed(missing)}.")
    return list(filter(None, found))


def _choose(table: Table, options: ReadOptions, label: str | None) -> Schema:
    """The features of a table that is being fitted, and the categories of those that have them."""
    columns, names = table.columns, list(table.columns)
    declared = {require_name(name, names, "column") for name in options.id} | {label or ""}
    every = "all" in options.use and "all" not in names
    forced = {require_name(name, names, "column") for name in set(options.use) - {"all" * every}}
    declared |= set(table.row_names) - forced
    features = choose_features(columns, declared, forced, every)
    nominal = [name for name in features if columns[name].holds_categories()]
    categories = {name: categories_of(columns[name]) for name in nominal}
    return Schema("table", label, columns=features, categories=categories)


def _without_notes(table: Table, numeric: Sequence[str], nominal: Sequence[str]) -> Table:
    """A row with nothing in any feature column is no sample: it has units, a note or the names."""
    columns = [c for name in numeric if not (c := table.columns[name]).holds_truths()]
    if not columns or not table.has_lines:
        return table
    kept = np.any([column.has_number() for column in columns], axis=0)
    if nominal:  # then a row whose numbers are only missing may still be a sample
        cells = np.column_stack([table.columns[name].as_written()[~kept] for name in numeric])
        named = np.all([table.columns[name].as_written()[~kept] != "" for name in nominal], axis=0)
        kept[~kept] = named & np.vectorize(is_missing, [bool])(cells).all(axis=1)
    if len(years := [column for column in columns[:5] if is_number(column.name)]) > 1:
        kept &= np.any(
            [pd.to_numeric(c.cells, "coerce") != to_float(c.name) for c in years], axis=0
        )
    if kept.all() or not kept.any():
        return table
    lines = f"{plural('line', (~kept).sum())} {listed(list(map(str, table.lines[~kept])), 12)}"
    warn(f"Left out {lines}, with no values at all in the features.")
    return table.only(kept)


def _units(table: Table, own: dict[str, str], fitted: Schema | None) -> dict[str, str]:
    """Those that were dropped from the cells. `own` are the table's names for the features."""
    units = {name: unit for name in own if (unit := table.columns[own[name]].unit)}
    for name, unit in units.items():
        if fitted and fitted.units.get(name, unit) != unit:
            raise ValueError(
                f"Column {name!r} is in {unit}, and the model's in {fitted.units[name]}."
            )
    return units


def _read_features(table: Table, schema: Schema, options: ReadOptions) -> tuple[Table, Samples]:
    """The samples, and the table of their rows."""
    wanted, categories = schema.features_by_name, schema.categories
    own = dict(zip(wanted, match_columns(wanted, list(table.columns)), strict=True))
    numeric = {name: own[name] for name in wanted if name not in categories}
    table = _without_notes(table, list(numeric.values()), [own[name] for name in categories])
    # Indicators come last, so that the numeric columns keep their places.
    blocks = []
    if numeric:
        values, mark = table.numbers(list(numeric.values()), schema.marks.get(table.separator))
        blocks, schema = [values], replace(schema, marks={table.separator: mark})
    unused = table.columns.keys() - numeric.values() | {schema.label}
    carried = {name: c.as_written() for name, c in table.columns.items() if name in unused}
    blocks += [one_hot(table.columns[own[name]], found) for name, found in categories.items()]
    columns = [*numeric, *(f"{name}={c}" for name, found in categories.items() for c in found)]
    schema = replace(schema, units=(units := _units(table, numeric, options.fitted)))
    samples = Samples(np.hstack(blocks) if len(blocks) > 1 else blocks[0], schema, columns, carried)
    samples.n_indicators = len(columns) - len(numeric)
    if numeric and options.metric != "precomputed" and not options.keep_summaries:
        kept = summaries.sample_rows(blocks[0], list(carried.values()), table.lines)
        table, samples = (table, samples) if kept.all() else (table.only(kept), samples.only(kept))

    remarks = units | {name: f"{len(found)} categories" for name, found in categories.items()}
    described = [f"{own[n]} ({remarks[n]})" if n in remarks else own[n] for n in own]
    samples.notes.append(f"Read {len(table.lines):,} rows. Features: {listed(described, 20)}.")
    if options.fitted and (left_out := [name for name in carried if name not in own.values()]):
        samples.notes.append(f"Not used as features: {', '.join(left_out)}.")
    return table, samples


def _read_text(table: Table, schema: Schema, options: ReadOptions) -> Samples:
    if options.use:
        raise ValueError("With --text, the words are the only features: leave out --use.")
    carried = {name: column.as_written() for name, column in table.columns.items()}
    values, schema = text_features(list(carried[str(schema.text)]), schema, options)
    kind = "words" if schema.words else f"outputs of {schema.features} for the text"
    note = (
        f"Read {values.shape[0]:,} rows. Features: {values.shape[1]:,} {kind} of {schema.text!r}."
    )
    return Samples(values, schema, carried=carried, notes=[note], stop_words=stop_words_of(options))


def read_table(path: Path | pd.DataFrame, options: ReadOptions) -> Samples:
    fitted = options.fitted or Schema("table")
    wanted, categories = fitted.features_by_name, fitted.categories
    label, text = options.label or fitted.label, options.text or fitted.text
    if options.features and not text:
        raise ValueError("--features is for a folder of images, or for a column named by --text.")
    if options.stop_words and not text:
        raise ValueError("--stop-words is for a column named by --text, or a folder of texts.")
    numeric = [name for name in wanted if name not in categories] if wanted or text else None
    table = open_table(path, options, [*filter(None, [label, text]), *options.id], numeric)
    names, every_line = list(table.columns), table.lines
    if label:
        label = require_name(label, names, "column") if options.label else find_name(label, names)

    if text:
        schema = Schema("table", label, text=require_name(text, names, "column"))
        samples = _read_text(table, schema, options)
    else:
        schema = replace(fitted, label=label) if wanted else _choose(table, options, label)
        table, samples = _read_features(table, schema, options)
    samples.label, samples.matched, samples.source = label, bool(wanted or text), table.typed
    samples.lines = table.lines.to_numpy() if table.has_lines else None
    samples.numbers = every_line.get_indexer(table.lines) + 1
    samples.ids = [n for n in samples.carried if n in table.row_names or ID_NAME.fullmatch(n)]
    samples.private_ids = private_among(n for n in samples.ids if n not in table.row_names)
    return samples
