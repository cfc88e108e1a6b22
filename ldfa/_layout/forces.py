"""The layout: the graph attracts, and all points repel one another with a heavy tail."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._compute.kernels import inner_kernel, kernel, reordering_kernel
from ldfa._compute.simd import LANES, aligned, load, multiply_add, plus_square, splat, store, totals
from ldfa._compute.threads import library_threads, progress_bar, thread_count
from ldfa._layout.eigenvectors import fix_signs
from ldfa._layout.long_range import Anchors, LongSprings
from ldfa._layout.repellers import choose_repeller
from ldfa._layout.repulsion import FEW_AXES
from ldfa._types import Array

MOMENTUM = 0.9
LEAST_SPREAD = 0.01


@inner_kernel
def _squared(value: float) -> float:
    """The square, always rounded. How Numba's `** 2` rounds depends on what it compiled first."""
    return value * value


@reordering_kernel
def attract(
    layout: Array,
    starts: Array,
    others: Array,
    weights: Array,
    first: int,
    pulls: Array,
    stiffness: Array,
) -> None:
    """For the rows from `first` on, write the sums of w q (y_j - y_i) and of w q."""
    one = np.float32(1)
    for row in range(len(pulls)):
        i = first + row
        total = np.float32(0)
        entries = range(np.uint64(starts[i]), np.uint64(starts[i + 1]))
        if layout.shape[1] == 2:
            pull_x = pull_y = np.float32(0)
            for entry in entries:
                j = np.uint64(others[entry])
                dx, dy = layout[j, 0] - layout[i, 0], layout[j, 1] - layout[i, 1]
                spring = weights[entry] / (one + dx * dx + dy * dy)
                total += spring
                pull_x, pull_y = pull_x + spring * dx, pull_y + spring * dy
            pulls[row, 0], pulls[row, 1] = pull_x, pull_y
        else:
            pulls[row] = 0
            for entry in entries:
                j = np.uint64(others[entry])
                spread = one
                for axis in range(layout.shape[1]):
                    spread += _squared(layout[j, axis] - layout[i, axis])
                spring = weights[entry] / spread
                total += spring
                for axis in range(layout.shape[1]):
                    pulls[row, axis] += spring * (layout[j, axis] - layout[i, axis])
        stiffness[row] = total


