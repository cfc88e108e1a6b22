"""Where a cluster's name points, and where it can stand without covering another cluster or name.

Libraries that place labels treat all points alike. But a name reads best on top of its cluster if
that is large, and must stand beside it if it is small.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ldfa._tool.writing.picture import NO_CLUSTER, Picture
from ldfa._types import Array

_SAMPLED, _NEARBY = 100, 10
_CELL = 3  # The picture is ruled into cells of so many typographic points.
_MOST_COVERED = 0.2  # A name may cover this share of its own cluster.
_TRIED = 300  # Only so many of the best places have their lines checked for crossings.
_CROSSING, _FURTHEST = 3, 60  # These costs are counted in cells of distance.


def anchors(picture: Picture) -> dict[str, Array]:
    """The point that each cluster's name refers to, for the largest cluster first.

    It is a row in the cluster's densest part, whose neighbours on the map are of that cluster.
    """
    points = picture.points
    codes, numbers = pd.factorize(picture.clusters)
    named = np.flatnonzero(np.isin(numbers, list(picture.captions)))
    if len(named) < 2:
        return {}
    plane = points / (np.ptp(points, axis=0) + 1e-300)
    tree = KDTree(plane, balanced_tree=False)
    found = {}
    for members in sorted((np.flatnonzero(codes == n) for n in named), key=len, reverse=True):
        code = codes[members[0]]
        some = members[:: len(members) // _SAMPLED + 1]
        nearby = tree.query(plane[some], np.arange(min(_NEARBY, len(members))) + 1)[1]
        purity = np.mean(codes[nearby] == code, axis=1)
        reach = np.sort(cdist(plane[some], plane[some]))[:, len(some) // 3]
        found[numbers[code]] = points[some[np.argmin((reach + 1e-9) / (purity + 1e-3) ** 4)]]
    return found


class Place(NamedTuple):
    centre: Array
    needs_a_line: bool


class Board:
    """A grid that records where the rows, names and lines lie. Lengths are typographic points."""

    def __init__(self, size: Array, points: Array, clusters: Array) -> None:
        self._shape = tuple(np.ceil(size / _CELL).astype(int))
        cells = (points // _CELL).astype(int).clip(0, np.subtract(self._shape, 1))
        # Rows in no cluster may lie anywhere, so a name may cover them.
        self._clusters = {
            number: self._thickened(tuple(cells[clusters == number].T))
            for number in set(clusters) - {NO_CLUSTER}
        }
        self._crowding = np.sum(list(self._clusters.values()), axis=0)
        self._marks: dict[str, Array] = {}  # the cells under each cluster's name and line
        self._marked = np.zeros(self._shape, int)

    def _thickened(self, cells: tuple[Array, ...]) -> Array:
        """A grid of these cells and those beside them, between which no line can slip."""
        grid = np.zeros(self._shape, bool)
        grid[cells] = True
        return ndimage.binary_dilation(grid)

    def _line(self, start: Array, end: Array) -> tuple[Array, ...]:
        steps = np.linspace(start, end, int(abs(end - start).max()) + 2)
        return tuple(steps.round().astype(int).clip(0, np.subtract(self._shape, 1)).T)

    def _best(self, number: str, size: Array, anchor: Array) -> Array | None:
        """The centre of the nearest free box whose line meets no other line or name."""
        cluster = self._clusters[number]
        others = self._crowding > cluster
        marked = self._marked > self._marks.get(number, 0)

        def under_the_box(grid: Array, beyond: float) -> Array:
            mean = ndimage.uniform_filter(grid.astype(float), size, mode="constant", cval=beyond)
            return (mean * size.prod()).round()

        hidden = under_the_box(cluster, 0) / cluster.sum()
        centres = np.argwhere((hidden <= _MOST_COVERED) & (under_the_box(others | marked, 1) == 0))
        offsets = abs(centres - anchor)
        gaps = np.hypot(*(offsets - size / 2).clip(0).T)
        costs = gaps + 0.1 * np.hypot(*offsets.T) + 200 * hidden[tuple(centres.T)]
        best, least = None, _FURTHEST
        # Only every fourth of the cheapest places is tried, so that they reach round the cluster.
        for place in np.argsort(costs, kind="stable")[: 4 * _TRIED : 4]:
            if costs[place] >= least:
                break
            line = self._line(anchor, centres[place])
            cost = costs[place] + _CROSSING * others[line].sum()
            if cost < least and not marked[line].any():
                best, least = centres[place], cost
        return best

    def place(self, number: str, size: Array, anchor: Array) -> Place | None:
        """Move the cluster's name to the best place for this size, if there is any."""
        cells = 2 * np.ceil(size / _CELL / 2).astype(int) + 1  # odd, so that it has a centre
        anchor = anchor // _CELL
        centre = self._best(number, cells, anchor)
        if centre is None:
            return None
        low, high = centre - cells // 2, centre + cells // 2 + 1
        marks = self._thickened(self._line(anchor, centre))
        marks[low[0] : high[0], low[1] : high[1]] = True
        self._marked = self._marked + marks - self._marks.get(number, 0)
        self._marks[number] = marks
        return Place((centre + 0.5) * _CELL, bool((abs(centre - anchor) > cells / 2).any()))
