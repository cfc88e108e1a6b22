"""Compiling the slowest kernels once, before the jobs that need them start side by side."""

import gc
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from ldfa._suite.methods import build, is_kind_of
from ldfa._suite.records import Run

# The small fits that compile each method's slow kernels: for maps, then to place new rows too.
_FITS: dict[str, list[dict[str, Any]]] = {
    "LDFA": [{"n_steps": 1, "out_of_sample": False}, {"n_steps": 1}],
    "FastLDFA": [{}, {"n_components": 4}],
}


def methods_to_compile(runs: Iterable[Run]) -> list[str]:
    """The methods with slow kernels that these runs use, themselves or through a subclass."""
    estimators = {run.estimator for run in runs}
    return [name for name in _FITS if any(is_kind_of(other, name) for other in estimators)]


def compile_method(name: str) -> None:
    """Compile a method's kernels, by fitting it on a few random rows."""
    gc.disable()  # Numba makes millions of objects, and this process is about to end.
    rows = np.random.default_rng(0).random((60, 120), "f4")
    for_maps, for_placing = (build(name, fit, n_jobs=1, random_state=0) for fit in _FITS[name])
    for_maps.fit(rows[:50])
    for_placing.fit(rows[:50]).transform(rows[50:])


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compile_method(name)
