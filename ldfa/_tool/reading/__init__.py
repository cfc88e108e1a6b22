"""Reading a user's samples, with the reader that their form or their file's suffix calls for.

What a reader leaves out, or has to guess, it says in a warning. What is ambiguous, it refuses.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._tool.reading import cell_ranger, documents, images, parquet, workbooks
from ldfa._tool.reading.annotated import read_annotated
from ldfa._tool.reading.arrays import read_arrays
from ldfa._tool.reading.folders import visible_files
from ldfa._tool.reading.graphs import as_distances
from ldfa._tool.reading.missing import settle_gaps
from ldfa._tool.reading.samples import KEPT_FLAGS, ReadOptions, Samples, Schema, find_name
from ldfa._tool.reading.table import read_table

__all__ = ["ReadOptions", "Samples", "is_part_of", "path_of", "read_samples"]


class _Reader(NamedTuple):
    function: Callable[[Any, ReadOptions], Samples]
    reads: str
    own_options: tuple[str, ...]


_TABLE = _Reader(
    read_table, "a table", ("decimal", "header", "use", "text", "transpose", "features")
)
_WORKBOOK = _Reader(read_table, "a workbook", (*_TABLE.own_options, "sheet"))
_FRAME = _Reader(read_table, "a DataFrame", ("use", "text", "transpose", "features"))
_ARRAYS = _Reader(read_arrays, "an array file", ("array", "transpose"))
_ANNOTATED = _Reader(read_annotated, "an AnnData file", ("array",))
_MATRIX_MARKET = _Reader(cell_ranger.read_matrix_market, "a Matrix Market file", ())
_IMAGES = _Reader(images.read_images, "a folder of images", ("features", "size"))
_DOCUMENTS = _Reader(documents.read_documents, "a folder of texts", ("features", "text"))
_BY_CONTENT = {images.SUFFIXES: _IMAGES, parquet.SUFFIXES: _TABLE, documents.SUFFIXES: _DOCUMENTS}
_BY_SUFFIX = {
    **dict.fromkeys((".npy", ".npz", ".mat"), _ARRAYS),
    **dict.fromkeys(workbooks.SUFFIXES, _WORKBOOK),
    ".h5ad": _ANNOTATED,
    ".h5": _Reader(cell_ranger.read_hdf5, "a 10x file", ()),
}


def _suffixes_read(folder: Path) -> tuple[str, ...]:
    """Those of the first kind of file that it holds."""
    if folder.suffix.lower() in parquet.SUFFIXES:
        return parquet.SUFFIXES
    found = {name.suffix.lower() for name in visible_files(folder)}
    return next((own for own in _BY_CONTENT if found.intersection(own)), images.SUFFIXES)


def is_part_of(path: Path, source: Path) -> bool:
    """Whether a file at `path`, if there were one, would be read as part of the `source`."""
    path, source = path.resolve(), source.resolve()
    if matrices := cell_ranger.matrices_at(source):
        return path.parent == matrices[0].parent and bool(cell_ranger.FILES.fullmatch(path.name))
    return source in path.parents and path.suffix.lower() in _suffixes_read(source)


def _reader_for(path: Path) -> _Reader:
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}.")
    if cell_ranger.matrices_at(path):
        return _MATRIX_MARKET
    if path.is_dir():
        return _BY_CONTENT[_suffixes_read(path)]
    if path.suffix.lower() == ".numbers":
        raise ValueError(".numbers files are not read. Export the table as .xlsx or CSV.")
    return _BY_SUFFIX.get(path.suffix.lower(), _TABLE)


def path_of(data: Any) -> Path | None:
    """The file or folder that `data` names, if it is not in memory."""
    return Path(data) if isinstance(data, str) or hasattr(data, "__fspath__") else None


def _in_memory(data: Any, options: ReadOptions) -> tuple[_Reader, Any, ReadOptions]:
    """The reader for data in memory, and the data with any classes or batches given beside it."""
    classes, fitted = {}, options.fitted or Schema("array")
    columns = list(map(str, getattr(getattr(data, "obs", data), "columns", [])))
    if np.ndim(options.label):
        label = str(getattr(options.label, "name", None) or fitted.label or "label")
        classes[label], options = np.asarray(options.label), replace(options, label=label)
    named = all(isinstance(name, str) and find_name(name, columns) for name in options.batch)
    if len(options.batch) > 1 and not named and len(options.batch) == np.shape(data)[0]:
        batch = str(getattr(options.batch, "name", None) or next(iter(fitted.batches), "batch"))
        classes[batch], options = np.asarray(options.batch), replace(options, batch=batch)
    if hasattr(type(data), "obsm"):
        if classes:  # `to_memory` gives a new object over the same matrices
            data = data.to_memory()
            data.obs = data.obs.assign(**classes)
        return _ANNOTATED, data, options
    if isinstance(data, pd.DataFrame):
        return _FRAME, data.assign(**classes), options
    return _ARRAYS, {"X": data if sparse.issparse(data) else np.asarray(data)} | classes, options


def _is_given(options: ReadOptions, name: str) -> bool:
    return getattr(options, name) not in (getattr(ReadOptions, name), [])


def _check_options(reader: _Reader, options: ReadOptions, what: object) -> None:
    for other in _TABLE, _WORKBOOK, _ARRAYS, _IMAGES:
        for name in set(other.own_options) - set(reader.own_options):
            if _is_given(options, name) and getattr(options, name) is not False:
                raise ValueError(f"--{name} is for {other.reads}, and {what} is {reader.reads}.")
    if not (fitted := options.fitted):
        return
    if (fitted.kind == "images") != (reader is _IMAGES):
        fitted_on = "rows of numbers" if reader is _IMAGES else "images"
        raise ValueError(f"The model was fitted on {fitted_on}, and {what} is {reader.reads}.")
    is_a_table = reader.function is read_table or (fitted.text and reader is _DOCUMENTS)
    if (fitted.categories or fitted.text) and not is_a_table:
        raise ValueError(
            f"The model needs a table's words or categories: {what} is {reader.reads}."
        )


def _with_the_models_flags(reader: _Reader, options: ReadOptions) -> ReadOptions:
    """Those of the fit are the defaults. The readers look up the ones that name a part."""
    flags = {"decimal", "header", "transpose"} & set(reader.own_options)
    unset = (n for n in (*flags, "fill_value", "keep_summaries") if not _is_given(options, n))
    kept = {name: value for name in unset if (value := options.kept(name)) is not None}
    return replace(options, **kept)


def read_samples(data: Any, options: ReadOptions) -> Samples:
    """From a path, a DataFrame, an AnnData, an array or a sparse matrix."""
    if path := path_of(data):
        reader, data = _reader_for(path), path
    else:
        reader, data, options = _in_memory(data, options)
    _check_options(reader, options, path or "the input")
    options = _with_the_models_flags(reader, options)
    no_features = [*options.id, *options.batch]
    samples = settle_gaps(reader.function(data, replace(options, id=no_features)), options)
    if options.metric == "precomputed":
        samples = as_distances(samples, options)
    flags = {name: getattr(options, name) for name in KEPT_FLAGS if _is_given(options, name)}
    samples.schema = replace(samples.schema, flags=flags)
    return replace(samples.showing(options).traceable(), path=path and path.resolve())
