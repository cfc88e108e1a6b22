"""The memory that PCA takes at the real photo sets' HOG sizes, on random numbers."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import common
from ldfa._suite.data.wide_pca import principal_components

# Rows, features, and training rows.
SIZES = {"Caltech-256": (12_850, 34_596, 7_710), "NABirds": (3_000, 142_884, 2_000)}


def _reduce(n_rows: int, n_features: int, n_train: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "hog.npy")
        rng = np.random.default_rng(0)
        values = np.lib.format.open_memmap(path, "w+", np.float16, (n_rows, n_features))
        for row in values:
            row[:] = rng.random(n_features, np.float32)
        rows = rng.permutation(n_rows)
        seconds = common.timed(principal_components, values, rows, rows < n_train, 500)[0]
    return seconds, common.peak_gigabytes()


if __name__ == "__main__":
    for name, size in SIZES.items():
        seconds, peak = common.in_fresh_process(_reduce, *size)
        print(f"{name}, {size[0]:,} x {size[1]:,} to 500: {seconds:.0f} s")
        common.show_target("peak GB", peak, "under 8", peak < 8)
