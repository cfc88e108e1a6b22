"""Genes as raw counts or as normalised levels: bringing new cells to the model's own kind."""

from typing import Any

import numpy as np
from scipy import sparse

from ldfa._checks.data import row_totals
from ldfa._tool.preparing.counts import are_counts, are_whole
from ldfa._tool.reading.samples import Schema


def total_behind(levels: Any) -> float | None:
    """The total to which each cell was scaled before log(1 + x). It is 0 if there was none such."""
    if are_whole(levels):
        return None
    some = sparse.csr_array(levels[:: levels.shape[0] // 200 + 1], dtype=float)
    with np.errstate(over="ignore", invalid="ignore"):
        totals = row_totals(some.expm1())
        totals = totals[totals != 0]
        even = len(totals) and np.ptp(totals) < 1e-3 * np.median(totals)
    return float(np.median(totals)) if even else 0.0


def as_the_model_had_them(values: Any, fitted: Schema, notes: list[str]) -> Any:
    if fitted.raw_counts and not are_whole(values):
        raise ValueError(
            "The model was fitted on raw counts, and these are not whole numbers. Choose the layer "
            "of counts with --array."
        )
    if fitted.total is None or not are_counts(values):
        return values
    if not fitted.total:
        raise ValueError(
            "These are raw counts, and the model was fitted on levels that were normalised in a "
            "way that it cannot repeat. Normalise them alike, or fit on the atlas's counts."
        )
    notes.append(f"Normalised the counts to {fitted.total:,.0f} a cell, as the model's cells were.")
    scaled = sparse.diags_array(fitted.total / row_totals(values).clip(1)) @ values
    return sparse.csr_array(scaled).log1p() if sparse.issparse(values) else np.log1p(scaled)
