"""t-SNE's cost over all pairs: its probabilities, its gradient, and new rows on a fixed map.

Pairs are taken a square block at a time, which stays in cache. A map is stored to match, as
(blocks, axes + 1, points of a block), where the last row marks with ones the points that exist.
"""

from math import ceil

import numpy as np
from sklearn.metrics import euclidean_distances

from ldfa._compute.kernels import inner_kernel, kernel
from ldfa._compute.simd import LANES, load, multiply_add, splat, store, total
from ldfa._compute.threads import chunks
from ldfa._neighbours.perplexity import perplexity_weights
from ldfa._networks.fused.products import dots, scale_and_add_product
from ldfa._types import Array

_BLOCK = 64
_PLACING_STEPS = 100
_LEAST_PROBABILITY = 1e-20  # Subnormal numbers are slow.


def joint_probabilities(points: Array, perplexity: float) -> Array:
    """t-SNE's P over all pairs, as a dense float32 matrix."""
    size = len(points)
    joint = np.zeros((size, size), np.float32)
    for rows in chunks(size, _BLOCK):
        others = np.arange(size) != np.arange(size)[rows, None]
        distances = euclidean_distances(points[rows], points, squared=True)[others]
        joint[rows][others] = perplexity_weights(
            distances.reshape(-1, size - 1), perplexity
        ).ravel()
    joint += joint.T
    joint /= 2 * size
    return joint


def in_blocks(probabilities: Array) -> Array:
    """The matrix as (blocks down, blocks across, rows, columns), padded with zeros."""
    down, across = (ceil(size / _BLOCK) for size in probabilities.shape)
    blocks = np.zeros((down, across, _BLOCK, _BLOCK), np.float32)
    for band, rows in zip(blocks, chunks(len(probabilities), _BLOCK), strict=True):
        padded = np.zeros((_BLOCK, across * _BLOCK), np.float32)
        strip = np.maximum(probabilities[rows], _LEAST_PROBABILITY)
        padded[: len(strip), : strip.shape[1]] = strip
        band[:] = padded.reshape(_BLOCK, across, _BLOCK).swapaxes(0, 1)
    return blocks


def _map_in_blocks(layout: Array) -> Array:
    size, width = layout.shape
    padded = np.zeros((ceil(size / _BLOCK) * _BLOCK, width + 1), np.float32)
    padded[:size, :width] = layout
    padded[:size, width] = 1
    return np.ascontiguousarray(padded.reshape(-1, _BLOCK, width + 1).mT)


@inner_kernel
def _squared_distances(out: Array, block: Array, others: Array) -> None:
    """Write the squared distances between two blocks' points into `out`.

    They come from differences, since the first steps throw points too far for a dot product.
    """
    for i in range(0, _BLOCK, 4):
        for j in range(0, _BLOCK, LANES):
            first = second = third = fourth = splat(0)
            for axis in range(len(block) - 1):
                place = load(others, axis, j)
                a, b = place - block[axis, i], place - block[axis, i + 1]
                c, d = place - block[axis, i + 2], place - block[axis, i + 3]
                first, second = multiply_add(a, a, first), multiply_add(b, b, second)
                third, fourth = multiply_add(c, c, third), multiply_add(d, d, fourth)
            store(out, i, j, first)
            store(out, i + 1, j, second)
            store(out, i + 2, j, third)
            store(out, i + 3, j, fourth)


@kernel
def _weighted_sums(
    rows: Array, points: Array, probabilities: Array, same: bool, sums: Array, totals: Array
) -> None:
    """Add to `sums` the points weighted by each row's pulls, and then by its pushes.

    `totals` gains each row's sum of Student's kernel. If the rows are the `same` as the points,
    each pair is met once and serves both of its ends.
    """
    weights = np.empty((2, _BLOCK, _BLOCK), np.float32)
    pulls, pushes = weights[0], weights[1]
    turned = np.empty(points.shape[1:], np.float32)
    keep = np.ones((len(turned), 1), np.float32)
    last = len(turned) - 1  # the row that marks the points that exist
    for down in range(len(rows)):
        block = rows[down]
        for across in range(down if same else 0, len(points)):
            others, chances = points[across], probabilities[down, across]
            mirrored = same and across > down
            _squared_distances(pushes, block, others)
            if same and across == down:
                for i in range(_BLOCK):
                    pushes[i, i] = np.inf
            for i in range(_BLOCK):
                summed = splat(0)
                for j in range(0, _BLOCK, LANES):
                    similarity = load(others, last, j) * block[last, i] / (load(pushes, i, j) + 1)
                    summed += similarity
                    store(pulls, i, j, load(chances, i, j) * similarity)
                    store(pushes, i, j, similarity * similarity)
                totals[down, i] += (2 if mirrored else 1) * total(summed)
            for kind in range(2):
                dots(turned, others, weights[kind])
                into = sums[kind, down]
                for axis in range(len(turned)):
                    for j in range(0, _BLOCK, LANES):
                        store(into, axis, j, load(into, axis, j) + load(turned, axis, j))
                if mirrored:
                    scale_and_add_product(sums[kind, across], keep, block, weights[kind])


def _forces(rows: Array, points: Array, probabilities: Array) -> tuple[Array, ...]:
    """For each row: its pull, its push, the sum of its pulls' weights, and that of the kernel."""
    blocks = _map_in_blocks(rows)
    others = blocks if rows is points else _map_in_blocks(points)
    sums = np.zeros((2, *blocks.shape), np.float32)
    totals = np.zeros((len(blocks), _BLOCK))
    _weighted_sums(blocks, others, probabilities, rows is points, sums, totals)
    forces = blocks[:, :-1] * sums[:, :, -1:] - sums[:, :, :-1]
    pull, push = forces.mT.reshape(2, -1, rows.shape[1])[:, : len(rows)]
    stiffness = sums[0, :, -1].reshape(-1, 1)[: len(rows)]
    return pull, push, stiffness, totals.reshape(-1, 1)[: len(rows)]


def exact_gradient(layout: Array, joint: Array, exaggeration: float = 1.0) -> Array:
    """The gradient of t-SNE's cost with one degree of freedom, for P `in_blocks`."""
    pull, push, _, totals = _forces(layout, layout, joint)
    return 4 * (exaggeration * pull - push / totals.sum())


def place_by_cost(squared_distances: Array, layout: Array, perplexity: float) -> Array:
    """Place each new row where its cost is least, with the map fixed.

    `squared_distances` is (new rows, training rows). A row's cost is the divergence between its
    probabilities of picking each training row in the data and on the map.
    """
    chances = in_blocks(perplexity_weights(squared_distances, perplexity))
    placed = layout[squared_distances.argmin(axis=1)]
    for _ in range(_PLACING_STEPS):
        pull, push, stiffness, totals = _forces(placed, layout, chances)
        # The pulls' weights sum to the cost's curvature, or near enough for a stable step.
        placed = placed - (pull - push / totals) / stiffness
    return placed
