"""Computing a job's batch of runs, and keeping each run on disk for the next time.

A run's files are named by all that they depend on. So a batch that has changed, or was killed,
computes only the runs that are new, and a run that two targets need is computed once. Files that
are damaged, or cannot be written, only cost the time to compute the run again.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from ldfa._io.files import PathLike, atomic_path
from ldfa._networks.cache import TrainingCache
from ldfa._suite.data.draws import Draw, load_draw, read_draw, rounded_otherwise, write_draw
from ldfa._suite.data.receipts import read_checksums
from ldfa._suite.fingerprints import fingerprint
from ldfa._suite.loading import load_object
from ldfa._suite.origin import origin
from ldfa._suite.records import Data, Maker, Record, Run
from ldfa._suite.scoring.metrics import Metric
from ldfa._suite.scoring.runs import add_points, add_scores, embed_run, narrowed
from ldfa._suite.scoring.winners import with_winner

_WARM_UP_ROWS = 150


def _write_json(content: Any, path: PathLike) -> None:
    with atomic_path(path) as partial:
        partial.write_text(json.dumps(content))


def _digest(draw: Draw) -> str:
    return hashlib.sha256(b"".join(part.tobytes() for part in draw)).hexdigest()


def _load_run(arrays: Path, notes: Path) -> tuple[Record, Draw] | None:
    try:
        return Record.from_json(json.loads(notes.read_text())), load_draw(arrays)
    except Exception:  # Damage to either file can raise errors of many kinds.
        return None


def _stored_record(
    stem: Path, task: Mapping[str, Any], run: Run, draw: Draw, n_jobs: int, cache: TrainingCache
) -> Record:
    """The task's record, computing only the embedding and the scores that are not kept."""
    seed = task["seed"]
    metrics = {name: Metric(**fields) for name, fields in task["metrics"].items()}
    arrays, notes = stem.with_suffix(".npz"), stem.with_suffix(".json")
    if stored := _load_run(arrays, notes):
        record, embedded = stored
    else:
        if any(metric.is_a_time for metric in metrics.values()):  # so that imports are not timed
            embed_run(run, Draw(*(part[:_WARM_UP_ROWS] for part in draw)), seed, n_jobs)
        record, embedded = embed_run(run, draw, seed, n_jobs, cache)
        record.maker = Maker(**task["made_with"], **origin())
        print(f"Embedded in {record.seconds:.1f} s: {json.dumps(asdict(run))}", flush=True)
        with suppress(OSError):
            write_draw(embedded, arrays)
            _write_json(record.as_json(), notes)
    stale = {
        name: metric
        for name, metric in metrics.items()
        if record.scorers.get(name) != task["scorers"][name]
    }
    if stale:
        add_scores(record, draw, embedded, stale, n_jobs)
        record.scorers |= task["scorers"]
        with suppress(OSError):
            _write_json(record.as_json(), notes)
    if task["shown_as_a_map"]:
        add_points(record, embedded)
    return record


def _draw_of(task: Mapping[str, Any]) -> Draw:
    spec, files = task["run"]["draw"], task["inputs"]
    draw = read_draw(files, spec, task["seed"])
    if task["preparation"]:
        prepare = load_object(task["preparation"]["function"], "function")
        draw = prepare(draw, spec.get("standardize", False), facts_file=files[2])
    return rounded_otherwise(draw, spec.get("rounding", 0))


def _record(
    task: Mapping[str, Any], job: Mapping[str, Any], n_jobs: int, cache: TrainingCache
) -> Record:
    draw = _draw_of(task)
    run = narrowed(with_winner(Run(**task["run"]), job["winners"]), draw)
    name = fingerprint([asdict(run), task["made_with"], task["seed"], _digest(draw)])
    stem = Path(job["store"], name)
    with ExitStack() as held:
        with suppress(OSError):
            stem.parent.mkdir(parents=True, exist_ok=True)
            # Another target's job may be at the same run.
            held.enter_context(FileLock(stem.with_suffix(".lock")))
        record = _stored_record(stem, task, run, draw, n_jobs, cache)
    return replace(record, data=Data(**task["data"], checksums=read_checksums(task["receipt"])))


def run_batch(job: Mapping[str, Any], n_jobs: int, path: PathLike) -> None:
    """Write every run's record under its key and seed. Runs that share a training are adjacent."""
    trainings = [(task["seed"], task["training"]) for task in job["tasks"]]
    records = {}
    cache = TrainingCache(set(map(tuple, job["shared_beginnings"])))
    for place, task in enumerate(job["tasks"]):
        cache.needed_again = trainings[place] in trainings[place + 1 :]
        records[f"{task['key']}.{task['seed']}"] = _record(task, job, n_jobs, cache).as_json()
    _write_json(records, path)
