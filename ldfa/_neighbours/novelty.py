"""How far rows lie from the training rows, against how far those lie from one another."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from ldfa._neighbours.exact import Neighbours
from ldfa._types import Array

SCORED_NEIGHBOURS = 5
SAMPLED_ROWS = 1000
# No spacing counts as under this share of the typical, or near copies would make their surroundings
# strange.
_LEAST_SPACING = 0.25
# A row is held this much to its neighbours' spacing, and for the rest to the typical one.
_LOCAL = 0.75
_SLACK = 1.012  # Distances from principal components are estimates, so get this allowance.
_RARE = 0.99  # A row is rare if it is more isolated than this share of the training rows.
_RARE_AT_MOST = 0.025  # Up to this share of ordinary rows may be rare.
_LEAST_SHIFT = 0.05  # A shift is measured in mean rank, beyond the 0.5 of ordinary rows.
_DEVIATIONS = 2.0  # It must exceed the least by so many standard errors.
_CHANCE = 0.002  # Rare rows are too many if ordinary rows would give as many this seldom.
_LONE = 5  # One row is enough for a warning at so many times the rare isolation.


def mean_distances(squared_distances: Array) -> Array:
    """Each row's mean distance to its few nearest, without those that a sparse graph lacks."""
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
    summed = (spacing_of(indices[:, :SCORED_NEIGHBOURS]) * known).sum(axis=1)
    local = np.maximum(summed / known.sum(axis=1).clip(1), _LEAST_SPACING * typical)
    return mean_distances(squared_distances) / (local**_LOCAL * typical ** (1 - _LOCAL))


def spacings_of(found: Neighbours) -> tuple[float, Array, Array]:
    """The typical spacing, each sample's, and the usual isolation, from their nearest others."""
    spacings = mean_distances(found.squared_distances)
    typical = typical_spacing(spacings)
    usual = isolation(found.indices, found.squared_distances, spacings.take, typical)
    return typical, spacings, np.sort(np.random.default_rng(0).permutation(usual)[:SAMPLED_ROWS])


class Belonging(NamedTuple):
    """How isolated some new rows are, compared with the training rows."""

    isolation: Array
    usual: Array  # that of training rows when each is left out, in increasing order

    @property
    def ranks(self) -> Array:
        """The share of the training rows that are less isolated. Ordinary rows' are uniform."""
        return np.searchsorted(self.usual, self.isolation / _SLACK) / (len(self.usual) + 1)

    @property
    def rare(self) -> Array:
        return self.isolation / _SLACK > np.quantile(self.usual, _RARE, method="higher")

    @property
    def has_shifted(self) -> bool:
        """Whether the rows as a whole lie further out than chance and a poor estimate allow."""
        if not len(self.isolation):
            return False
        standard_error = np.sqrt((1 / len(self.isolation) + 1 / len(self.usual)) / 12)
        return bool(self.ranks.mean() > 0.5 + _LEAST_SHIFT + _DEVIATIONS * standard_error)

    @property
    def has_many_rare(self) -> bool:
        share = min(1, _RARE_AT_MOST + 2 / len(self.usual))
        return bool(stats.binom.sf(self.rare.sum() - 1, len(self.rare), share) < _CHANCE)

    @property
    def very_far(self) -> Array:
        return self.isolation > max(_LONE * np.quantile(self.usual, _RARE), 2 * self.usual[-1])
