"""Reading an AnnData or its file (.h5ad): a matrix of cells by genes, with notes on each cell."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._compute.memory import check_memory
from ldfa._extras import require
from ldfa._tool.preparing.counts import are_counts, are_whole
from ldfa._tool.reading.columns import as_text
from ldfa._tool.reading.levels import as_the_model_had_them, total_behind
from ldfa._tool.reading.samples import (
    ReadOptions,
    Samples,
    Schema,
    decoding,
    distinct_names,
    find_name,
    listed,
    require_name,
    sorted_rows,
    warn,
)

MAP_KEY = "X_ldfa"
_SYMBOLS = ("feature_name", "gene_symbols", "gene_symbol", "gene_name", "symbol")


def open_annotated(path: Path) -> Any:
    library = require("anndata", "An .h5ad file")
    import h5py

    with decoding(path), warnings.catch_warnings(action="ignore"):
        sizes: list[int] = []
        with h5py.File(path) as file:
            file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
        check_memory(2 * sum(sizes), f"Reading {path}", "Save a sample of its cells.")
        return library.read_h5ad(path)


def genes_of(data: Any, matrix: str | None) -> Any:
    """What has the genes of that matrix in its `var`."""
    return data.raw if matrix == "raw" and "raw" not in data.layers else data


def gene_symbols(data: Any) -> list[str]:
    """The names by which people know the genes, which some files keep in a column of `var`."""
    columns = (find_name(name, list(map(str, data.var))) for name in _SYMBOLS)
    return list(
        map(str, data.var[name] if (name := next(filter(None, columns), "")) else data.var_names)
    )


def _places(wanted: Sequence[str], names: list[str], kind: str) -> Any:
    if len(set(names)) < len(names) or len(set(wanted)) < len(wanted):
        method = f"{'var' if kind == 'Genes' else 'obs'}_names_make_unique()"
        raise ValueError(f"{kind} share a name, so cannot be matched. Call {method}.")
    return pd.Index(names).get_indexer(wanted)


def in_the_models_genes(values: Any, var: Any, options: ReadOptions, fitted: Schema) -> Any:
    """The genes are matched by whichever of their names, such as id or symbol, the model uses."""
    wanted = fitted.features_by_name
    namings = (list(map(str, names)) for names in (var.index, *var.to_numpy().T))
    genes = max(namings, key=lambda names: len(set(wanted).intersection(names)))
    genes = genes if genes == list(var.index) else distinct_names(genes)
    if list(wanted) == genes:
        return values
    places = _places(wanted, genes, "Genes")
    if not (absent := [name for name, place in zip(wanted, places, strict=True) if place < 0]):
        return values[:, places]
    few = len(absent) <= len(wanted) / 2
    if not few or (options.missing or fitted.missing) != "impute":
        advice = " --missing impute does without them." if few else ""
        raise ValueError(f"The input lacks genes that the model needs: {listed(absent)}.{advice}")
    if sparse.issparse(values) or fitted.missing != "impute":
        warn(f"The input lacks genes that the model has, which count as 0: {listed(absent, 8)}.")
        return values[:, places] @ sparse.diags_array((places >= 0).astype(np.float32))
    warn(f"The input lacks genes that the model has, which count as missing: {listed(absent, 8)}.")
    return np.where(places >= 0, values[:, places], np.nan)


def _in_the_models_cells(graph: Any, cells: list[str], wanted: Sequence[str]) -> Any:
    """The graph's links to the training cells, which are found by name."""
    if list(wanted) == cells:
        return graph
    if ((places := _places(wanted, cells, "Cells")) < 0).any():
        raise ValueError(
            f"The graph lacks {(places < 0).sum():,} of the model's {len(wanted):,} cells, such as "
            f"{wanted[places.argmin()]!r}. It must link the new cells to those, under their names."
        )
    return graph[:, places]


