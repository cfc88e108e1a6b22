"""Three ways to find the repulsion at each step of a layout, by its size and dimensions."""

from math import ceil

import numpy as np

from ldfa._compute.threads import chunks
from ldfa._layout import tree
from ldfa._layout.repulsion import FEW_AXES, repulsion
from ldfa._types import Array

ALL_PAIRS_LIMIT = 3000  # Up to so many points, all pairs repel.
ALL_PAIRS_LIMIT_IN_THE_PLANE = 800
GROUP = 512
_ROWS_A_TASK = 8192
_LARGE = 14_000  # Above so many points, rougher pushes give as good a map.
_OPENINGS, _LARGE_OPENINGS = (0.8, 0.6), (1.0, 0.7)  # Each pair is the coarse and the fine one.
_STEPS_A_TREE = 20  # In between, the nodes follow their points and only grow less compact.
_SPARE_WIDE_LEAVES = 512  # So many wide leaves cost less than a new tree.


class AllPairs:
    """Every point repels every other, in a single task."""

    strongest = 1e3  # The pushes may be scaled by at most this.
    steps_a_push = 1  # The pushes change slowly, so may serve for several steps.

    def __init__(self, layout: Array) -> None:
        self.layout = layout
        self.tasks = [slice(0, len(layout))]

    def prepare(self, step: int, settling: bool) -> None:
        """Do what all the tasks of a step share."""

    def push(self, task: slice, pushes: Array) -> float:
        """Write the pushes on this task's share of the points, and return their sum of q."""
        pushes[:], total = repulsion(self.layout)
        return total


class RandomGroups(AllPairs):
    """Points repel within groups of about GROUP, new at each step.

    The pushes and their total fall short of all pairs by the same factor, which cancels.
    """

    strongest = 0.3  # where points rarely meet, a meeting must not kick one out of its cluster

    def __init__(self, layout: Array, seed: int, is_detail: bool) -> None:
        size = len(layout)
        n_tasks = ceil(size / _ROWS_A_TASK)
        if layout.shape[1] in FEW_AXES:
            n_tasks += n_tasks % 2  # An even number keeps two cores busy.
            self.steps_a_push = 1 if is_detail else 2
        self.layout = layout
        self.tasks = chunks(size, ceil(size / n_tasks))
        self._order = np.arange(size)
        self._rng = np.random.default_rng(seed)

    def prepare(self, step: int, settling: bool) -> None:
        self._rng.shuffle(self._order)

    def push(self, task: slice, pushes: Array) -> float:
        total = 0.0
        for group in np.array_split(self._order[task], (task.stop - task.start) // GROUP):
            pushes[group], kernels = repulsion(self.layout.take(group, axis=0))
            total += kernels
        return total


class NearAndFar(AllPairs):
    """In the plane: exact from the points nearby, and from a tree's centroids beyond."""

    def __init__(self, layout: Array, is_detail: bool = True) -> None:
        size = len(layout)
        n_tasks = 2 * ceil(size / (2 * _ROWS_A_TASK))  # An even number keeps two cores busy.
        self.layout = layout
        self.tasks = chunks(size, tree.BUNCH * ceil(size / (n_tasks * tree.BUNCH)))
        self._tree = tree.empty_tree(size)
        self._order = np.arange(size, dtype=np.int32)
        self._sorted = np.empty_like(layout)
        self._most_wide = 0
        self._coarse, self._fine = _LARGE_OPENINGS if size > _LARGE else _OPENINGS
        if size > ALL_PAIRS_LIMIT:
            self.steps_a_push = 4 if size > _LARGE and not is_detail else 2

    def prepare(self, step: int, settling: bool) -> None:
        self._opening = self._fine if settling else self._coarse
        wide = self._follow_points()
        # When a leaf's points fly apart, the cost heads for that of all pairs.
        if step % _STEPS_A_TREE == 0 or wide > self._most_wide:
            capacity = len(self._tree) // 2 * tree.LEAF
            self._order = self._order[tree.tree_order(self._sorted, capacity)]
            self._most_wide = 2 * self._follow_points() + _SPARE_WIDE_LEAVES

    def _follow_points(self) -> int:
        """Fit the nodes to where their points are now, and count the wide leaves."""
        self.layout.take(self._order, axis=0, out=self._sorted, mode="clip")
        tree.summarise(self._sorted, self._tree)
        return tree.count_wide_leaves(self._tree, self._coarse)

    def push(self, task: slice, pushes: Array) -> float:
        return tree.repel(
            self._sorted, self._tree, self._opening, task.start, self._order[task], pushes
        )


def choose_repeller(layout: Array, seed: int, is_detail: bool) -> AllPairs:
    """The broad arrangement can do with rougher pushes than the detail."""
    size, n_axes = layout.shape
    if n_axes == 2 and size > ALL_PAIRS_LIMIT_IN_THE_PLANE:
        return NearAndFar(layout, is_detail)
    limit = 2 * GROUP if n_axes in FEW_AXES and not is_detail else ALL_PAIRS_LIMIT
    return AllPairs(layout) if size <= limit else RandomGroups(layout, seed, is_detail)
