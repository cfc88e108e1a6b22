"""Repulsion in the plane for many points: exact from those nearby, and by centroids from afar.

The points are kept in the order of a k-d tree, whose nodes are runs of that order. Node 1 holds all
of them, and node n has the children 2n and 2n + 1.
"""

import numpy as np

from ldfa._compute.kernels import inner_kernel, kernel, reordering_kernel
from ldfa._types import Array

LEAF = 8
BUNCH = 32  # So many points share one list of what pushes them.
_SMOOTH = 0.1  # The kernel hardly changes over this squared distance.
_X, _Y, _MASS, _SQUARED_RADIUS, _LEFT, _RIGHT, _BOTTOM, _TOP = range(8)


def empty_tree(n_points: int) -> Array:
    n_leaves = 1 << int(np.ceil(np.log2(max(1, n_points / LEAF))))
    return np.zeros((2 * n_leaves, 8), np.float32)


@inner_kernel
def _split(keys: Array, order: Array, spare: Array, low: int, high: int, cut: int) -> None:
    """Put the `cut - low` lowest keys first. It selects without branching on the keys."""
    while high - low > 1:
        a, b, c = keys[order[low]], keys[order[(low + high) // 2]], keys[order[high - 1]]
        pivot = max(min(a, b), min(max(a, b), c))  # the median of the three
        below, above = low, 0
        for place in range(low, high):
            point = order[place]
            order[below] = spare[above] = point
            lower = keys[point] < pivot
            below, above = below + lower, above + (not lower)
        equal = below
        if below == low:  # the pivot is the least, and may be shared by many
            others = 0
            for place in range(above):
                point = spare[place]
                order[equal] = spare[others] = point
                higher = keys[point] > pivot
                equal, others = equal + (not higher), others + higher
            above = others
        for place in range(above):
            order[equal + place] = spare[place]
        if cut < below:
            high = below
        elif cut > equal:
            low = equal
        else:
            return


@kernel
def tree_order(layout: Array, span: int) -> Array:
    """The order that makes each node's points a compact patch. `span` is the root's capacity."""
    order, spare = np.arange(len(layout), dtype=np.int32), np.empty(len(layout), np.int32)
    axes = np.ascontiguousarray(layout.T)
    while span > LEAF:
        for low in range(0, len(order) - span // 2, span):
            high = min(low + span, len(order))
            left = bottom = np.float32(np.inf)
            right = top = -left
            for place in range(low, high, 1 + span // 64):
                x, y = axes[0, order[place]], axes[1, order[place]]
                left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
            widest = axes[0] if right - left > top - bottom else axes[1]
            _split(widest, order, spare, low, high, low + span // 2)
        span //= 2
    return order


@reordering_kernel
def summarise(layout: Array, tree: Array) -> None:
    """Fill in each node's centroid, count, box and radius."""
    n_leaves = len(tree) // 2
    for node in range(len(tree) - 1, 0, -1):
        x = y = mass = np.float32(0)
        left = bottom = np.float32(1e30)
        right = top = -left
        if node >= n_leaves:
            first = (node - n_leaves) * LEAF
            for i in range(first, min(first + LEAF, len(layout))):
                x, y, mass = x + layout[i, 0], y + layout[i, 1], mass + np.float32(1)
                left, right = min(left, layout[i, 0]), max(right, layout[i, 0])
                bottom, top = min(bottom, layout[i, 1]), max(top, layout[i, 1])
        else:
            for child in (2 * node, 2 * node + 1):
                count = tree[child, _MASS]
                if count:
                    x, y = x + count * tree[child, _X], y + count * tree[child, _Y]
                    mass += count
                    left, right = min(left, tree[child, _LEFT]), max(right, tree[child, _RIGHT])
                    bottom, top = min(bottom, tree[child, _BOTTOM]), max(top, tree[child, _TOP])
        if mass:
            x, y = x / mass, y / mass
            wide, tall = max(right - x, x - left), max(top - y, y - bottom)
            tree[node, _X], tree[node, _Y], tree[node, _MASS] = x, y, mass
            tree[node, _SQUARED_RADIUS] = wide * wide + tall * tall
            tree[node, _LEFT], tree[node, _RIGHT] = left, right
            tree[node, _BOTTOM], tree[node, _TOP] = bottom, top


def count_wide_leaves(tree: Array, opening: float) -> int:
    """How many leaves span so much of the map that most points must open them."""
    widest = max(opening**2 * _SMOOTH, tree[1, _SQUARED_RADIUS] / 100)
    return int(np.count_nonzero(tree[len(tree) // 2 :, _SQUARED_RADIUS] > widest))


@inner_kernel
def _gather(
    layout: Array, tree: Array, bunch: int, squared_opening: float, queue: Array, sources: Array
) -> int:
    """List the centroids and points that push the node `bunch`. Returns how many there are."""
    n_leaves = len(tree) // 2
    zero, opening = np.float32(0), np.float32(squared_opening)
    left, right = tree[bunch, _LEFT], tree[bunch, _RIGHT]
    bottom, top = tree[bunch, _BOTTOM], tree[bunch, _TOP]
    queue[0] = 1  # the root
    head, tail = 0, 1
    count = 0
    while head < tail:
        node = np.uint64(queue[head])
        head += 1
        x, y, mass = tree[node, _X], tree[node, _Y], tree[node, _MASS]
        dx, dy = max(zero, left - x, x - right), max(zero, bottom - y, y - top)
        far = tree[node, _SQUARED_RADIUS] < opening * (dx * dx + dy * dy + np.float32(_SMOOTH))
        if node >= n_leaves and not far:
            first = (int(node) - n_leaves) * LEAF
            for i in range(first, first + int(mass)):
                sources[0, count], sources[1, count] = layout[i, 0], layout[i, 1]
                sources[2, count] = 1
                count += 1
        else:  # both outcomes are written, so that neither is a branch
            sources[0, count], sources[1, count], sources[2, count] = x, y, mass
            queue[tail], queue[tail + 1] = 2 * int(node), 2 * int(node) + 1
            count, tail = count + far, tail + 2 * (not far)
    return count


@reordering_kernel
def repel(
    layout: Array, tree: Array, opening: float, first: int, places: Array, pushes: Array
) -> float:
    """As `repulsion`, for the points from `first` on, whose pushes go to `places`.

    A node's centroid stands for it if its radius is under `opening` times its distance.
    """
    queue = np.empty(len(tree) + 2, np.int32)
    sources = np.empty((3, len(layout) + 64), np.float32)
    xs, ys, masses = sources[0], sources[1], sources[2]
    total = -float(len(places))  # This cancels each point's q of 1 with itself.
    for start in range(first, first + len(places), BUNCH):
        bunch = (len(tree) // 2 + start // LEAF) // (BUNCH // LEAF)
        count = _gather(layout, tree, bunch, opening * opening, queue, sources)
        padded = (count + 31) // 32 * 32  # whole vectors
        for j in range(count, padded):
            xs[j] = ys[j] = masses[j] = 0
        for i in range(start, min(start + BUNCH, first + len(places))):
            x, y = layout[i, 0], layout[i, 1]
            push_x = push_y = kernels = np.float32(0)
            for j in range(padded):
                dx, dy = x - xs[j], y - ys[j]
                q = np.float32(1) / (np.float32(1) + dx * dx + dy * dy)
                weighted = masses[j] * q
                kernels += weighted
                push_x += weighted * q * dx
                push_y += weighted * q * dy
            pushes[places[i - first], 0], pushes[places[i - first], 1] = push_x, push_y
            total += float(kernels)
    return total
