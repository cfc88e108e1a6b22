"""What a run says before it starts: what it leaves out, and how long it may take."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import Any

from ldfa._io.readers.samples import plural
from ldfa._ldfa import FOR_CLUSTERS, FOR_SHEETS
from ldfa._suite.methods import all_parameters
from ldfa._suite.planning.batches import training_of, trains_local_networks
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.studies import Cell
from ldfa._suite.records import Run

_WORTH_SAYING = 600  # core seconds
_SECONDS_A_JOB = 3.0
# A rough model of one server core, for runs whose times are not published.
_SECONDS_A_WEIGHT, _SECONDS_A_UNIT = 1.2e-10, 3e-9  # for one point and one of `n_steps`
_SECONDS_A_ROW, _SECONDS_A_ROW_AND_CLASSIFIER = 2.5e-3, 2.5e-4
_FEATURES = {"mnist": 784, "usps": 256, "olivetti": 4096, "umist": 10304, "lbp": 59}


def left_out_notice(plan: Plan, requested: Collection[str] = ()) -> str:
    """About the `requested` targets, or else about all that are built unasked."""
    lines = []
    for dataset, reason in plan.data.left_out.items():
        users = [
            n for n in (*plan.declared, *plan.config["pictures"]) if dataset in plan.left_out_of(n)
        ]
        names = [
            f"part of {n}" if n in plan.targets else n
            for n in sorted(users)
            if (n in requested if requested else n not in plan.on_request)
        ]
        if names:
            lines.append(f"Leaving out {dataset}, and so {', '.join(names)}. {reason}")
    return "\n".join(lines)


def _rows(draw: Mapping[str, Any]) -> int:
    if "classes" in draw:
        return draw["classes"] * draw["per_class"]
    return draw.get("rows") or draw["max_rows"]


def _training_seconds(run: Run) -> float:
    draw, parameters = run.draw, all_parameters(run)
    n_features = draw.get("pca") or _FEATURES.get(
        draw["features"], _FEATURES.get(draw["dataset"], 100)
    )
    widths = (n_features, *training_of(run)[1])
    weights = sum(a * b for a, b in pairwise(widths))
    point = _SECONDS_A_WEIGHT * weights + _SECONDS_A_UNIT * sum(widths)
    usual = (FOR_SHEETS if "rows" in draw else FOR_CLUSTERS).n_steps
    n_steps = usual if parameters["n_steps"] == "auto" else parameters["n_steps"]
    return _rows(draw) * (parameters["n_neighbors"] + 1) * n_steps * point


def _modelled_seconds(cells: list[Cell]) -> float:
    trainings = {training_of(c.run): c.run for c in cells if trains_local_networks(c.run)}
    others = sum(
        _rows(cell.run.draw) * (_SECONDS_A_ROW + _SECONDS_A_ROW_AND_CLASSIFIER * len(cell.metrics))
        for cell in cells
    )
    return others + sum(map(_training_seconds, trainings.values()))


def core_seconds(plan: Plan, batch: str) -> float:
    """About how long a batch takes: as long as its runs took when published, or by a model."""
    seconds, unknown = _SECONDS_A_JOB, defaultdict(list)
    for (cell, *_), seed in plan.to_compute(batch):
        if published := plan.published.seconds(cell.run):
            seconds += published
        else:
            unknown[seed].append(cell)
    return seconds + sum(map(_modelled_seconds, unknown.values()))


def extras_notice(plan: Plan) -> str:
    if plan.config["extras"]:
        return ""
    return (
        "Leaving out the extras: tuned rivals, UMAP, FastLDFA, the other set-ups, the literal "
        "sweeps and our own studies. For those, add --config extras=True."
    )


def time_notice(plan: Plan, batches: Iterable[str], cores: int) -> str:
    """`batches` names each job that is to run."""
    jobs = [core_seconds(plan, batch) for batch in batches]
    if sum(jobs) < _WORTH_SAYING:
        return ""
    minutes = max(sum(jobs) / cores, *jobs) / 60
    time = f"{minutes / 60:.0f} hours" if minutes > 100 else f"{minutes:.0f} minutes"
    return (
        f"This run will take roughly {time} on {cores} {plural('core', cores)}, plus any "
        "downloads, or less if it resumes one. If stopped, it carries on when repeated."
    )
