"""What a picture is coloured by: a column, a feature, a gene, a score, or given values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._checks.data import densified, row_totals
from ldfa._tool.preparing.counts import are_counts
from ldfa._tool.reading import Samples
from ldfa._tool.reading.annotated import gene_symbols
from ldfa._tool.reading.columns import as_text
from ldfa._tool.reading.samples import find_name, require_name, sorted_rows
from ldfa._tool.writing.picture import Colouring
from ldfa._types import Array


def cluster_column(samples: Samples) -> str | None:
    """That of the numbers of clusters which have names, as ours do."""
    named = (n for n in ("ldfa_cluster", "cluster") if {n, f"{n}_name"} <= samples.carried.keys())
    return next(named, None)


def order_of(cells: Any) -> list[str]:
    """That of a pandas category."""
    categories = getattr(getattr(cells, "dtype", None), "categories", ())
    return [str(name).strip() for name in categories]


def order_in_source(samples: Samples, name: str) -> list[str]:
    table = samples.source.obs if hasattr(samples.source, "obsm") else samples.source
    return order_of(table[name]) if table is not None and name in table else []


def _of_a_feature(name: str, matrix: Any, place: int, counts: bool) -> Colouring:
    """Raw counts would show each row's total as much as the gene, so they are normalised."""
    cells = np.ravel(densified(matrix[:, [place]]))
    if not counts:
        return Colouring.by_content(name, list(as_text(pd.Series(cells))))
    totals = row_totals(sorted_rows(matrix) if sparse.issparse(matrix) else matrix)
    levels = np.log1p(cells / totals.clip(1) * np.nanmedian(totals)).round(3)
    return Colouring(name, list(as_text(pd.Series(levels))), True, unit="log of normalised counts")


def _feature(samples: Samples, wanted: str) -> Colouring:
    """A gene is found under any of its names, in `X` or in `raw`."""
    data, names = samples.source, list(samples.columns or samples.schema.genes or [])
    parts = (
        [own for own in (data, data.raw) if own is not None and own.X is not None]
        if hasattr(data, "obsm")
        else []
    )
    for part in parts:
        for genes in (list(map(str, own)) for own in (part.var_names, *part.var.to_numpy().T)):
            if name := find_name(wanted, genes):
                return _of_a_feature(name, part.X, genes.index(name), are_counts(part.X))
    if not find_name(wanted, names):
        choices = dict.fromkeys([*samples.carried, *(gene_symbols(data) if parts else names)])
        require_name(wanted, list(choices), "column or gene" if samples.schema.genes else "column")
    name = require_name(wanted, names, "column")
    return _of_a_feature(name, samples.values, names.index(name), samples.counts)


def by_name(samples: Samples, wanted: str) -> Colouring:
    carried, clusters = list(samples.carried), cluster_column(samples)
    if not (name := find_name(wanted, carried) or find_name(f"input_{wanted}", carried)):
        return _feature(samples, wanted)
    name = clusters if clusters and name == f"{clusters}_name" else name
    cells, order = samples.carried[name], order_in_source(samples, name)
    if name == samples.label and samples.labels is not None:
        return Colouring(name, list(samples.labels), order=order)
    if order or name in (clusters, *samples.schema.batches):
        return Colouring(name, list(cells), order=order)
    return Colouring.by_content(name, list(cells))


def by_values(samples: Samples, values: Any) -> Colouring:
    """One for each row of the map, or for each of an input of which some were left out."""
    cells, rows = pd.Series(values), len(samples.numbers)
    if len(cells) != rows and (samples.numbers[-1] == rows or len(cells) < samples.numbers[-1]):
        raise ValueError(f"color has {len(cells):,} values, and the map has {rows:,} rows.")
    cells = cells if len(cells) == rows else cells.iloc[samples.numbers - 1]
    name, texts = "" if cells.name is None else str(cells.name), list(as_text(cells))
    if order := order_of(cells):
        return Colouring(name, texts, order=order)
    return Colouring.by_content(name, texts)


def colourings_of(samples: Samples, wanted: Any, default: str = "") -> Sequence[Colouring]:
    """By a name, several names or values. With none, by `default`, or else by label or cluster."""
    if isinstance(wanted, str):
        return [by_name(samples, wanted)]
    if wanted is None or not len(wanted):
        usual = default if default in samples.carried else samples.label or cluster_column(samples)
        return [by_name(samples, usual)] if usual else []
    are_names = isinstance(wanted, list | tuple) and all(isinstance(own, str) for own in wanted)
    if are_names and (len(wanted) < len(samples.numbers) or set(wanted) <= samples.carried.keys()):
        return [by_name(samples, name) for name in dict.fromkeys(wanted)]
    return [by_values(samples, wanted)]


def of_rows(colouring: Colouring, rows: Array) -> Colouring:
    return colouring._replace(cells=list(np.asarray(colouring.cells, object)[rows]))
