"""Reading counts as 10x Genomics writes them: a matrix, its barcodes and its features."""

import re
import warnings
from pathlib import Path

import pandas as pd
from scipy import io, sparse

from ldfa._compute.memory import check_memory
from ldfa._extras import require
from ldfa._io.readers.annotated import read_annotated
from ldfa._io.readers.samples import ReadOptions, Samples, decoding, listed, warn

_MATRIX = re.compile(r"(?!\.)(.*?)(matrix)?\.mtx(\.gz)?", re.IGNORECASE)
_GENES = "Gene Expression"


def matrices_at(path: Path) -> list[Path]:
    """The Matrix Market files in a folder, or the path itself if it is one."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if _MATRIX.fullmatch(file.name)]


def _list_beside(matrix: Path, kinds: str) -> pd.DataFrame | None:
    prefix = re.escape(_MATRIX.fullmatch(matrix.name)[1])  # type: ignore[index]
    for file in sorted(matrix.parent.iterdir()):
        if re.fullmatch(rf"{prefix}[._]?({kinds})\.(tsv|txt)(\.gz)?", file.name, re.IGNORECASE):
            with decoding(file):
                return pd.read_csv(file, sep="\t", header=None, dtype=str, keep_default_na=False)
    return None


def read_matrix_market(path: Path, options: ReadOptions) -> Samples:
    library = require("anndata", "A Matrix Market file")
    matrix, *others = matrices_at(path)
    if others:
        raise ValueError(
            f"Name one of the matrices: {listed([str(m) for m in (matrix, *others)])}."
        )
    with decoding(matrix):
        check_memory(40 * io.mminfo(matrix)[2], f"Reading {matrix}", "Save a sample of its cells.")
        counts = sparse.csr_matrix(io.mmread(matrix), dtype="float32")
    cells, genes = _list_beside(matrix, "barcodes"), _list_beside(matrix, "features|genes")
    if cells is None or genes is None:
        raise ValueError(f"{matrix} needs its barcodes.tsv and features.tsv beside it.")
    if counts.shape not in ((len(genes), len(cells)), (len(cells), len(genes))):
        raise ValueError(
            f"{matrix} is {counts.shape[0]:,} x {counts.shape[1]:,}, but the files beside it list "
            f"{len(genes):,} features and {len(cells):,} barcodes."
        )
    with warnings.catch_warnings(action="ignore"):  # of names that repeat
        data = library.AnnData(counts.T.tocsr() if counts.shape[0] == len(genes) else counts)
        data.obs_names = pd.Index(cells[0], name="barcode")
        data.var_names, data.var["gene_ids"] = list(genes.get(1, genes[0])), list(genes[0])
    data.var_names_make_unique()
    if 2 in genes and (other_kinds := sorted(set(genes[2]) - {_GENES})) and _GENES in set(genes[2]):
        warn(f"Left out the features that are not genes: {listed(other_kinds)}.")
        data = data[:, (genes[2] == _GENES).to_numpy()].copy()
    return read_annotated(data, options)
