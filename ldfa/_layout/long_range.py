"""Weak springs: between distant points, to put clusters in order, or to where each point began."""

import numpy as np

from ldfa._compute.kernels import reordering_kernel
from ldfa._types import Array

AXES = 12  # So many principal components carry the long distances.
_SAMPLED_PAIRS = 2000
_STEPS_A_MEASUREMENT = 10


@reordering_kernel
def _pull(layout: Array, guide: Array, shift: int, line: Array, rows: Array, pulls: Array) -> None:
    """Tie each row to the one `shift` further on, at a length linear in their distance."""
    slope, intercept, stiffness = line[0], line[1], line[2]
    for i in range(rows[0], rows[1]):
        j = i + shift if i + shift < len(layout) else i + shift - len(layout)
        apart, length = np.float32(0), np.float32(1e-12)
        for axis in range(guide.shape[1]):
            apart += (guide[j, axis] - guide[i, axis]) * (guide[j, axis] - guide[i, axis])
        for axis in range(layout.shape[1]):
            length += (layout[j, axis] - layout[i, axis]) * (layout[j, axis] - layout[i, axis])
        rest = max(np.float32(0), intercept + slope * np.sqrt(apart))
        spring = stiffness * (np.float32(1) - rest / np.sqrt(length))
        for axis in range(layout.shape[1]):
            pulls[i, axis] += spring * (layout[j, axis] - layout[i, axis])


class LongSprings:
    """At each step, a spring from every point to another.

    Its rest length is the pair's distance in `guide`, moved to the map's mean and spread of
    distances. So the springs reorder the map without stretching it.
    """

    def __init__(self, guide: Array, strength: float, seed: int) -> None:
        self._strength = strength
        self._guide = np.ascontiguousarray(guide, np.float32)
        self._rng = np.random.default_rng(seed)
        first = self._rng.integers(len(guide), size=_SAMPLED_PAIRS)
        self._pairs = first, (first + self._rng.integers(1, len(guide), len(first))) % len(guide)
        self._apart = self._lengths(self._guide)
        self._steps = 0

    def _lengths(self, points: Array) -> Array:
        return np.linalg.norm(points[self._pairs[0]] - points[self._pairs[1]], axis=1)

    def prepare(self, layout: Array) -> None:
        if self._steps % _STEPS_A_MEASUREMENT == 0:
            lengths, apart = self._lengths(layout), self._apart
            # Points that are all equally far apart have no order to keep.
            slope = lengths.std() / (apart.std() + 1e-3 * apart.mean() + 1e-30)
            stiffness = 2 * self._strength / (1 + np.square(lengths).mean())
            self._line = np.array([slope, lengths.mean() - slope * apart.mean(), stiffness], "f4")
        self._shift = int(self._rng.integers(1, len(layout)))
        self._steps += 1

    def pull(self, layout: Array, rows: slice, pulls: Array) -> None:
        span = np.array([rows.start, rows.stop])
        _pull(layout, self._guide, self._shift, self._line, span, pulls)


class Anchors:
    """A spring from every point to where it began."""

    def __init__(self, start: Array, stiffness: float) -> None:
        self._start = np.asarray(start - start.mean(axis=0), np.float32)
        self._stiffness = np.float32(stiffness)

    def prepare(self, layout: Array) -> None:
        pass

    def pull(self, layout: Array, rows: slice, pulls: Array) -> None:
        pulls[rows] += self._stiffness * (self._start[rows] - layout[rows])
