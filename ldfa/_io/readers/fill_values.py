"""Numbers such as -999, which instruments and surveys write where a value is missing."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ldfa._io.readers.samples import ReadOptions, Samples, listed, warn
from ldfa._types import Array

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_EITHER_SIGN = [*_NINES, *(n + 0.9 for n in _NINES), *(n + 0.99 for n in _NINES), 888, 8888, 7777]
_USUAL = np.array([*_EITHER_SIGN, *np.negative(_EITHER_SIGN), -9, -999.25, -32768, -32767, 65535])
_ENORMOUS = 1e20  # as NetCDF's and GDAL's are


def _look_like_fills(values: Array) -> Array:
    with np.errstate(over="ignore"):  # in single precision, in which they may have been kept
        return np.isin(values.astype(np.float32), _USUAL.astype(np.float32)) | (
            np.abs(values) >= np.float64(_ENORMOUS)
        )


def _lie_apart(values: Array, low: Array, high: Array) -> Array:
    """Whether values are too far from a column's others to be among them. 99 must be further."""
    reach = np.where(np.abs(values) < 100, 3, 1) * (high - low)
    impossible = (values <= -99) & (low >= 0)
    return (high > low) & ((values > high + reach) | (values < low - reach) | impossible)


def _true_ranges(values: Array) -> Array:
    """Each column's lowest and highest value, without any fill values."""
    ranges = np.array([np.fmin.reduce(values), np.fmax.reduce(values)], float)
    for column in np.flatnonzero(_look_like_fills(ranges).any(axis=0)):
        distinct = np.unique(values[:, column]).astype(float)
        distinct = distinct[~np.isnan(distinct)]
        if len(others := distinct[~_look_like_fills(distinct)]):
            true = distinct[~_lie_apart(distinct, others[0], others[-1])]
            ranges[:, column] = true[0], true[-1]
    return np.nan_to_num(ranges)


def _asked_for(options: ReadOptions) -> list[float] | None:
    """The fill values that the user has named, or None if they are to be found."""
    if not (named := options.fill_value):
        return None
    try:
        return [] if list(named) == ["none"] else [float(value) for value in named]
    except ValueError:
        raise ValueError(f"--fill-value takes numbers or none, not {named}.") from None


def _found(values: Array, ranges: Array) -> Array:
    fills = np.zeros(values.shape, bool)
    if ranges.shape[1] == values.shape[1]:  # if not, the estimator says so
        beyond = (np.fmin.reduce(values) < ranges[0]) | (np.fmax.reduce(values) > ranges[1])
        cells = values[:, beyond].astype(float)
        fills[:, beyond] = _look_like_fills(cells) & _lie_apart(cells, *ranges[:, beyond])
    return fills


def without_fill_values(samples: Samples, options: ReadOptions) -> tuple[Samples, int]:
    """The samples with NaN for their fill values, and how many those were."""
    values, schema = samples.values, samples.schema
    if sparse.issparse(values) or options.metric == "precomputed" or schema.kind == "images":
        return samples, 0
    if (named := _asked_for(options)) is not None:
        fills = np.isin(
            values, np.array(named, values.dtype if values.dtype.kind == "f" else float)
        )
    elif ranges := options.fitted.ranges if options.fitted else _true_ranges(values).tolist():
        fills, schema = _found(values, np.array(ranges)), replace(schema, ranges=ranges)
        if options.fitted and not options.fitted.missing:  # 99 is likelier to be a drifted reading
            fills[fills] = np.abs(values[fills]) > 100
    else:
        return samples, 0
    if not fills.any():
        return replace(samples, schema=schema), 0
    names = samples.feature_names
    where = listed([repr(names[n]) for n in np.flatnonzero(fills.any(axis=0)).tolist()], 6)
    which = listed([f"{value:g}" for value in np.unique(values[fills])], 4)
    if named is None:
        warn(
            f"Read {which} as missing, in {fills.sum():,} cells of {where}. If that is wrong, "
            "pass --fill-value none."
        )
    return replace(samples, values=np.where(fills, np.nan, values), schema=schema), int(fills.sum())
