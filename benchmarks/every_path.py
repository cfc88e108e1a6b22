"""Each path through FastLDFA beside UMAP 0.6, at two sizes. One thing varies at a time."""

import subprocess
import sys
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks import common, large
from ldfa import FastLDFA, embed
from ldfa._checks.data import METRICS
from ldfa._extras import require
from ldfa._types import Array

SIZES = 4200, 42_000  # Under 4,096 rows, UMAP takes a slower path of its own.
_WORDS, _TOPICS = 2000, 20
_UMAP_SCRIPT = """
import sys, numpy, umap
layout = umap.UMAP(compatibility_layout=False).fit_transform(numpy.load(sys.argv[1]))
numpy.savetxt(sys.argv[2], layout, delimiter=",")
"""

Action = Callable[[], object]


class Way(NamedTuple):
    """How a path differs from a fit of dense images in two dimensions, by Euclidean distance."""

    metric: str = "euclidean"
    n_components: int = 2
    is_sparse: bool = False
    is_labelled: bool = False
    timed: str = "fit"  # or "transform", of a fifth as many new rows, or "command"


_OF_FEATURES = [metric for metric in METRICS if metric != "precomputed"]
PATHS = {
    **{metric: Way(metric) for metric in _OF_FEATURES},
    **{f"sparse-{metric}": Way(metric, is_sparse=True) for metric in _OF_FEATURES},
    "5-axes": Way(n_components=5),
    "10-axes": Way(n_components=10),
    "labels": Way(is_labelled=True),
    "transform": Way(timed="transform"),
    "manhattan-transform": Way("manhattan", timed="transform"),
    "command": Way(timed="command"),
}


def word_counts(n_rows: int) -> tuple[sparse.csr_matrix, Array]:
    """Texts of about 60 words, each on a main topic and a lesser one. Words follow Zipf's law."""
    rng = np.random.default_rng(0)
    chances = rng.gamma(0.3, size=(_TOPICS, _WORDS)) / np.arange(10, _WORDS + 10)
    topics = rng.integers(_TOPICS, size=(n_rows, 2))
    rows = np.repeat(np.arange(n_rows), 5 + rng.lognormal(3.8, 0.6, n_rows).astype(int))
    topic_of_word = topics[rows, rng.binomial(1, 0.3, len(rows))]
    words = np.empty(len(rows), int)
    for topic, weights in enumerate(chances):
        on_topic = topic_of_word == topic
        words[on_topic] = rng.choice(_WORDS, on_topic.sum(), p=weights / weights.sum())
    cells = np.ones(len(rows), np.float32), (rows, words)
    return sparse.csr_matrix(cells, (n_rows, _WORDS)), topics[:, 0]


def _umap(way: Way) -> Any:
    require("rinnd", large.FASTEST_RIVAL)
    import umap

    return umap.UMAP(n_components=way.n_components, metric=way.metric, compatibility_layout=False)


def _ours(way: Way) -> FastLDFA:
    return FastLDFA(way.n_components, metric=way.metric, supervision=float(way.is_labelled))


def _action(model: Any, way: Way, values: Any, labels: Array, size: int) -> Action:
    """The work to be timed. A model that is to place new rows is fitted at once."""
    fit = partial(model.fit, values[:size], labels[:size] if way.is_labelled else None)
    if way.timed == "transform":
        return partial(fit().transform, values[size : size + size // 5])
    return fit


def _megabytes(action: Action) -> float:
    """The most memory that an action allocates. Tracing slows it, so this run is not timed."""
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@contextmanager
def _files(values: Array) -> Iterator[tuple[Path, Path]]:
    with TemporaryDirectory() as folder:
        np.save(Path(folder, "rows.npy"), values)
        yield Path(folder, "rows.npy"), Path(folder, "map.csv")


def _seconds_of_python(*arguments: str | Path) -> float:
    run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
    return common.timed(run)[0]


def our_figures(way: Way, values: Any, labels: Array, size: int) -> tuple[float, float]:
    """FastLDFA's seconds and megabytes. The untimed runs leave its kernels compiled."""
    if way.timed == "command":
        with _files(values[:size]) as (rows, table):
            run = partial(embed, rows, output=table, quiet=True)
            if size == SIZES[0]:
                run()
            megabytes = _megabytes(run)
            return _seconds_of_python("-m", "ldfa", "embed", rows, "-o", table), megabytes
    if size == SIZES[0]:
        _action(_ours(way), way, values, labels, size)()
    megabytes = _megabytes(_action(_ours(way), way, values, labels, size))
    return common.timed(_action(_ours(way), way, values, labels, size))[0], megabytes


def rival_seconds(way: Way, values: Any, labels: Array, size: int) -> float:
    """UMAP's seconds, once it is warm. In place of the command, it has a script of three lines."""
    if size == SIZES[0]:
        _action(_umap(way), way, values, labels, size)()
    if way.timed == "command":
        with _files(values[:size]) as (rows, table):
            return _seconds_of_python("-c", _UMAP_SCRIPT, rows, table)
    return common.timed(_action(_umap(way), way, values, labels, size))[0]


def compare(way: Way, values: Any, labels: Array) -> dict[str, float]:
    found: dict[str, float] = {}
    ours = []
    for size in SIZES:
        ours.append(our_figures(way, values, labels, size))
        seconds, rival = ours[-1][0], rival_seconds(way, values, labels, size)
        found |= {f"s, {size}": seconds, f"ratio, {size}": seconds / rival}
    time_growth, memory_growth = np.divide(ours[1], ours[0])
    return found | {"time growth": time_growth, "MB": ours[1][1], "memory growth": memory_growth}


def main() -> None:
    options = common.parse_options(__doc__, list(PATHS))
    warnings.simplefilter("ignore")

    @cache
    def load(is_sparse: bool) -> tuple[Any, Array]:
        return word_counts(SIZES[1]) if is_sparse else large.fashion_images(options.data_dir)

    found = {}
    for name in options.only:
        found[name] = compare(PATHS[name], *load(PATHS[name].is_sparse))
        print(f"{name}: {pd.Series(found[name]).round(2).to_dict()}", flush=True)
    table = pd.DataFrame(found).T
    print(f"A ratio is our time over {large.FASTEST_RIVAL}'s.\n{table.round(2).to_string()}")
    for figure, most in ("ratio", 1), ("time growth", 15), ("memory growth", 10):
        worst = table.filter(like=figure).max(axis=1)
        name = f"the worst {figure}, on {worst.idxmax()}"
        common.show_target(name, worst.max(), f"at most {most}", worst.max() <= most)


if __name__ == "__main__":
    main()
