"""FastLDFA: our method, not the paper's. It is described in docs/fast-ldfa.md."""

from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.utils import Tags, check_array

from ldfa._alignment import attraction
from ldfa._alignment.supervision import class_numbers, supervised
from ldfa._base import SpaceEmbedder, within_n_jobs
from ldfa._checks import parameters as checks
from ldfa._checks.data import BY_ANGLE, METRICS, unit_rows
from ldfa._checks.forms import unmasked
from ldfa._compute.stopwatch import Stopwatch
from ldfa._compute.threads import library_threads, showing_progress
from ldfa._layout.forces import descending
from ldfa._layout.placement import PLACING_NEIGHBOURS, place_among_neighbours, settle
from ldfa._layout.stages import Stages
from ldfa._neighbours.clumps import links_from_clumps
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.metrics import OF_AMOUNTS
from ldfa._neighbours.pairwise_spaces import PairwiseSpace
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space import FeatureSpace, Matches
from ldfa._neighbours.space_choice import space_for, space_from_fields
from ldfa._neighbours.unprojected import neighbours_twice
from ldfa._state import Storable
from ldfa._types import Array, Seed


class Graph(NamedTuple):
    """What the layout is made from. Its samples are in an order that keeps neighbours close."""

    attraction: sparse.csr_array
    found: Neighbours  # each sample's nearest others
    points: Array  # whose long distances the layout follows
    order: Array  # which of the distinct rows each sample is
    first: Array  # as `distinct_rows` gives them
    inverse: Array
    seed: int
    data: Any  # the samples as the space compares them


