"""Compiling the slowest kernels once, before the jobs that need them start side by side."""

import gc
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from ldfa._suite.methods import build, estimator_class
from ldfa._suite.records import Run

# The small fits that compile each method's slow kernels: for maps, then to place new rows too.
_FITS: dict[str, list[dict[str, Any]]] = {
    "LDFA": [{"n_steps": 1, "out_of_sample": False}, {"n_steps": 1}],
    "FastLDFA": [{}, {"n_components": 4}],
}
_PLACING = "_placing"


def _compiled_method(run: Run) -> str:
    kind = estimator_class(run.estimator)
    is_class = isinstance(kind, type)
    return next(
        (name for name in _FITS if is_class and issubclass(kind, estimator_class(name))), ""
    )


def placing_methods(runs: Iterable[Run]) -> set[str]:
    """Those that have to place new rows. One process compiles both kinds of kernel faster."""
    split = (run for run in runs if run.draw.get("split") or "train_per_class" in run.draw)
    return set(map(_compiled_method, split))


def parts_for(runs: Iterable[Run], placing: set[str]) -> list[str]:
    methods = set(map(_compiled_method, runs)) - {""}
    return sorted(name + _PLACING if name in placing else name for name in methods)


def compile_part(name: str) -> None:
    gc.disable()  # Numba makes millions of objects, and this process is about to end
    method, rows = name.removesuffix(_PLACING), np.random.default_rng(0).random((60, 120), "f4")
    for_maps, for_placing = (build(method, own, n_jobs=1, random_state=0) for own in _FITS[method])
    for_maps.fit(rows[:50])
    if name != method:
        for_placing.fit(rows[:50]).transform(rows[50:])


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compile_part(name)
