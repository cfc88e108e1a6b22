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
from ldfa._tool.reading.genes import in_the_models_genes, total_before_log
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

# These arrays make up a sparse matrix, as SciPy saves one and as people do by hand.
_SAVED_BY_SCIPY = {"format", "shape", "data"}
_SAVED_BY_HAND = {"indptr", "indices", "shape", "data"}
_SPARSE_PARTS = _SAVED_BY_SCIPY | _SAVED_BY_HAND | {"row", "col", "coords", "offsets", "_is_array"}
_GENES = ("genes", "gene_names", "var_names")


def _declared_bytes(stream: IO[bytes]) -> int:
    """The size of the array that a .npy header announces."""
    if np.lib.format.read_magic(stream) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(stream)
    return math.prod(shape) * dtype.itemsize


def _size_when_loaded(path: Path) -> int:
    if path.suffix.lower() == ".mat":
        return sum(8 * math.prod(shape) for _, shape, kind in whosmat(path) if kind != "sparse")
    with path.open("rb") as file:
        if file.peek(2)[:2] != b"PK":  # It is no zip archive, so it is one array.
            return _declared_bytes(file)
        with zipfile.ZipFile(file) as archive:
            return sum(_declared_bytes(archive.open(name)) for name in archive.namelist())


def _load(path: Path) -> dict[str, Any]:
    """The file's arrays by name. A lone array or a sparse matrix takes the file's name."""
    if path.suffix.lower() == ".mat":
        return {name: value for name, value in loadmat(path).items() if not name.startswith("__")}
    with path.open("rb") as file:
        content = np.load(file, allow_pickle=False)
        if isinstance(content, np.ndarray):
            return {path.stem: content}
        if set(content) >= _SAVED_BY_SCIPY:
            matrix = sparse.load_npz(path)
        elif set(content) >= _SAVED_BY_HAND:
            shape, starts = tuple(content["shape"]), content["indptr"]
            form = sparse.csr_array if len(starts) == shape[0] + 1 else sparse.csc_array
            matrix = form((content["data"], content["indices"], starts), shape)
            matrix.check_format()
        else:
            return dict(content)
        others = {name: content[name] for name in content if name not in _SPARSE_PARTS}
        return others | {path.stem: matrix}


def _open(path: Path) -> dict[str, Any]:
    try:
        check_memory(_size_when_loaded(path), f"The arrays in {path}", "Save a sample of the rows.")
        return _load(path)
    except NotImplementedError:
        raise ValueError(f"{path} is a MATLAB 7.3 file. Save it with the -v7 option.") from None
    except (PermissionError, MemoryError):
        raise
    except Exception:  # Each decoder has its own kinds of error.
        raise ValueError(
            f"{path} is not a whole {path.suffix} file of plain arrays. Arrays of Python objects "
            "are not loaded: save text with astype(str)."
        ) from None


def _is_a_matrix(value: Any) -> bool:
    return value.dtype.kind in "biuf" and value.ndim >= 2 and sorted(value.shape)[-2] > 1


def _choose(content: Mapping[str, Any], not_features: set[str], wanted: str | None) -> str:
    """Name the array of features: the `wanted` one, or else the only one that could be."""
    if wanted:
        return require_name(wanted, list(content), "array")
    rest = [name for name in content if name not in not_features]
    candidates = [name for name in rest if _is_a_matrix(content[name])] or rest
    if len(candidates) != 1:
        raise ValueError(f"Choose the array of samples with --array: {listed(content)}.")
    return candidates[0]


def _as_text(cell: Any) -> str:
    if isinstance(cell, np.ndarray):  # MATLAB wraps each string of a cell array in an array.
        return "".join(map(str, cell.ravel())).strip()
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, np.floating) and cell.is_integer():  # MATLAB's whole numbers are floats.
        return str(int(cell))
    return "" if pd.isna(cell) else str(cell).strip()


def _with_genes(samples: Samples, names: Any, options: ReadOptions) -> Samples:
    """Take the features for the genes of these names, and match them to any that the model has."""
    values, fitted = samples.values, options.fitted
    genes = distinct_names(list(map(_as_text, names.ravel())))
    if fitted and fitted.genes:
        var = pd.DataFrame(index=genes)
        values = in_the_models_genes(values, var, options, fitted, samples.notes)
        genes = list(fitted.genes)
        samples.matched = True
    schema = replace(samples.schema, genes=genes, total=total_before_log(values))
    return replace(samples, values=values, schema=schema, counts=are_counts(values))


def _as_rows(values: Any, name: str, transpose: bool | None) -> Any:
    """A matrix with a row for each sample, in which any further axes are flattened."""
    if values.dtype.kind not in "biuf" or values.ndim == 0 or 0 in values.shape:
        raise ValueError(
            f"{name!r} is {values.dtype} of shape {values.shape}, not rows of real numbers."
        )
    if sparse.issparse(values):
        return sorted_rows(values.T if transpose else values)
    if transpose:
        values = np.moveaxis(values, -1, 0)
    return values.reshape(len(values), -1)


def read_arrays(source: Path | Mapping[str, Any], options: ReadOptions) -> Samples:
    """Read one array as the features, and carry the vectors that have a value for each row."""
    content = _open(source) if isinstance(source, Path) else source
    names = list(content)
    label = options.label_among(names, "array")
    batches = [find_name(name, names) for name in (options.fitted or Schema("array")).batches]
    asked = filter(None, [*options.id, label, *batches])
    declared = {require_name(name, names, "array") for name in asked}
    chosen = _choose(content, declared, options.array or options.flag_at_fit("array", among=names))
    values = _as_rows(content[chosen], chosen, options.transpose)
    n_rows, n_features = values.shape

    def is_one_a_row(value: Any) -> bool:
        return isinstance(value, np.ndarray) and value.size == n_rows and n_rows in value.shape

    for name in declared:
        if not is_one_a_row(content[name]):
            transposed = content[name].size == n_features
            hint = " If the samples are its columns, pass --transpose." if transposed else ""
            raise ValueError(
                f"{name!r} is not one value for each of the {n_rows} rows of {chosen!r}.{hint}"
            )
    vectors = [name for name in names if name != chosen and is_one_a_row(content[name])]
    carried: dict[str, Any] = {name: list(map(_as_text, content[name].ravel())) for name in vectors}
    notes = [f"Read {n_rows:,} rows of {n_features:,} features from the array {chosen!r}."]
    genes = next((n for n in _GENES if n in names and content[n].size == n_features), None)
    if unused := [name for name in names if name not in (chosen, genes)]:
        notes.append(f"Not used as features: {', '.join(unused)}.")
    ignored = [name for name in unused if name not in declared]
    if ignored and not (options.array or options.flag_at_fit("array")):
        warn(f"Left out {listed(ignored)}. --array chooses the features, and --label the classes.")
    samples = Samples(values, Schema("array", label), None, carried, label, notes)
    return _with_genes(samples, content[genes], options) if genes else samples
