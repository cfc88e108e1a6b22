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
_PLACING = "_placing"


def _compiled_methods(runs: Iterable[Run]) -> set[str]:
    """The methods with slow kernels that these runs use, themselves or through a subclass."""
    estimators = {run.estimator for run in runs}
    return {name for name in _FITS if any(is_kind_of(other, name) for other in estimators)}


def placing_methods(runs: Iterable[Run]) -> set[str]:
    """The compiled methods that have to place new rows in some of these runs."""
    split = (run for run in runs if run.draw.get("split") or "train_per_class" in run.draw)
    return _compiled_methods(split)


def parts_for(runs: Iterable[Run], placing: set[str]) -> list[str]:
    """What to compile for these runs. A method in `placing` gets all its kernels in one part."""
    return sorted(name + _PLACING if name in placing else name for name in _compiled_methods(runs))


def compile_part(part: str) -> None:
    """Compile a part's kernels, by fitting its method on a few random rows."""
    gc.disable()  # Numba makes millions of objects, and this process is about to end.
    method = part.removesuffix(_PLACING)
    rows = np.random.default_rng(0).random((60, 120), "f4")
    for_maps, for_placing = (build(method, fit, n_jobs=1, random_state=0) for fit in _FITS[method])
    for_maps.fit(rows[:50])
    if part.endswith(_PLACING):
        for_placing.fit(rows[:50]).transform(rows[50:])


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compile_part(name)
