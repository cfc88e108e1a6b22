"""Long tails, in which a few rows would decide every distance."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from ldfa._checks.data import checked_data, densified
from ldfa._tool.preparing.units import some_rows, typical_spreads
from ldfa._types import Array

# A skewed column's upper tenth lies so many times further from the median than its lower tenth.
_SKEW = 3
_LONG = 5  # A long tail reaches so many times the median.
_KNEE, _WILD = 3, 6  # A tail is bent at 3 spreads from the median, if it reaches 6.
_WILD_IN_ONE_UNIT = 20  # Among columns in one unit, it must reach so many spreads of the widest.


def _skewed(rows: Array) -> tuple[Array, Array]:
    """Which columns are amounts that span orders of magnitude, and a small amount in each."""
    skewed, small = np.zeros(rows.shape[1], bool), np.ones(rows.shape[1])
    for place in np.flatnonzero(rows.min(axis=0) >= 0):
        amounts = rows[rows[:, place] > 0, place]
        if len(amounts) >= 20:
            low, middle, high, top = np.quantile(amounts, [0.1, 0.5, 0.9, 0.99])
            # A second cluster is far out too, but its rows do not thin out as a tail's do.
            thinning = top - high > (high - middle) / 3
            lopsided = high - middle > _SKEW * (middle - low)
            skewed[place] = lopsided and top > _LONG * middle and thinning
            small[place] = low
    return skewed, small


class TailTamer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Leaves each column as it is between two knees, and grows as a logarithm beyond them.

    With `one_unit`, the columns keep their sizes against one another.
    """

    def __init__(self, one_unit: bool = False) -> None:
        self.one_unit = one_unit

    def fit(self, X: Any, y: Any = None) -> Self:
        values = densified(checked_data(self, X, reset=True))
        rows = some_rows(values)
        middle = np.median(rows, axis=0)
        spreads = typical_spreads(rows)
        wild = _WILD_IN_ONE_UNIT if self.one_unit else _WILD
        skewed, small = _skewed(rows)
        if self.one_unit:  # All columns are then treated alike.
            spreads[:] = spreads.max()
            small[:] = np.median(small[skewed]) if skewed.any() else 1
            skewed[:] = np.mean(skewed & (middle > 0)) > 0.5
        furthest = np.maximum(values.max(axis=0) - middle, middle - values.min(axis=0))
        bent = (furthest / wild > spreads) & (spreads > 0) & ~skewed
        self.columns_ = np.flatnonzero(skewed | bent)
        self.low_ = np.where(skewed, 0, middle - _KNEE * spreads)[self.columns_]
        self.high_ = np.where(skewed, small, middle + _KNEE * spreads)[self.columns_]
        self.scale_ = np.where(skewed, small, spreads)[self.columns_]
        return self

    def transform(self, X: Any) -> Array:
        values = densified(checked_data(self, X, reset=False)).copy()
        within = values[:, self.columns_].clip(self.low_, self.high_)
        beyond = values[:, self.columns_] - within
        growth = np.log(np.abs(beyond) + self.scale_) - np.log(self.scale_)
        values[:, self.columns_] = within + np.sign(beyond) * self.scale_ * growth
        return values
