"""Writing a map as an .h5ad file, in the places where scanpy looks for it."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy import sparse

from ldfa._extras import require
from ldfa._tool.reading.annotated import MAP_KEY
from ldfa._tool.reading.columns import as_text
from ldfa._types import Array

SCORE_COLUMNS = ("faithfulness", "novelty", "vote", "vote_share", "suspect", "duplicate_of")
CLUSTER_COLUMNS = ("cluster", "cluster_name")
OUR_COLUMNS = SCORE_COLUMNS + CLUSTER_COLUMNS
_RESERVED = "_index"


def size_in_bytes(source: Any) -> int:
    """An upper bound on the input's size in a file if it is an AnnData, and otherwise 0."""
    if not hasattr(source, "obsm"):
        return 0
    raw = source.raw.to_adata().__sizeof__() if source.raw is not None else 0
    return int(1.1 * (source.__sizeof__() + raw)) + 100 * source.var.size + 100 * source.n_vars


def _storable(table: pd.DataFrame) -> pd.DataFrame:
    """The table as .h5ad can hold it: no dates or lists, and no slash or reserved word in names."""
    table = table.copy()
    for name, cells in table.items():
        kind = pd.api.types.infer_dtype(cells, skipna=False)
        plain = kind in ("string", "categorical") or cells.dtype.kind in "biuf"
        if not plain or (kind == "categorical" and cells.cat.categories.dtype.kind not in "biufO"):
            table[name] = as_text(cells)
    renamed = ("index_" if name == _RESERVED else str(name).replace("/", "_") for name in table)
    return table.set_axis(list(renamed), axis=1)


class Graph(NamedTuple):
    """The links from each row to its nearest in the data, as scanpy names them."""

    connectivities: Any
    distances: Any
    n_neighbors: int


def _add_graph(data: Any, graph: Graph) -> None:
    """Store the graph under scanpy's names, or beside them if another program's graph has them."""
    ours = data.uns.get("neighbors", {}).get("params", {}).get("method") == "ldfa"
    taken = "neighbors" in data.uns or {"connectivities", "distances"} & set(data.obsp)
    key, prefix = ("ldfa", "ldfa_") if taken and not ours else ("neighbors", "")
    data.uns[key] = {"params": {"n_neighbors": graph.n_neighbors, "method": "ldfa"}}
    for name in "connectivities", "distances":
        data.obsp[prefix + name] = sparse.csr_matrix(getattr(graph, name))
        data.uns[key][f"{name}_key"] = prefix + name


def write_annotated(
    source: Any,
    table: pd.DataFrame,
    points: Array,
    scores: Mapping[str, Any],
    graph: Graph | None,
    path: Path,
) -> None:
    """Write the map into an AnnData `source`, or else into a new one whose `obs` is the `table`."""
    library = require("anndata", "An .h5ad file")
    with (
        warnings.catch_warnings(action="ignore"),
        library.settings.override(allow_write_nullable_strings=True),
    ):
        data = source if hasattr(source, "obsm") else library.AnnData(obs=table.rename(index=str))
        data.obs, data.var = _storable(data.obs), _storable(data.var)
        if data.raw is not None and _RESERVED in data.raw.var:  # as converters from R leave it
            var = data.raw.var.set_index(_RESERVED).rename_axis(None)
            data.raw = library.AnnData(data.raw.X, var=_storable(var), varm=dict(data.raw.varm))
        data.obsm[MAP_KEY] = points
        # An earlier map's columns would pass for this one's.
        earlier = {f"ldfa_{name}" for name in OUR_COLUMNS if name not in scores} & set(data.obs)
        for name in sorted(earlier):
            data.obs[f"input_{name}"] = data.obs.pop(name)
        for name, cells in scores.items():
            data.obs[f"ldfa_{name}"] = cells
        if "cluster" in scores:  # scanpy takes groups as categories of text
            data.obs["ldfa_cluster"] = pd.Categorical(scores["cluster"]).rename_categories(str)
        if graph:
            _add_graph(data, graph)
        data.write_h5ad(path)
