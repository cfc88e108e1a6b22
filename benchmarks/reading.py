"""Reading a large CSV, against pandas' own reader."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks import common
from ldfa._tool.reading import ReadOptions, read_samples

ROWS, COLUMNS = 100_000, 50


def _tables() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    values = pd.DataFrame(rng.normal(5, 1, (ROWS, COLUMNS))).add_prefix("x")
    named = values.round(4).assign(
        id=[f"S{n}" for n in range(ROWS)], kind=rng.choice(["a", "b"], ROWS)
    )
    return {
        "full precision": values,
        "four decimals, ids and classes": named,
        "counts": values.astype(int),
    }


def main() -> None:
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        for name, table in _tables().items():
            path = Path(folder, "table.csv")
            table.to_csv(path, index=False)
            theirs = min(common.timed(pd.read_csv, path)[0] for _ in range(3))
            ours = min(common.timed(read_samples, path, ReadOptions())[0] for _ in range(3))
            print(f"{ROWS:,} x {COLUMNS}, {name}: {ours:.2f} s, pandas {theirs:.2f} s")
            common.show_target("time over pandas'", ours / theirs, "at most 4", ours <= 4 * theirs)


if __name__ == "__main__":
    main()
