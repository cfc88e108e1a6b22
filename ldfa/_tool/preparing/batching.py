"""The flag --batch: which batch each row is in, and what the user is told. See also harmony.py."""

from typing import Any

import numpy as np
import pandas as pd

from ldfa._tool.preparing.harmony import (
    LEAST_UNSEEN,
    UNNAMED_BATCH,
    BatchCorrector,
    batch_names,
    mixing,
)
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import Samples
from ldfa._tool.reading.samples import find_name, folded, listed, warn
from ldfa._types import Array

_LEAST_ROWS_A_BATCH = 5  # The batches must have so many rows on average.


def _factors(samples: Samples, columns: list[str]) -> pd.DataFrame:
    """A column of batch names for each kind of batch."""
    return pd.DataFrame({name: list(map(folded, samples.carried[name])) for name in columns})


def fit_correction(samples: Samples, values: Any, seed: int) -> BatchCorrector:
    """Fit the correction on the training rows, and report how well their batches then mix."""
    factors = _factors(samples, samples.schema.batches)
    for name, count in factors.nunique().items():
        if not 2 <= count <= len(factors) / _LEAST_ROWS_A_BATCH:
            raise ValueError(
                f"--batch needs two or more batches, of {_LEAST_ROWS_A_BATCH} rows on average. "
                f"{name!r} has {count:,} among {len(factors):,} rows."
            )
    column = " and ".join(map(repr, factors))
    corrector = BatchCorrector(seed).fit(values, factors)
    before = mixing(corrector.points_, corrector.batches_, samples.labels)
    after = mixing(corrector.corrected, corrector.batches_, samples.labels)
    if np.isnan(after):
        warn(f"No class of {samples.label!r} is in two batches of {column}.")
        return corrector
    best = "fully" if samples.label is None else "as well as their classes allow"
    log.info(
        f"Batches: the {len(corrector.names_)} batches of {column} now mix to {after:.2f}, from "
        f"{before:.2f} before the correction. At 1 they would mix {best}."
    )
    return corrector


def correct(corrector: BatchCorrector, samples: Samples, values: Any, fitted: list[str]) -> Array:
    """Correct new rows. Their batches are in the columns of --batch, or else in the `fitted`."""
    found = (find_name(name, list(samples.carried)) for name in fitted)
    columns = samples.schema.batches or list(filter(None, found))
    if columns:
        batches = batch_names(_factors(samples, columns))
    else:
        warn(f"The input has no column {fitted[0]!r}, so its rows are taken for one new batch.")
        batches = np.full(values.shape[0], UNNAMED_BATCH, object)
    new_sizes = pd.Series(batches).value_counts().drop(corrector.names_, errors="ignore")
    moved = new_sizes.index[new_sizes >= LEAST_UNSEEN]
    if columns and len(moved):
        log.info(f"Moved new batches onto the training rows: {listed(moved, 8)}.")
    if n_unmoved := new_sizes[new_sizes < LEAST_UNSEEN].sum():
        warn(
            f"{n_unmoved:,} rows are in new batches of under {LEAST_UNSEEN} rows, which is too "
            "few to measure their batch effect and remove it."
        )
    return corrector.transform(values, batches)
