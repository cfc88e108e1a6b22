"""The inputs and the settings of each kind of job. Snakemake reruns a job when these change."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from ldfa._suite.compiling import methods_to_compile
from ldfa._suite.fingerprints import code_fingerprint, dependencies, fingerprint, homes_of
from ldfa._suite.planning import job_sharing
from ldfa._suite.planning.config import Config
from ldfa._suite.planning.definitions import metric_definition
from ldfa._suite.planning.pictures import target_pictures
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.searches import searches
from ldfa._suite.planning.set_ups import set_ups_by_claim
from ldfa._suite.planning.studies import Cell, tuned_parameters
from ldfa._suite.scoring.metrics import Metric
from ldfa._suite.scoring.settings import label, swept_columns
from ldfa._suite.scoring.verdicts import Judgement


def winners_file(plan: Plan) -> str:
    return f"{plan.results}/search.csv"


def _scorer(metric: Metric) -> str:
    """A fingerprint of a metric and of the code that computes it."""
    homes = homes_of(metric.function, "metric") if metric.function else []
    return fingerprint([metric, code_fingerprint("ldfa._suite.scoring.scores", *homes)])


def _preparation(config: Config, draw: Config) -> dict[str, str] | None:
    """The function that fills a draw's gaps and standardises it, and its code, if it needs one."""
    is_users = "path" in config["datasets"][draw["dataset"]]
    is_used_as_drawn = "rows" in draw or "pca" in draw  # a sheet, or the scores of a PCA
    if is_used_as_drawn or not (is_users or draw.get("standardize")):
        return None
    module = "ldfa._suite.data.prepared_draws"
    return {"function": f"{module}.prepare", "code": code_fingerprint(module)}


def _task(plan: Plan, cells: list[Cell], seed: int) -> dict[str, Any]:
    """All that a job needs to compute one run on one seed, for the cells that share that run."""
    first, run = cells[0], cells[0].run
    names = sorted({metric for cell in cells for metric in cell.metrics})
    metrics = {name: metric_definition(plan.config, name) for name in names}
    homes = homes_of(run.estimator, "estimator")
    return {
        "key": first.key,
        "seed": seed,
        "run": asdict(run),
        "training": job_sharing.training_of(run),
        "inputs": plan.draw_files(run.draw, seed),
        "preparation": _preparation(plan.config, run.draw),
        "data": plan.data.description(run.draw),
        "receipt": plan.data.receipt(first.dataset),
        "metrics": {name: metric._asdict() for name, metric in metrics.items()},
        "scorers": {name: _scorer(metric) for name, metric in metrics.items()},
        "shown_as_a_map": any(plan.shows_a_map(cell, seed) for cell in cells),
        "made_with": dependencies("ldfa._suite.scoring.embedding", *homes)._asdict(),
    }


def embed_job(plan: Plan, batch: str) -> dict[str, Any]:
    runs = plan.to_compute(batch)
    tasks = (_task(plan, cells, seed) for cells, seed in runs)
    return {
        "tasks": sorted(tasks, key=lambda task: (task["seed"], task["training"])),
        "shared_beginnings": job_sharing.shared_beginnings(cells[0].run for cells, _ in runs),
        "store": f"{plan.results}/runs",
        "winners": winners_file(plan),
        "code": code_fingerprint("ldfa._suite.records"),
    }


def embed_inputs(plan: Plan, batch: str) -> list[str]:
    files = set()
    for (cell, *_), seed in plan.to_compute(batch):
        files |= {*plan.draw_files(cell.run.draw, seed), plan.data.receipt(cell.dataset)}
        if cell.run.searched_as:
            files.add(winners_file(plan))
    return sorted(files)


def embed_priority(plan: Plan, batch: str) -> int:
    """Long jobs go last, so that most figures are ready early in a run of hours."""
    return -1 if all(job_sharing.is_long(cell) for cell, _ in plan.batches[batch]) else 1


def compiled_parts(plan: Plan, batch: str) -> list[str]:
    """The files that mark a batch's slow kernels as compiled, so that one job does it for all."""
    runs = [cells[0].run for cells, _ in plan.to_compute(batch)]
    return [f"{plan.results}/compiled/{name}" for name in methods_to_compile(runs)]


def _table_cell(plan: Plan, cell: Cell, seeds: list[int]) -> dict[str, Any]:
    source = plan.data.source(cell.dataset)
    place = {
        "study": cell.study,
        "dataset": cell.dataset,
        "source": source.title,
        "method": cell.method,
        "setting": label(cell.setting),
        "stands_in_for": source.stands_in_for,
    }
    records = {seed: plan.reused(cell, seed) for seed in seeds}
    return {
        "key": cell.key,
        "place": place | {"dimensions": "", "tuned": ""} | swept_columns(cell.setting),
        "tuned": tuned_parameters(plan.config, cell),
        "seeds": seeds,
        "metrics": cell.metrics,
        "run": asdict(cell.run),
        "scores": {
            seed: f"{plan.results}/scores/{batch}.json"
            for seed, batch in plan.jobs_of(cell, seeds).items()
        },
        "reused": {seed: record.as_json() for seed, record in records.items() if record},
    }


