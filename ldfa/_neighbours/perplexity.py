"""Neighbour weights of a given perplexity."""

import numpy as np

from ldfa._compute.kernels import kernel
from ldfa._types import Array


@kernel
def perplexity_weights(squared_distances: Array, perplexity: float, steps: int = 24) -> Array:
    """Gaussian weights that sum to one a row, each row's width found by bisection."""
    weights = np.empty(squared_distances.shape)
    for row in range(len(weights)):
        gaps = squared_distances[row] - squared_distances[row].min()
        gaps /= gaps.mean() + 1e-300
        low, high = -12.0, 20.0  # of the logarithm of the precision
        for _ in range(steps):
            precision = np.exp((low + high) / 2)
            total = energy = 0.0
            for column, gap in enumerate(gaps):
                weights[row, column] = np.exp(-precision * gap)
                total += weights[row, column]
                energy += weights[row, column] * gap
            if np.log(total) + precision * energy / total > np.log(perplexity):
                low = (low + high) / 2
            else:
                high = (low + high) / 2
        for column in range(len(gaps)):  # assigning to a whole row takes seconds to compile
            weights[row, column] /= total
    return weights
