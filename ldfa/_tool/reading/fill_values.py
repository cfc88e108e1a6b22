"""Codes such as -999 and 98, which instruments and surveys write where a value is missing.

A code is known by its behaviour: it is one value, in several rows, far from the rest of its column.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse, stats

from ldfa._neighbours.space_choice import has_features
from ldfa._tool.reading.columns import MOST_GRADES
from ldfa._tool.reading.samples import ReadOptions, Samples, Schema, listed, warn
from ldfa._types import Array

_LEAST_ROWS = 3
_MOST_CODES = 4  # at either end of a column
_BY_CHANCE = 1e-4  # So often may other columns seem to explain a code.


def _ranges(values: Array) -> Array:
    return np.nan_to_num(np.array([np.fmin.reduce(values), np.fmax.reduce(values)], float))


def _could_be_chosen(values: Array) -> Array:
    """Whether someone might choose these as codes, unlike 0 or what 0 becomes when it is scaled."""
    short = np.where(abs(values) > 9, values.round(2), values.round())
    return (values != 0) & np.isclose(values, short, 1e-7, 0)


def _limits(usual: Array) -> tuple[float, float]:
    """How far real values may lie from these distinct ones: three spans, or more in a long tail."""
    low, middle, high = usual[0], usual[len(usual) // 2], usual[-1]
    span = high - low
    if len(usual) == 2:
        middle = low + span / 2
    lowest = high - span * max(2, span / (high - middle)) ** 2
    if low >= 0:  # Amounts do not go on below zero, unless they do so step by step.
        lowest = max(lowest, min(0, low - 3 * np.diff(usual).min()))
    return lowest, low + span * max(2, span / (middle - low)) ** 2


def _far_values(cells: Array) -> Array:
    """The few values at a column's ends that cannot be reached from its middle."""
    distinct, counts = np.unique(cells[~np.isnan(cells)].astype(float), return_counts=True)
    if len(distinct) < 3:
        return distinct[:0]
    usual = distinct[_MOST_CODES:-_MOST_CODES]
    if len(usual) < 2:
        densest = np.argmax(np.minimum(counts[:-1], counts[1:]) / np.diff(distinct))
        real = np.r_[distinct[densest : densest + 2], distinct[~_could_be_chosen(distinct)]]
        usual = distinct[(distinct >= real.min()) & (distinct <= real.max())]
    for _ in range(2 * _MOST_CODES):
        lowest, highest = _limits(usual)
        near = (distinct >= lowest) & (distinct <= highest)
        if near.all() or near.sum() == len(usual):
            break
        usual = distinct[near]
    return distinct[~near]


def _is_explained(rows: Array, others: pd.DataFrame) -> bool:
    """Whether these rows differ clearly in another column, as those of a real value do."""
    inside, outside = others[rows], others[~rows]
    differences = ((inside.mean() - outside.mean()) / others.std()).abs()
    errors = np.sqrt(1 / inside.count() + 1 / outside.count())
    by_chance = errors * stats.norm.isf(_BY_CHANCE / others.shape[1])
    return bool((differences > np.maximum(by_chance, 0.5)).any())


def _find_codes(values: Array) -> tuple[list[float], dict[float, int]]:
    """The codes, and the values that may as well be real, each with its column."""
    step = values.size // 1_000_000 + 1
    sampled, ends = values[::step], _ranges(values)
    columns_of = defaultdict(list)
    for column in np.flatnonzero(_could_be_chosen(ends).any(axis=0)).tolist():
        if step == 1 or len(_far_values(np.r_[sampled[:, column], ends[:, column]])):
            far = _far_values(values[:, column])
            for value in far[_could_be_chosen(far)].tolist():
                columns_of[value].append(column)
    suspects = {}
    for value, columns in columns_of.items():
        held = values[:, columns] == value
        if held.any(axis=1).sum() >= _LEAST_ROWS:
            # Among counts or pixels, what is far out in one column is common in the others.
            elsewhere = step * np.delete(sampled == value, columns, axis=1).sum()
            if held.sum() > elsewhere:
                suspects[value] = columns
    codes, doubtful = [], {}
    ranks = (
        pd.DataFrame(sampled).mask(np.isin(sampled, list(suspects))).rank() if suspects else None
    )
    for value, columns in suspects.items():
        if value > 0 and all(_is_explained(sampled[:, n] == value, ranks) for n in columns):
            continue
        # In a single column of a few levels, such as 12, 24 and 360, it may be one more.
        if value > 0 and len(columns) == 1 and len(np.unique(values[:, columns])) <= MOST_GRADES:
            doubtful[value] = columns[0]
        else:
            codes.append(value)
    return codes, doubtful


