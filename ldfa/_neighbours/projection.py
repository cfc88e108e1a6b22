"""From the user's units to the space in which neighbours are found."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from sklearn.decomposition import PCA

from ldfa._checks.data import densified
from ldfa._compute.kernels import reordering_kernel
from ldfa._compute.memory import check_memory
from ldfa._compute.rowwise import dot_aligned_rows
from ldfa._compute.simd import aligned
from ldfa._compute.threads import for_each_chunk
from ldfa._types import Array

LEAST_AXES = 50
NOISE_REMOVED = 0.95  # Removing all of it would leave nothing of a flat spectrum.
_ROUNDING = 1e-5  # Single precision loses this share of a squared length.
_FAR = 1e9  # New rows are held within this many times the training data's range.
_MOST_FITTED_ROWS = 10_000
_MOST_COVARIED = 1000  # Up to so many columns, their covariance is the quickest way to the axes.
_MOST_DENSIFIED_ENTRIES = 2**25


@reordering_kernel
def _scale(values: Array, centre: Array, scale: float, mean: Array, out: Array) -> Array:
    """Write the scaled rows to `out`, and return their squared distances from `mean`."""
    totals = np.empty(len(values))
    for i in range(len(values)):
        total = 0.0
        for j in range(len(centre)):
            out[i, j] = cell = np.float32(min(max((values[i, j] - centre[j]) / scale, -_FAR), _FAR))
            total += (cell - mean[j]) * (cell - mean[j])
        totals[i] = total
    return totals


@dataclass(frozen=True, eq=False)
class Projection:
    """Maps a row x to (x - centre) / scale, and then onto `axes` if any.

    Renaming a field changes the model format.
    """

    centre: Array
    scale: float
    axes: Array | None = None
    dtype: str = "float64"
    keeps_sparse: bool = False  # if so, the centre is zero
    mean: Array | None = None  # of the scaled rows that the axes were fitted on

    @classmethod
    def to_unit_range(cls, values: Array) -> Self:
        """Subtracts each column's median and divides by the widest range, which keeps shapes."""
        ranges = values.max(axis=0).astype(np.float64) - values.min(axis=0)
        thinned = values[:: max(1, len(values) // 1000)]
        return cls(np.median(thinned, axis=0).astype(np.float64), float(ranges.max()) or 1.0)

    @classmethod
    def to_principal_axes(
        cls, values: Any, n_components: int, seed: int, n_jobs: int | None = None
    ) -> Self:
        """Scales to a unit range, and takes wide data onto its leading axes, with less noise."""
        n_rows, n_features = values.shape
        count = max(LEAST_AXES, n_components)
        large = n_rows * n_features > _MOST_DENSIFIED_ENTRIES and min(values.shape) > count + 1
        if sparse.issparse(values) and large:
            what = f"The principal axes of {n_features:,} columns"
            check_memory(32 * count * n_features, what, "Drop the columns that are empty or rare.")
            scale = float(abs(values).max()) or 1.0
            axes, mean = _denoising_axes(values / scale, count, seed, n_jobs)
            return cls(np.zeros(n_features), scale, axes, "float32", keeps_sparse=True, mean=mean)
        values = densified(values)
        scaling = replace(cls.to_unit_range(values), dtype="float32")
        if n_features <= count:
            return scaling
        rows = np.sort(np.random.default_rng(seed).permutation(n_rows)[:_MOST_FITTED_ROWS])
        with np.errstate(invalid="ignore"):  # constant data is refused later, with a reason
            axes, mean = _denoising_axes(scaling.apply(values[rows], n_jobs), count, seed, n_jobs)
        return replace(scaling, axes=axes, mean=mean)

    def apply(self, values: Any, n_jobs: int | None = None) -> Array:
        """Dense rows, each the same to the last bit whatever rows come with it."""
        return self._project(values, n_jobs)[0]

    def with_residuals(self, values: Any, n_jobs: int | None = None) -> tuple[Array, Array | None]:
        """As `apply`, and how far each row lies off the principal axes, if there are any."""
        projected, total = self._project(values, n_jobs)
        if self.axes is None or self.mean is None:
            return projected, None
        along = np.square((projected - self.axes @ self.mean) / self.gains).sum(axis=1)
        return projected, np.sqrt(((1 - _ROUNDING) * total - along).clip(0))

    def _project(self, values: Any, n_jobs: int | None) -> tuple[Array, Array]:
        """The rows, and each one's squared distance from the mean."""
        mean = np.zeros(len(self.centre)) if self.mean is None else self.mean
        if self.keeps_sparse and self.axes is not None:
            rows = sparse.csr_array(values, dtype=np.float64).sorted_indices()
            projected = np.clip(rows @ self.axes.T / self.scale, -_FAR, _FAR).astype(self.dtype)
            rows.data = (rows.data / self.scale).clip(-_FAR, _FAR)
            return projected, rows.multiply(rows).sum(axis=1) - 2 * (rows @ mean) + mean @ mean
        width = len(self.centre if self.axes is None else self.axes)
        out = np.empty((values.shape[0], width), self.dtype)
        total = np.empty(values.shape[0])
        axes = None if self.axes is None else aligned(self.axes)

        def project(part: slice) -> None:
            if axes is None:
                out[part] = self._scaled(values[part])
                return
            given = np.ascontiguousarray(densified(values[part]))
            rows = aligned(np.zeros(given.shape, np.float32))
            total[part] = _scale(given, self.centre, self.scale, mean, rows)
            dot_aligned_rows(rows, axes, out[part])

        for_each_chunk(project, len(out), 2**17 // len(self.centre), n_jobs)
        return out, total

    @property
    def gains(self) -> Array | None:
        """The length of each principal axis."""
        if self.axes is None or self.mean is None:
            return None
        return np.linalg.norm(self.axes.astype(np.float64), axis=1)

    def as_if_left_out(
        self, points: Array, residuals: Array | None, chosen: Array
    ) -> tuple[Array, Array | None]:
        """The `chosen` training points and their residuals, had the axes been fitted without them.

        In wide data each row pulls the axes its own way, so lies further along them than new rows.
        """
        if residuals is None or self.axes is None or self.mean is None:
            return points[chosen], None
        centre = self.axes @ self.mean
        scores = (points[chosen] - centre) / self.gains
        scatter = len(points) * np.mean(scores**2, axis=0)
        shrunk = scores * (1 - residuals[chosen, None] ** 2 / (scatter + 1e-300)).clip(0)
        off_axes = residuals[chosen] ** 2 + (scores**2 - shrunk**2).sum(axis=1)
        return (shrunk * self.gains + centre).astype(points.dtype), np.sqrt(off_axes)

    def _scaled(self, values: Any) -> Array:
        dense = values.toarray() if sparse.issparse(values) else values
        scaled = dense - self.centre
        scaled /= self.scale
        return scaled.clip(-_FAR, _FAR, out=scaled).astype(self.dtype, copy=False)


def _scatter(values: Array, mean: Array, n_jobs: int | None) -> Array:
    """The sum of the centred rows' outer products, the same on any number of threads."""
    parts = {}

    def multiply(part: slice) -> None:
        centred = values[part] - mean
        parts[part.start] = centred.T @ centred

    for_each_chunk(multiply, len(values), _MOST_FITTED_ROWS // 4, n_jobs)
    return np.sum([parts[start] for start in sorted(parts)], axis=0)


def _denoising_axes(values: Any, count: int, seed: int, n_jobs: int | None) -> tuple[Array, Array]:
    """The principal axes and the mean. Each axis shrinks by the noise that the next one shows."""
    if min(values.shape) <= count + 1:
        mean = values.mean(axis=0)
        return np.linalg.svd(values - mean, full_matrices=False)[2], mean.astype(np.float64)
    if sparse.issparse(values) or values.shape[1] > min(_MOST_COVARIED, len(values) // 3):
        pca = PCA(count + 1, random_state=seed).fit(values)
        variances, axes, mean = pca.explained_variance_, pca.components_, pca.mean_
    else:
        mean = values.mean(axis=0)
        largest = values.shape[1] - 1 - count, values.shape[1] - 1
        variances, vectors = eigh(_scatter(values, mean, n_jobs), subset_by_index=largest)
        variances, axes = variances[::-1], vectors.T[::-1]
    variances = np.maximum(variances, 1e-30)
    gains = np.sqrt(1 - NOISE_REMOVED * variances[-1] / variances[:-1])
    return np.ascontiguousarray(axes[:-1] * gains[:, None], np.float32), mean.astype(np.float64)
