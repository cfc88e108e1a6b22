"""Features from a column of categories."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from ldfa._tool.reading.columns import Column
from ldfa._tool.reading.samples import folded, listed, warn
from ldfa._types import Array

MOST_CATEGORIES = 200
_MISSING = {"", "?"}  # A word, even "none" or "NA", is an answer.


def _comparable(texts: Iterable[str]) -> Array:
    """Remove differences of letter case, spacing, width, and the way that an accent is stored."""
    return np.array([folded(normalize("NFKC", text)) for text in texts], object)


def categories_of(column: Column) -> list[str]:
    """List a column's categories. Letter case and spacing make no new one."""
    found = sorted(set(_comparable(column.as_written())) - _MISSING)
    if len(found) > MOST_CATEGORIES:
        raise ValueError(
            f"Column {column.name!r} has {len(found):,} different values, and --use takes at most "
            f"{MOST_CATEGORIES} categories. If it holds free text, pass --text."
        )
    return found


def one_hot(column: Column, categories: Sequence[str]) -> Array:
    """A column of 0 and 1 for each category."""
    cells = _comparable(column.as_written())
    categories = list(_comparable(categories))
    if unseen := sorted(set(cells) - {*_MISSING, *categories}):
        warn(
            f"Column {column.name!r} has categories that the model has not seen, which count as "
            f"none of the known ones: {listed(unseen, 8)}."
        )
    missing = pd.Series(cells).isin(_MISSING - set(categories)).to_numpy()
    return np.where(missing[:, None], np.nan, cells[:, None] == np.array(categories, object))
