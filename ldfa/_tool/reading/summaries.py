"""Rows of totals and averages, which are not samples."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from ldfa._types import Array

_NAMES = (
    r"((grand|sub)[ -]?)?totals?|sums?|averages?|avg|means?|median|overall|minimum|maximum|variance"
    r"|st(an)?d(ard)?\.? ?(dev(iation)?|error)?|(25|50|75)%|summe|gesamt(ergebnis|summe)?|somme"
    r"|suma|totale|totaal|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
)
_TOTAL = re.compile(rf"\W*({_NAMES})\W*", re.IGNORECASE)
# These also name people, films and states, so the numbers must agree.
_SHORT_NAMES = r"min|max|count|s\.?d|s\.?e\.?m?|cv|range|mode|all|n|media"
_TOTAL_OR_SHORT = re.compile(rf"\W*({_NAMES}|{_SHORT_NAMES})\W*", re.IGNORECASE)
_MENTIONS_A_TOTAL = re.compile(rf".{{0,30}}\b({_NAMES}|{_SHORT_NAMES})\b.{{0,30}}", re.IGNORECASE)
_MOST_SUSPECTS = 200
_STATISTICS = np.mean, np.median, np.min, np.max, np.std, partial(np.std, ddof=1), np.var, np.size


def _summarises(row: Array, rows: Array, named_total: bool) -> bool:
    """Whether a row is one statistic of other rows, in every column, give or take rounding."""
    if len(rows) < (2 if named_total else 3):
        return False
    # With few columns, an ordinary sample would too often come close by chance.
    slack = rows.std(axis=0) * (0.06 if len(row) > 2 or named_total else 0.003)
    if np.allclose(row, rows.sum(axis=0), 0.15, slack) and (abs(row) > abs(rows).max(axis=0)).any():
        return True
    return any(np.allclose(row, statistic(rows, axis=0), 0, slack) for statistic in _STATISTICS)


def _matching(pattern: re.Pattern[str], cells: Array) -> Array:
    """Mark the cells that match, unless so many do that the name is a class."""
    matches = pd.Series(cells).isin(list(filter(pattern.fullmatch, pd.unique(cells)))).to_numpy()
    is_a_class = matches.sum() > max(8, len(cells) / 5) or matches.mean() >= 0.5
    return np.zeros_like(matches) if is_a_class else matches


def _at_either_end(candidates: Array, named_total: Array) -> Array:
    """Mark the runs of candidates that open or close the table, and hold a named total."""
    found = np.zeros_like(candidates)
    for run in np.minimum.accumulate(candidates), np.minimum.accumulate(candidates[::-1])[::-1]:
        if (run & named_total).any():
            found |= run
    return found


def _by_names(text_columns: Sequence[Array], n_rows: int) -> tuple[Array, Array, Array]:
    """Mark the rows named as totals, those at an end of the table, and all that may be totals."""
    blanks = [cells == "" for cells in text_columns if np.mean(cells == "") <= 0.25]
    named_total, abbreviated_total, may_be_total, has_a_blank = np.zeros((4, n_rows), bool)
    if blanks:
        has_a_blank = np.any(blanks, axis=0)
        may_be_total = np.all(blanks, axis=0)  # The row has no name at all.
    for place, cells in enumerate(text_columns):
        # "Average" may be a class, unless it is the row's name, or other text is left blank.
        matches = _matching(_TOTAL, cells)
        named_total |= matches & has_a_blank
        if place == 0:
            named_total |= matches & ~pd.Series(cells).duplicated(keep=False).to_numpy()
        abbreviated_total |= _matching(_TOTAL_OR_SHORT, cells)
        may_be_total |= _matching(_MENTIONS_A_TOTAL, cells)
    at_an_end = _at_either_end(named_total | abbreviated_total, named_total)
    return named_total, at_an_end, named_total | may_be_total


@np.errstate(all="ignore")
def summary_rows(values: Array, text_columns: Sequence[Array]) -> Array:
    """Mark the rows that are named as summaries, and whose place or numbers agree."""
    missing = np.isnan(values)
    if missing.any():
        values = np.where(missing, np.nan_to_num(pd.DataFrame(values).median().to_numpy()), values)
    named_total, summary, may_be_total = _by_names(text_columns, len(values))
    suspects = np.flatnonzero(may_be_total)[-_MOST_SUSPECTS:]
    for previous, row in pairwise([-1, *suspects]):
        filled = ~missing[row]
        if filled.all() or (named_total[row] and filled.any()):
            # A total is of all the samples, and a subtotal of those since the previous one.
            for rows in values[~may_be_total], values[previous + 1 : row]:
                if _summarises(values[row, filled], rows[:, filled], named_total[row]):
                    summary[row] = True
                    break
    # An exact sum needs no name: it makes up half of each column's total.
    half = values[~summary].sum(axis=0) / 2
    if values.shape[1] > 1 and len(values) > 9 and half.all():
        near = np.flatnonzero(np.isclose(values[:, 0], half[0], 1e-3, 0))
        summary[near] |= np.isclose(values[near], half, 1e-3, 0).all(axis=1)
    return summary
