"""Which of a table's columns are features."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ldfa._io.readers import numbers
from ldfa._io.readers.columns import Column
from ldfa._io.readers.samples import listed, warn

ID_NAME = re.compile(
    r"(?i:id|index|idx|row|n[or]\.?|#|unnamed: 0|.*[ _.-]id|(zip|post(al)?)[ _.-]?code"
    r"|(sample|specimen|subject|patient|participant|customer|account|order|invoice|case|record|row"
    r"|serial|phone)[ _.-]?(number|num|n[or]\.?|code|#))|.*[a-z](Id|ID)"
)
_CLASS_NAME = re.compile("label|class|target|digit|category|cluster|group", re.IGNORECASE)
_TIME_NAME = re.compile(r"(.*[ _.-])?(date|datetime|datum|timestamp)([ _.-].*)?", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?(\.0)?")
_USE = "--use makes it a feature"


def _why_text_is_no_feature(column: Column) -> str:
    if column.holds_truths():
        return f"it holds true and false. {_USE} of 1 and 0"
    if not column.present:
        return "it is empty"
    splits = [numbers.split_unit(text) for text in column.present[:100]]
    if column.declared_text and all(splits):
        return f"its type is text. {_USE}"
    if all(splits):
        return f"cells such as {column.present[0]!r} are not plain numbers, or numbers in one unit"
    return "it holds no numbers. --label or --id confirms that, and --use makes it categories"


def _why_not_a_feature(column: Column) -> str:
    if ID_NAME.fullmatch(column.name):
        return f"named like an id. {_USE}, and --id confirms it"
    if column.declared_text or not column.present or not column.is_numeric():
        return _why_text_is_no_feature(column)
    if all(map(_COMPACT_DATE.fullmatch, column.texts)) or _TIME_NAME.fullmatch(column.name):
        return f"it holds dates. {_USE}"
    if all(re.fullmatch(r"-?\d+(\.0)?", text) for text in column.present):
        if _CLASS_NAME.fullmatch(column.name):
            return f"it is named like the classes. Pass --label {column.name}, or {_USE}"
        if any(re.fullmatch(r"0\d{2,}", text) for text in column.present):
            return f"it holds codes that begin with 0. {_USE}"
    return ""


def _counts_the_rows(column: Column) -> bool:
    """Whether it goes up by one from row to row, though it may skip or start again."""
    if len(column.cells) < 10 or not column.present[0].removesuffix(".0").isdecimal():
        return False
    cells = pd.to_numeric(column.cells.head(1000), errors="coerce").to_numpy(float, na_value=np.nan)
    return bool(np.mean(np.diff(cells) == 1) > 0.9)


def choose_features(
    columns: Mapping[str, Column], declared: set[str], forced: set[str]
) -> list[str]:
    """All but the `declared` columns, and those that are not `forced` and hold no measurements."""
    undecided = [name for name in columns if name not in declared and name not in forced]
    left_out = {name: why for name in undecided if (why := _why_not_a_feature(columns[name]))}
    features = [name for name in columns if name not in declared and name not in left_out]
    if not features:
        typed = any(column.declared_text for column in columns.values())
        advice = (
            "--use makes a feature of a column whose type is text."
            if typed
            else "Cells must be separated by commas, semicolons, tabs, bars or spaces."
        )
        raise ValueError(
            f"No column of numbers was found among: {listed(list(columns))}. {advice} "
            "For free text, pass --text."
        )
    counters = [name for name in features if name not in forced and _counts_the_rows(columns[name])]
    if len(features) - len(counters) >= 2:
        left_out |= dict.fromkeys(counters, f"it numbers the rows. {_USE}")
    else:
        for name in counters:
            warn(f"{name!r} is used as a feature. If it numbers the rows, pass --id {name}.")
    for name, why in left_out.items():
        warn(f"Left out column {name!r}: {why}.")
    return [name for name in features if name not in left_out]
