"""Where a new row goes in a layout with heavy-tailed springs: FastLDFA's, or t-SNE's."""

import numpy as np

from ldfa._compute.kernels import kernel
from ldfa._compute.threads import for_each_chunk
from ldfa._neighbours.convex_weights import convex_weights
from ldfa._neighbours.exact import squared_distance
from ldfa._types import Array

PLACING_NEIGHBOURS = 20
_RIDGE = 0.03
_ROUNDS = 10


@kernel
def settle(coordinates: Array, indices: Array, weights: Array) -> Array:
    """Let the layout's own springs settle each row, from the neighbour with most weight near it.

    A plain weighted mean would drop a row whose neighbours lie in two clusters between them.
    """
    placed = np.empty((len(indices), coordinates.shape[1]))
    moved = np.empty(coordinates.shape[1])
    for row in range(len(indices)):
        anchors = coordinates[indices[row]]
        point = placed[row]
        best = -1.0
        for candidate in anchors:
            cost = 0.0
            for n in range(len(anchors)):
                if weights[row, n] > 0:  # most are not, and logarithms are slow
                    cost += weights[row, n] * np.log1p(squared_distance(candidate, anchors[n]))
                    if 0 <= best <= cost:
                        break
            if best < 0 or cost < best:
                point[:], best = candidate, cost
        for _ in range(_ROUNDS):
            moved[:], total = 0, 0.0
            for n in range(len(anchors)):
                if weights[row, n] == 0:
                    continue
                spring = weights[row, n] / (1 + squared_distance(point, anchors[n]))
                total += spring
                for axis in range(len(point)):
                    moved[axis] += spring * anchors[n, axis]
            for axis in range(len(point)):
                point[axis] = moved[axis] / total
    return placed


def place_among_neighbours(
    rows: Array, samples: Array, coordinates: Array, indices: Array, n_jobs: int | None
) -> Array:
    """The coordinates of new rows, where `indices` are each one's nearest samples."""
    weights = convex_weights(rows, samples, indices, _RIDGE, n_jobs)
    placed = np.empty((len(rows), coordinates.shape[1]))

    def settle_chunk(part: slice) -> None:
        placed[part] = settle(coordinates, indices[part], weights[part])

    for_each_chunk(settle_chunk, len(rows), 1024, n_jobs)
    return placed
