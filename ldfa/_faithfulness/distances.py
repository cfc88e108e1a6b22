"""The distances that a map is judged against, a block or a list of pairs at a time."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from ldfa._checks.data import BY_ANGLE, unit_rows
from ldfa._compute.threads import chunks
from ldfa._neighbours import metrics
from ldfa._neighbours.index import NeighbourIndex
from ldfa._neighbours.metric_index import MetricIndex
from ldfa._neighbours.precomputed import nearest_precomputed, repaired
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space_choice import space_for
from ldfa._types import Array

_CANDIDATES = 4  # The principal axes rank only roughly, so each neighbour needs so many candidates.


def probable_neighbours(points: Array, count: int, seed: int, n_jobs: int | None) -> Array:
    """Each point's nearest others, at a cost below the square of their number."""
    index = NeighbourIndex.build(points.astype(np.float32)).approximate_if_large(seed, n_jobs)
    return index.self_and_nearest(count, n_jobs).indices[:, 1:]


class Features:
    """Squared Euclidean distances between rows, in units that cannot overflow."""

    complete = True

    def __init__(self, values: Any) -> None:
        if sparse.issparse(values):
            # Without a copy they would share indices, which SciPy sorts in place for either.
            rows = sparse.csr_array(values, dtype=np.float64, copy=True)
            self.values = rows / (abs(values).max() or 1)
        else:
            self.values = Projection.to_unit_range(values).apply(values)
        self.known_neighbours = values.shape[0]
        self._norms = row_norms(self.values, squared=True)

    def block(self, rows: Array) -> tuple[Array, Array]:
        """The distances from some rows to all, and for each row how much may be only rounding."""
        products = self.values[rows] @ self.values.T
        block = products.toarray() if sparse.issparse(products) else products
        block *= -2
        block += self._norms
        block += self._norms[rows, None]
        return block, 1e-12 * self._norms[rows, None]

    def to_chosen(self, chosen: Array) -> Array:
        """The distances from each row i to the rows `chosen[i]`."""
        found = np.empty(chosen.shape)
        width = self.values.size // len(chosen) + 1  # of a sparse matrix, the cells stored
        for part in chunks(len(chosen), 2**17 // width):
            rows = self.values[part]
            for place, others in enumerate(chosen[part].T):
                found[part, place] = row_norms(self.values[others] - rows, squared=True)
        return found

    def candidates(self, count: int, seed: int, n_jobs: int | None) -> Array:
        """For each row, some rows among which its `count` nearest probably are."""
        points = Projection.to_principal_axes(self.values, 1, seed).apply(self.values, n_jobs)
        return probable_neighbours(points, min(_CANDIDATES * count, len(points) - 1), seed, n_jobs)


class Pairwise:
    """Distances by one of the metrics that no projection keeps."""

    complete = True

    def __init__(self, values: Any, metric: str) -> None:
        self.values = metrics.comparable(values, metric)
        self.metric = metric
        self._rows = metrics.Rows.of(self.values, metric)
        self.known_neighbours = values.shape[0]

    def block(self, rows: Array) -> tuple[Array, Array]:
        block = metrics.between(self._rows, rows, self._rows)
        return block, 1e-12 * block.max(axis=1, keepdims=True)

    def to_chosen(self, chosen: Array) -> Array:
        every = np.arange(len(chosen))
        return metrics.to_chosen(self._rows, every, self._rows, np.ascontiguousarray(chosen))

    def candidates(self, count: int, seed: int, n_jobs: int | None) -> Array:
        index = MetricIndex(self.values, self.metric, 1, n_jobs)
        return index.nearest_others(self.values, count, n_jobs).indices


class Precomputed:
    """Distances that the user has computed. Those that a sparse graph lacks are infinite."""

    def __init__(self, distances: Any) -> None:
        self.complete = not sparse.issparse(distances)
        if self.complete:
            self.values = repaired(distances)[0]
            self.known_neighbours = distances.shape[0]
        else:
            self.values = sparse.csr_array(distances, copy=True)
            self.values.data = self.values.data.clip(np.finfo(self.values.dtype).tiny)
            others = np.diff(self.values.indptr) - (self.values.diagonal() > 0)
            self.known_neighbours = max(1, int(np.median(others)))

    def _filled(self, cells: Any) -> Array:
        if self.complete:
            return cells.astype(np.float64)
        cells = cells.toarray() if sparse.issparse(cells) else cells
        return np.where(cells > 0, cells, np.inf)

    def block(self, rows: Array) -> tuple[Array, Array]:
        return self._filled(self.values[rows]), np.zeros((len(rows), 1))

    def to_chosen(self, chosen: Array) -> Array:
        return self._filled(self.values[np.arange(len(chosen))[:, None], chosen])

    def candidates(self, count: int, seed: int, n_jobs: int | None) -> Array:
        return nearest_precomputed(self.values, count, skip_diagonal=True).indices


def distances_of(values: Any, metric: str) -> Features | Pairwise | Precomputed:
    if not space_for(metric).has_features:
        return Precomputed(values)
    if metric in metrics.PAIRWISE:
        return Pairwise(values, metric)
    return Features(unit_rows(values, metric == "correlation") if metric in BY_ANGLE else values)
