"""A cache of trained networks, for consecutive fits that differ only in part.

Entries are found by a digest of everything that the training depends on, so the cache can save
time but cannot change a result.
"""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ldfa._networks.training_set import TrainingSet
from ldfa._types import Array

Widths = tuple[int, ...]


class PretrainedLayer(NamedTuple):
    """One layer of some networks after its pre-training, with a row a network."""

    parameters: Array
    codes: Array
    weight_step: Array


@dataclass
class TrainingCache:
    """Holds the latest fit's networks, and those of its first layers that later fits will need."""

    shared_beginnings: Collection[Widths] = ()  # the first hidden layers to keep pre-trained
    needed_again: bool = True  # whether another fit may want the coming fit's whole networks
    key: str = ""
    stacks: dict[tuple[Widths, bool], Any] = field(default_factory=dict)
    layers: dict[Widths, dict[int, tuple[Array, ...]]] = field(default_factory=dict)

    def evict_unusable(self, training: TrainingSet, settings: object, widths: Widths) -> None:
        """Remove the cached networks whose data, settings or widths differ from this fit's."""
        trainer = type(training.trainer), vars(training.trainer)
        digest = hashlib.sha256(repr((settings, trainer, widths[0])).encode())
        for array in (training.inputs, *training.neighbourhoods):
            digest.update(repr(array.shape).encode() + array.tobytes())
        if digest.hexdigest() != self.key:
            self.key = digest.hexdigest()
            self.stacks, self.layers = {}, {}
        self.stacks = {key: kept for key, kept in self.stacks.items() if key[0] == widths}
        beginnings = (widths[1:stop] for stop in range(2, len(widths) + 1))
        shared = (beginning for beginning in beginnings if beginning in self.shared_beginnings)
        self.layers = {beginning: self.layers.get(beginning, {}) for beginning in shared}
