"""What a picture is coloured by: a column, a feature, a gene, a score, or given values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._checks.data import densified, row_totals
from ldfa._checks.forms import as_pandas
from ldfa._tool.preparing.counts import are_counts
from ldfa._tool.reading import Samples
from ldfa._tool.reading.annotated import gene_symbols
from ldfa._tool.reading.columns import as_text
from ldfa._tool.reading.genes import only_genes
from ldfa._tool.reading.samples import find_name, require_name, sorted_rows
from ldfa._tool.writing.picture import Colouring

# With a fixed total, new rows and training rows share one scale.
_GENE_UNIT = "ln(1 + count per 10,000)"


def cluster_column(samples: Samples) -> str | None:
    """The column of cluster numbers. Only one with a column of names beside it is taken as ours."""
    named = (n for n in ("ldfa_cluster", "cluster") if {n, f"{n}_name"} <= samples.carried.keys())
    return next(named, None)


def order_of(cells: Any) -> list[str]:
    """The categories of a pandas categorical, in their order. Other cells have none."""
    categories = getattr(getattr(cells, "dtype", None), "categories", ())
    return [str(name).strip() for name in categories]


def order_in_source(samples: Samples, name: str) -> list[str]:
    """The order that the input's DataFrame or AnnData gives to this column's categories."""
    table = samples.source.obs if hasattr(samples.source, "obsm") else samples.source
    return order_of(table[name]) if table is not None and name in table else []


def _of_a_feature(name: str, matrix: Any, place: int, counts: bool) -> Colouring:
    """Colour by a column of the matrix. Genes' `counts` are normalised, or they'd show totals."""
    cells = np.ravel(densified(matrix[:, [place]]))
    if not counts:
        return Colouring.by_content(name, list(as_text(pd.Series(cells))))
    totals = row_totals(sorted_rows(matrix) if sparse.issparse(matrix) else matrix)
    levels = np.log1p(cells / totals.clip(1) * 10_000).round(3)
    return Colouring(name, list(as_text(pd.Series(levels))), True, unit=_GENE_UNIT)


def _feature(samples: Samples, wanted: str) -> Colouring:
    """Colour by a feature. A gene is found under any of its names, in `X` or in `raw`."""
    data = samples.source
    names = list(samples.columns or samples.schema.genes or [])
    parts = []
    if hasattr(data, "obsm"):
        parts = [part for part in (data, data.raw) if part is not None and part.X is not None]
    for part in *map(only_genes, parts), *parts:  # Tags are no part of a gene's total.
        for column in part.var_names, *part.var.to_numpy().T:
            genes = list(map(str, column))
            if name := find_name(wanted, genes):
                return _of_a_feature(name, part.X, genes.index(name), are_counts(part.X))
    if not find_name(wanted, names):
        choices = dict.fromkeys([*samples.carried, *(gene_symbols(data) if parts else names)])
        require_name(wanted, list(choices), "column or gene" if samples.schema.genes else "column")
    name = require_name(wanted, names, "column")
    # A table's column may hold anything, even among counts, so it is drawn as it was written.
    are_genes = samples.counts and bool(samples.schema.genes)
    return _of_a_feature(name, samples.values, names.index(name), are_genes)


def by_name(samples: Samples, wanted: str) -> Colouring:
    """Colour by the column, score, feature or gene of this name."""
    carried = list(samples.carried)
    name = find_name(wanted, carried) or find_name(f"input_{wanted}", carried)
    if not name:
        return _feature(samples, wanted)
    clusters = cluster_column(samples)
    if clusters and name == f"{clusters}_name":
        name = clusters
    cells, order = samples.carried[name], order_in_source(samples, name)
    if name == samples.label and samples.labels is not None:
        return Colouring(name, list(samples.labels), order=order)
    if order or name in (clusters, *samples.schema.batches):
        return Colouring(name, list(cells), order=order)
    return Colouring.by_content(name, list(cells))


def by_values(samples: Samples, values: Any) -> Colouring:
    """Colour by a value for each row of the map, or of the input before rows were left out."""
    cells = pd.Series(as_pandas(values))
    n_rows, last_row = len(samples.numbers), samples.numbers[-1]
    if len(cells) != n_rows:
        if last_row == n_rows or len(cells) < last_row:
            raise ValueError(f"color has {len(cells):,} values, and the map has {n_rows:,} rows.")
        cells = cells.iloc[samples.numbers - 1]
    name = "" if cells.name is None else str(cells.name)
    texts = list(as_text(cells))
    if order := order_of(cells):
        return Colouring(name, texts, order=order)
    return Colouring.by_content(name, texts)


def colourings_of(samples: Samples, wanted: Any, default: str = "") -> Sequence[Colouring]:
    """The colourings that `wanted` asks for: it is a name, several names, or a value for each row.

    If it is empty, the colour is the column `default`, or else the label, or else the cluster.
    """
    if isinstance(wanted, str):
        return [by_name(samples, wanted)]
    if wanted is None or not len(wanted):
        usual = default if default in samples.carried else samples.label or cluster_column(samples)
        return [by_name(samples, usual)] if usual else []
    are_names = isinstance(wanted, list | tuple) and all(isinstance(item, str) for item in wanted)
    if are_names and (len(wanted) < len(samples.numbers) or set(wanted) <= samples.carried.keys()):
        return [by_name(samples, name) for name in dict.fromkeys(wanted)]
    return [by_values(samples, wanted)]
