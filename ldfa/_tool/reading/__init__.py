"""Reading a user's samples, with the reader that their form or their file's suffix calls for.

What a reader leaves out, or has to guess, it says in a warning. What is ambiguous, it refuses.
Throughout, a "cell" is a table's. Only `annotated`, `cell_ranger` and `genes` mean living ones.

To add a format that holds a table, add its suffix to `FRAME_FORMATS` in table.py, with a function
that loads the file as a DataFrame. Features and labels are then found as in any other table:

    ".feather": pd.read_feather,

To add any other format, write a function that returns `Samples`, in a file of this folder:

    def read_sound(path: Path, options: ReadOptions) -> Samples:
        with decoding(path):  # A damaged file then gets a plain message.
            values = ...  # a row for each sample
        return Samples(values, Schema("array"))

Add it to `_BY_SUFFIX` below, or to `_BY_CONTENT` if it reads a folder of such files:

    ".wav": _Reader(read_sound, "a sound file", flags=()),

`read_samples` does the rest, missing values included. cell_ranger.py is a short example.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._neighbours.space_choice import has_features
from ldfa._tool.reading import cell_ranger, documents, images, parquet, workbooks
from ldfa._tool.reading.annotated import read_annotated
from ldfa._tool.reading.arrays import read_arrays
from ldfa._tool.reading.folders import visible_files
from ldfa._tool.reading.graphs import as_distances
from ldfa._tool.reading.missing import settle_missing
from ldfa._tool.reading.samples import REMEMBERED_FLAGS, ReadOptions, Samples, Schema, find_name
from ldfa._tool.reading.table import read_table

__all__ = ["ReadOptions", "Samples", "is_part_of", "path_of", "read_samples"]


class _Reader(NamedTuple):
    function: Callable[[Any, ReadOptions], Samples]
    reads: str  # as a message calls it
    flags: tuple[str, ...]  # the options that it takes, of those that not every reader does


_TABLE = _Reader(
    read_table, "a table", ("decimal", "header", "use", "text", "transpose", "features")
)
_WORKBOOK = _Reader(read_table, "a workbook", (*_TABLE.flags, "sheet"))
_FRAME = _Reader(read_table, "a DataFrame", ("use", "text", "transpose", "features"))
_ARRAYS = _Reader(read_arrays, "an array file", ("array", "transpose"))
_ANNOTATED = _Reader(read_annotated, "an AnnData file", ("array",))
_MATRIX_MARKET = _Reader(cell_ranger.read_matrix_market, "a Matrix Market file", ())
_IMAGES = _Reader(images.read_images, "a folder of images", ("features", "size"))
_DOCUMENTS = _Reader(documents.read_documents, "a folder of texts", ("features", "text"))
_BY_CONTENT = {images.SUFFIXES: _IMAGES, parquet.SUFFIXES: _TABLE, documents.SUFFIXES: _DOCUMENTS}
_BY_SUFFIX = {
    **dict.fromkeys(workbooks.SUFFIXES, _WORKBOOK),
    **dict.fromkeys((".npy", ".npz", ".mat"), _ARRAYS),
    ".h5ad": _ANNOTATED,
    ".h5": _Reader(cell_ranger.read_hdf5, "a 10x file", ()),
}


def _suffixes_read(folder: Path) -> tuple[str, ...]:
    """The suffixes of the files that are read from a folder: the first kind that it holds."""
    if folder.suffix.lower() in parquet.SUFFIXES:
        return parquet.SUFFIXES
    found = {name.suffix.lower() for name in visible_files(folder)}
    return next((kind for kind in _BY_CONTENT if found.intersection(kind)), images.SUFFIXES)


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
    return _BY_SUFFIX.get(path.suffix.lower(), _TABLE)


def path_of(data: Any) -> Path | None:
    """The file or folder that `data` names, if it is not in memory."""
    return Path(data) if isinstance(data, str) or hasattr(data, "__fspath__") else None


def _in_memory(data: Any, options: ReadOptions) -> tuple[_Reader, Any, ReadOptions]:
    """Choose the reader for data in memory. Labels or batches given as values become columns."""
    fitted = options.fitted or Schema("array")
    added = {}
    if np.ndim(options.label):
        name = str(getattr(options.label, "name", None) or fitted.label or "label")
        added[name] = np.asarray(options.label)
        options = replace(options, label=name)
    columns = list(map(str, getattr(getattr(data, "obs", data), "columns", [])))
    are_names = all(isinstance(name, str) and find_name(name, columns) for name in options.batch)
    if len(options.batch) > 1 and not are_names and len(options.batch) == np.shape(data)[0]:
        name = str(getattr(options.batch, "name", None) or next(iter(fitted.batches), "batch"))
        added[name] = np.asarray(options.batch)
        options = replace(options, batch=name)
    if hasattr(type(data), "obsm"):
        if added:  # `to_memory` gives a new object over the same matrices.
            data = data.to_memory()
            data.obs = data.obs.assign(**added)
        return _ANNOTATED, data, options
    if isinstance(data, pd.DataFrame):
        return _FRAME, data.assign(**added), options
    return _ARRAYS, {"X": data if sparse.issparse(data) else np.asarray(data)} | added, options


def _is_given(options: ReadOptions, name: str) -> bool:
    return getattr(options, name) not in (getattr(ReadOptions, name), [])


def _check_options(reader: _Reader, options: ReadOptions, what: object) -> None:
    """Refuse another reader's flags, and a kind of input that the model cannot take."""
    for other in _TABLE, *_BY_SUFFIX.values(), *_BY_CONTENT.values():
        for name in set(other.flags) - set(reader.flags):
            if _is_given(options, name) and getattr(options, name) is not False:
                raise ValueError(f"--{name} is for {other.reads}, and {what} is {reader.reads}.")
    fitted = options.fitted
    if not fitted:
        return
    if (fitted.kind == "images") != (reader is _IMAGES):
        fitted_on = "rows of numbers" if reader is _IMAGES else "images"
        raise ValueError(f"The model was fitted on {fitted_on}, and {what} is {reader.reads}.")
    is_a_table = reader.function is read_table or (fitted.text and reader is _DOCUMENTS)
    if (fitted.categories or fitted.text) and not is_a_table:
        raise ValueError(
            f"The model needs a table's words or categories, and {what} is {reader.reads}."
        )