@reordering_kernel
def _attract_along_few_axes(
    padded: Array,
    starts: Array,
    others: Array,
    weights: Array,
    first: int,
    pulls: Array,
    stiffness: Array,
) -> None:
    """As `attract`, for an `aligned` layout, in which a point is a vector or a few."""
    sums = np.empty((1, padded.shape[1]), np.float32)
    springs = np.empty((1, len(padded) + LANES), np.float32)  # first, their squared lengths
    for row in range(len(pulls)):
        i = first + row
        start, last = starts[i], starts[i + 1] - 1
        for a in range(start, last + 1, 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            to_a = to_b = to_c = to_d = splat(0)
            for column in range(0, padded.shape[1], LANES):
                here = load(padded, i, column)
                to_a = plus_square(to_a, load(padded, others[np.uint64(a)], column) - here)
                to_b = plus_square(to_b, load(padded, others[np.uint64(b)], column) - here)
                to_c = plus_square(to_c, load(padded, others[np.uint64(c)], column) - here)
                to_d = plus_square(to_d, load(padded, others[np.uint64(d)], column) - here)
            store(springs, 0, a - start, totals(to_a, to_b, to_c, to_d))
        entries = range(np.uint64(start), np.uint64(last + 1))
        total = np.float32(0)
        for place, entry in enumerate(entries):
            springs[0, place] = weights[entry] / (np.float32(1) + springs[0, place])
            total += springs[0, place]
        for column in range(0, padded.shape[1], LANES):
            pull = splat(0)
            for place, entry in enumerate(entries):
                pull = multiply_add(load(padded, others[entry], column), springs[0, place], pull)
            store(sums, 0, column, pull)
        for axis in range(pulls.shape[1]):
            pulls[row, axis] = sums[0, axis] - total * padded[i, axis]
        stiffness[row] = total


@kernel
def _move(
    layout: Array,
    velocity: Array,
    pulls: Array,
    pushes: Array,
    stiffness: Array,
    balance: float,
    rate: float,
) -> None:
    """Take a step with momentum, divided by stiffness so that hubs and strays move alike."""
    momentum, weight = np.float32(MOMENTUM), np.float32(balance)
    for i in range(len(layout)):
        step = np.float32(rate) / (stiffness[i] + np.float32(0.1))
        for axis in range(layout.shape[1]):
            force = pulls[i, axis] + weight * pushes[i, axis]
            velocity[i, axis] = speed = momentum * velocity[i, axis] + step * force
            layout[i, axis] += speed


def _keep_from_collapsing(layout: Array, velocity: Array) -> None:
    """Recentre and regrow a layout that has shrunk, before float32 loses its arrangement."""
    if np.ptp(layout[:: len(layout) // 100 + 1], axis=0).max() > 1:
        return
    layout -= layout.mean(axis=0, dtype=np.float64)
    growth = max(1.0, LEAST_SPREAD / (float(layout.std()) + 1e-30))
    layout *= growth
    velocity -= velocity.mean(axis=0)
    velocity *= growth


@library_threads(1)
def principal_scores(points: Array, count: int) -> Array:
    centred = points - points.mean(axis=0, dtype=np.float64)
    return centred @ fix_signs(np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count])


@dataclass(frozen=True)
class Descent:
    """Steps down the cost of a layout, on the threads of `pool`."""

    seed: int
    pool: ThreadPoolExecutor | None
    bar: Any

    def run(
        self,
        graph: sparse.csr_array,
        start: Array,
        exaggerations: Array,
        springs: LongSprings | Anchors | None = None,
        settle: bool = False,
    ) -> Array:
        """Take a step at each of `exaggerations`. To `settle`, the last ones shrink.

        `graph` is symmetric, in single precision, with rows of mean sum one.
        """
        n_points = len(start)
        layout = np.array(start, np.float32, order="C")
        velocity, pulls, pushes = np.zeros((3, *layout.shape), np.float32)
        stiffness = np.empty(n_points, np.float32)
        edges = graph.indptr, graph.indices, graph.data
        is_detail = isinstance(springs, Anchors)
        repeller = choose_repeller(layout, self.seed, is_detail)
        padded = aligned(layout) if layout.shape[1] in FEW_AXES else None

        def pull(rows: slice) -> None:
            if padded is None:
                attract(layout, *edges, rows.start, pulls[rows], stiffness[rows])
            else:
                _attract_along_few_axes(padded, *edges, rows.start, pulls[rows], stiffness[rows])
            if springs:
                springs.pull(layout, rows, pulls)

        def pull_and_push(rows: slice) -> float:
            pull(rows)
            return repeller.push(rows, pushes)

        each = self.pool.map if self.pool and len(repeller.tasks) > 1 else map
        for step, strength in enumerate(exaggerations):
            rate = min(1, 2.5 * (1 - step / len(exaggerations))) if settle else 1
            if padded is not None:
                padded[:, : layout.shape[1]] = layout
            if springs:
                springs.prepare(layout)
            if step % repeller.steps_a_push == 0:
                repeller.prepare(step, settling=is_detail and rate < 0.7)
                total = sum(each(pull_and_push, repeller.tasks))
            else:
                list(each(pull, repeller.tasks))
            balance = n_points / max(strength * total, n_points / repeller.strongest)
            _move(layout, velocity, pulls, pushes, stiffness, float(balance), float(rate))
            if step % 10 == 0:
                _keep_from_collapsing(layout, velocity)
            self.bar.update()
        return layout - layout.mean(axis=0, dtype=np.float64)


@contextmanager
def descending(seed: int, n_jobs: int | None, verbose: bool) -> Iterator[Descent]:
    with (
        library_threads(1),
        ThreadPoolExecutor(thread_count(n_jobs)) as pool,
        progress_bar(None, "Laying out" if verbose else None) as bar,
    ):
        yield Descent(seed, pool if thread_count(n_jobs) > 1 else None, bar)
