"""Bringing new single cells to a model's genes: the same ones, normalised in the same way."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldfa._checks.data import row_totals
from ldfa._tool.preparing.counts import are_counts, are_whole
from ldfa._tool.reading.samples import ReadOptions, Schema, distinct_names, listed, warn
from ldfa._types import Array


def are_genes(var: pd.DataFrame) -> Array:
    """Mark the genes. Cell Ranger also counts other kinds, such as tags and antibodies."""
    for _, kinds in var.items():
        marked = kinds.isin(["Gene Expression"]).to_numpy(bool)
        if marked.any():
            return marked
    return np.ones(len(var), bool)


def only_genes(data: Any) -> Any:
    """An AnnData or its `raw`, without the features that are not genes."""
    marked = are_genes(data.var)
    return data if marked.all() else data[:, marked]


def total_before_log(levels: Any) -> float | None:
    """The total to which each cell was scaled before log(1 + x).

    It is None for raw counts, and 0 for levels that were normalised in some other way.
    """
    if are_whole(levels):
        return None
    sampled = sparse.csr_array(levels[:: levels.shape[0] // 200 + 1], dtype=float)
    with np.errstate(over="ignore", invalid="ignore"):
        totals = row_totals(sampled.expm1())
        totals = totals[totals != 0]
        are_equal = len(totals) > 0 and np.ptp(totals) < 1e-3 * np.median(totals)
    return float(np.median(totals)) if are_equal else 0.0


def _normalised_alike(values: Any, fitted: Schema, notes: list[str]) -> Any:
    if fitted.raw_counts and not are_whole(values):
        raise ValueError(
            "The model was fitted on raw counts, and these are not whole numbers. Choose the layer "
            "of counts with --array."
        )
    if fitted.total is None or not are_counts(values):
        return values
    if not fitted.total:
        raise ValueError(
            "These are raw counts, and the model's cells were normalised in an unknown way. "
            "Normalise the new cells in that way, or fit the model on raw counts."
        )
    notes.append(f"Normalised the counts to {fitted.total:,.0f} a cell, as the model's cells were.")
    scaled = sparse.diags_array(fitted.total / row_totals(values).clip(1)) @ values
    return sparse.csr_array(scaled).log1p() if sparse.issparse(values) else np.log1p(scaled)


def places_by_name(wanted: Sequence[str], names: list[str], axis: str) -> Any:
    """Where each wanted name stands on an AnnData's `axis`, "var" or "obs". An absent one is -1."""
    if len(set(names)) < len(names) or len(set(wanted)) < len(wanted):
        what = "Genes" if axis == "var" else "Cells"
        raise ValueError(
            f"{what} share a name, so cannot be matched. Call {axis}_names_make_unique()."
        )
    return pd.Index(names).get_indexer(wanted)


def in_the_models_genes(
    values: Any, var: pd.DataFrame, options: ReadOptions, fitted: Schema, notes: list[str]
) -> Any:
    """Normalise as the model's cells were, and order the genes as the model's are.

    Genes are matched by the index or the column of `var` that holds most of the model's names.
    """
    values = _normalised_alike(values, fitted, notes)
    wanted = fitted.features_by_name
    namings = (list(map(str, names)) for names in (var.index, *var.to_numpy().T))
    genes = max(namings, key=lambda names: len(set(wanted).intersection(names)))
    if genes != list(var.index):  # Unlike ids, symbols may repeat.
        genes = distinct_names(genes)
    if list(wanted) == genes:
        return values
    places = places_by_name(wanted, genes, "var")
    absent = [name for name, place in zip(wanted, places, strict=True) if place < 0]
    if not absent:
        return values[:, places]
    are_few = len(absent) <= len(wanted) / 2
    if not are_few or (options.missing or fitted.missing) != "impute":
        advice = " Pass --missing impute to do without them." if are_few else ""
        raise ValueError(f"The input lacks genes that the model needs: {listed(absent)}.{advice}")
    if sparse.issparse(values) or fitted.missing != "impute":
        warn(f"The input lacks genes that the model has, which count as 0: {listed(absent, 8)}.")
        return values[:, places] @ sparse.diags_array((places >= 0).astype(np.float32))
    warn(f"The input lacks genes that the model has, which count as missing: {listed(absent, 8)}.")
    return np.where(places >= 0, values[:, places], np.nan)
