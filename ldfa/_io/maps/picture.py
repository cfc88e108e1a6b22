"""What a picture of a map shows, whatever draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ldfa._io.plotting import classes_in_order
from ldfa._io.readers import numbers
from ldfa._io.readers.samples import NO_LABEL
from ldfa._neighbours.exact import Neighbours
from ldfa._types import Array

_MOST_NUMBERED_CLASSES = 12
UNCOLOURED = {"rows": "#b0b0b0", "new rows": "#202020"}


class Colouring(NamedTuple):
    name: str
    cells: Sequence[str]
    numeric: bool = False

    @classmethod
    def by_content(cls, name: str, cells: Sequence[str]) -> "Colouring":
        """Numbers get a colour bar, unless they are a few whole ones."""
        cells = [cell.strip() for cell in cells]
        present = {cell for cell in set(cells) if not numbers.is_missing(cell)}
        numeric = bool(present) and all(map(numbers.is_number, present))
        few = len(present) <= _MOST_NUMBERED_CLASSES
        whole = numeric and few and all(numbers.to_float(cell) % 1 == 0 for cell in present)
        return cls(
            name, ["" if cell in NO_LABEL else cell for cell in cells], numeric and not whole
        )


class Caption(NamedTuple):
    text: str
    x: float
    y: float


@dataclass
class Layer:
    points: Array  # of two columns
    cells: Sequence[str] | None = None  # which colour them
    about: Mapping[str, Any] = field(default_factory=dict)  # columns of text, shown on hover
    images: Sequence[Path] = ()

    @cached_property
    def classes(self) -> Array:
        return np.array([""] * len(self.points) if self.cells is None else self.cells, object)

    @cached_property
    def numbers(self) -> Array:
        present = set(filter(numbers.is_number, set(self.classes)))
        mark = max(numbers.possible_marks(present), default=None)
        by_text = {text: numbers.to_float(text, mark) for text in present}
        return np.array([by_text.get(text, np.nan) for text in self.classes])


@dataclass
class Picture:
    title: str
    rows: Layer
    reference: Layer | None = None  # a model's own map, under new rows
    colour_name: str = ""
    numeric: bool = False
    second_axis: str = "dim2"
    captions: Sequence[Caption] = ()
    classes: Sequence[str] = ()  # columns that are never read as numbers
    nearest: Neighbours | None = None  # of the rows in the data, among those of the first layer

    @property
    def layers(self) -> list[Layer]:
        return [self.reference, self.rows] if self.reference else [self.rows]

    @cached_property
    def class_names(self) -> list[str]:
        """The reference's come first, so that they keep the colours of its own picture."""
        ordered = (name for layer in self.layers for name in classes_in_order(layer.classes))
        return [name for name in dict.fromkeys(ordered) if name]

    @cached_property
    def number_range(self) -> tuple[float, float]:
        """That of the first layer with any, less the outliers that would flatten its colours."""
        values = next(
            v for layer in self.layers if (v := layer.numbers[np.isfinite(layer.numbers)]).size
        )
        low, high = np.quantile(values, [0.01, 0.99])
        return (low, high) if low < high else (values.min(), values.max())
