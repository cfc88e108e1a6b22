"""Reading an AnnData or its file (.h5ad): a matrix of cells by genes, with notes on each cell."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._checks.data import densified
from ldfa._checks.forms import unmasked
from ldfa._compute.memory import check_memory
from ldfa._extras import require
from ldfa._tool.preparing.counts import are_counts, are_whole
from ldfa._tool.reading.columns import as_text
from ldfa._tool.reading.genes import (
    are_genes,
    in_the_models_genes,
    only_genes,
    places_by_name,
    total_before_log,
)
from ldfa._tool.reading.samples import (
    ReadOptions,
    Samples,
    Schema,
    decoding,
    find_name,
    listed,
    require_name,
    sorted_rows,
    warn,
)

MAP_KEY = "X_ldfa"
_SYMBOLS = ("feature_name", "gene_symbols", "gene_symbol", "gene_name", "symbol")


def _load(path: Path) -> Any:
    library = require("anndata", "An .h5ad file")
    import h5py

    with decoding(path), warnings.catch_warnings(action="ignore"):
        sizes: list[int] = []
        with h5py.File(path) as file:
            file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
        check_memory(2 * sum(sizes), f"Reading {path}", "Save a sample of its cells.")
        return library.read_h5ad(path)


def _holder_of(data: Any, matrix: str | None) -> Any:
    """The AnnData, or its `raw`: whichever lists the features of that matrix in its `var`."""
    return data.raw if matrix == "raw" and "raw" not in data.layers else data


def genes_of(data: Any, matrix: str | None) -> Any:
    """The part of an AnnData whose `var` lists the genes that a fit takes from that matrix."""
    return only_genes(_holder_of(data, matrix))


def gene_symbols(data: Any) -> list[str]:
    """The names by which people know the genes, which some files keep in a column of `var`."""
    for name in _SYMBOLS:
        if column := find_name(name, list(map(str, data.var))):
            return list(map(str, data.var[column]))
    return list(map(str, data.var_names))


def _in_the_models_cells(graph: Any, cells: list[str], wanted: Sequence[str]) -> Any:
    """The graph's links to the training cells, which are found by name."""
    if list(wanted) == cells:
        return graph
    places = places_by_name(wanted, cells, "obs")
    if (places < 0).any():
        raise ValueError(
            f"The graph lacks {(places < 0).sum():,} of the model's {len(wanted):,} cells, such as "
            f"{wanted[places.argmin()]!r}. It must link the new cells to the model's, by name."
        )
    return graph[:, places]


def _fingerprint_of_axes(data: Any, key: str, values: Any) -> dict[str, Any]:
    """What tells these principal axes from others: their loadings, and the spreads along them.

    The spreads count only if the axes were computed on these very rows, which leaves the
    coordinates centred and uncorrelated. The keys are stored in models.
    """
    leading = np.nan_to_num(densified(values[:, :10]).astype(float))
    products = leading.T @ leading / len(leading)
    spreads = leading.std(axis=0)
    uncorrelated = abs(products - np.diag(spreads**2)) <= 1e-3 * np.outer(spreads, spreads)
    loadings = data.varm.get("PCs") if key == "X_pca" else None
    return {
        "own_spreads": spreads.tolist() if uncorrelated.all() and len(spreads) > 2 else None,
        "loadings": None if loadings is None else abs(np.asarray(loadings)[:, :10]).sum(0).tolist(),
    }


def _require_the_models_axes(key: str, fingerprint: dict[str, Any], fitted: Schema) -> None:
    """Compare the loadings if the file and the model both have them, or else the spreads."""
    for name in "loadings", "own_spreads":
        found, stored = fingerprint[name], (fitted.components or {}).get(name)
        if found and stored:
            if len(stored) != len(found) or not np.allclose(stored, found, rtol=1e-4):
                raise ValueError(
                    f"This file's {key} has its own axes, which are not the model's. Fit the model "
                    "on the genes, with --array X, or project these cells onto the model's axes."
                )
            return


def _default_matrix(by_gene: dict[str, Any], fitted: Schema) -> str:
    """Choose the model's matrix if the file has it. A model of counts takes any that has counts."""
    if fitted.array and not fitted.genes:
        return fitted.array
    offered = [name for name in (fitted.array, "X", "counts", "raw") if name in by_gene]
    for name in offered:
        if fitted.raw_counts and are_whole(by_gene[name]):
            return name
    return offered[0] if offered else "X"


def read_annotated(source: Any, options: ReadOptions) -> Samples:
    """Read an .h5ad file, or an AnnData, which is left as it is."""
    # `to_memory` gives a new object over the same matrices, to which a map can be added.
    data = _load(source) if isinstance(source, Path) else source.to_memory()
    fitted = options.fitted or Schema("array")
    by_gene = {} if data.raw is None else {"raw": data.raw.X}
    by_gene |= {name: layer for name, layer in data.layers.items() if name is not None}
    if data.X is not None:
        by_gene["X"] = data.X
    matrices = {**data.obsp, **data.obsm, **by_gene}
    wanted = options.array or _default_matrix(by_gene, fitted)
    chosen = require_name(wanted, list(matrices), "--array")
    values: Any = matrices[chosen]
    values = sorted_rows(values) if sparse.issparse(values) else np.asarray(unmasked(values))
    if values.dtype.kind not in "biuf" or values.ndim != 2 or 0 in values.shape:
        raise ValueError(f"{chosen!r} is {values.dtype} of shape {values.shape}, not a matrix.")

    id_column = str(data.obs.index.name or "obs_names")
    carried = {id_column: np.array(data.obs_names, object)}
    carried |= {str(name): as_text(column) for name, column in data.obs.items()}
    for name in options.id:
        require_name(name, list(carried), "column")
    label = options.label_among(list(carried))
    schema = Schema("array", label, array=chosen)
    notes: list[str] = []
    if chosen in by_gene:
        var = _holder_of(data, chosen).var
        kept = are_genes(var) | var.index.isin(fitted.features_by_name)
        if not kept.all():
            warn(f"Left out the features that are not genes: {listed(var.index[~kept], 8)}.")
            values, var = values[:, kept], var[kept]
        genes = list(fitted.features_by_name or map(str, var.index))
        schema = replace(schema, genes=genes, total=total_before_log(values))
        matched = bool(fitted.features_by_name)
        if matched:
            values = in_the_models_genes(values, var, options, fitted, notes)
    elif chosen in data.obsm:
        fingerprint = _fingerprint_of_axes(data, chosen, values)
        _require_the_models_axes(chosen, fingerprint, fitted)
        schema = replace(schema, components=fingerprint)
        matched = fitted.array == chosen
    else:  # It is a graph.
        cells = list(map(str, data.obs_names))
        schema = replace(schema, cell_names=cells)
        matched = bool(fitted.cell_names)
        if fitted.cell_names:
            values = _in_the_models_cells(values, cells, fitted.cell_names)

    notes.insert(0, f"Read {len(data):,} rows of {values.shape[1]:,} features from {chosen!r}.")
    samples = Samples(values, schema, None, carried, label, notes, matched=matched, source=data)
    return replace(samples, ids=[id_column], counts=chosen in by_gene and are_counts(values))
