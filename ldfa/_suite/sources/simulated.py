"""Simulated sets for comparing FastLDFA with its rivals."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ldfa._suite.sources import PixelSource
from ldfa._types import Array

_ROWS, _GENES, _LINEAGES, _TYPES = 6000, 1000, 4, 12


def stretches(positions: Array) -> Array:
    """Ten equal groups along a shape, which colour its maps. They are not classes."""
    return positions.argsort().argsort() * 10 // len(positions)


def _load_cell_counts(paths: Sequence[Path]) -> tuple[Array, Array]:
    """Overdispersed counts of related cell types, scaled and logged as single-cell studies do."""
    rng = np.random.default_rng(0)

    def programmes(count: int, share: float) -> Array:
        return rng.normal(size=(count, _GENES)) * (rng.random((count, _GENES)) < share)

    lineages = programmes(_LINEAGES, 0.1)[np.arange(_TYPES) % _LINEAGES]
    types = lineages + 0.6 * programmes(_TYPES, 0.06)
    labels = rng.choice(_TYPES, _ROWS, p=rng.dirichlet(np.full(_TYPES, 4.0)))
    states = 0.3 * rng.normal(size=(_ROWS, 3)) @ programmes(3, 0.05)
    rates = np.exp(rng.normal(0, 1.2, _GENES) + types[labels] + states)
    depths = rng.lognormal(np.log(1200), 0.4, (_ROWS, 1))
    counts = rng.poisson(rng.gamma(3, depths * rates / rates.sum(axis=1, keepdims=True) / 3))
    return np.log1p(1200 * counts / counts.sum(axis=1, keepdims=True), dtype=np.float32), labels


def _load_swiss_roll(paths: Sequence[Path]) -> tuple[Array, Array]:
    from sklearn.datasets import make_swiss_roll  # slow to import

    points, positions = make_swiss_roll(_ROWS, noise=0.1, random_state=0)
    return points, stretches(positions)


CELL_COUNTS = PixelSource(name="Simulated cells", load=_load_cell_counts)
SWISS_ROLL = PixelSource(name="Swiss roll", load=_load_swiss_roll)