@dataclass(repr=False, eq=False)
class FastLDFA(Storable, SpaceEmbedder):
    """A neighbour embedding, for maps and for features.

    A sample is drawn to its nearest, and to the neighbours that rebuild it. All samples repel, and
    weak springs keep the long distances in order. Like `LDFA`, it joins local descriptions into one
    map and places new rows explicitly. Unlike it, it trains no auto-encoders.

    Parameters
    ----------
    n_components : int, default=2
        Output dimensions.
    n_neighbors : int, default=20
        Candidate neighbours of each sample, at least 2. Half as many are found on all features.
    metric : str, default="euclidean"
        Or "cosine", "correlation", "manhattan", "jaccard", "braycurtis" or "precomputed".
        With "precomputed", X holds distances: a square matrix, or a sparse graph of each row's
        nearest. ``transform`` then takes the distances from new rows to the training rows.
    init : "auto" or array of shape (n_samples, n_components), default="auto"
        Where the layout starts. An earlier map of much the same rows is kept, and only its detail
        is sorted anew. "auto" is principal components, whose long distances the map also follows.
    exaggeration : float or "auto", default="auto"
        Attraction over repulsion. More gives tighter clusters, less keeps more detail within
        them. "auto" is 2, and falls to 1 for a few dozen samples or for data with no gaps.
    supervision : float from 0 to 1, default=0
        How far the classes in `y` draw their rows together. At 0, `y` is ignored. A row whose label
        is -1, None, NaN or empty takes part as usual.
    n_jobs : int or None, default=-1
        Threads; -1 is all cores.
    random_state : int, RandomState or None, default=None
        Seeds the principal axes and the layout.
    verbose : bool, default=False
        Show progress bars, if standard error is a terminal.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
    n_neighbors_ : int
        The value used.
    timings_ : dict of float
        Seconds spent in each stage.

    References
    ----------
    The layout minimises the cost of L. van der Maaten and G. Hinton, "Visualizing Data using
    t-SNE", JMLR 9, 2008.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from ldfa import FastLDFA
    >>> X = load_digits().data
    >>> model = FastLDFA(random_state=0).fit(X[:200])
    >>> model.transform(X[200:205]).shape
    (5, 2)
    """

    _stored_as = "FastLDFA"
    _fitted_names = ("embedding_", "n_neighbors_", "timings_", "_space", "_coordinates")
    _parts: ClassVar = {"_space": space_from_fields}

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 20
    metric: str = "euclidean"
    init: Array | Literal["auto"] = "auto"
    exaggeration: float | Literal["auto"] = "auto"
    supervision: float = 0.0
    n_jobs: int | None = -1
    random_state: Seed = None
    verbose: bool = False

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the embedding of X, of shape (n_samples, n_features). `y` is for supervision."""
        self._fit(X, y)
        return self

    @within_n_jobs
    def _fit_with_graph(self, X: Any, y: Any = None) -> NeighbourGraph:
        """Fit, and return the graph of the samples, which the estimator does not keep."""
        graph = self._fit(X, y)
        back = np.argsort(graph.order)
        found = graph.found.renumbered(back)
        if not isinstance(self._space, FeatureSpace):
            points = graph.points[back]
            return NeighbourGraph.build(self._space, graph.data, points, graph.inverse, found)
        built = NeighbourGraph.build(self._space, graph.data, graph.data, graph.inverse, found)
        return replace(built, attraction=graph.attraction[back][:, back])

    def _fit(self, X: Any, y: Any) -> Graph:
        checks.check_count(self.n_neighbors, "n_neighbors", least=2)
        checks.check_choice(self.metric, "metric", METRICS)
        if self.exaggeration != "auto":
            checks.check_positive(self.exaggeration, "exaggeration")
        if not (isinstance(self.supervision, Real) and 0 <= float(self.supervision) <= 1):
            raise ValueError(f"supervision must be from 0 to 1, not {self.supervision!r}.")
        values = self._training_data(X, self.metric)
        watch = Stopwatch()
        checks.check_neighbour_work(self.n_neighbors, values.shape[0])
        kind = space_for(self.metric)
        kind.check(values, self.metric)
        start = self._checked_init(values.shape[0])
        classes = class_numbers(y, values.shape[0]) if self.supervision else None

        with showing_progress("Finding neighbours", self.verbose):
            if issubclass(kind, PairwiseSpace):
                graph = self._graph_of_distances(values, kind)
            else:
                graph = self._graph_of_features(values, watch)
        to_draw = graph
        if classes is not None:
            of_sample = np.full(len(graph.first), -1)
            np.maximum.at(of_sample, graph.inverse, classes)  # Any one copy's label will do.
            pulls = supervised(graph.attraction, of_sample[graph.order], self.supervision)
            to_draw = graph._replace(attraction=pulls)
        watch.lap("graph")
        layout = self._lay_out(to_draw, None if start is None else start[graph.first[graph.order]])
        self._coordinates = layout[np.argsort(graph.order)]
        watch.lap("layout")
        self.timings_ = watch.seconds
        self._fitted(self._coordinates[graph.inverse])
        return graph

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        """Let the layout's springs settle each row of X among its nearest training samples."""
        with showing_progress("Placing rows", self.verbose):
            return self._place(X, PLACING_NEIGHBOURS, self._settle)

    def _place_matched(self, values: Any, matches: Matches) -> Array:
        return self._placed(matches, PLACING_NEIGHBOURS, self._settle)

    def _checked_init(self, n_rows: int) -> Array | None:
        if isinstance(self.init, str):
            if self.init != "auto":
                raise ValueError(f"init must be 'auto' or an array, not {self.init!r}.")
            return None
        start = check_array(unmasked(self.init), dtype=np.float64, input_name="init")
        wanted = n_rows, self.n_components
        if start.shape != wanted:
            raise ValueError(
                f"init must have a row for each row of X and a column for each of n_components: "
                f"shape {wanted}, not {start.shape}."
            )
        return start

    def _count_neighbours(self, n_samples: int) -> int:
        self._require_rows(n_samples)
        self.n_neighbors_ = checks.usable_neighbours(self.n_neighbors, n_samples)
        return self.n_neighbors_

    def _graph_of_features(self, values: Any, watch: Stopwatch) -> Graph:
        cosine, centred = self.metric in BY_ANGLE, self.metric == "correlation"
        values = unit_rows(values, centred) if cosine else values
        seed = checks.draw_seed(self.random_state)
        with library_threads(1):  # the layout would magnify a difference in rounding
            projection = Projection.to_principal_axes(values, self.n_components, seed, self.n_jobs)
        watch.lap("principal axes")

        space, first, inverse = FeatureSpace.build(values, projection, self.n_jobs)
        count = self._count_neighbours(len(first))
        seed = checks.draw_seed(self.random_state)
        index = space.index.approximate_if_large(seed, self.n_jobs)
        self._space = replace(space, index=index, cosine=cosine, centred=centred)
        distinct = values if len(first) == values.shape[0] else values[first]
        found, nearest = neighbours_twice(distinct, projection, index, count, self.n_jobs)
        watch.lap("neighbours")

        # Renumbered, a sample's neighbours lie close to it in memory.
        order = index.local_order()
        points = index.points[order]
        found, nearest = found.renumbered(order), nearest.renumbered(order)
        clumps = links_from_clumps(points, found, self.n_jobs)
        pulls = attraction.for_layout(self._attraction(points, found, nearest), clumps)
        return Graph(pulls, found, points, order, first, inverse, seed, index.points)

    def _attraction(
        self, samples: Array, found: Neighbours, nearest: Neighbours
    ) -> sparse.csr_array:
        return attraction.from_features(samples, found, nearest, self.n_jobs)

    def _graph_of_distances(self, values: Any, kind: type[PairwiseSpace]) -> Graph:
        built = kind.build(values, self.metric, self._count_neighbours, self.n_jobs)
        self._space = built.space
        seed = checks.draw_seed(self.random_state)
        order = built.order
        points = built.space.pivot_points(built.data, seed, self.n_jobs)[order]
        found = built.found.renumbered(order)
        pulls = attraction.for_layout(attraction.from_distances(found, self.n_jobs))
        return Graph(pulls, found, points, order, built.first, built.inverse, seed, built.data)

    def _lay_out(self, graph: Graph, start: Array | None) -> Array:
        with descending(graph.seed, self.n_jobs, self.verbose) as descent:
            stages = Stages(
                graph.attraction,
                graph.found,
                graph.points,
                descent,
                self.n_components,
                exaggeration=None if self.exaggeration == "auto" else float(self.exaggeration),
                is_supervised=bool(self.supervision),
            )
            return stages.lay_out() if start is None else stages.lay_out_from(start)

    def _settle(self, rows: Array, found: Neighbours) -> Array:
        if not isinstance(self._space, FeatureSpace):
            weights = attraction.distance_weights(found, self.n_jobs)
            return settle(self._coordinates, found.indices, weights)
        return place_among_neighbours(
            rows, self._space.samples, self._coordinates, found.indices, self.n_jobs
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        takes_distances = not space_for(self.metric).has_features
        tags.input_tags.pairwise = takes_distances
        tags.input_tags.positive_only = takes_distances or self.metric in OF_AMOUNTS
        return tags
