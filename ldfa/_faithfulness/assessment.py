"""How faithful a map is to its data, overall and row by row."""

from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from scipy.spatial import KDTree
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_array

from ldfa._checks import parameters as checks
from ldfa._checks.data import METRICS, checked_data
from ldfa._checks.forms import unmasked
from ldfa._compute.threads import for_each_chunk, library_threads, thread_count
from ldfa._faithfulness.distances import Features, distances_of, probable_neighbours
from ldfa._neighbours.exact import Neighbours, nearest
from ldfa._neighbours.index import random_ranks
from ldfa._neighbours.space_choice import space_for
from ldfa._types import Array, Seed

EXACT_SCORES_LIMIT = 5000  # Up to so many rows, every one is compared with every other.
SAMPLED_ROWS = 1000
NEIGHBOURS = 10
_PAIRS = 20_000


@dataclass(frozen=True, eq=False)
class Assessment:
    """What `assess` returns. Every score is 1 for a perfect map.

    Attributes
    ----------
    neighbors_kept : float
        The share of a row's nearest on the map that are also its nearest in the data.
    trustworthiness : float
        Falls with how far, in the data, the rows are that the map shows as near. Chance is 0.5.
    global_order : float
        The rank correlation between distances in the data and on the map. Chance is 0.
    neighbors_kept_by_row : ndarray of shape (n_samples,)
    faithfulness : ndarray of shape (n_samples,)
        The share of each row's nearest in the data that lie in its region of the map.
        It is near 0 for a row that is drawn in the wrong place.
    n_neighbors : int
        How many are a row's nearest.
    """

    neighbors_kept: float
    trustworthiness: float
    global_order: float
    neighbors_kept_by_row: Array = field(repr=False)
    faithfulness: Array = field(repr=False)
    n_neighbors: int


class Scores(NamedTuple):
    neighbors_kept: float
    trustworthiness: float
    global_order: float


def _kept(distances: Array, furthest_neighbour: Array) -> Array:
    """The share of each row's `distances` that are within its furthest true neighbour's."""
    return (np.isfinite(distances) & (distances <= furthest_neighbour)).mean(axis=1)


