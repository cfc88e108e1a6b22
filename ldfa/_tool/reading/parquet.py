"""Reading a Parquet file, or a folder of parts, as one DataFrame."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd

from ldfa._checks.forms import as_pandas
from ldfa._compute.memory import check_memory
from ldfa._extras import require
from ldfa._tool.reading.folders import visible_files
from ldfa._tool.reading.samples import decoding

SUFFIXES = (".parquet", ".pq")
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def _parts(folder: Path) -> list[Path]:
    if (folder / "_delta_log").is_dir():
        raise ValueError(
            f"{folder} is a Delta table, whose files include rows that were deleted. Export its "
            "present version as Parquet."
        )
    files = (name for name in visible_files(folder) if not name.name.startswith("_"))
    return [name for name in files if name.suffix.lower() in (*SUFFIXES, "")]


def _with_partitions(table: Any, part: Path) -> Any:
    """Add a column for each folder of the part's path that is named like site=007."""
    arrow = require("pyarrow", "A Parquet file")
    for folder in part.parts[:-1]:
        name, equals, value = folder.partition("=")
        if equals and name not in table.column_names:
            cell = arrow.scalar(None if value == _NO_VALUE else unquote(value), arrow.string())
            table = table.append_column(name, arrow.repeat(cell, len(table)))
    return table


def read_parquet(path: Path) -> pd.DataFrame:
    """Read a file, or join a folder's parts into a table with every column that any of them has."""
    arrow = require("pyarrow", "A Parquet file")
    parquet = require("pyarrow.parquet", "A Parquet file")
    parts = _parts(path) if path.is_dir() else [Path()]
    tables = []
    cells = 0
    for part in parts:
        # In nanoseconds, Spark's dates would wrap round after the year 2262.
        with (
            decoding(path / part),
            parquet.ParquetFile(path / part, coerce_int96_timestamp_unit="us") as file,
        ):
            cells += file.metadata.num_rows * len(file.schema_arrow)
            check_memory(32 * cells, f"Reading {path}", "Save a sample of its rows.")
            tables.append(_with_partitions(file.read(), part))
    with decoding(path):
        return as_pandas(arrow.concat_tables(tables, promote_options="permissive"))
