"""Rows of totals and averages, which are not samples."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from ldfa._tool.reading.samples import listed, plural, warn
from ldfa._types import Array

_NAMES = (
    r"((grand|sub)[ -]?)?totals?|sums?|averages?|avg|means?|median|overall|minimum|maximum|variance"
    r"|st(an)?d(ard)?\.? ?(dev(iation)?|error)?|(25|50|75)%|summe|gesamt(ergebnis|summe)?|somme"
    r"|suma|totale|totaal|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
)
_SURELY = re.compile(rf"\W*({_NAMES})\W*", re.IGNORECASE)
# These also name people, films and states, so the numbers must agree.
_SHORT_NAMES = r"min|max|count|s\.?d|s\.?e\.?m?|cv|range|mode|all|n|media"
_ABBREVIATED = re.compile(rf"\W*({_NAMES}|{_SHORT_NAMES})\W*", re.IGNORECASE)
_PERHAPS = re.compile(rf".{{0,30}}\b({_NAMES}|{_SHORT_NAMES})\b.{{0,30}}", re.IGNORECASE)
_MOST_SUSPECTS = 200


def _restates(row: Array, rows: Array, well_named: bool) -> bool:
    """Whether a row is one statistic of other rows, in every column, give or take rounding."""
    if len(rows) < (2 if well_named else 3):
        return False
    # With few columns, an ordinary sample would too often come close by chance.
    slack = rows.std(axis=0) * (0.06 if len(row) > 2 or well_named else 0.003)
    statistics = (
        np.mean,
        np.median,
        np.min,
        np.max,
        np.std,
        partial(np.std, ddof=1),
        np.var,
        np.size,
    )
    total = (
        np.allclose(row, rows.sum(axis=0), 0.15, slack) and (abs(row) > abs(rows).max(axis=0)).any()
    )
    return total or any(np.allclose(row, of(rows, axis=0), 0, slack) for of in statistics)


def _named(pattern: re.Pattern[str], cells: Array) -> Array:
    """Where a cell has such a name, unless so many have that it is a class."""
    named = pd.Series(cells).isin(list(filter(pattern.fullmatch, pd.unique(cells)))).to_numpy()
    return named & (named.sum() <= max(8, len(cells) / 5)) & (named.mean() < 0.5)


def _at_either_end(named: Array, surely: Array) -> Array:
    """The runs of `named` rows that open or close the table, if one in them is `surely` so."""
    runs = np.minimum.accumulate(named), np.minimum.accumulate(named[::-1])[::-1]
    return np.any([run & (run & surely).any() for run in runs], axis=0)


@np.errstate(all="ignore")
def sample_rows(values: Array, carried: Sequence[Array], lines: pd.Index) -> Array:
    """False for the summaries: rows that are named as such, and whose place or numbers agree."""
    if (gaps := np.isnan(values)).any():
        values = np.where(gaps, np.nan_to_num(pd.DataFrame(values).median().to_numpy()), values)
    texts, nowhere = [c for c in carried if np.mean(c == "") <= 0.25], np.zeros(len(values), bool)
    blanks = [cells == "" for cells in texts]
    surely, unnamed = nowhere.copy(), np.all(blanks, axis=0) if texts else nowhere
    for cells in carried:
        named = _named(_SURELY, cells)
        once = named & ~pd.Series(cells).duplicated(keep=False).to_numpy()
        surely |= (once & (cells is carried[0])) | (named & np.any([nowhere, *blanks], axis=0))
    perhaps = np.any([surely, *(_named(_PERHAPS, cells) for cells in carried)], axis=0)
    shortly = np.any([surely, *(_named(_ABBREVIATED, cells) for cells in carried)], axis=0)
    summary, suspects = _at_either_end(shortly, surely), unnamed | perhaps
    rows = np.flatnonzero(suspects)[-_MOST_SUSPECTS:]
    for above, row in zip([-1, *rows], rows, strict=False):  # a subtotal follows the one above
        groups, filled = (values[~suspects], values[above + 1 : row]), ~gaps[row]
        summary[row] |= (filled.all() or (surely[row] and filled.any())) and any(
            _restates(values[row, filled], group[:, filled], surely[row]) for group in groups
        )
    if values.shape[1] > 1 and len(values) > 9:  # an exact sum or a closing mean needs no name
        half = values[~summary].sum(axis=0) / 2
        near = np.flatnonzero(np.isclose(values[:, 0], half[0], 1e-3, 0))
        summary[near] |= np.isclose(values[near], half, 1e-3, 0).all(axis=1) & half.all()
        closing_mean = abs(values[-1] - values.mean(axis=0)) < 0.01 * values.std(axis=0)
        unnamed = np.append(unnamed[:-1], unnamed[-1] or (closing_mean & ~gaps[-1]).all())
    for what, which in {"Left out": summary, "Kept": unnamed & ~summary}.items():
        if which.any():
            where = f"{plural('line', which.sum())} {listed(list(map(str, lines[which])), 12)}"
            kind = "samples, though they may be totals"
            kind = "totals or averages. --keep-summaries keeps them" if which is summary else kind
            warn(f"{what} {where}, as {kind}.")
    return ~summary
