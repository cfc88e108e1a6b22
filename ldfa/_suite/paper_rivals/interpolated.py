"""The tuned t-SNE, with test rows placed as LTSA's are."""

from typing import Any

from ldfa._base import within_n_jobs
from ldfa._neighbours.exact import Neighbours
from ldfa._types import Array
from ldfa.baselines._interpolating import INTERPOLATING_NEIGHBOURS, interpolate
from ldfa.baselines._tsne import TSNE


class InterpolatedTSNE(TSNE):
    """Places a new row at the mix of its neighbours' coordinates that best rebuilds it."""

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        return self._place(X, INTERPOLATING_NEIGHBOURS, self._interpolate)

    def _interpolate(self, rows: Array, found: Neighbours) -> Array:
        return interpolate(rows, self._space.samples, self._coordinates, found.indices)
