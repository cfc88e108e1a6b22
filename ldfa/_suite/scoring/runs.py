"""The engine of the workflow and of `ldfa compare`: embed a draw, and score the embedding."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from time import process_time
from typing import Any

import numpy as np
from numba.core import event

from ldfa._ldfa import LDFA
from ldfa._networks.cache import TrainingCache
from ldfa._suite.data.draws import Draw
from ldfa._suite.methods import all_parameters, build
from ldfa._suite.records import Record, Run
from ldfa._suite.scoring.embedding import embed
from ldfa._suite.scoring.metrics import Metric
from ldfa._suite.scoring.scores import Scorer


class _CompileClock(event.Listener):
    """Counts the processor time for which Numba is compiling or loading kernels."""

    seconds = 0.0
    _depth = 0

    def on_start(self, _: Any) -> None:
        if not self._depth:
            self._started = process_time()
        self._depth += 1

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if not self._depth:
            self.seconds += process_time() - self._started


@contextmanager
def _timed(record: Record) -> Iterator[None]:
    """Add the block's processor time to the record's, but for any compiling."""
    start = process_time()
    compiling = _CompileClock()
    with event.install_listener("numba:compiler_lock", compiling):
        yield
    record.seconds += process_time() - start - compiling.seconds


def narrowed(run: Run, draw: Draw) -> Run:
    """The run with half as many outputs as the data could give, if it asks for more than all."""
    most = min(draw.values.shape[1], int(draw.train.sum()) - 2)
    if not run.narrows or all_parameters(run).get("n_components", 0) <= most:
        return run
    return replace(run, parameters=run.parameters | {"n_components": max(most // 2, min(most, 2))})


def embed_run(
    run: Run, draw: Draw, seed: int, n_jobs: int, cache: TrainingCache | None = None
) -> tuple[Record, Draw]:
    """Embed a draw. Returns the run's record, as yet without scores, and the embedded draw."""
    places_rows = not (draw.train.all() or run.fits_test_rows)
    offered = {"random_state": seed, "n_jobs": n_jobs, "out_of_sample": places_rows}
    model = build(run.estimator, run.parameters, **offered)
    options = {"cache": cache} if getattr(type(model), "fit", None) is LDFA.fit else {}
    record = Record(run, seed, all_parameters(run))
    with _timed(record):
        embedded = embed(model, draw, run.fits_test_rows, **options)
    record.fit_seconds = record.seconds
    return record, embedded


def add_scores(
    record: Record, draw: Draw, embedded: Draw, metrics: Mapping[str, Metric], n_jobs: int
) -> None:
    scorer = Scorer(draw, embedded, record.seed, record.fit_seconds, n_jobs)
    with _timed(record):
        record.scores |= {name: scorer.measure(name, metric) for name, metric in metrics.items()}


def add_points(record: Record, embedded: Draw) -> None:
    """Keep the first two axes, for a figure of maps. A single axis is spread out by row number."""
    dim1, dim2 = np.column_stack([embedded.values[:, :2], range(len(embedded.values))]).T[:2]
    record.points = {
        "label": embedded.labels.tolist(),
        "dim1": dim1.tolist(),
        "dim2": dim2.tolist(),
    }
