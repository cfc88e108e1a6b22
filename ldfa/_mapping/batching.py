"""--batch: which batch each row is of, and how well the batches mix once corrected."""

from typing import Any

import numpy as np
import pandas as pd

from ldfa._analysis.batches import LEAST_UNSEEN, BatchCorrector, mixing
from ldfa._io.readers import Samples
from ldfa._io.readers.samples import find_name, folded, listed, warn
from ldfa._mapping.options import log
from ldfa._types import Array

_LEAST_ROWS_A_BATCH = 5  # on average
_POORLY = 0.5


def _batches(samples: Samples, column: str) -> Array:
    return np.array([folded(cell) for cell in samples.carried[column]], object)


def fit_correction(samples: Samples, values: Any, seed: int) -> BatchCorrector:
    batches = _batches(samples, column := str(samples.schema.batch))
    if not 2 <= (count := len(set(batches))) <= len(batches) / _LEAST_ROWS_A_BATCH:
        raise ValueError(
            f"--batch needs two or more batches, of {_LEAST_ROWS_A_BATCH} rows on average. "
            f"{column!r} has {count:,} among {len(batches):,} rows."
        )
    corrector = BatchCorrector(seed).fit(values, batches)
    before, after = (
        mixing(points, corrector.batches_, samples.labels)
        for points in (corrector.points_, corrector.corrected)
    )
    if np.isnan(after):
        warn(f"No class is in two batches, so correcting for {column!r} may hide the classes.")
        return corrector
    best = "fully" if samples.label is None else "as well as their classes allow"
    log.info(
        f"Batches: the {count} of {column!r} now mix to {after:.2f}, from {before:.2f}. "
        f"At 1 they would mix {best}."
    )
    if after < _POORLY:
        warn("The batches still lie mostly apart. They may hold different kinds of row.")
    return corrector


def correct(corrector: BatchCorrector, samples: Samples, values: Any, fitted: str) -> Array:
    """New rows, by the column that --batch names, or else by one named as the `fitted` one is."""
    if not (column := samples.schema.batch or find_name(fitted, list(samples.carried))):
        warn(f"The input has no column {fitted!r}, so its rows are taken for one new batch.")
    batches = _batches(samples, column) if column else np.full(values.shape[0], "\0", object)
    sizes = pd.Series(batches).value_counts().drop(corrector.names_, errors="ignore")
    if column and len(new := sizes.index[sizes >= LEAST_UNSEEN]):
        log.info(f"Moved new batches onto the training rows: {listed(list(new), 8)}.")
    if few := sizes[sizes < LEAST_UNSEEN].sum():
        warn(f"{few:,} rows are of new batches of under {LEAST_UNSEEN}, whose own shift stays.")
    return corrector.transform(values, batches)
