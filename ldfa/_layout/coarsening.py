"""Smaller graphs of the same shape, on which the broad arrangement is cheap to find."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ldfa._compute.kernels import kernel
from ldfa._types import Array

COARSEST = 4000  # Above so many samples, a coarser graph is laid out first.
GROUP = 8  # Up to so many samples become one.


@kernel
def _gather(starts: Array, others: Array, weights: Array, groups: Array) -> int:
    """Fill in `groups`, and return their number.

    Each free sample takes its strongest free neighbours. One with too few joins another group.
    """
    count = 0
    for i in range(len(groups)):
        if groups[i] >= 0:
            continue
        free = 0
        strongest = starts[i]
        for entry in range(starts[i], starts[i + 1]):
            if groups[others[entry]] < 0:
                free += 1
            if weights[entry] > weights[strongest]:
                strongest = entry
        if starts[i + 1] - starts[i] > 0 and free < GROUP // 2 and groups[others[strongest]] >= 0:
            groups[i] = groups[others[strongest]]
            continue
        groups[i] = count
        for _ in range(min(free, GROUP - 1)):
            best, weight = i, -1.0
            for entry in range(starts[i], starts[i + 1]):
                if groups[others[entry]] < 0 and weights[entry] > weight:
                    best, weight = others[entry], weights[entry]
            groups[best] = count
        count += 1
    return count


class Level(NamedTuple):
    graph: sparse.csr_array  # between groups of close samples
    groups: Array  # of each sample of the finer level

    def means(self, points: Array) -> Array:
        return (_members(self.groups) @ points) / np.bincount(self.groups)[:, None]


def members_of(groups: Array) -> sparse.csr_array:
    """A table with a row for each sample, and a one in the column of its group."""
    places = np.arange(len(groups) + 1, dtype=np.int32)
    return sparse.csr_array((np.ones(len(groups), np.float32), groups, places))


def _members(groups: Array) -> sparse.csr_array:
    return sparse.csr_array(members_of(groups).T)


def gathered(graph: sparse.csr_array) -> Level:
    """Groups of close samples, with the sums of the links between them and within them."""
    groups = np.full(graph.shape[0], -1, np.int32)
    count = _gather(graph.indptr, graph.indices, graph.data, groups)
    to_groups = graph.data, groups[graph.indices], graph.indptr
    return Level(_members(groups) @ sparse.csr_array(to_groups, (len(groups), count)), groups)


def _coarsened(graph: sparse.csr_array) -> Level:
    between, groups = gathered(graph)
    count = between.shape[0]
    between.data[between.indices == np.repeat(np.arange(count), np.diff(between.indptr))] = 0
    # Most links between groups are a single stray pair. Without them a step is quicker.
    between.data[between.data < 0.5 * np.median(between.data)] = 0
    between.eliminate_zeros()
    return Level(between * np.float32(count / (between.sum() or 1)), groups)


def coarser_levels(graph: sparse.csr_array) -> list[Level]:
    """Ever coarser levels, until one is small or no longer shrinks by half."""
    if graph.shape[0] <= COARSEST:
        return []
    level = _coarsened(graph)
    if level.graph.shape[0] > graph.shape[0] / 2:
        return []
    return [level, *coarser_levels(level.graph)]


def with_small_groups_tied(graph: sparse.csr_array, sizes: Array) -> sparse.csr_array:
    """Strengthen the links, as if no group held fewer samples than the mean.

    A group of a few samples has few links, and would otherwise pass for one beyond a gap.
    """
    factors = sparse.diags_array(np.maximum(1, sizes.mean() / sizes).astype(np.float32))
    return sparse.csr_array((factors @ graph).maximum(graph @ factors))
