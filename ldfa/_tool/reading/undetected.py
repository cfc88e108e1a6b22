"""What ND means among numbers: "not detected", which is 0, or "not determined", which is a gap."""

import re
from collections.abc import Sequence

import numpy as np

from ldfa._tool.reading.columns import Column
from ldfa._tool.reading.samples import ReadOptions, listed, warn
from ldfa._types import Array

_ND = re.compile(r"n\.?d\.?", re.IGNORECASE)


def _meaning(values: Array, rows: Array, fitted_range: Sequence[float] | None) -> float | None:
    """0 if the column comes down to nearly nothing, NaN if it stays far above, or else None."""
    low, high = fitted_range or (np.nanmin(values[~rows]), np.nanmax(values[~rows]))
    if low <= high / 10 or (not fitted_range and rows.mean() > 0.5):
        return 0.0
    return np.nan if fitted_range or low > high / 2 else None


def settle_undetected(values: Array, columns: Sequence[Column], options: ReadOptions) -> None:
    """Turn the 0 that each ND was read as into a gap, in place, where that is what it means."""
    ranges = (
        dict(enumerate(zip(*options.fitted.ranges or (), strict=True))) if options.fitted else {}
    )
    if "none" in options.fill_value or (options.fitted and not ranges):
        return
    meanings, cells = {}, {}
    for place, column in enumerate(columns):
        if words := list(filter(_ND.fullmatch, column.present)):
            cells[place], word = column.holding(words), words[0]
            meanings[place] = _meaning(values[:, place], cells[place], ranges.get(place))
    clear = np.unique([meaning for meaning in meanings.values() if meaning is not None])
    unclear = [repr(columns[place].name) for place in meanings if meanings[place] is None]
    if unclear and len(clear) != 1:  # Otherwise the table's other columns tell.
        raise ValueError(
            f'{word!r} can be read two ways in {listed(unclear, 6)}. If it is "not determined", '
            f'pass --fill-value {word}. If it is "not detected", and so 0, pass --fill-value none.'
        )
    for place, meaning in meanings.items():
        values[cells[place], place] = clear[0] if meaning is None else meaning
    if meanings:
        names = listed((repr(columns[place].name) for place in meanings), 6)
        read_as = " or ".join("0" if meaning == 0 else "missing" for meaning in clear)
        warn(f"Read {word!r} as {read_as} in {names}. If that is wrong, pass --fill-value.")
