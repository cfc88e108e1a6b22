"""Neighbours by a distance that no projection keeps, without comparing all pairs.

A row's distances to some landmarks give it rough Euclidean coordinates, which the usual index can
search. From the samples found there, a walk follows the links between neighbours and measures the
true distances, for as long as it finds nearer samples. Rough coordinates miss rare words, so a
sparse row also starts from the samples that share its rarest columns.
"""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._compute.kernels import kernel
from ldfa._compute.rowwise import rowwise_product
from ldfa._compute.threads import for_each_chunk, library_threads
from ldfa._neighbours import metrics
from ldfa._neighbours.exact import Neighbours, enter
from ldfa._neighbours.index import NeighbourIndex, random_ranks
from ldfa._neighbours.metrics import Rows, measure, spread, wipe
from ldfa._types import Array

ALL_PAIRS_LIMIT = 2000  # Up to so many samples, a row is compared with every one.
_LANDMARKS, _AXES = 64, 32
_FAR = 1e9  # Distances to landmarks are held within this many times the usual.
_LINKS = 20  # A sample is linked to so many of its nearest, and to as many that choose it.
_STARTS = 32
_SHARERS, _READ_CELLS = 64, 6000
_TRIED_ROWS, _LEAST_GAIN, _MOST_ROUNDS = 256, 0.02, 8
_ROWS_A_TASK = 256


@kernel
def _links_both_ways(nearest: Array) -> Array:
    """Each sample's nearest, then those that rank it highest. Spare places hold the sample."""
    size, count = nearest.shape
    links = np.empty((size, 2 * count), np.int64)
    for sample in range(size):
        for place in range(count):
            links[sample, place], links[sample, count + place] = nearest[sample, place], sample
    n_links = np.full(size, count)
    for place in range(count):
        for sample in range(size):
            chosen = nearest[sample, place]
            if n_links[chosen] < 2 * count:
                links[chosen, n_links[chosen]] = sample
                n_links[chosen] += 1
    return links


@kernel
def _new_links(links: Array, earlier: Array) -> Array:
    """The `links`, where the sample itself takes the place of those that it had `earlier`."""
    new = links.copy()
    for sample in range(len(links)):
        for place in range(links.shape[1]):
            repeats = 0
            for other in range(earlier.shape[1]):
                repeats += earlier[sample, other] == links[sample, place]
            if repeats:
                new[sample, place] = sample
    return new


@kernel
def _share_rare_columns(
    rows: Rows, which: Array, by_column: tuple[Array, Array], sizes: Array, found: Array
) -> None:
    """Write to `found` the samples that, for their sizes, have most of a row's rarest columns."""
    column_starts, holders = by_column
    shared, met = np.zeros(len(sizes)), np.empty(_READ_CELLS, np.int64)
    scores = np.empty(found.shape[1])
    for place, row in enumerate(which):
        columns = rows.columns[rows.starts[row] : rows.starts[row + 1]]
        n_met, n_read = 0, 0
        for column in columns[np.argsort(column_starts[columns + 1] - column_starts[columns])]:
            stop = min(column_starts[column + 1], column_starts[column] + _READ_CELLS - n_read)
            for sample in holders[column_starts[column] : stop]:
                met[n_met] = sample
                n_met += shared[sample] == 0
                shared[sample] += 1
            n_read += stop - column_starts[column]
        scores[:] = 0
        best = found[place]
        for sample in met[:n_met]:
            score = -shared[sample] / (len(columns) + sizes[sample])
            if score < scores[-1]:
                enter(best, scores, sizes, sample, score)
            shared[sample] = 0


@kernel
def _walk(
    rows: Rows,
    which: Array,
    starts: Array,
    graph: tuple[Rows, Array, Array, Array],
    found: tuple[Array, Array],
) -> None:
    """Enter each row's `starts` among its nearest, and then all that its nearest are linked to."""
    samples, links, links_of_starts, ranks = graph
    cells = np.zeros(rows.width, rows.cells.dtype)
    measured_for, followed_for = np.full(len(ranks), -1), np.full(len(ranks), -1)
    started_for = np.full(len(ranks), -1)
    most = max(starts.shape[1], links.shape[1])
    unmeasured, apart = np.empty(most, np.int64), np.empty(most)
    for place, row in enumerate(which):
        offset = spread(rows, row, cells)
        indices, distances = found[0][place], found[1][place]
        candidates = starts[place]
        for sample in candidates:
            started_for[sample] = place
        while True:
            count = 0
            for sample in candidates:  # Each is written, as a branch would be slower.
                unmeasured[count] = sample
                count += measured_for[sample] != place
                measured_for[sample] = place
            measure(cells, offset, rows.totals[row], samples, unmeasured[:count], apart)
            for slot in range(count):
                if apart[slot] <= distances[-1]:
                    enter(indices, distances, ranks, unmeasured[slot], apart[slot])
            slot = 0
            while slot < len(indices) and followed_for[indices[slot]] == place:
                slot += 1
            if slot == len(indices):
                break
            nearest = indices[slot]
            followed_for[nearest] = place
            candidates = (links_of_starts if started_for[nearest] == place else links)[nearest]
        wipe(rows, row, cells)


