"""Other libraries' forms of a table or an array, as the pandas and NumPy ones that we read."""

from typing import Any

import numpy as np
import pandas as pd

from ldfa._extras import require


def unmasked(data: Any) -> Any:
    """A masked array with NaN in its masked cells. Anything else is returned as it is."""
    if not np.ma.isMaskedArray(data):
        return data
    if not np.ma.is_masked(data):
        return data.data
    return np.where(data.mask, np.nan, data.data if data.dtype.kind in "biuf" else data.astype("O"))


def as_pandas(data: Any) -> Any:
    """A table or a column that Arrow can take, as a DataFrame or a Series. Others are unchanged."""
    is_arrow = hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")
    if not is_arrow or isinstance(data, pd.DataFrame | pd.Series):
        return data
    arrow = require("pyarrow", f"A {type(data).__module__.partition('.')[0]} table")
    # In Polars' stream, lists of text have a type that Arrow cannot give to pandas.
    exported = data.to_arrow() if hasattr(data, "to_arrow") else data
    # As floats, long ids that have gaps among them would be rounded.
    if hasattr(data, "columns") or hasattr(data, "schema"):
        return arrow.table(exported).to_pandas(integer_object_nulls=True)
    cells = arrow.chunked_array(exported).to_pandas(integer_object_nulls=True)
    return cells.rename(getattr(data, "name", None) or None)