def _components(data: Any, key: str, values: Any) -> dict[str, Any]:
    """What tells principal axes from others: their loadings, or the rows they were made for."""
    leading = values[:, :10].toarray() if sparse.issparse(values) else values[:, :10]
    leading = np.nan_to_num(leading.astype(float))
    products, spreads = leading.T @ leading / len(leading), leading.std(axis=0)
    own = abs(products - np.diag(spreads**2)) <= 1e-3 * np.outer(spreads, spreads)
    loadings = data.varm.get("PCs") if key == "X_pca" else None
    return {
        "own_spreads": spreads.tolist() if own.all() and len(spreads) > 2 else None,
        "loadings": None if loadings is None else abs(np.asarray(loadings)[:, :10]).sum(0).tolist(),
    }


def _require_the_models_axes(key: str, own: dict[str, Any], fitted: Schema) -> None:
    for name in "loadings", "own_spreads":
        if own[name] and (stored := (fitted.components or {}).get(name)):
            if len(stored) != len(own[name]) or not np.allclose(stored, own[name], rtol=1e-4):
                raise ValueError(
                    f"This file's {key} has its own axes, which are not the model's. Fit the model "
                    "on the genes, with --array X, or project these cells onto the atlas's axes."
                )
            return


def _usual_matrix(by_gene: dict[str, Any], fitted: Schema) -> str:
    """The model's own if the file has it, but for a model of counts the first that holds counts."""
    if fitted.array and not fitted.genes:
        return fitted.array
    offered = [name for name in (fitted.array, "X", "counts", "raw") if name in by_gene]
    counted = (name for name in offered if fitted.raw_counts and are_whole(by_gene[name]))
    return next(counted, offered[0] if offered else "X")


def read_annotated(source: Any, options: ReadOptions) -> Samples:
    """From a path, or from an AnnData, which is left as it is."""
    # `to_memory` gives a new object over the same matrices, to which a map can be added.
    data = open_annotated(source) if isinstance(source, Path) else source.to_memory()
    fitted = options.fitted or Schema("array")
    layers = {name: layer for name, layer in data.layers.items() if name is not None}
    by_gene = layers | ({} if data.X is None else {"X": data.X})
    by_gene = ({} if data.raw is None else {"raw": data.raw.X}) | by_gene
    matrices = {**data.obsp, **data.obsm, **by_gene}
    chosen = require_name(
        options.array or _usual_matrix(by_gene, fitted), list(matrices), "--array"
    )
    values: Any = matrices[chosen]
    values = sorted_rows(values) if sparse.issparse(values) else np.asarray(values)
    if values.dtype.kind not in "biuf" or values.ndim != 2 or 0 in values.shape:
        raise ValueError(f"{chosen!r} is {values.dtype} of shape {values.shape}, not a matrix.")

    notes = {str(name): as_text(cells) for name, cells in data.obs.items()}
    ids = str(data.obs.index.name or "obs_names")
    carried = {ids: np.array(data.obs_names, object)} | notes
    for name in options.id:
        require_name(name, list(carried), "column")
    label = require_name(options.label, list(carried), "column") if options.label else None
    label = label or find_name(options.fitted_label, list(carried))
    schema, matched, said = Schema("array", label, array=chosen), False, list[str]()
    if chosen in by_gene:
        var = genes_of(data, chosen).var
        schema = replace(schema, genes=list(map(str, var.index)), total=total_behind(values))
        if matched := bool(fitted.features_by_name):
            values = as_the_model_had_them(values, fitted, said)
            values = in_the_models_genes(values, var, options, fitted)
            schema = replace(schema, genes=list(fitted.features_by_name))
    elif chosen in data.obsm:
        schema = replace(schema, components=(components := _components(data, chosen, values)))
        _require_the_models_axes(chosen, components, fitted)
        matched = fitted.array == chosen
    else:
        schema = replace(schema, cell_names=(cells := list(map(str, data.obs_names))))
        if matched := bool(fitted.cell_names):
            values = _in_the_models_cells(values, cells, fitted.cell_names or [])

    said.insert(0, f"Read {len(data):,} rows of {values.shape[1]:,} features from {chosen!r}.")
    samples = Samples(values, schema, None, carried, label, said, matched=matched, source=data)
    samples.ids, samples.counts = [ids], chosen in by_gene and are_counts(values)
    return samples
