"""Rows of totals and averages, which are not samples."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from ldfa._types import Array

_TOTALS = (
    r"((grand|sub)[ -]?)?totals?|sums?|averages?|avg|means?|median|overall|summe|somme|suma|totale"
    r"|gesamt(ergebnis|summe)?|totaal|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
)
_OTHERS = r"min(imum)?|max(imum)?|count|n|s\.?d|s\.?e\.?m?|st(an)?d(ard)?\.? ?(dev\w*)?|\d\d%"
_MOST_SUSPECTS = 200
_STATISTICS = np.sum, np.mean, np.median, np.min, np.max, np.std, partial(np.std, ddof=1), np.size


def _summarises(row: Array, rows: Array) -> bool:
    """Whether a row is one statistic of other rows, in every column, give or take rounding."""
    columns = [(value, cells[~np.isnan(cells)]) for value, cells in zip(row, rows.T, strict=True)]
    filled = [(value, cells) for value, cells in columns if len(cells) > 1 and not np.isnan(value)]
    # With few columns, an ordinary sample would too often come close by chance.
    slack = 0.06 if len(filled) > 2 else 0.003
    return bool(filled) and any(
        all(abs(value - statistic(cells)) <= slack * cells.std() for value, cells in filled)
        for statistic in _STATISTICS
    )


def _matching(pattern: str, cells: Array) -> Array:
    """Mark the cells that match, unless so many do that the name is a class."""
    names = filter(re.compile(pattern, re.IGNORECASE).fullmatch, pd.unique(cells))
    matches = pd.Series(cells).isin(list(names)).to_numpy()
    return matches & (matches.sum() <= max(8, len(cells) / 5)) & (matches.mean() < 0.5)


@np.errstate(all="ignore")
def summary_rows(values: Array, text_columns: Sequence[Array]) -> Array:
    """Mark the rows that are named as summaries, and whose place or numbers agree."""
    summary, suspected = np.zeros((2, len(values)), bool)
    for cells in text_columns:
        suspected |= _matching(rf".{{0,30}}\b({_TOTALS}|{_OTHERS})\b.{{0,30}}", cells)
        named = _matching(rf"\W*({_TOTALS}|{_OTHERS})\W*", cells) & ~pd.Index(cells).duplicated(
            False
        )
        closing = np.minimum.accumulate(named[::-1])[::-1]
        if (closing & _matching(rf"\W*({_TOTALS})\W*", cells)).any():
            summary |= closing
    if text_columns:  # A row that has no name at all may be one too.
        suspected |= _matching("", np.sum(text_columns, axis=0, dtype=object))
    for previous, row in pairwise([-1, *np.flatnonzero(suspected)[-_MOST_SUSPECTS:]]):
        # A total is of all the samples, and a subtotal of those since the previous one.
        groups = values[~suspected], values[previous + 1 : row]
        summary[row] |= any(_summarises(values[row], rows) for rows in groups)
    # An exact sum needs no name: it makes up half of each column's total.
    half = np.nansum(values[~summary], axis=0) / 2
    if values.shape[1] > 1 and len(values) > 9 and half.all():
        near = np.flatnonzero(np.isclose(values[:, 0], half[0], 1e-3, 0))
        summary[near] |= np.isclose(values[near], half, 1e-3, 0).all(axis=1)
    return summary
