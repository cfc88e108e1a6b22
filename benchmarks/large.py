"""FastLDFA on large data: against its rivals, and on up to a million rows."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks import common
from ldfa._faithfulness.assessment import Judge
from ldfa._suite.methods import build
from ldfa._suite.scoring.scores import purity
from ldfa._types import Array

WARMING_ROWS = 21_000  # enough for a method to compile its path for large data
FASTEST_RIVAL = "UMAP 0.6"

Rows = Callable[[], tuple[Array, Array | None]]


def fit_and_score(name: str, load: Rows) -> dict[str, float]:
    warnings.simplefilter("ignore")
    values, labels = load()
    warming = WARMING_ROWS if name in ("FastLDFA", FASTEST_RIVAL) else 500
    build(name, {}, n_jobs=-1).fit_transform(values[:warming].copy())
    model = build(name, {}, n_jobs=-1)
    seconds, layout = common.timed(model.fit_transform, values)
    found = {"fit s": seconds, "peak GB": common.peak_gigabytes()}
    if hasattr(model, "timings_"):
        print(f"{name} by stage: {common.stages(model.timings_)}", flush=True)
    scores = Judge(values, layout).scores()
    found |= {"neighbours kept": scores.neighbors_kept, "global order": scores.global_order}
    return found if labels is None else found | {"purity": purity(layout, labels, 0)}


def _race(title: str, load: Rows, most: float, others: Sequence[str] = ()) -> pd.Series:
    """Show each method's figures, and return FastLDFA's."""
    names = "FastLDFA", FASTEST_RIVAL, *others
    table = pd.DataFrame(
        {name: common.in_fresh_process(fit_and_score, name, load) for name in names}
    )
    print(f"{title}\n{table.T.round(3).to_string()}")
    time = table["FastLDFA"]["fit s"] / table[FASTEST_RIVAL]["fit s"]
    common.show_target(f"time over {FASTEST_RIVAL}'s", time, f"at most {most}", time <= most)
    return table["FastLDFA"]


def fashion_images(data_dir: Path) -> tuple[Array, Array]:
    images, labels = (a[:60_000] for a in common.load_pixels("more.FASHION_MNIST", data_dir))
    return images.reshape(len(images), -1) / np.float32(255), labels


def _clustered_rows() -> tuple[Array, None]:
    return clusters(300_000).astype(np.float32), None


def _gaussian_rows() -> tuple[Array, None]:
    return np.random.default_rng(0).standard_normal((40_000, 10), np.float32), None


def fashion(data_dir: Path) -> None:
    _race("60,000 Fashion-MNIST images", partial(fashion_images, data_dir), 0.3, ["PaCMAP"])


def clustered(data_dir: Path) -> None:
    _race("300,000 clustered rows of 50 features", _clustered_rows, 0.7)


def cloud(data_dir: Path) -> None:
    kept = _race("A Gaussian cloud of 40,000 x 10", _gaussian_rows, 1)["neighbours kept"]
    common.show_target("neighbours kept", kept, "over 0.1", kept > 0.1)


def clusters(n_rows: int) -> Array:
    """Thirty noisy clusters in 50 features, each spread along eight directions of its own."""
    rng = np.random.default_rng(0)
    centres, spans = 2 * rng.normal(size=(30, 50)), 0.5 * rng.normal(size=(30, 8, 50))
    rows, labels = rng.normal(0, 0.3, (n_rows, 50)), rng.integers(30, size=n_rows)
    for label, (centre, span) in enumerate(zip(centres, spans, strict=True)):
        rows[labels == label] += centre + rng.normal(size=((labels == label).sum(), 8)) @ span
    return rows


def _at_size(n_rows: int) -> dict[str, float]:
    warnings.simplefilter("ignore")
    build("FastLDFA", {}).fit(clusters(WARMING_ROWS))
    rows = clusters(n_rows + 100)
    model = build("FastLDFA", {})
    seconds = common.timed(model.fit, rows[:n_rows])[0]
    print(f"{n_rows:,} rows by stage: {common.stages(model.timings_)}", flush=True)
    placing = median(common.timed(model.transform, row[None])[0] for row in rows[n_rows:])
    return {"fit s": seconds, "peak GB": common.peak_gigabytes(), "one row ms": 1000 * placing}


def scale(data_dir: Path) -> None:
    sizes = (20_000, 200_000, 1_000_000)
    table = pd.DataFrame({size: common.in_fresh_process(_at_size, size) for size in sizes})
    print(table.T.round(2).to_string())
    small, medium, large = (table[size] for size in sizes)
    common.show_target("peak GB", large["peak GB"], "under 4", large["peak GB"] < 4)
    time, placing = (large / medium)["fit s"], (large / small)["one row ms"]
    common.show_target("time over that of 200,000", time, "at most 6", time <= 6)
    common.show_target("placing a row, over that on 20,000", placing, "at most 2", placing <= 2)


if __name__ == "__main__":
    parts = {"fashion": fashion, "clustered": clustered, "cloud": cloud, "scale": scale}
    options = common.parse_options(__doc__, list(parts))
    for part in options.only:
        parts[part](options.data_dir)
