"""Rows with nothing in them, which would otherwise be every row's nearest neighbours."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._neighbours.exact import Neighbours
from ldfa._tool.findings.gaps import LINKS
from ldfa._tool.reading import Samples
from ldfa._tool.reading.missing import missing_by_column
from ldfa._tool.reading.samples import Schema, plural, warn
from ldfa._types import Array

_MOST_MISSING = 0.75  # A row is blank if more than this share of its cells is missing.
_FULL_ROW = 10  # A row with so many cells that are not zero counts as full.
_MARGIN = 0.08  # Blank rows lie this share of the map's size beyond its corner.
_BLANK_SCORES = {"novelty": np.nan, "faithfulness": 0, "vote_share": 0, "cluster": -1}


def _count_nonzero(values: Any) -> Array:
    return np.ravel((values != 0).sum(axis=1))


def with_rule_for_blanks(samples: Samples, by_direction: bool) -> Samples:
    """Decide whether a row of zeros is blank, and record it in the schema.

    It is if rows are compared `by_direction`, or are full of measurements.
    """
    values = samples.values[:: samples.values.shape[0] // 2000 + 1]
    cells = values.data if sparse.issparse(values) else values
    measured = np.median(_count_nonzero(values)) >= _FULL_ROW and np.unique(cells[:200]).size > 10
    zero_is_blank = bool(by_direction or measured)
    schema = replace(samples.schema, sets_blanks_aside=True, zero_is_blank=zero_is_blank)
    return replace(samples, schema=schema)


def blank_rows(samples: Samples, schema: Schema) -> Array:
    """Mark the rows with no known word, only zeros, or mostly missing values, and warn of them."""
    values = samples.values
    blank = np.zeros(values.shape[0], bool)
    if schema.zero_is_blank:
        blank |= _count_nonzero(values) == 0
    if schema.sets_blanks_aside:
        missing = missing_by_column(samples)[0]
        blank |= np.ravel(missing.sum(axis=1)) > _MOST_MISSING * missing.shape[1]
    if blank.any():
        what = "no known word" if schema.text else "only zeros or missing values"
        warn(
            f"Set aside {blank.sum():,} {plural('row', blank.sum())} with {what}, beyond the map's "
            f"lower left corner: {samples.where(np.flatnonzero(blank), 8)}."
        )
    return blank


def with_blanks(placed: Array, blank: Array, reference: Array) -> Array:
    """Every row's coordinates, where the `blank` ones lie just outside the `reference` map."""
    corner = reference.min(axis=0) - _MARGIN * np.ptp(reference, axis=0)
    coordinates = np.tile(corner, (len(blank), 1))
    coordinates[~blank] = placed
    return coordinates


def column_with_blanks(cells: Array, blank: Array, name: str = "") -> Array:
    """Spread a column of scores over all rows, with a neutral value for the `blank` ones."""
    nothing = _BLANK_SCORES.get(name, "" if cells.dtype == object else 0)
    column = np.full(len(blank), nothing, cells.dtype)
    column[~blank] = cells
    return column


def links_with_blanks(found: Neighbours, rows: Array, unit: float, blank: Array) -> Neighbours:
    """Every row's nearest, numbered as in `rows`, in the data's unit. A blank's are at infinity."""
    found = found.first(LINKS)
    shape = len(blank), found.indices.shape[1]
    every = Neighbours(np.zeros(shape, np.int32), np.full(shape, np.inf))
    every.indices[~blank] = rows[found.indices]
    every.squared_distances[~blank] = found.squared_distances.astype(float) * unit**2
    return every
