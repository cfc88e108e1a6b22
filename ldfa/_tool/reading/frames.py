"""Columns from a DataFrame, whose types are believed."""

import numpy as np
import pandas as pd

from ldfa._checks.forms import unmasked
from ldfa._tool.reading.columns import Column, TypedColumn, as_text
from ldfa._tool.reading.samples import distinct_names

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")


def _vector_columns(name: str, cells: pd.Series) -> list[Column]:
    """A column for each place, if the cells hold vectors of numbers, as embeddings are kept."""
    present = cells.notna().to_numpy(copy=True)
    if not present.any() or not all(isinstance(c, np.ndarray | list) for c in cells[present]):
        return []
    vectors = [np.asarray(unmasked(cell)) for cell in cells[present]]
    present[present] = [vector.size > 0 for vector in vectors]
    vectors = [vector for vector in vectors if vector.size]
    if not vectors or any(vector.dtype.kind not in "biuf" for vector in vectors):
        return []
    lengths = pd.Series([vector.shape for vector in vectors]).value_counts()
    # If nearly all have one length they are damaged embeddings. Otherwise they are mere lists.
    if len(lengths) > 1 and lengths.iloc[0] > 0.9 * len(vectors) and vectors[0].size > 4:
        raise ValueError(f"The vectors in column {name!r} differ in length.")
    if len(lengths) > 1 or vectors[0].ndim > 1:
        return []
    values = np.full((vectors[0].size, len(cells)), np.nan, np.result_type(vectors[0], "f4"))
    values[:, present] = np.stack(vectors).T
    return [TypedColumn(f"{name}[{n}]", pd.Series(column)) for n, column in enumerate(values)]


def _columns(name: str, cells: pd.Series) -> list[Column]:
    kind = pd.api.types.infer_dtype(cells)
    if kind in _NUMBERS:
        return [TypedColumn(name, cells)]
    if columns := _vector_columns(name, cells):
        return columns
    # Numbers mixed with text, as pandas reads a sheet with "n/a" in it, are of no declared type.
    declared_text = not kind.startswith("mixed")
    return [Column(name, pd.Series(as_text(cells), dtype=object), declared_text=declared_text)]


def transposed(frame: pd.DataFrame) -> pd.DataFrame:
    """Make the columns the rows. The features are named by the index, or else the first text."""
    text = frame.select_dtypes(exclude="number").columns
    named = frame.set_index(text[0]) if len(text) and frame.index.dtype.kind == "i" else frame
    return named.select_dtypes("number").T


def frame_columns(frame: pd.DataFrame) -> tuple[list[Column], pd.DataFrame, list[str]]:
    """The columns, the table with its types, and the names of the columns that were its index.

    The index becomes the first columns, unless it only counts the rows.
    """
    plain = frame.index.equals(pd.RangeIndex(len(frame))) and frame.index.name is None
    repeated = set(frame.index.names) <= set(frame.columns)  # as after set_index(drop=False)
    table = frame.reset_index(drop=plain or repeated)
    table.columns = pd.Index(distinct_names(list(map(str, table.columns))))
    if frame.empty:
        raise ValueError("The table is empty.")
    columns = [column for name, cells in table.items() for column in _columns(str(name), cells)]
    return columns, table, list(table.columns[: table.shape[1] - frame.shape[1]])
