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
from ldfa._tool.reading.samples import ReadOptions, Samples, decoding, listed, warn

_MATRIX = re.compile(r"(?!\.)(.*?)(matrix)?\.mtx(\.gz)?", re.IGNORECASE)
FILES = re.compile(r".*((barcodes|features|genes)\.(tsv|txt)|\.mtx)(\.gz)?", re.IGNORECASE)
_GENES = "Gene Expression"


def matrices_at(path: Path) -> list[Path]:
    """The Matrix Market files in a folder, or the path itself if it is one."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if _MATRIX.fullmatch(file.name)]


def _table_beside(matrix: Path, kinds: str) -> pd.DataFrame | None:
    """Read the file beside the matrix that shares its prefix, and whose name `kinds` matches."""
    prefix = re.escape(_MATRIX.fullmatch(matrix.name)[1])  # type: ignore[index]
    for file in sorted(matrix.parent.iterdir()):
        if re.fullmatch(rf"{prefix}[._]?({kinds})\.(tsv|txt)(\.gz)?", file.name, re.IGNORECASE):
            with decoding(file):
                return pd.read_csv(file, sep="\t", header=None, dtype=str, keep_default_na=False)
    return None


def _as_samples(counts: Any, barcodes: Any, genes: pd.DataFrame, options: ReadOptions) -> Samples:
    """Read counts of cells by genes. The columns of `genes` are the id, and any symbol and kind."""
    with warnings.catch_warnings(action="ignore"):  # Names may repeat.
        data = require("anndata", "A 10x file").AnnData(counts)
        data.obs_names = pd.Index(barcodes, name="barcode")
        data.var_names = list(genes.get(1, genes[0]))
        data.var["gene_ids"] = list(genes[0])
    data.var_names_make_unique()
    kinds = set(genes.get(2, ()))
    if _GENES in kinds and len(kinds) > 1:
        warn(f"Left out the features that are not genes: {listed(sorted(kinds - {_GENES}))}.")
        data = data[:, (genes[2] == _GENES).to_numpy()].copy()
    return read_annotated(data, options)


def read_hdf5(path: Path, options: ReadOptions) -> Samples:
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
        barcodes = matrix["barcodes"].asstr()[:]
    return _as_samples(counts, barcodes, genes, options)


def read_matrix_market(path: Path, options: ReadOptions) -> Samples:
    matrix, *others = matrices_at(path)
    if others:
        raise ValueError(f"Name one of the matrices: {listed([matrix, *others])}.")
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
    return _as_samples(by_cell, cells[0], genes, options)
