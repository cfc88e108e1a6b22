"""Table 1: the data sets, counted from the files and draws actually used."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ldfa._io.images import hog_length
from ldfa._suite.data.draws import draw_rows


def _count(row: Mapping[str, Any]) -> dict[str, Any]:
    values_file, labels_file, _ = row["files"]
    width = np.load(values_file, mmap_mode="r")[0].size
    labels = np.load(labels_file)
    drawn, train = draw_rows(labels, row["draw"], seed=0)
    n_classes = len(np.unique(labels[drawn]))
    side = row["hog_side"]
    return {
        "dataset": row["draw"]["dataset"],
        "source": row["source"],
        "classes": len(np.unique(labels)),
        "images": len(labels),
        "features": f"LBP {width}; HOG {hog_length(side)}" if side else f"{width} {row['unit']}",
        "classes_drawn": n_classes,
        "images_drawn": len(drawn),
        "per_class": len(drawn) // n_classes,
        "train_per_class": train.sum() // n_classes,
        "test_per_class": (~train).sum() // n_classes,
    }


def census(rows: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(map(_count, rows))
