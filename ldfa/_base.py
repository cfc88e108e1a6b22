"""What all estimators share: checking input, limiting threads, and keeping samples."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Self, TypeVar, cast

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ldfa._checks.data import as_matrix, checked_data, densified, warn_of_suspect_data
from ldfa._checks.parameters import check_count, check_jobs
from ldfa._compute.threads import library_threads
from ldfa._layout.misleading import warn_of_far_rows, warn_of_taken_axes
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.novelty import SCORED_NEIGHBOURS
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space import FeatureSpace, Matches, Space
from ldfa._types import Array

Method = TypeVar("Method", bound=Callable[..., Any])


def within_n_jobs(method: Method) -> Method:
    """Hold BLAS and OpenMP to the estimator's `n_jobs` threads while the method runs."""

    @wraps(method)
    def limited(self: Any, *arguments: Any, **named: Any) -> Any:
        check_jobs(self.n_jobs)
        with library_threads(self.n_jobs):
            return method(self, *arguments, **named)

    return cast(Method, limited)


class Embedder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer whose `fit` begins with `_training_data` and ends with `_fitted`.

    Subclasses are dataclasses, whose fields are their parameters.
    """

    n_components: int
    n_jobs: int | None = -1

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Array:
        """Fit, and return the embedding of X, of shape (n_samples, n_components)."""
        return self.fit(X, y, **options).embedding_.copy()

    def _training_data(self, X: Any, metric: str = "euclidean") -> Any:
        """X as a finite float array or CSR matrix, with its columns recorded."""
        check_count(self.n_components, "n_components")
        self.__dict__.pop("embedding_", None)  # a fit that fails must not leave half a model
        values = checked_data(self, X, reset=True)
        warn_of_suspect_data(X, values, metric)
        return values

    def _new_data(self, X: Any) -> Any:
        """As `_training_data`, with the columns checked against the fit's."""
        check_is_fitted(self)
        return checked_data(self, X, reset=False)

    def _require_rows(self, n_distinct: int, least: int = 3) -> None:
        least = max(least, self.n_components + 1)
        if n_distinct < least:
            raise ValueError(
                f"{type(self).__name__} with n_components={self.n_components} needs at least "
                f"{least} distinct rows, but got n_samples={n_distinct} once repeated rows are "
                f"counted as one (with n_features={self.n_features_in_})."
            )

    def _fitted(self, embedding: Array, remedy: str = "") -> Self:
        """Keep the embedding. `remedy` is the method's advice for a row that takes an axis."""
        self.embedding_ = embedding
        warn_of_taken_axes(embedding, remedy)
        return self

    @property
    def _n_features_out(self) -> int:
        return self.embedding_.shape[1]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "embedding_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class SpaceEmbedder(Embedder):
    """Keeps a space of any kind and its samples' coordinates, to place and to score new rows."""

    _space: Space
    _coordinates: Array

    @within_n_jobs
    def score_samples(self, X: Any) -> Array:
        """One number a row, lower for rows less like the training data.

        It is minus the row's mean distance to its five nearest training rows, in feature space,
        in units of what is typical among the training rows. An ordinary row scores about -1.
        """
        values = self._new_data(X)
        matches = self._space.search(values, SCORED_NEIGHBOURS, self.n_jobs)
        return -self._space.novelty(matches.distances)

    def _place(
        self, X: Any, count: int, place: Callable[[Array, Neighbours], Array] | None = None
    ) -> Array:
        """Coordinates for the rows of X, from their `count` nearest samples."""
        values = self._new_data(X)
        matches = self._space.search(values, count, self.n_jobs)
        warn_of_far_rows(self._space, matches)
        return self._placed(matches, count, place)

    def _placed(
        self, matches: Matches, count: int, place: Callable[[Array, Neighbours], Array] | None
    ) -> Array:
        """Coordinates for rows that have been matched. A row that equals a sample gets its place.

        `place` is given the other rows, projected, with their `count` nearest samples. Without
        `place`, each of them gets the coordinates of its nearest sample.
        """
        found = matches.found.first(count)
        placed = self._coordinates[found.indices[:, 0]]
        new = found.squared_distances[:, 0] > 0
        if place and new.any():
            placed[new] = place(matches.rows[new], found.of(new))
        return placed


class SampleEmbedder(SpaceEmbedder):
    """Keeps its distinct training rows as points, with Euclidean distances between them."""

    _space: FeatureSpace

    def _keep_samples(self, values: Any) -> tuple[Array, Array]:
        """Index the distinct rows, scaled to a unit range. Returns them, and each row's number."""
        values = densified(values)
        scaling = Projection.to_unit_range(values)
        self._space, first, inverse = FeatureSpace.build(values, scaling, self.n_jobs)
        self._require_rows(len(first))
        return self._space.samples, inverse

    def _fit_with_graph(self, X: Any, y: Any = None) -> NeighbourGraph:
        """Fit, and return the graph of the samples, which the estimator does not keep."""
        space = self.fit(X)._space
        rows = space.sample_of_each_row(as_matrix(X))
        return NeighbourGraph.build(space, space.samples, space.samples, rows)