class MetricIndex:
    """Searches some `comparable` samples. It depends on nothing else, so need not be stored.

    Within this class, `Neighbours` hold distances that are not yet squared.
    """

    def __init__(
        self, samples: Any, metric: str, unit: float, n_jobs: int | None, is_exact: bool = False
    ) -> None:
        self._metric, self._unit = metric, unit
        self._samples = Rows.of(samples, metric)
        self._ranks = random_ranks(samples.shape[0])
        self._links = np.empty((samples.shape[0], 0), np.int64)
        self._rough: NeighbourIndex | None = None
        self.local_order = np.arange(samples.shape[0])  # in which close samples are together
        if samples.shape[0] > ALL_PAIRS_LIMIT and not is_exact:
            self._choose_landmarks(samples[self._ranks[:_LANDMARKS]])
            points = self._rough_points(self._samples, n_jobs)
            self._rough = NeighbourIndex.build(points).with_cells(0, n_jobs)
            self.local_order = self._rough.local_order()
            starts = self._rough.self_and_nearest(_STARTS, n_jobs).indices
            if sparse.issparse(samples):
                self._by_column, self._sizes = samples.tocsc(), np.diff(self._samples.starts)
            self._link(self._with_sharers(self._samples, starts, n_jobs), n_jobs)

    def query(self, rows: Any, count: int, n_jobs: int | None) -> Neighbours:
        """The `count` samples nearest to each `comparable` row, whatever the other rows are."""
        queries = Rows.of(rows, self._metric)
        order = np.arange(rows.shape[0])
        starts = np.broadcast_to(self._ranks, (len(order), len(self._ranks)))
        if self._rough is not None:
            points = self._rough_points(queries, n_jobs)
            starts = self._rough.query(points, max(count, _STARTS), n_jobs).indices
            order = np.argsort(self._rough.cells[starts[:, 0]])  # type: ignore[index]
            starts = self._with_sharers(queries, starts, n_jobs)
        kept = min(max(count, _STARTS), len(self._ranks))  # With few, a walk would end too soon.
        return self._squared(
            self._walked(queries, order, starts, self._links, kept, n_jobs).first(count)
        )

    def nearest_others(self, samples: Any, count: int, n_jobs: int | None) -> Neighbours:
        """The `count` others nearest to each of the index's `samples`."""
        if self._rough is None or count > _LINKS:
            found = self.query(samples, count + 1, n_jobs)
        else:
            found = self._squared(self._nearest)
        return found.without(np.arange(len(self._ranks))).first(count)

    def _squared(self, found: Neighbours) -> Neighbours:
        return Neighbours(found.indices, np.square(found.squared_distances / self._unit))

    @library_threads(1)
    def _choose_landmarks(self, rows: Any) -> None:
        """Find the axes of classical scaling, with the distances taken for squared ones."""
        self._landmarks = Rows.of(rows, self._metric)
        among = metrics.between(self._landmarks, np.arange(rows.shape[0]), self._landmarks)
        self._usual = np.median(among) or 1.0
        among = (among / self._usual).clip(max=_FAR)
        self._means = among.mean(axis=0)
        values, vectors = np.linalg.eigh(self._means + self._means[:, None] - among - among.mean())
        self._axes = (vectors / np.sqrt(values.clip(1e-3))).T[-_AXES:]

    def _rough_points(self, rows: Rows, n_jobs: int | None) -> Array:
        apart = metrics.from_all(rows, self._landmarks, n_jobs) / self._usual
        centred = apart.clip(max=_FAR) - self._means
        return rowwise_product(centred, self._axes, n_jobs).astype(np.float32)

    def _with_sharers(self, rows: Rows, starts: Array, n_jobs: int | None) -> Array:
        """The `starts` of all the rows, and for sparse ones those that share their rare columns."""
        if not rows.is_sparse:
            return starts
        every, sharers = np.arange(len(starts)), np.repeat(starts[:, :1], _SHARERS, axis=1)
        by_column = self._by_column.indptr, self._by_column.indices

        def find(part: slice) -> None:
            _share_rare_columns(rows, every[part], by_column, self._sizes, sharers[part])

        for_each_chunk(find, len(every), _ROWS_A_TASK, n_jobs)
        return np.hstack([starts, sharers])

    def _link(self, starts: Array, n_jobs: int | None) -> None:
        """Link the samples, and walk from each until a trial shows that little would be gained."""
        tried = self._ranks[:_TRIED_ROWS]
        walk = partial(self._walked, self._samples, count=_LINKS + 1, n_jobs=n_jobs)
        unfollowed = self._links
        for _ in range(_MOST_ROUNDS):
            self._nearest = walk(self.local_order, starts, unfollowed)
            starts = self._nearest.indices
            links = _links_both_ways(np.ascontiguousarray(starts[:, 1:]))
            # A walk has followed the earlier links of all that it ended with.
            unfollowed = _new_links(links, self._links)
            self._links = links
            trial = walk(tried, starts, unfollowed).of(tried)
            lost = self._nearest.squared_distances[tried] > trial.squared_distances[:, -1:]
            if lost.mean() < _LEAST_GAIN:
                break

    def _walked(
        self,
        rows: Rows,
        which: Array,
        starts: Array,
        links_of_starts: Array,
        count: int,
        n_jobs: int | None,
    ) -> Neighbours:
        """The nearest that walks from their `starts` find. Only the rows `which` are filled in."""
        found = Neighbours.empty(len(starts), count)
        graph = self._samples, self._links, links_of_starts, self._ranks

        def walk(part: slice) -> None:
            some = which[part]
            nearest = np.tile(np.arange(count), (len(some), 1)), np.full((len(some), count), np.inf)
            _walk(rows, some, np.ascontiguousarray(starts[some]), graph, nearest)
            found.put(some, Neighbours(*nearest))

        for_each_chunk(walk, len(which), _ROWS_A_TASK, n_jobs)
        return found
