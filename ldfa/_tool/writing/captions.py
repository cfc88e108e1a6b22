"""Where a cluster's name points, and where it can stand without covering another cluster or name.

Libraries that place labels treat all points alike. But a name reads best on top of its cluster if
that is large, and must stand beside it if it is small.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ldfa._tool.writing.picture import Picture
from ldfa._types import Array

_SAMPLED, _NEARBY = 400, 10
_CELL = 3  # The picture is ruled into cells of so many typographic points.
_MOST_COVERED = 0.2  # A name may cover this share of its own cluster.
_TRIED = 300  # Only the best so many places have their lines checked for crossings.
_CROSSING, _FORBIDDEN = 3, 1e6  # These costs are counted in cells of distance.


def anchors(picture: Picture) -> dict[str, Array]:
    """The point that each cluster's name refers to, for the largest cluster first.

    It is a row in the cluster's densest part, whose neighbours on the map are of that cluster.
    """
    points, clusters = picture.points, picture.clusters
    named = [n for n, name in picture.cluster_names.items() if name and n in clusters]
    if len(named) < 2:
        return {}
    plane = points / (np.ptp(points, axis=0) + 1e-300)
    tree = KDTree(plane)
    found = {}
    for members in sorted((np.flatnonzero(clusters == n) for n in named), key=len, reverse=True):
        number = clusters[members[0]]
        some = members[:: len(members) // _SAMPLED + 1]
        nearby = tree.query(plane[some], np.arange(min(_NEARBY, len(members))) + 1)[1]
        purity = np.mean(clusters[nearby] == number, axis=1)
        reach = KDTree(plane[some]).query(plane[some], [len(some) // 3 + 1])[0][:, 0]
        found[number] = points[some[np.argmin((reach + 1e-9) / (purity + 1e-3) ** 4)]]
    return found


class Place(NamedTuple):
    centre: Array
    needs_a_line: bool


class Board:
    """A grid that records where the rows, names and lines lie. Lengths are typographic points."""

    def __init__(self, size: Array, points: Array, clusters: Array) -> None:
        self._shape = tuple(np.ceil(size / _CELL).astype(int))
        self._clusters = clusters
        self._cells = (points // _CELL).astype(int).clip(0, np.subtract(self._shape, 1))
        self._names, self._lines = np.zeros((2, *self._shape), bool)

    def _covered_by(self, rows: Array) -> Array:
        grid = np.zeros(self._shape, bool)
        grid[tuple(self._cells[rows].T)] = True
        return ndimage.binary_dilation(grid)

    def _line(self, start: Array, end: Array) -> tuple[Array, ...]:
        steps = np.linspace(start, end, int(abs(end - start).max()) + 2)
        return tuple(steps.round().astype(int).clip(0, np.subtract(self._shape, 1)).T)

    def _offers(
        self, number: str, size: Array, anchor: Array
    ) -> Iterator[tuple[float, Array, bool]]:
        """The cost of each good place for a box of this size, and whether it is on the anchor."""
        cluster = self._covered_by(self._clusters == number)
        others = self._covered_by(self._clusters != number)

        def under_the_box(grid: Array, beyond: float) -> Array:
            mean = ndimage.uniform_filter(grid.astype(float), size, mode="constant", cval=beyond)
            return (mean * size.prod()).round()

        hidden = under_the_box(cluster, 0) / cluster.sum()
        centres = np.indices(self._shape).transpose(1, 2, 0)
        gaps = np.linalg.norm((abs(centres - anchor) - size / 2).clip(0), axis=2)
        costs = gaps + 0.1 * np.linalg.norm(centres - anchor, axis=2) + 200 * hidden
        costs[hidden > _MOST_COVERED] += _FORBIDDEN
        costs += _FORBIDDEN * under_the_box(others | self._names | self._lines, 1)
        # Only every fourth of the cheapest places is tried, so that they reach round the cluster.
        for place in np.argsort(costs, axis=None, kind="stable")[: 4 * _TRIED : 4]:
            if costs.flat[place] < _FORBIDDEN:
                centre = centres.reshape(-1, 2)[place]
                line = self._line(anchor, centre)
                names_and_lines = self._names[line].sum() + self._lines[line].sum()
                crossed = others[line].sum() + 10 * names_and_lines
                yield costs.flat[place] + _CROSSING * crossed, centre, bool(gaps.flat[place] == 0)

    def place(self, number: str, size: Array, anchor: Array) -> Place | None:
        """Take the best place for a name of this size, if there is any."""
        cells = 2 * np.ceil(size / _CELL / 2).astype(int) + 1  # odd, so that it has a centre
        anchor = anchor // _CELL
        offers = list(self._offers(number, cells, anchor))
        if not offers:
            return None
        _, centre, on_the_anchor = min(offers, key=lambda offer: offer[0])
        low, high = centre - cells // 2, centre + cells // 2 + 1
        self._names[low[0] : high[0], low[1] : high[1]] = True
        self._lines[self._line(anchor, centre)] = True
        return Place((centre + 0.5) * _CELL, not on_the_anchor)
