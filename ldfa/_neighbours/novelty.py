"""How far rows lie from the training rows, against how far those lie from one another."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from ldfa._types import Array

SCORED_NEIGHBOURS = 5
SAMPLED_ROWS = 1000
# No spacing counts as under this share of the typical, or near copies would make their surroundings
# strange.
_LEAST_SPACING = 0.25
# A row is held this much to its neighbours' spacing, and for the rest to the typical one.
_LOCAL = 0.75
_SLACK = 1.012  # Distances from principal components are estimates, so get this allowance.
# A row beyond the first rank is rare. The second is the share of ordinary rows that may be.
_RARE, _RARE_AT_MOST = 0.99, 0.025
# A shift is measured in mean rank, beyond the 0.5 of ordinary rows.
_LEAST_SHIFT, _DEVIATIONS = 0.05, 2.0
_CHANCE = 0.002
_LONE = 5  # One row is enough for a warning at so many times the rare isolation.


def mean_distances(squared_distances: Array) -> Array:
    """To the few nearest that a row has: a sparse graph leaves the others at infinity."""
    nearest = squared_distances[:, :SCORED_NEIGHBOURS]
    known = np.isfinite(nearest)
    return np.sqrt(np.where(known, nearest, 0)).sum(axis=1) / known.sum(axis=1).clip(1)


def typical_spacing(spacings: Array) -> float:
    return float(np.median(spacings)) or 1.0


def isolation(
    indices: Array, squared_distances: Array, spacing_of: Callable[[Array], Array], typical: float
) -> Array:
    """Each row's distance to its nearest samples, over those samples' distance to their own.

    It is about 1 for an ordinary row, in a dense class as in a sparse one.
    """
    known = np.isfinite(squared_distances[:, :SCORED_NEIGHBOURS])
    theirs = (spacing_of(indices[:, :SCORED_NEIGHBOURS]) * known).sum(axis=1)
    theirs = np.maximum(theirs / known.sum(axis=1).clip(1), _LEAST_SPACING * typical)
    return mean_distances(squared_distances) / (theirs**_LOCAL * typical ** (1 - _LOCAL))


def spacings_of(indices: Array, squared_distances: Array) -> tuple[float, Array, Array]:
    """From the samples' neighbours: the typical spacing, each one's, and the usual isolation."""
    typical = typical_spacing(spacings := mean_distances(squared_distances))
    usual = isolation(indices, squared_distances, spacings.__getitem__, typical)
    return typical, spacings, np.sort(np.random.default_rng(0).permutation(usual)[:SAMPLED_ROWS])


class Belonging(NamedTuple):
    """The isolation of new rows, and in order that of training rows when each is left out."""

    isolation: Array
    usual: Array

    @property
    def ranks(self) -> Array:
        """The share of the training rows that are less isolated. It is even for ordinary rows."""
        return np.searchsorted(self.usual, self.isolation / _SLACK) / (len(self.usual) + 1)

    @property
    def rare(self) -> Array:
        return self.isolation / _SLACK > np.quantile(self.usual, _RARE, method="higher")

    @property
    def has_shifted(self) -> bool:
        """Whether the rows as a whole lie further out than chance and a poor estimate allow."""
        chance = np.sqrt((1 / max(1, len(self.isolation)) + 1 / len(self.usual)) / 12)
        return bool(
            self.ranks.size and self.ranks.mean() > 0.5 + _LEAST_SHIFT + _DEVIATIONS * chance
        )

    @property
    def has_many_rare(self) -> bool:
        share = min(1, _RARE_AT_MOST + 2 / len(self.usual))
        return bool(stats.binom.sf(self.rare.sum() - 1, len(self.rare), share) < _CHANCE)

    @property
    def very_far(self) -> Array:
        return self.isolation > max(_LONE * np.quantile(self.usual, _RARE), 2 * self.usual[-1])
