"""What a picture of a map shows, whatever draws it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex

from ldfa._io import plotting
from ldfa._neighbours.exact import Neighbours
from ldfa._tool.reading import numbers
from ldfa._tool.reading.samples import NO_LABEL
from ldfa._types import Array

_MOST_NUMBERED_CLASSES = 12
_LETTERS_OF_A_PHRASE, _LETTERS_OF_A_NAME = 40, 120
NO_CLUSTER = "-1"
UNCOLOURED = {"rows": "#b0b0b0", "new rows": "#202020"}
PALETTE = [
    *plotting.COLOURS,
    *map(to_hex, colormaps["tab20b"](range(0, 20, 4))),
    *map(to_hex, colormaps["tab20"]([1, 3, 5, 7, 9, 11, 13, 17, 19])),  # 15 is too like no colour.
]


def are_measurements(cells: Iterable[str]) -> bool:
    """Whether the cells are numbers for a colour bar. A few whole numbers are classes instead."""
    present = {cell.strip() for cell in set(cells) if not numbers.is_missing(cell.strip())}
    if not present or not all(map(numbers.is_number, present)):
        return False
    return len(present) > _MOST_NUMBERED_CLASSES or any(numbers.to_float(n) % 1 for n in present)


def as_numbers(texts: Array) -> Array:
    """The texts as numbers, with NaN for any that is not one."""
    codes, distinct = pd.factorize(texts)
    present = set(filter(numbers.is_number, distinct))
    mark = max(numbers.possible_marks(present), default=None)
    values = [numbers.to_float(text, mark) if text in present else np.nan for text in distinct]
    return np.array(values)[codes]


class Colouring(NamedTuple):
    """The cells that colour a map's rows. A model stores these fields in this order."""

    name: str
    cells: Sequence[str]
    numeric: bool = False
    order: Sequence[str] = ()  # of the classes, if they have their own
    unit: str = ""

    @classmethod
    def by_content(cls, name: str, cells: Sequence[str]) -> "Colouring":
        """A colouring that is numeric if its cells look like measurements."""
        texts = ["" if text in NO_LABEL else text for text in map(str.strip, cells)]
        return cls(name, texts, are_measurements(texts))


@dataclass
class Layer:
    """Rows that are drawn alike: a map's rows, or the training rows beneath new ones."""

    points: Array  # of two columns
    cells: Sequence[str] | Array | None = None  # which colour them
    about: Mapping[str, Any] = field(default_factory=dict)  # columns of text, shown on hover
    images: Sequence[Path] = ()
    clusters: Array | None = None  # their numbers, as text
    row_numbers: Any = None  # in their input, from 1

    @cached_property
    def classes(self) -> Array:
        return np.array([""] * len(self.points) if self.cells is None else self.cells, object)

    @cached_property
    def numbers(self) -> Array:
        return as_numbers(self.classes)


def in_order(layers: Iterable[Array], order: Sequence[str]) -> list[str]:
    """The classes of each layer in turn, so that a reference keeps its own picture's colours."""
    ordered = []
    for present in map(pd.unique, layers):
        ordered += [name for name in order if name in present] + plotting.classes_in_order(present)
    return [name for name in dict.fromkeys(ordered) if name]


@dataclass
class Picture:
    title: str
    rows: Layer
    reference: Layer | None = None  # a model's own map, under new rows
    colouring: Colouring = field(default=Colouring("", ()))  # The layers have its cells.
    second_axis: str = "dim2"
    cluster_column: str = ""
    cluster_names: Mapping[str, str] = field(default_factory=dict)  # by their numbers
    # The rest is for a page.
    verdict: str = ""
    classes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # in order, by their column
    ids: Sequence[str] = ()
    text: str = ""
    stop_words: Sequence[str] = ()
    lacks_features: bool = False
    nearest: Neighbours | None = None  # of the rows in the data, among those of the first layer

    @property
    def layers(self) -> list[Layer]:
        return [self.reference, self.rows] if self.reference else [self.rows]

    @property
    def points(self) -> Array:
        return np.concatenate([layer.points for layer in self.layers])

    @property
    def clusters(self) -> Array:
        """The cluster of each of the `points`, or an empty text where it is not known."""
        by_layer = [
            np.full(len(layer.points), "") if layer.clusters is None else layer.clusters
            for layer in self.layers
        ]
        return np.concatenate(by_layer, dtype=object)

    @property
    def by_cluster(self) -> bool:
        return bool(self.cluster_column) and self.colouring.name == self.cluster_column

    @cached_property
    def captions(self) -> dict[str, str]:
        """Each cluster's number with its name, which keeps what differs from the other names."""
        named = {n: name for n, name in self.cluster_names.items() if name and n != NO_CLUSTER}
        phrases = (phrase for name in named.values() for phrase in name.split(", "))
        short = plotting.abridged(phrases, _LETTERS_OF_A_PHRASE)
        names = {n: ", ".join(short[part] for part in named[n].split(", ")) for n in named}
        short = plotting.abridged(names.values(), _LETTERS_OF_A_NAME)
        return {number: f"{number}: {short[name]}" for number, name in names.items()}

    @property
    def cluster_titles(self) -> dict[str, str]:
        """What a legend calls each value of the cluster column."""
        return self.captions | {NO_CLUSTER: "no cluster"}

    @cached_property
    def class_names(self) -> list[str]:
        names = in_order((layer.classes for layer in self.layers), self.colouring.order)
        if self.by_cluster:
            names.sort(key=lambda name: name == NO_CLUSTER)
        return names

    @cached_property
    def number_range(self) -> tuple[float, float]:
        """The colour bar's ends, from the first layer with numbers. Outliers would flatten it."""
        by_layer = (layer.numbers[np.isfinite(layer.numbers)] for layer in self.layers)
        values = next(finite for finite in by_layer if finite.size)
        low, high = np.quantile(values, [0.01, 0.99], method="nearest")
        return (low, high) if low < high else (values.min(), values.max())
