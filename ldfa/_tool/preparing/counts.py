"""Raw counts, as of genes, whose totals differ for reasons that say nothing of a row."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from ldfa._checks.data import checked_data, row_totals
from ldfa._types import Array

_MOST_ALLELES = 3  # Genotypes and flags are whole numbers too, but no larger than this.


def _sampled(values: Any) -> Array:
    if sparse.issparse(values):
        return values.data[:: len(values.data) // 1_000_000 + 1]
    return values[:: values.size // 1_000_000 + 1]


def are_whole(values: Any) -> bool:
    """Whether a sample of the values holds no fraction and nothing negative."""
    sampled = _sampled(values)
    return not (sampled < 0).any() and not (np.nan_to_num(sampled) % 1).any()


def are_counts(values: Any) -> bool:
    return are_whole(values) and bool((_sampled(values) > _MOST_ALLELES).any())


class CountNormaliser(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scales every row to the training rows' median total, and takes log(1 + x)."""

    def fit(self, X: Any, y: Any = None) -> Self:
        totals = row_totals(self._checked(X, reset=True))
        self.total_ = float(np.median(totals[totals > 0])) if totals.any() else 1.0
        return self

    def transform(self, X: Any) -> Any:
        values = self._checked(X, reset=False)
        totals = row_totals(values)
        factors = (self.total_ / np.where(totals > 0, totals, 1)).astype(values.dtype)
        if sparse.issparse(values):
            return sparse.csr_array(sparse.diags_array(factors) @ values).log1p()
        return np.log1p(values * factors[:, None])

    def _checked(self, X: Any, reset: bool) -> Any:
        values = checked_data(self, X, reset)
        if values.min() < 0:
            raise ValueError("--counts is for counts, and the input has negative numbers.")
        return values