def _lower_is_better(plan: Plan, targets: Iterable[str]) -> list[str]:
    names = {metric for target in targets for cell in plan.cells[target] for metric in cell.metrics}
    return sorted(name for name in names if metric_definition(plan.config, name).lower_is_better)


def table_job(plan: Plan, target: str, chosen: Iterable[Cell] | None = None) -> dict[str, Any]:
    """The table of all a target's cells and seeds, or of the first seed of the `chosen` cells."""
    if chosen is None:
        cells = [_table_cell(plan, cell, plan.cell_seeds(cell)) for cell in plan.cells[target]]
    else:
        cells = [_table_cell(plan, cell, plan.cell_seeds(cell)[:1]) for cell in chosen]
    # Scores that are all reused need no data.
    computed = [
        cell["place"]["dataset"] for cell in cells if len(cell["reused"]) < len(cell["seeds"])
    ]
    return {
        "title": plan.config["targets"][target]["title"],
        "stem": f"{plan.results}/{target}",
        "has_maps": plan.has_maps(target),
        "cells": cells,
        "lower_is_better": _lower_is_better(plan, [target]),
        "receipts": {dataset: plan.data.receipt(dataset) for dataset in computed},
        "code": code_fingerprint("ldfa._suite.publishing.outputs"),
    }


def table_inputs(jobs: Iterable[dict[str, Any]]) -> list[str]:
    files = set()
    for job in jobs:
        files |= set(job["receipts"].values())
        for cell in job["cells"]:
            files |= {file for seed, file in cell["scores"].items() if seed not in cell["reused"]}
    return sorted(files)


def figure_jobs(plan: Plan, target: str) -> list[dict[str, Any]]:
    """The settings for drawing each of a target's pictures."""
    absent = ", ".join(plan.data.source(name).name for name in plan.left_out_of(target))
    note = f"{plan.config['note']} Left out: {absent}." if absent else plan.config["note"]
    return [
        {
            "target": picture,
            "note": note.strip(),
            "tables": plan.figure_inputs(target),
            "paths": plan.figure_files(target + suffix),
            "code": code_fingerprint("ldfa._suite.plots.figures", "ldfa._suite.scoring.tables"),
        }
        for suffix, picture in target_pictures(plan.config, target).items()
    ]


def picture_job(plan: Plan, name: str, *modules: str) -> dict[str, Any]:
    job = plan.data.features_job(plan.config["pictures"][name]["dataset"], "pixels")
    return job | {"note": plan.config["note"], "code": code_fingerprint(*modules)}


def judgement_files(plan: Plan) -> list[str]:
    return [f"{plan.results}/{name}.csv" for name in Judgement._fields]


def judge_job(plan: Plan) -> dict[str, Any]:
    return {
        "claims": plan.config["claims"],
        "set_ups": set_ups_by_claim(plan.config),
        "code": code_fingerprint("ldfa._suite.scoring.verdicts"),
    }


def choices_figure_job(config: Config) -> dict[str, Any]:
    """The picture shows the claims that a method is best or, if there are none, all of them."""
    best = [name for name, claim in config["claims"].items() if claim.get("best")]
    return {
        "claims": best or list(config["claims"]),
        "choices": config["choices"],
        "label": "Lead over\nthe best rival" if best else "Points in the\nclaim's favour",
        "note": config["note"],
        "code": code_fingerprint("ldfa._suite.plots.choices"),
    }


def choose_job(plan: Plan) -> dict[str, Any]:
    return {
        "searches": searches(plan.config),
        "lower_is_better": _lower_is_better(plan, plan.searches),
        "code": code_fingerprint("ldfa._suite.scoring.winners"),
    }


def verify_job(plan: Plan) -> dict[str, Any]:
    """The cells that have a published record for the first seed, in each published target."""
    tables = {}
    for target in plan.config["only"] or plan.config["targets"]:
        if target in plan.published_targets():
            seed = plan.seeds(target)[0]
            cells = (cell for cell in plan.cells[target] if plan.published_record(cell, seed))
            tables[target] = table_job(plan, target, cells) | {"seed": seed}
    if not tables:
        raise ValueError(f"None of these targets has a table in {plan.published_folder}.")
    return {
        "tables": tables,
        "published": str(plan.published_folder),
        "path": f"{plan.results}/verify.csv",
    }


def publish_jobs(plan: Plan) -> dict[str, Any]:
    if not plan.config["only"]:
        raise ValueError("Name what to publish, as in `make publish TARGET=fig13`.")
    targets = [name for name in plan.config["only"] if name != "table1"]
    for name in targets:
        if lacking := plan.left_out_of(name):
            raise ValueError(f"{name} cannot be published without {', '.join(lacking)}.")
    return {target: table_job(plan, target) for target in targets}


def publish_run_job(plan: Plan) -> dict[str, Any]:
    return {
        "results": plan.results,
        "folder": str(plan.published_folder),
        "targets": [name for name in plan.declared if name not in plan.on_request],
        "repeats": plan.config["repeats"],
    }
