"""Whether columns are in different units, and what each is then divided by."""

from typing import Any

import numpy as np
from scipy import sparse, stats

from ldfa._types import Array

SAMPLED_CELLS = 1_000_000
_FEW_COLUMNS = 12
_WIDER, _FAR_WIDER = 5, 50  # These are multiples of the narrow columns' spread.
_WIDEST_COMPONENT = 1000  # Principal components differ in spread by at most this factor.
_SMOOTH = 0.8  # In a spectrum, neighbouring wavelengths correlate at least this much.


def some_rows(values: Array) -> Array:
    """Enough rows, spread evenly, to describe each column."""
    step = max(1, min(values.shape[0] // 1000, np.prod(values.shape) // SAMPLED_CELLS))
    return np.asarray(values[::step], np.float64)


def flag_steps(values: Any) -> Array:
    """How far a row usually lies from a column's one common value, if it has one. Otherwise 0.

    Divided by no less than this, a flag counts as one whether it is rare or common.
    """
    if sparse.issparse(values):
        sizes = sparse.csc_array(abs(values))
        counts = np.ravel((sizes > 0).sum(axis=0))
        return np.where(2 * counts <= values.shape[0], sizes.sum(axis=0) / counts.clip(1), 0)
    common = np.quantile(some_rows(values), 0.5, axis=0, method="lower")
    steps = np.zeros(values.shape[1])
    for place, cells in enumerate(values.T):
        others = cells[cells != common[place]]
        if len(others) and (2 * len(others) <= len(cells) or others.min() == others.max()):
            steps[place] = np.median(np.abs(others - common[place]))
    return steps


def typical_spreads(rows: Array) -> Array:
    """Each column's standard deviation, less any wild cells, or its step if it is a flag."""
    low, high = np.quantile(rows, [0.025, 0.975], axis=0, method="nearest")
    largest = np.abs(rows).max() or 1.0  # so that no square overflows
    return np.maximum((rows.clip(low, high) / largest).std(axis=0) * largest, flag_steps(rows))


def _are_components(rows: Array, spreads: Array) -> bool:
    """Whether the columns are like principal components: centred, uncorrelated, widest first."""
    earlier, later = np.triu_indices(min(len(spreads), 100), 1)
    in_order = np.mean(spreads[earlier] > spreads[later]) >= 0.8
    if len(spreads) < 4 or not in_order or spreads[0] > _WIDEST_COMPONENT * np.median(spreads[-3:]):
        return False
    centred = np.abs(rows.mean(axis=0)) < rows.std(axis=0) / 2
    between = np.corrcoef(rows[:, :10].T)[np.triu_indices(min(10, len(spreads)), 1)]
    return bool(centred.mean() > 0.7 and np.abs(between).mean() < 0.25)


def _are_a_spectrum(rows: Array, spreads: Array) -> bool:
    """Whether neither the values nor their spread jump from one column to the next."""
    if len(spreads) < 2 * _FEW_COLUMNS or np.quantile(abs(np.diff(np.log(spreads))), 0.9) > 0.7:
        return False
    scores = stats.zscore(rows)
    widest = spreads[1:] >= np.quantile(spreads, 0.9)
    return bool(np.median((scores[:, 1:] * scores[:, :-1]).mean(axis=0)[widest]) > _SMOOTH)


@np.errstate(all="ignore")
def units_differ(values: Any) -> bool:
    """Whether some columns are so much wider than the rest that they would drown them."""
    if sparse.issparse(values):  # These are counts, whose columns share a unit.
        return False
    rows = some_rows(values)
    typical = typical_spreads(rows)
    largest = np.abs(rows).max()
    spreads = np.maximum(typical, (rows / largest).std(axis=0) * largest)
    varied = typical > 0
    if varied.sum() < 2:
        return False
    rows, spreads = rows[:, varied] / spreads[varied], spreads[varied]
    if _are_components(rows, spreads) or _are_a_spectrum(rows, spreads):
        return False
    # Among a few columns each one matters. Among many, some are bound to be nearly constant.
    narrow = np.quantile(spreads, np.interp(len(spreads), [_FEW_COLUMNS, 100], [0, 0.5]))
    shares = np.square(typical / typical.max())
    leading = shares.sum() ** 2 / np.square(shares).sum()  # how many columns carry the distances
    if typical.max() / narrow > (_WIDER if leading < _FEW_COLUMNS else _FAR_WIDER):
        return True
    # Within one unit the spreads run on from one another. A step between them is another unit.
    upper = np.sort(spreads)[len(spreads) // 5 :]
    return bool((upper[1:] / upper[:-1]).max() > _WIDER and leading >= _FEW_COLUMNS)
