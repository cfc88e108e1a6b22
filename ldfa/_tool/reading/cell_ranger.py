"""Reading counts as 10x Genomics writes them: a matrix, barcodes and features, or one .h5."""

import re
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import io, sparse

from ldfa._compute.memory import check_memory
from ldfa._extras import require
from ldfa._tool.reading.annotated import read_annotated
from ldfa._tool.reading.folders import visible_files
from ldfa._tool.reading.samples import ReadOptions, Samples, decoding, listed

_MATRIX = re.compile(r"(?!\.)(.*?)(matrix)?\.mtx(\.gz)?", re.IGNORECASE)
FILES = re.compile(r".*((barcodes|features|genes)\.(tsv|txt)|\.mtx)(\.gz)?", re.IGNORECASE)
# Cell Ranger names so the matrix of the barcodes that are cells. A raw one has every droplet.
_OF_CELLS = re.compile(r"(?<!un)filtered_(feature|gene)_bc_matri")


def matrices_at(path: Path) -> list[Path]:
    """The Matrix Market files at a path, or else the filtered matrices anywhere below it."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    matrices = [file for file in files if _MATRIX.fullmatch(file.name)]
    if matrices or not path.is_dir():
        return matrices
    names = visible_files(path)
    below = [path / name for name in names if _OF_CELLS.search(f"{path.name}/{name}")]
    # It writes each matrix in both forms.
    matrices = [file for file in below if _MATRIX.fullmatch(file.name)]
    return matrices or [file for file in below if file.suffix == ".h5"]


def _table_beside(matrix: Path, kinds: str) -> pd.DataFrame | None:
    """Read the file beside the matrix that shares its prefix, and whose name `kinds` matches."""
    prefix = re.escape(_MATRIX.fullmatch(matrix.name)[1])  # type: ignore[index]
    for file in sorted(matrix.parent.iterdir()):
        if re.fullmatch(rf"{prefix}[._]?({kinds})\.(tsv|txt)(\.gz)?", file.name, re.IGNORECASE):
            with decoding(file):
                return pd.read_csv(file, sep="\t", header=None, dtype=str, keep_default_na=False)
    return None


def _from_hdf5(path: Path) -> tuple[Any, Any, pd.DataFrame]:
    """Read an .h5 file. Before version 3, its matrix was named for the genome, and was of genes."""
    with decoding(path), require("h5py", "An .h5 file").File(path) as file:
        matrices = [item for item in file.values() if hasattr(item, "keys") and "barcodes" in item]
        if len(matrices) != 1:
            raise ValueError("it must hold one matrix of counts, as Cell Ranger writes")
        (matrix,) = matrices
        check_memory(24 * matrix["data"].size, f"Reading {path}", "Save a sample of its cells.")
        parts = tuple(matrix[name][:] for name in ("data", "indices", "indptr"))
        counts = sparse.csr_matrix(parts, tuple(matrix["shape"][:][::-1]), dtype="float32")
        lists = ("features/id", "features/name", "features/feature_type", "genes", "gene_names")
        genes = pd.DataFrame([matrix[name].asstr()[:] for name in lists if name in matrix]).T
        return counts, matrix["barcodes"].asstr()[:], genes


def _from_matrix_market(matrix: Path) -> tuple[Any, Any, pd.DataFrame]:
    with decoding(matrix):
        check_memory(40 * io.mminfo(matrix)[2], f"Reading {matrix}", "Save a sample of its cells.")
        counts = sparse.csr_matrix(io.mmread(matrix), dtype="float32")
    cells = _table_beside(matrix, "barcodes")
    genes = _table_beside(matrix, "features|genes")
    if cells is None or genes is None:
        raise ValueError(f"{matrix} needs its barcodes.tsv and features.tsv beside it.")
    if counts.shape not in ((len(genes), len(cells)), (len(cells), len(genes))):
        raise ValueError(
            f"{matrix} is {counts.shape[0]:,} x {counts.shape[1]:,}, but the files beside it list "
            f"{len(genes):,} features and {len(cells):,} barcodes."
        )
    by_cell = counts.T.tocsr() if counts.shape[0] == len(genes) else counts
    return by_cell, cells[0], genes


def read_counts(path: Path, options: ReadOptions) -> Samples:
    """Read the one matrix at `path`, which is a file or a folder."""
    matrix, *others = matrices_at(path) or [path]
    if others:
        raise ValueError(f"Name one of the matrices: {listed([matrix, *others])}.")
    read = _from_hdf5 if matrix.suffix.lower() == ".h5" else _from_matrix_market
    counts, barcodes, genes = read(matrix)  # The genes' columns are id, and any symbol and kind.
    with warnings.catch_warnings(action="ignore"):  # Names may repeat.
        data = require("anndata", "A 10x file").AnnData(counts)
        data.obs_names = pd.Index(barcodes, name="barcode")
        data.var_names = list(genes.get(1, genes[0]))
        data.var["gene_ids"] = list(genes[0])
    if 2 in genes:
        data.var["feature_types"] = list(genes[2])
    data.var_names_make_unique()
    samples = read_annotated(data, options)
    if matrix != path:
        samples.notes.insert(0, f"The matrix is {matrix}.")
    return samples
