"""Features from a column of categories."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from ldfa._tool.reading.columns import Column
from ldfa._tool.reading.samples import folded, listed, warn
from ldfa._types import Array

MOST_CATEGORIES = 200
_GAPS = {"", "?"}  # A word, even "none" or "NA", is an answer.


def _plain(texts: Iterable[str]) -> Array:
    """An accent may be stored with its letter or after it, and a letter may be of full width."""
    return np.array([folded(normalize("NFKC", text)) for text in texts], object)


def categories_of(column: Column) -> list[str]:
    """Letter case and spacing make no new category."""
    found = sorted(set(_plain(column.as_written())) - _GAPS)
    if len(found) > MOST_CATEGORIES:
        raise ValueError(
            f"Column {column.name!r} has {len(found):,} different values, and --use takes at most "
            f"{MOST_CATEGORIES} categories. If it holds free text, pass --text."
        )
    return found


def one_hot(column: Column, categories: Sequence[str]) -> Array:
    """A column of 0 and 1 for each category."""
    cells, categories = _plain(column.as_written()), list(_plain(categories))
    if unseen := sorted(set(cells) - {*_GAPS, *categories}):
        warn(
            f"Column {column.name!r} has categories that the model has not seen, which count as "
            f"none of the known ones: {listed(unseen, 8)}."
        )
    gaps = pd.Series(cells).isin(_GAPS - set(categories)).to_numpy()
    return np.where(gaps[:, None], np.nan, cells[:, None] == np.array(categories, object))
