"""--batch: which batch each row is of, and how well the batches mix once corrected."""

from typing import Any

import numpy as np
import pandas as pd

from ldfa._tool.preparing.harmony import LEAST_UNSEEN, BatchCorrector, batch_names, mixing
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import Samples
from ldfa._tool.reading.samples import find_name, folded, listed, warn
from ldfa._types import Array

_LEAST_ROWS_A_BATCH = 5  # The batches must have so many rows on average.
_POORLY = 0.5


def _factors(samples: Samples, columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame({name: list(map(folded, samples.carried[name])) for name in columns})


def fit_correction(samples: Samples, values: Any, seed: int) -> BatchCorrector:
    factors = _factors(samples, samples.schema.batches)
    for name, count in factors.nunique().items():
        if not 2 <= count <= len(factors) / _LEAST_ROWS_A_BATCH:
            raise ValueError(
                f"--batch needs two or more batches, of {_LEAST_ROWS_A_BATCH} rows on average. "
                f"{name!r} has {count:,} among {len(factors):,} rows."
            )
    column = " and ".join(map(repr, factors))
    corrector = BatchCorrector(seed).fit(values, factors)
    before, after = (
        mixing(points, corrector.batches_, samples.labels)
        for points in (corrector.points_, corrector.corrected)
    )
    if np.isnan(after):
        warn(f"No class is in two batches, so correcting for {column} may hide the classes.")
        return corrector
    best = "fully" if samples.label is None else "as well as their classes allow"
    log.info(
        f"Batches: the {len(corrector.names_)} of {column} now mix to {after:.2f}, from "
        f"{before:.2f}. At 1 they would mix {best}."
    )
    if after < _POORLY:
        warn("The batches still lie mostly apart. They may hold different kinds of row.")
    return corrector


def correct(corrector: BatchCorrector, samples: Samples, values: Any, fitted: list[str]) -> Array:
    """New rows, by the columns that --batch names, or else by those named as the `fitted` are."""
    found = (find_name(name, list(samples.carried)) for name in fitted)
    if not (columns := samples.schema.batches or list(filter(None, found))):
        warn(f"The input has no column {fitted[0]!r}, so its rows are taken for one new batch.")
    batches = (
        batch_names(_factors(samples, columns))
        if columns
        else np.full(values.shape[0], "\0", object)
    )
    sizes = pd.Series(batches).value_counts().drop(corrector.names_, errors="ignore")
    if columns and len(new := sizes.index[sizes >= LEAST_UNSEEN]):
        log.info(f"Moved new batches onto the training rows: {listed(list(new), 8)}.")
    if few := sizes[sizes < LEAST_UNSEEN].sum():
        warn(f"{few:,} rows are of new batches of under {LEAST_UNSEEN}, whose own shift stays.")
    return corrector.transform(values, batches)
