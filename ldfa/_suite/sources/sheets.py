"""Data whose true coordinates are known.

A row's label is the number of the sheet that it lies on, and then its coordinates there.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ldfa._suite.sources import PixelSource
from ldfa._suite.sources.faces import UMIST
from ldfa._types import Array

_POOL = 20_000
_SIDE, _SPOT_RADIUS, _MARGIN = 20, 3.0, 5.0  # in pixels
_NOT_ONE_TURN = (6, 8, 13, 14)  # these people, from 0, turn back or tilt their heads


def _on_one_sheet(*coordinates: Array) -> Array:
    return np.column_stack([np.zeros(len(coordinates[0])), *coordinates])


def _load_roll(paths: Sequence[Path]) -> tuple[Array, Array]:
    """The usual swiss roll. Its coordinates are the length along the spiral, and the height."""
    turn, height = np.random.default_rng(0).random((2, _POOL))
    angle = 1.5 * np.pi * (1 + 2 * turn)
    height = 21 * height
    length = (angle * np.hypot(1, angle) + np.arcsinh(angle)) / 2
    points = np.column_stack([angle * np.cos(angle), height, angle * np.sin(angle)])
    return points, _on_one_sheet(length, height)


def _load_spot(paths: Sequence[Path]) -> tuple[Array, Array]:
    """Pictures of a Gaussian spot of brightness 1. The coordinates are its centre's."""
    centres = np.random.default_rng(0).uniform(_MARGIN, _SIDE - 1 - _MARGIN, (2, _POOL))
    down, across = np.exp(-((np.arange(_SIDE) - centres[..., None]) ** 2) / (2 * _SPOT_RADIUS**2))
    return (down[:, :, None] * across[:, None]).astype(np.float32), _on_one_sheet(*centres)


def _load_poses(paths: Sequence[Path]) -> tuple[Array, Array]:
    """A sheet for each person, whose files are the frames of a turn of the head, in order."""
    images, people = UMIST.load(paths)
    people = np.unique(people, return_inverse=True)[1]
    frames = np.flatnonzero(~np.isin(people, _NOT_ONE_TURN))
    return images[frames], np.column_stack([people[frames], frames]).astype(float)


ROLL = PixelSource(name="Swiss roll", load=_load_roll)
SPOT = PixelSource(name="Moving spot", load=_load_spot)
UMIST_POSES = replace(UMIST, name="A turning head from UMist", load=_load_poses)
