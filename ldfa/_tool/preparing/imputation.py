"""Filling in each missing value from the rows that are most like its row."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from ldfa._compute.threads import chunks
from ldfa._types import Array

_DONOR_CELLS = 500_000
_DONOR_ROWS = (30, 2000)  # at least, and at most
_CANDIDATES, _DONORS = 20, 2  # Of a row's 20 nearest, the first 2 that have a value give it.
# Cells are clipped at so many standard deviations, so that a wild one does not choose the donors.
_FURTHEST = 4


class GapFiller(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fills in a value with the mean of the two nearest donors that have it, or else the median.

    The donors are a sample of the training rows. A median alone would put all the rows that lack
    a column in one place, where they would make a group. Stored models name this class.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        values = self._checked(X, reset=True)
        count = np.clip(_DONOR_CELLS // values.shape[1], *_DONOR_ROWS)
        self.donors_ = values[np.random.default_rng(0).permutation(len(values))[:count]]
        with warnings.catch_warnings(action="ignore"):  # A column may hold no value at all.
            medians = np.nanmedian(self.donors_, axis=0)
            medians[np.isnan(medians)] = np.nanmedian(values[:, np.isnan(medians)], axis=0)
        self.medians_ = np.nan_to_num(medians)
        return self

    def transform(self, X: Any) -> Array:
        values = self._checked(X, reset=False).copy()
        incomplete = np.flatnonzero(np.isnan(values).any(axis=1))
        for part in chunks(len(incomplete), min(1000, 2**22 // (_CANDIDATES * values.shape[1]))):
            rows = values[incomplete[part]]
            offered = self.donors_[self._nearest_donors(rows)]
            taken = ~np.isnan(offered) & (np.cumsum(~np.isnan(offered), axis=1) <= _DONORS)
            means = np.where(taken, offered, 0).sum(axis=1) / taken.sum(axis=1).clip(1)
            filling = np.where(taken.any(axis=1), means, self.medians_)
            values[incomplete[part]] = np.where(np.isnan(rows), filling, rows)
        return values

    def _nearest_donors(self, rows: Array) -> Array:
        """Rank the donors by the columns that each row has. What a donor lacks differs by 1."""
        offsets = (self.donors_ - self.medians_).astype(float)
        largest = np.nan_to_num(abs(offsets)).max(axis=0) + 1e-300  # so that no square overflows
        spreads = np.nan_to_num(offsets / largest).std(axis=0) * largest
        spreads = np.where(spreads > 0, spreads, np.inf)
        rows = ((rows - self.medians_) / spreads).clip(-_FURTHEST, _FURTHEST)
        donors = (offsets / spreads).clip(-_FURTHEST, _FURTHEST)
        squares = ~np.isnan(rows) @ np.nan_to_num(donors**2, nan=1).T
        distances = squares - 2 * np.nan_to_num(rows) @ np.nan_to_num(donors).T
        # The products' last digits depend on the other rows, and must not break a tie.
        return np.argsort(distances.round(6), axis=1, kind="stable")[:, :_CANDIDATES]

    def _checked(self, X: Any, reset: bool) -> Array:
        kinds = [np.float64, np.float32]
        return validate_data(self, X, reset=reset, dtype=kinds, ensure_all_finite="allow-nan")
