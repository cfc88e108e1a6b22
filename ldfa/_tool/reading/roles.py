"""The role of each of a table's columns: a feature, a key, or something else to copy."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import stats

from ldfa._tool.reading.categories import MOST_CATEGORIES
from ldfa._tool.reading.columns import MOST_GRADES, Column
from ldfa._tool.reading.samples import listed, plural, warn

# Such a column is there to name the rows. Any other key may be a phone or a passport number.
ROW_NAME = re.compile(r"id|index|idx|row|n[or]\.?|#|unnamed: 0", re.IGNORECASE)
ID_NAME = re.compile(
    rf"(?i:{ROW_NAME.pattern}|.*[ _.-]id|(zip|post(al)?)[ _.-]?code"
    r"|(sample|specimen|subject|patient|participant|customer|account|order|invoice|case|record|row"
    r"|serial|phone)[ _.-]?(number|num|n[or]\.?|code|#))|.*[a-z](Id|ID)"
)
_CLASS_NAME = re.compile("label|class|target|digit|category|cluster|group", re.IGNORECASE)
_TIME_NAME = re.compile(r"(.*[ _.-])?(date|datetime|datum|timestamp)([ _.-].*)?", re.IGNORECASE)
_DATE = re.compile(
    r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?(\.0)?"
    r"|\d{1,4}([-/. ])(\d\d?|[^\W\d]{3,9})\6\d{1,4}([ T]\d.*)?|[^\W\d]{3,9}\.? \d\d?,? \d{4}.*"
)
_LEAST_KEYS = 30  # Among fewer rows, keys cannot be told from measurements.
_LONG_KEY = 100_000
_LONGER_THAN_MEASURED = 10**11
_MEASUREMENTS, _KEYS, _CATEGORIES = "measurements", "keys", "categories, which --use all adds"


def _is_a_key(column: Column) -> bool:
    """Whether its whole numbers count the rows, are very long, or tell the rows apart evenly."""
    cells = pd.to_numeric(column.cells.head(1000), errors="coerce").to_numpy(float, na_value=np.nan)
    if len(cells) >= 10 and np.mean(np.diff(cells) == 1) > 0.9:  # It may skip or start again.
        return True
    low, high = np.fmin.reduce(cells), np.fmax.reduce(cells)
    equally_long = low >= _LONG_KEY and int(np.log10(low)) == int(np.log10(high))
    # Nothing is measured to more digits than a float holds, or always to the same dozen.
    if low > 2**53 or (equally_long and low >= _LONGER_THAN_MEASURED):
        return True
    if len(cells) < _LEAST_KEYS or np.isnan(cells).any() or len(np.unique(cells)) < len(cells):
        return False
    rising = (np.diff(cells) > 0).all()
    if not (equally_long or rising or high - low < 2 * len(column.cells)):
        return False
    return bool(stats.kstest((cells - low) / (high - low), "uniform").pvalue > 0.01)


def _kind_of_text(column: Column) -> str:
    rows = len(column.cells)
    distinct = len(set(column.texts) - {""})
    if column.declared_text and distinct > MOST_GRADES and column.is_numeric():
        return "numbers typed as text"
    if distinct > min(MOST_CATEGORIES, max(MOST_GRADES, rows / 4)) or distinct == rows:
        return "names or free text"
    return _CATEGORIES if distinct > 1 else "one value throughout"


def private_among(names: Iterable[str]) -> list[str]:
    """The names of keys that may be personal, unlike a plain `id` or `row`."""
    return [name for name in names if ID_NAME.fullmatch(name) and not ROW_NAME.fullmatch(name)]


def _kind(column: Column) -> str:
    """What a column holds, in the words of the warning that leaves it out."""
    if ID_NAME.fullmatch(column.name):
        return _KEYS
    if not column.present:
        return "empty"
    if _TIME_NAME.fullmatch(column.name) or all(map(_DATE.fullmatch, column.present[:100])):
        return "dates"
    is_text = column.declared_text or not column.is_numeric()
    whole = not is_text and all(re.fullmatch(r"-?\d+(\.0)?", text) for text in column.present)
    if (is_text or whole) and _CLASS_NAME.fullmatch(column.name):
        return "named like the classes, which --label takes"
    if whole and any(re.fullmatch(r"0\d{2,}", text) for text in column.present):
        return "codes that begin with 0"
    if whole and _is_a_key(column):
        return _KEYS
    if is_text:
        return _kind_of_text(column)
    # A few stray cells are mistakes, which are refused. Many show that anything may be written.
    free_form = len(column.strays) > max(3, len(column.present) / 10)
    return "numbers mixed with text or units" if free_form else _MEASUREMENTS


def choose_features(
    columns: Mapping[str, Column], excluded: set[str], forced: set[str], use_all: bool
) -> list[str]:
    """Choose the measurements and the `forced` columns, but none of the `excluded`.

    Categories may be the classes, so they count only with `use_all`, or if there are no numbers.
    """
    kinds = {name: _kind(columns[name]) for name in columns if name not in excluded | forced}
    wanted = {_MEASUREMENTS}
    if use_all or not (forced or _MEASUREMENTS in kinds.values()):
        wanted.add(_CATEGORIES)
    left_out = {name: kind for name, kind in kinds.items() if kind not in wanted}
    by_kind: dict[str, list[str]] = {}
    for name, kind in left_out.items():
        by_kind.setdefault(kind, []).append(repr(name))
    reasons = "; ".join(f"{listed(names)} ({kind})" for kind, names in by_kind.items())
    features = [name for name in columns if name not in excluded and name not in left_out]
    if not features:
        raise ValueError(
            f"No column holds numbers or categories: {reasons or 'all are ids or labels'}. Cells "
            "must be separated by commas, semicolons, tabs, bars or spaces. For free text, pass "
            "--text."
        )
    if count := len(left_out):
        warn(f"Left out {count} {plural('column', count)}: {reasons}. --use COLUMN adds one.")
    return features
