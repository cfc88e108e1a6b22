"""All that `embed` does, with clusters, scores and a page, beside UMAP's coordinates alone."""

import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks import common, large
from ldfa import embed
from ldfa._types import Array


def _whole(load: large.Rows, warming: int = large.WARMING_ROWS) -> dict[str, float]:
    warnings.simplefilter("ignore")
    values, labels = load()
    with TemporaryDirectory() as folder:
        run = partial(embed, clusters=True, scores=True, plot=Path(folder, "map.html"), quiet=True)
        run(values[:warming], label=None if labels is None else labels[:warming])
        seconds, made = common.timed(partial(run, label=labels), values)
    fit = sum(made.estimator.timings_.values())
    return {"seconds": seconds, "of which the fit": fit, "peak GB": common.peak_gigabytes()}


def fashion(data_dir: Path) -> None:
    load = partial(large.fashion_images, data_dir)
    ours = common.in_fresh_process(_whole, load)
    rival = common.in_fresh_process(large.fit_and_score, large.FASTEST_RIVAL, load)["fit s"]
    print(f"60,000 Fashion-MNIST images\n{pd.Series(ours).round(2).to_string()}")
    time, memory = ours["seconds"] / rival, ours["peak GB"]
    name = f"time over {large.FASTEST_RIVAL}'s {rival:.1f} s"
    common.show_target(name, time, "at most 0.85", time <= 0.85)
    common.show_target("peak GB", memory, "under 1.5", memory < 1.5)


def _clustered_rows(n_rows: int) -> tuple[Array, None]:
    return large.clusters(n_rows).astype(np.float32), None


def growth(data_dir: Path) -> None:
    loaders = {size: partial(_clustered_rows, size) for size in (20_000, 200_000)}
    table = pd.DataFrame({n: common.in_fresh_process(_whole, load) for n, load in loaders.items()})
    print(f"Clustered rows of 50 features\n{table.T.round(2).to_string()}")
    time, memory = (table[200_000] / table[20_000])["seconds"], table[200_000]["peak GB"]
    common.show_target("time for ten times the rows", time, "at most 12", time <= 12)
    common.show_target("peak GB", memory, "under 1.5", memory < 1.5)


if __name__ == "__main__":
    parts = {"fashion": fashion, "growth": growth}
    options = common.parse_options(__doc__, list(parts))
    for part in options.only:
        parts[part](options.data_dir)