def _holding(values: Array, codes: list[float]) -> Array:
    """Mark the cells that equal a code, which may have been kept in single precision."""
    return np.isin(values.astype(np.float32), np.array(codes, np.float32))


def _outside(values: Array, ranges: Array) -> Array:
    """Mark the cells where a code cannot be real, as 99 is among weights."""
    low, high = ranges
    return (values > 2 * high - low) | (values < 2 * low - high) | ((values < 0) & (low >= 0))


def _codes_for_a_fit(samples: Samples) -> list[float]:
    codes, doubtful = _find_codes(samples.values)
    if not doubtful:
        return codes
    where = listed(f"{v:.10g} in {samples.feature_names[n]!r}" for v, n in doubtful.items())
    flags = [f"--fill-value {value:.10g}" for value in [*codes, *doubtful]]
    raise ValueError(
        f"A value is repeated far from the rest of its column: {where}. If it stands for a "
        f"missing value, pass {' '.join(flags)}. If it is real, pass "
        f"{' '.join(flags[: len(codes)]) or '--fill-value none'}."
    )


def _codes_of_new_rows(values: Array, ranges: Array, fitted: Schema) -> list[float]:
    """The codes that the fit met, and any others that these rows repeat."""
    if fitted.missing == "impute" and "codes" not in fitted.flags:  # It did not record which.
        far = np.unique(values[_outside(values, ranges)]).astype(float)
        return far[_could_be_chosen(far)].tolist()
    with_ranges = np.vstack([ranges, values], dtype=np.result_type(values, np.float32))
    return [*fitted.flags.get("codes", []), *_find_codes(with_ranges)[0]]


@np.errstate(all="ignore")
def without_fill_values(samples: Samples, options: ReadOptions) -> tuple[Samples, bool]:
    """The samples with NaN for their codes, and whether they had any."""
    values, fitted = samples.values, options.fitted
    if sparse.issparse(values) or not has_features(options.metric) or samples.schema.features:
        return samples, False
    if options.codes is not None:
        fills = np.isin(values, np.array(options.codes, np.result_type(values, np.float32)))
        values = np.where(fills, np.nan, values) if fills.any() else values
        schema = replace(samples.schema, ranges=_ranges(values).tolist())
        return replace(samples, values=values, schema=schema), bool(fills.any())
    if fitted:
        ranges = np.array(fitted.ranges or [])
        if ranges.shape != (2, values.shape[1]):  # It has none, or will refuse rows of this width.
            return samples, False
        codes = _codes_of_new_rows(values, ranges, fitted)
    else:
        codes = _codes_for_a_fit(samples)
        ranges = _ranges(np.where(_holding(values, codes), np.nan, values) if codes else values)
    schema = replace(samples.schema, ranges=ranges.tolist(), flags={"codes": codes})
    if not codes:
        return replace(samples, schema=schema), False
    fills = _holding(values, codes) & _outside(values, ranges)
    if fills.any():
        names = samples.feature_names
        where = listed((repr(names[n]) for n in np.flatnonzero(fills.any(axis=0)).tolist()), 6)
        which = listed((f"{value:g}" for value in np.unique(values[fills])), 4)
        warn(
            f"Read {which} as missing, in {fills.sum():,} cells of {where}. If that is wrong, "
            "pass --fill-value none."
        )
    return replace(samples, values=np.where(fills, np.nan, values), schema=schema), bool(
        fills.any()
    )
