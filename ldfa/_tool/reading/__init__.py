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

from ldfa._checks.forms import as_pandas, unmasked
from ldfa._neighbours.space_choice import has_features
from ldfa._tool.reading import cell_ranger, documents, images, parquet, workbooks
from ldfa._tool.reading.annotated import read_annotated
from ldfa._tool.reading.arrays import read_arrays
from ldfa._tool.reading.folders import visible_files
from ldfa._tool.reading.graphs import as_distances
from ldfa._tool.reading.missing import settle_missing
from ldfa._tool.reading.samples import REMEMBERED_FLAGS, ReadOptions, Samples, Schema, find_name
from ldfa._tool.reading.table import read_table
from ldfa._tool.reading.words import ALL_WORDS, WORDS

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
_CELL_RANGER = _Reader(cell_ranger.read_counts, "a 10x matrix", ())
_IMAGES = _Reader(images.read_images, "a folder of images", ("features", "size"))
_DOCUMENTS = _Reader(documents.read_documents, "a folder of texts", ("features", "text"))
_BY_CONTENT = {parquet.SUFFIXES: _TABLE, images.SUFFIXES: _IMAGES, documents.SUFFIXES: _DOCUMENTS}
_BY_SUFFIX = {
    **dict.fromkeys(workbooks.SUFFIXES, _WORKBOOK),
    **dict.fromkeys((".npy", ".npz", ".mat"), _ARRAYS),
    ".h5ad": _ANNOTATED,
    ".h5": _CELL_RANGER,
}
_STRAY_SHARE = 0.1  # Files are strays beside a kind of which they are at most this share.


def _kinds_in(folder: Path) -> dict[tuple[str, ...], int]:
    """The suffixes of each kind of file that could be the folder's samples, and its count."""
    if folder.suffix.lower() in parquet.SUFFIXES:
        return {parquet.SUFFIXES: 1}
    files = visible_files(folder)
    stems = {
        kind: {name.with_suffix("") for name in files if name.suffix.lower() in kind}
        for kind in _BY_CONTENT
    }
    stems[documents.SUFFIXES] -= stems[images.SUFFIXES]  # Those are the images' captions.
    most = max(map(len, stems.values()))
    return {kind: len(found) for kind, found in stems.items() if len(found) > _STRAY_SHARE * most}


def _reader_of_folder(folder: Path, options: ReadOptions) -> _Reader:
    """Choose by the folder's files. Between images and texts, the flags or the model decide."""
    kinds = _kinds_in(folder)
    if not kinds:
        raise ValueError(
            f"{folder} holds no images ({', '.join(images.SUFFIXES)}), no .txt or Parquet files, "
            "and no filtered 10x matrix."
        )
    if options.fitted and options.fitted.kind == "images" and images.SUFFIXES in kinds:
        return _IMAGES
    if list(kinds) != [images.SUFFIXES, documents.SUFFIXES]:
        return _BY_CONTENT[next(iter(kinds))]
    n_images, n_texts = kinds.values()
    if options.fitted or options.text or options.features in (WORDS, ALL_WORDS):
        return _DOCUMENTS
    if options.features or options.size or n_images >= n_texts:
        return _IMAGES
    raise ValueError(
        f"{folder} holds both texts ({n_texts:,}) and images ({n_images:,}). Pass --text text to "
        "map the texts, or --features pixels or pretrained to map the images."
    )


def is_part_of(path: Path, source: Path) -> bool:
    """Whether a file at `path`, if there were one, could be read as part of the `source`."""
    path, source = path.resolve(), source.resolve()
    if source.is_dir() and source not in path.parents:
        return False
    if matrices := cell_ranger.matrices_at(source):
        return path.parent == matrices[0].parent and bool(cell_ranger.FILES.fullmatch(path.name))
    return source.is_dir() and any(path.suffix.lower() in kind for kind in _kinds_in(source))


def _reader_for(path: Path, options: ReadOptions) -> _Reader:
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}.")
    if cell_ranger.matrices_at(path):
        return _CELL_RANGER
    if path.is_dir():
        return _reader_of_folder(path, options)
    return _BY_SUFFIX.get(path.suffix.lower(), _TABLE)


def path_of(data: Any) -> Path | None:
    """The file or folder that `data` names, if it is not in memory."""
    return Path(data) if isinstance(data, str) or hasattr(data, "__fspath__") else None


def _in_memory(data: Any, options: ReadOptions) -> tuple[_Reader, Any, ReadOptions]:
    """Choose the reader for data in memory. Labels or batches given as values become columns."""
    fitted = options.fitted or Schema("array")
    table = as_pandas(data)
    options = replace(options, label=as_pandas(options.label), batch=as_pandas(options.batch))
    added = {}
    if np.ndim(options.label):
        name = str(getattr(options.label, "name", None) or fitted.label or "label")
        added[name] = np.asarray(unmasked(options.label))
        options = replace(options, label=name)
    columns = list(map(str, getattr(getattr(table, "obs", table), "columns", [])))
    are_names = all(isinstance(name, str) and find_name(name, columns) for name in options.batch)
    if len(options.batch) > 1 and not are_names and len(options.batch) == np.shape(table)[0]:
        name = str(getattr(options.batch, "name", None) or next(iter(fitted.batches), "batch"))
        added[name] = np.asarray(unmasked(options.batch))
        options = replace(options, batch=name)
    if hasattr(type(data), "obsm"):
        if added:  # `to_memory` gives a new object over the same matrices.
            data = data.to_memory()
            data.obs = data.obs.assign(**added)
        return _ANNOTATED, data, options
    if isinstance(table, pd.DataFrame):
        return _FRAME, table.assign(**added), options
    values = data if sparse.issparse(data) else np.asarray(unmasked(data))
    return _ARRAYS, {"X": values} | added, options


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
    """Read a path, a table in memory, an AnnData, an array or a sparse matrix."""
    path = path_of(data)
    if path:
        reader, data = _reader_for(path, options), path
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
