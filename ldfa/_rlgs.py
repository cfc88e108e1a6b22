"""RLGS: a linear map learnt from local and global structure. Derived in docs/method.md."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np

from ldfa._base import SampleEmbedder, within_n_jobs
from ldfa._checks import parameters as checks
from ldfa._checks.data import densified
from ldfa._compute.memory import check_memory
from ldfa._compute.rowwise import rowwise_product
from ldfa._layout.linear import solve_rlgs
from ldfa._layout.misleading import warn_of_far_rows
from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.novelty import SCORED_NEIGHBOURS
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space import FeatureSpace, Matches, distinct_rows
from ldfa._state import Storable
from ldfa._types import Array

MAX_SAMPLES = 10_000
_SCALE_NEIGHBOURS = 5


def _check_size(n_rows: int) -> None:
    way_out = "Fit it on a sample and transform the rest, or use FastLDFA."
    if n_rows > MAX_SAMPLES:
        raise ValueError(
            f"RLGS builds an N x N matrix and takes at most {MAX_SAMPLES:,} rows, not "
            f"{n_rows:,}. {way_out}"
        )
    check_memory(18 * n_rows**2, f"RLGS on {n_rows:,} rows", way_out)


@dataclass(repr=False, eq=False)
class RLGS(Storable, SampleEmbedder):
    """Robust dimensionality reduction with local and global structure (Lu and Yuan 2014).

    A linear map, in closed form, with no neighbour count to choose. It builds matrices of
    n_samples x n_samples, so it refuses more than 10,000 rows.

    Parameters
    ----------
    n_components : int, default=2
        Output dimensions.
    mu : float, default=1.0
        How closely the embedding must be a linear function of the data.
    gamma : float, default=1.0
        The penalty on the map's weights, with the data measured in units of sigma.
    sigma : float or "auto", default="auto"
        The width of the Gaussian weights, in the data's units. "auto" is the root mean squared
        distance from a distinct row to its five nearest.
    sigma_scale : float, default=1.0
        Multiplies `sigma`, to move relative to the automatic value.
    n_jobs : int or None, default=-1
        Threads; -1 is all cores.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
    components_ : ndarray of shape (n_components, n_features)
    mean_ : ndarray of shape (n_features,)
    offset_ : ndarray of shape (n_components,)
        A row x maps to ``(x - mean_) @ components_.T + offset_``.
    sigma_ : float
        The width used.

    References
    ----------
    Lu and Yuan, Neurocomputing, 2014. docs/method.md derives the solution from their objective.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from ldfa import RLGS
    >>> X = load_digits().data
    >>> RLGS(10).fit(X[:200]).components_.shape
    (10, 64)
    """

    _stored_as = "RLGS"
    _fitted_names = (
        "embedding_",
        "components_",
        "mean_",
        "offset_",
        "sigma_",
        "_space",
        "_coordinates",
    )
    _parts: ClassVar = {"_space": FeatureSpace.from_fields}

    n_components: int = 2
    _: KW_ONLY
    mu: float = 1.0
    gamma: float = 1.0
    sigma: float | Literal["auto"] = "auto"
    sigma_scale: float = 1.0
    n_jobs: int | None = -1

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the linear map from X, of shape (n_samples, n_features). `y` is ignored."""
        for name in ("mu", "gamma", "sigma_scale"):
            checks.check_positive(getattr(self, name), name)
        if self.sigma != "auto":
            checks.check_positive(self.sigma, "sigma")
        values = self._training_data(X)
        _check_size(values.shape[0])
        values = densified(values)
        distinct = values[distinct_rows(values)[0]]
        self._require_rows(len(distinct), least=2)

        sigma = self._typical_distance(distinct) if self.sigma == "auto" else self.sigma
        self.sigma_ = float(sigma * self.sigma_scale)
        self.mean_ = values.mean(axis=0, dtype=np.float64)
        centred = (values - self.mean_) / self.sigma_
        targets, weights = solve_rlgs(centred, self.n_components, self.mu, self.gamma)
        self.components_ = np.ascontiguousarray(weights.T / self.sigma_)
        self.offset_ = targets.mean(axis=0)
        coordinates = self._mapped(values)

        # The rows are kept only to say how far new ones lie from them.
        projection = Projection.to_principal_axes(values, n_components=1, seed=0)
        self._space, first, _ = FeatureSpace.build(values, projection, self.n_jobs)
        self._coordinates = coordinates[first]
        return self._fitted(coordinates)

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        """Apply the linear map to the rows of X."""
        values = densified(self._new_data(X))
        warn_of_far_rows(self._space, self._space.search(values, SCORED_NEIGHBOURS, self.n_jobs))
        return self._mapped(values)

    def _place_matched(self, values: Any, matches: Matches) -> Array:
        return self._mapped(densified(values))

    def _typical_distance(self, distinct: Array) -> float:
        scaling = Projection.to_unit_range(distinct)
        count = min(_SCALE_NEIGHBOURS, len(distinct) - 1)
        found = self_and_nearest(scaling.apply(distinct), count, self.n_jobs)
        return scaling.scale * float(np.sqrt(found.squared_distances[:, 1:].mean()))

    def _mapped(self, values: Array) -> Array:
        return rowwise_product(values - self.mean_, self.components_, self.n_jobs) + self.offset_
