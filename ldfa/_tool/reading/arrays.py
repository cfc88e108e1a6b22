"""Reading .npy, .npz and .mat files. None is allowed to run code."""

import math
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.io import loadmat, whosmat

from ldfa._compute.memory import check_memory
from ldfa._tool.preparing.counts import are_counts
from ldfa._tool.reading.annotated import in_the_models_genes
from ldfa._tool.reading.levels import as_the_model_had_them, total_behind
from ldfa._tool.reading.samples import (
    ReadOptions,
    Samples,
    Schema,
    distinct_names,
    find_name,
    listed,
    require_name,
    sorted_rows,
    warn,
)

_SPARSE_PARTS = {
    "format",
    "shape",
    "data",
    "indices",
    "indptr",
    "row",
    "col",
    "coords",
    "offsets",
    "_is_array",
}
_GENES = ("genes", "gene_names", "var_names")


def _declared_bytes(stream: IO[bytes]) -> int:
    """The size of the array that a .npy header announces."""
    old = np.lib.format.read_magic(stream) == (1, 0)
    read = np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
    shape, _, dtype = read(stream)
    return math.prod(shape) * dtype.itemsize


def _size_when_loaded(path: Path) -> int:
    if path.suffix.lower() == ".mat":
        return sum(8 * math.prod(shape) for _, shape, kind in whosmat(path) if kind != "sparse")
    with path.open("rb") as file:
        if file.peek(2)[:2] != b"PK":
            return _declared_bytes(file)
        with zipfile.ZipFile(file) as archive:
            return sum(_declared_bytes(archive.open(name)) for name in archive.namelist())


def _load(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".mat":
        return {name: value for name, value in loadmat(path).items() if not name.startswith("__")}
    with path.open("rb") as file:
        content = np.load(file, allow_pickle=False)
        if isinstance(content, np.ndarray):
            return {path.stem: content}
        others = {name: content[name] for name in content if name not in _SPARSE_PARTS}
        if {"format", "shape", "data"} <= set(content):
            return others | {path.stem: sparse.load_npz(path)}
        if {"indptr", "indices", "shape", "data"} <= set(content):
            parts, shape = (
                (content["data"], content["indices"], content["indptr"]),
                content["shape"],
            )
            kind = sparse.csr_array if len(parts[2]) == shape[0] + 1 else sparse.csc_array
            (matrix := kind(parts, tuple(shape))).check_format()
            return others | {path.stem: matrix}
        return dict(content)


def _open(path: Path) -> dict[str, Any]:
    try:
        check_memory(_size_when_loaded(path), f"The arrays in {path}", "Save a sample of the rows.")
        return _load(path)
    except NotImplementedError:
        raise ValueError(f"{path} is a MATLAB 7.3 file. Save it with the -v7 option.") from None
    except (PermissionError, MemoryError):
        raise
    except Exception:  # each of the decoders has its own kinds of error
        raise ValueError(
            f"{path} is not a whole {path.suffix} file of plain arrays. Arrays of Python objects "
            "are not loaded: save text with astype(str)."
        ) from None


def _is_table(value: Any) -> bool:
    return value.dtype.kind in "biuf" and value.ndim >= 2 and sorted(value.shape)[-2] > 1


def _choose(content: Mapping[str, Any], named: set[str], wanted: str | None) -> str:
    if wanted:
        return require_name(wanted, list(content), "array")
    rest = [name for name in content if name not in named]
    tables = [name for name in rest if _is_table(content[name])] or rest
    if len(tables) != 1:
        raise ValueError(f"Choose the array of samples with --array: {listed(list(content))}.")
    return tables[0]


def _as_text(value: Any) -> list[str]:
    """MATLAB wraps each string of a cell array in an array, and keeps whole numbers as floats."""
    cells = [
        "".join(map(str, c.ravel())) if isinstance(c, np.ndarray) else c for c in value.ravel()
    ]
    return [
        cell.decode(errors="replace")
        if isinstance(cell, bytes)
        else str(int(cell) if isinstance(cell, np.floating) and cell.is_integer() else cell).strip()
        for cell in cells
    ]


def _with_genes(samples: Samples, genes: list[str], options: ReadOptions) -> Samples:
    values, genes, fitted = samples.values, distinct_names(genes), options.fitted
    if fitted and fitted.genes:
        values = as_the_model_had_them(values, fitted, samples.notes)
        values = in_the_models_genes(values, pd.DataFrame(index=genes), options, fitted)
        genes, samples.matched = list(fitted.genes), True
    schema = replace(samples.schema, genes=genes, total=total_behind(values))
    return replace(samples, values=values, schema=schema, counts=are_counts(values))


def read_arrays(source: Path | Mapping[str, Any], options: ReadOptions) -> Samples:
    content = _open(source) if isinstance(source, Path) else source
    names = list(content)
    label = require_name(options.label, names, "array") if options.label else None
    label = label or find_name(options.fitted_label, names)
    batches = (find_name(name, names) for name in (options.fitted or Schema("")).batches)
    asked = filter(None, [*options.id, label, *batches])
    named = {require_name(name, names, "array") for name in asked}
    chosen = _choose(content, named, options.array or options.kept("array", among=names))
    values = content[chosen]
    if values.dtype.kind not in "biuf" or values.ndim == 0 or 0 in values.shape:
        raise ValueError(
            f"{chosen!r} is {values.dtype} of shape {values.shape}, not rows of real numbers."
        )
    if sparse.issparse(values):
        values = sorted_rows(values.T if options.transpose else values)
    else:
        values = np.moveaxis(values, -1, 0) if options.transpose else values
        values = values.reshape(len(values), -1)
    n_rows, n_features = values.shape

    def fits(value: Any) -> bool:
        return isinstance(value, np.ndarray) and value.size == n_rows and n_rows in value.shape

    for name in named:
        if not fits(content[name]):
            transposed = content[name].size == n_features
            hint = " Its samples may be columns: try --transpose." if transposed else ""
            raise ValueError(
                f"{name!r} is not one value for each of the {n_rows} rows of {chosen!r}.{hint}"
            )
    carried: dict[str, Any] = {
        n: _as_text(v) for n, v in content.items() if n != chosen and fits(v)
    }
    notes = [f"Read {n_rows:,} rows of {n_features:,} features from the array {chosen!r}."]
    naming = next((n for n in _GENES if n in names and content[n].size == n_features), None)
    if unused := [name for name in names if name not in (chosen, naming)]:
        notes.append(f"Not used as features: {', '.join(unused)}.")
    if not (options.array or options.kept("array")) and (
        guessed := [name for name in unused if name not in named]
    ):
        warn(f"Left out {listed(guessed)}. --array chooses the features, and --label the classes.")
    samples = Samples(values, Schema("array", label), None, carried, label, notes)
    return _with_genes(samples, _as_text(content[naming]), options) if naming else samples
