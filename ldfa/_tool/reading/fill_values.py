"""Numbers such as -999 and 98, which instruments and surveys write where a value is missing."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse, stats

from ldfa._tool.reading.samples import ReadOptions, Samples, listed, warn
from ldfa._types import Array

_NINES = 10.0 ** np.arange(2, 10) - 1
_ENDINGS = np.array([-3, -2, -1, 0, 0.9, 0.99])  # 96 to 99, 99.9 and 99.99
_EITHER_SIGN = np.r_[np.add.outer(_NINES, _ENDINGS).ravel(), np.outer([7, 8], _NINES / 9).ravel()]
_USUAL = np.r_[_EITHER_SIGN, -_EITHER_SIGN, -7, -8, -9, -999.25, -32768, -32767, 65535]
_ENORMOUS = 1e20  # The fill values of NetCDF and GDAL are larger than this.
_BY_CHANCE = 1e-4


def _look_like_fills(values: Array) -> Array:
    with np.errstate(over="ignore"):  # They may have been kept in single precision.
        usual = np.isin(values.astype(np.float32), _USUAL.astype(np.float32))
    return usual | (np.abs(values) >= np.float64(_ENORMOUS))


def _lie_apart(values: Array, low: Array, high: Array) -> Array:
    """Whether values are too far from a column's others to be among them. 99 must be further."""
    reach = np.where(np.abs(values) < 100, 3, 1) * (high - low)
    impossible = (low >= 0) & ((values <= -99) | (values < np.minimum(0, low - (high - low) / 2)))
    return (high > low) & ((values > high + reach) | (values < low - reach) | impossible)


def _found(values: Array, ranges: Array) -> Array:
    fills = np.zeros(values.shape, bool)
    if ranges.shape[1] == values.shape[1]:  # If not, the model says so.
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
        if len(others := distinct[~_look_like_fills(distinct)]):
            true = distinct[~_lie_apart(distinct, others[0], others[-1])]
            ranges[:, column] = true[0], true[-1]
    if len(doubtful := np.flatnonzero((ranges[1] < highest) & (highest < _ENORMOUS))):
        some = values[:: values.size // 1_000_000 + 1]
        ranks = pd.DataFrame(some).mask(_found(some, ranges)).rank()
        # In a table of counts, many columns have a lone value far above the rest.
        second = np.fmax.reduce(np.where(some < highest, some, np.nan))
        spikes = highest[_lie_apart(highest, ranges[0], second) & ~_look_like_fills(highest)]
        for column in doubtful:
            is_usual = np.sum(spikes > highest[column] / 3) > 1
            if is_usual or _is_explained(some[:, column] > ranges[1, column], ranks):
                ranges[1, column] = highest[column]
    return np.nan_to_num(ranges)


def _asked_for(options: ReadOptions) -> list[float] | None:
    """The fill values that the user has named, or None if they are to be found."""
    if not (named := options.fill_value):
        return None
    try:
        return [] if list(named) == ["none"] else [float(value) for value in named]
    except ValueError:
        raise ValueError(f"--fill-value takes numbers or none, not {named}.") from None


def without_fill_values(samples: Samples, options: ReadOptions) -> tuple[Samples, bool]:
    """The samples with NaN for their fill values, and whether they had any."""
    values, schema = samples.values, samples.schema
    if sparse.issparse(values) or options.metric == "precomputed" or schema.kind == "images":
        return samples, False
    if (named := _asked_for(options)) is not None:
        fills = np.isin(values, np.array(named, np.result_type(values, np.float32)))
    elif ranges := options.fitted.ranges if options.fitted else _true_ranges(values).tolist():
        fills, schema = _found(values, np.array(ranges)), replace(schema, ranges=ranges)
        if options.fitted and not options.fitted.missing:  # 99 is likelier to be a drifted reading.
            fills[fills] = np.abs(values[fills]) > 100
    else:
        return samples, False
    if not fills.any():
        return replace(samples, schema=schema), False
    names = samples.feature_names
    where = listed([repr(names[n]) for n in np.flatnonzero(fills.any(axis=0)).tolist()], 6)
    which = listed([f"{value:g}" for value in np.unique(values[fills])], 4)
    if named is None:
        warn(
            f"Read {which} as missing, in {fills.sum():,} cells of {where}. If that is wrong, "
            "pass --fill-value none."
        )
    return replace(samples, values=np.where(fills, np.nan, values), schema=schema), True
