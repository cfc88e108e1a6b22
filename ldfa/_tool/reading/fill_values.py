"""Numbers such as -999 and 98, which instruments and surveys write where a value is missing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats

from ldfa._neighbours.space_choice import has_features
from ldfa._tool.reading.samples import ReadOptions, Samples, listed, warn
from ldfa._types import Array

_NINES = 10.0 ** np.arange(2, 10) - 1
_ENDINGS = np.array([-3, -2, -1, 0, 0.9, 0.99])  # 96 to 99, 99.9 and 99.99
# Beside those, surveys write 77, 88, 777 and so on.
_EITHER_SIGN = np.r_[np.add.outer(_NINES, _ENDINGS).ravel(), np.outer([7, 8], _NINES / 9).ravel()]
_USUAL = np.r_[_EITHER_SIGN, -_EITHER_SIGN, -7, -8, -9, -999.25, -32768, -32767, 65535]
_ENORMOUS = 1e20  # The fill values of NetCDF and GDAL are larger than this.
_BY_CHANCE = 1e-4  # So often may other columns seem to explain a fill value.


def _look_like_fills(values: Array) -> Array:
    with np.errstate(over="ignore"):  # They may have been kept in single precision.
        usual = np.isin(values.astype(np.float32), _USUAL.astype(np.float32))
    return usual | (np.abs(values) >= np.float64(_ENORMOUS))


def _lie_apart(values: Array, low: Array, high: Array) -> Array:
    """Mark the values that lie far outside a column's range. Those under 100 must lie further."""
    reach = np.where(np.abs(values) < 100, 3, 1) * (high - low)
    wrong_sign = (low >= 0) & ((values <= -99) | (values < np.minimum(0, low - (high - low) / 2)))
    return (high > low) & ((values > high + reach) | (values < low - reach) | wrong_sign)


def _fill_cells(values: Array, ranges: Array) -> Array:
    """Mark the cells that look like fill values, and lie far outside their column's range."""
    fills = np.zeros(values.shape, bool)
    if ranges.shape[1] == values.shape[1]:  # The model will refuse rows of another width.
        beyond = (np.fmin.reduce(values) < ranges[0]) | (np.fmax.reduce(values) > ranges[1])
        cells = values[:, beyond].astype(float)
        fills[:, beyond] = _look_like_fills(cells) & _lie_apart(cells, *ranges[:, beyond])
    return fills


def _is_explained(rows: Array, others: pd.DataFrame) -> bool:
    """Whether these rows differ from the rest in another column, as those of a real value do."""
    inside, outside = others[rows], others[~rows]
    errors = others.std() * np.sqrt(1 / inside.count() + 1 / outside.count())
    deviations = ((inside.mean() - outside.mean()) / errors).abs()
    return bool((deviations > stats.norm.isf(_BY_CHANCE / others.shape[1])).any())


def _true_ranges(values: Array) -> Array:
    """Each column's lowest and highest value, without any fill values."""
    ranges = np.array([np.fmin.reduce(values), np.fmax.reduce(values)], float)
    highest = ranges[1].copy()
    for column in np.flatnonzero(_look_like_fills(ranges).any(axis=0)):
        distinct = np.unique(values[:, column]).astype(float)
        distinct = distinct[~np.isnan(distinct)]
        ordinary = distinct[~_look_like_fills(distinct)]
        if len(ordinary):
            real = distinct[~_lie_apart(distinct, ordinary[0], ordinary[-1])]
            ranges[:, column] = real[0], real[-1]
    # A high value that looks like a code may be real after all, as a count of 98 or a price of 999.
    doubtful = np.flatnonzero((ranges[1] < highest) & (highest < _ENORMOUS))
    if len(doubtful):
        sampled = values[:: values.size // 1_000_000 + 1]
        ranks = pd.DataFrame(sampled).mask(_fill_cells(sampled, ranges)).rank()
        # In a table of counts, many columns have a lone value far above the rest.
        second = np.fmax.reduce(np.where(sampled < highest, sampled, np.nan))
        spikes = highest[_lie_apart(highest, ranges[0], second) & ~_look_like_fills(highest)]
        for column in doubtful:
            like_other_spikes = np.sum(spikes > highest[column] / 3) > 1
            if like_other_spikes or _is_explained(sampled[:, column] > ranges[1, column], ranks):
                ranges[1, column] = highest[column]
    return np.nan_to_num(ranges)


def _as_numbers(named: Sequence[Any]) -> list[float]:
    try:
        return [] if list(named) == ["none"] else [float(value) for value in named]
    except ValueError:
        raise ValueError(f"--fill-value takes numbers or none, not {named}.") from None


def without_fill_values(samples: Samples, options: ReadOptions) -> tuple[Samples, bool]:
    """The samples with NaN for their fill values, and whether they had any."""
    values, schema, fitted = samples.values, samples.schema, options.fitted
    if sparse.issparse(values) or not has_features(options.metric) or schema.kind == "images":
        return samples, False
    if options.fill_value:
        named = _as_numbers(options.fill_value)
        fills = np.isin(values, np.array(named, np.result_type(values, np.float32)))
    else:
        ranges = fitted.ranges if fitted else _true_ranges(values).tolist()
        if not ranges:
            return samples, False
        schema = replace(schema, ranges=ranges)
        fills = _fill_cells(values, np.array(ranges))
        if fitted and not fitted.missing:  # If the fit met no codes, a 99 is likely to be real.
            fills[fills] = np.abs(values[fills]) > 100
    if not fills.any():
        return replace(samples, schema=schema), False
    if not options.fill_value:
        names = samples.feature_names
        where = listed((repr(names[n]) for n in np.flatnonzero(fills.any(axis=0)).tolist()), 6)
        which = listed((f"{value:g}" for value in np.unique(values[fills])), 4)
        warn(
            f"Read {which} as missing, in {fills.sum():,} cells of {where}. If that is wrong, "
            "pass --fill-value none."
        )
    return replace(samples, values=np.where(fills, np.nan, values), schema=schema), True