class Judge:
    """Compares a map with its data: all rows with all, or a sample of the rows with all."""

    def __init__(
        self,
        values: Any,
        coordinates: Array,
        metric: str = "euclidean",
        n_neighbors: int = NEIGHBOURS,
        seed: int = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.size, self.seed, self.n_jobs = len(coordinates), seed, n_jobs
        self.data, self.map = distances_of(values, metric), Features(coordinates)
        self.count = min(n_neighbors, (self.size - 1) // 2, self.data.known_neighbours)
        self.rng = np.random.default_rng(seed)
        self.exact = self.size <= EXACT_SCORES_LIMIT
        self.rows = np.arange(self.size)
        if not self.exact:
            self.rows = self.rng.permutation(self.size)[:SAMPLED_ROWS]
        self._compare()

    def _shown_near(self) -> Array:
        """Each judged row's nearest others on the map."""
        points = self.map.values
        ranks = random_ranks(self.size)
        if self.exact or points.shape[1] > 3:
            found = nearest(points[self.rows], points, self.count + 1, self.n_jobs, ranks).indices
        else:  # Shuffled, so that ties do not follow the rows' positions.
            tree = KDTree(points[ranks], balanced_tree=False)
            found = ranks[tree.query(points[self.rows], self.count + 1)[1]]
        self_last = np.argsort(found == self.rows[:, None], axis=1, kind="stable")
        return np.take_along_axis(found, self_last[:, :-1], axis=1)

    def _compare(self) -> None:
        """Measure each judged row against its neighbours, on the map and in the data."""
        self.shown = self._shown_near()
        self.near, self.ranks = np.empty(self.shown.shape, int), np.empty(self.shown.shape)
        self.kept = np.empty(len(self.rows))
        # Each row also gets some partners at random, for the global order.
        shape = len(self.rows), ceil(_PAIRS / len(self.rows))
        self.partners = (self.rows[:, None] + self.rng.integers(1, self.size, shape)) % self.size
        self.pair_distances = np.empty(shape)

        def compare(part: slice) -> None:
            block, rounding = self.data.block(self.rows[part])
            block[np.arange(len(block)), self.rows[part]] = np.inf
            self.near[part] = np.argpartition(block, self.count - 1, axis=1)[:, : self.count]
            to_near = np.take_along_axis(block, self.near[part], axis=1)
            to_shown = np.take_along_axis(block, self.shown[part], axis=1)
            self.pair_distances[part] = np.take_along_axis(block, self.partners[part], axis=1)
            self.kept[part] = _kept(to_shown, to_near.max(axis=1, keepdims=True) + rounding)
            if self.data.complete:
                self.ranks[part] = list(map(self._ranks, block, to_shown, rounding))

        for_each_chunk(compare, len(self.rows), 2**21 // self.size, self.n_jobs)

    def _ranks(self, distances: Array, shown: Array, rounding: Array) -> Array:
        """Where those shown stand among a row's distances. Ties share their middle place."""
        nearer = np.sort(distances[distances <= shown.max() + rounding])
        first = 1 + np.searchsorted(nearer, shown - rounding)
        last = np.searchsorted(nearer, shown + rounding, side="right")
        return np.where(first <= self.count, first, (first + last) / 2)

    def scores(self) -> Scores:
        if not self.data.complete:  # a graph does not say how far the other rows are
            return Scores(float(self.kept.mean()), np.nan, np.nan)
        # Venna and Kaski (2001)
        excess = (self.ranks - self.count).clip(0).mean()
        trustworthiness = 1 - 2 * excess / (2 * self.size - 3 * self.count - 1)
        points = self.map.values
        on_map = np.square(points[self.rows, None] - points[self.partners]).sum(axis=2).ravel()
        both_vary = np.ptp(on_map) != 0 and np.ptp(self.pair_distances) != 0
        order = stats.spearmanr(self.pair_distances.ravel(), on_map)[0] if both_vary else 0
        return Scores(float(self.kept.mean()), float(trustworthiness), float(order))

    def by_row(self) -> tuple[Array, Array]:
        """Each row's share of neighbours kept, and its faithfulness."""
        near, kept = (self.near, self.kept) if self.exact else self._probable_neighbours()
        known = np.isfinite(self.data.to_chosen(near)) & (near != np.arange(self.size)[:, None])
        radii = _region_radii(self.map.values, self.map.values, self.count, self.n_jobs)
        inside = known & (self.map.to_chosen(near) < radii[:, None])
        # Where the map stacks rows on one spot, regions are empty, and only `kept` can tell.
        return kept, np.maximum(kept, inside.sum(axis=1) / known.sum(axis=1).clip(1))

    def _probable_neighbours(self) -> tuple[Array, Array]:
        """Every row's nearest in the data, and the share kept, from approximate searches."""
        shown = probable_neighbours(self.map.values, self.count, self.seed, self.n_jobs)
        candidates = self.data.candidates(self.count, self.seed, self.n_jobs)
        distances = self.data.to_chosen(candidates)
        best = np.argsort(distances, axis=1)[:, : self.count]
        furthest = np.take_along_axis(distances, best[:, -1:], axis=1)
        kept = _kept(self.data.to_chosen(shown), furthest)
        return np.take_along_axis(candidates, best, axis=1), kept


def _region_radii(queries: Array, points: Array, count: int, n_jobs: int | None) -> Array:
    """The squared distance on the map within which each query has about 2 sqrt(N) points."""
    size = len(points)
    region = min(max(2 * count, round(2 * size**0.5)), (size - 1) // 2) + 2
    landmarks = points[random_ranks(size)[:EXACT_SCORES_LIMIT]]
    share = min(max(1, round(region * len(landmarks) / size)), size)
    search = partial(KDTree(landmarks).query, workers=thread_count(n_jobs))
    if size <= EXACT_SCORES_LIMIT:
        return np.square(queries - landmarks[search(queries, [share])[1][:, 0]]).sum(axis=1)
    # The radius changes slowly, so a query borrows its nearest landmark's, and adds the way there.
    apart, nearest = search(queries)
    chosen, place = np.unique(nearest, return_inverse=True)
    return search(landmarks[chosen], [share])[0][place, 0] ** 2 + apart**2


def placed_faithfully(placed: Array, coordinates: Array, found: Neighbours) -> Array:
    """The faithfulness of new rows, given their nearest among the samples at `coordinates`."""
    known = np.isfinite(found.squared_distances)
    on_map = np.square(placed[:, None] - coordinates[found.indices]).sum(axis=2)
    inside = on_map < _region_radii(placed, coordinates, found.indices.shape[1], -1)[:, None]
    return (known & inside).sum(axis=1) / known.sum(axis=1)


def assess(
    X: Any,
    coordinates: Any,
    *,
    n_neighbors: int = NEIGHBOURS,
    metric: str = "euclidean",
    n_jobs: int | None = -1,
    random_state: Seed = 0,
) -> Assessment:
    """Score how faithfully any method's map shows X.

    Up to 5,000 rows the neighbour scores are exact. Above that, the overall scores come from
    1,000 rows compared with all, and each row's scores from an approximate search.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix of shape (n_samples, n_features)
        The data as the method saw it, so after any scaling.
    coordinates : array of shape (n_samples, n_components)
    n_neighbors : int, default=10
        How many are a row's nearest. Fewer than half of the rows are used.
    metric : str, default="euclidean"
        As for `FastLDFA`. Of a sparse graph, trustworthiness and global order are NaN.
    n_jobs : int or None, default=-1
        Threads; -1 is all cores.
    random_state : int, RandomState or None, default=0
        Seeds the rows and pairs that are sampled.

    Returns
    -------
    Assessment
        With ``neighbors_kept``, ``trustworthiness`` and ``global_order``, and for each row
        ``neighbors_kept_by_row`` and ``faithfulness``.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from ldfa import assess
    >>> X = load_iris().data
    >>> assess(X, X[:, 2:]).trustworthiness > assess(X, X[:, :2]).trustworthiness
    True
    """
    checks.check_count(n_neighbors, "n_neighbors")
    checks.check_choice(metric, "metric", METRICS)
    checks.check_jobs(n_jobs)
    values = checked_data(FunctionTransformer(), X, reset=True)
    points = check_array(unmasked(coordinates), dtype=np.float64, input_name="coordinates")
    if values.shape[0] != len(points) or len(points) < 3:
        raise ValueError(
            f"X has {values.shape[0]:,} rows and coordinates has {len(points):,}. "
            "They must have the same rows, at least three."
        )
    checks.check_neighbour_work(n_neighbors, len(points))
    space_for(metric).check(values, metric)
    with library_threads(n_jobs):
        judge = Judge(values, points, metric, n_neighbors, checks.draw_seed(random_state), n_jobs)
        return Assessment(*judge.scores(), *judge.by_row(), judge.count)