def _with_the_models_flags(reader: _Reader, options: ReadOptions) -> ReadOptions:
    """Give unset flags their values at the fit. A reader itself recalls a sheet or an array."""
    flags = {"decimal", "header", "transpose"} & set(reader.flags)
    for name in *flags, "fill_value", "keep_summaries":
        if not _is_given(options, name) and options.flag_at_fit(name) is not None:
            options = replace(options, **{name: options.flag_at_fit(name)})
    return options


def read_samples(data: Any, options: ReadOptions) -> Samples:
    """Read a path, a DataFrame, an AnnData, an array or a sparse matrix."""
    path = path_of(data)
    if path:
        reader, data = _reader_for(path), path
    else:
        reader, data, options = _in_memory(data, options)
    _check_options(reader, options, path or "the input")
    options = _with_the_models_flags(reader, options)
    # To a reader, a column of batches is one more id: it is copied, and is no feature.
    samples = reader.function(data, replace(options, id=[*options.id, *options.batch]))
    samples = settle_missing(samples, options)
    if not has_features(options.metric):
        samples = as_distances(samples, options)
    flags = {name: getattr(options, name) for name in REMEMBERED_FLAGS if _is_given(options, name)}
    samples.schema = replace(samples.schema, flags={**samples.schema.flags, **flags})
    samples = samples.with_named_columns(options).traceable()
    return replace(samples, path=path.resolve() if path else None)
