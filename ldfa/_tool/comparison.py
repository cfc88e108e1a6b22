"""`ldfa compare`: the reproduction's comparison, on a user's data and without Snakemake."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from ldfa._checks.data import BY_ANGLE, checked_data, densified, unit_rows, warn_of_extreme_cells
from ldfa._compute.threads import progress_bar
from ldfa._suite.colours import method_colours
from ldfa._suite.data.draws import Draw, draw_rows
from ldfa._suite.methods import METHODS, build, default_parameters, estimator_class, is_installed
from ldfa._suite.plots.figures import draw_target
from ldfa._suite.records import Record, Run
from ldfa._suite.scoring.metrics import METRICS
from ldfa._suite.scoring.runs import add_points, add_scores, embed_run
from ldfa._suite.scoring.score_tables import Entry, points_table, score_table
from ldfa._suite.scoring.tables import summarise, write_table
from ldfa._tool.preparing import blanks
from ldfa._tool.preparing.options import fit_preparation, log, read_input, settle_choices
from ldfa._tool.preparing.preparation import Choices
from ldfa._tool.reading.samples import ReadOptions, Samples, require_name
from ldfa._tool.writing.outputs import staged
from ldfa._warnings import DataWarning, LDFAWarning, MapWarning, NoveltyWarning

FILES = ("maps.png", "maps.pdf", "scores.png", "scores.pdf", "scores.csv", "summary.csv")
_FAITHFULNESS = ["neighbours kept", "trustworthiness", "global order"]
_BLANK_PLACE = dict.fromkeys(("setting", "stands_in_for", "dimensions", "tuned"), "")


def _warn(message: str) -> None:
    warnings.warn(message, LDFAWarning, stacklevel=2)


def _named_method(name: str) -> str:
    """The method's name as the registry spells it, or the path of a class that can be imported."""
    if "." not in name:
        return require_name(name, list(METHODS), "method")
    estimator_class(name)  # A mistyped path then fails before any work.
    return name


def _choose_methods(asked: Sequence[str] | None) -> list[str]:
    if asked:
        return list(dict.fromkeys(map(_named_method, asked)))
    usual = [name for name, method in METHODS.items() if method.compared]
    absent = [name for name in usual if not is_installed(name)]
    if absent:
        _warn(f"Left out {', '.join(absent)}. To add them, run `pip install umap-learn torch`.")
    return [name for name in usual if name not in absent]


def _draws(samples: Samples, seeds: range, max_rows: int) -> dict[int, Draw]:
    """A random draw of the rows for each seed. With labels, each has training and test rows."""
    labelled = samples.label is not None
    if labelled:
        usable, labels = samples.labelled_rows("pass --label COLUMN")
    else:
        usable = np.arange(samples.values.shape[0])
        labels = np.full(len(usable), "")
        log.info("Without --label, the maps are scored only on how faithful they are to the data.")
    if len(usable) < 4:
        raise ValueError(f"A comparison needs at least four rows, not {len(usable)}.")
    draws = {}
    for seed in seeds:
        rows, train = draw_rows(labels, {"max_rows": max_rows, "split": labelled}, seed)
        draws[seed] = Draw(samples.values[usable[rows]], labels[rows], train)
    log.info(f"Comparing on {len(seeds)} draws of {len(rows):,} rows.")
    return draws


def _records(run: Run, draw: Draw, seed: int, prepared: Callable[[Draw], Draw]) -> list[Record]:
    """Score a map of the whole draw. With labels, also score a fit on its training rows."""
    labelled = not draw.train.all()
    whole = draw._replace(train=np.ones_like(draw.train))
    fits = [(whole, ["purity", *_FAITHFULNESS] if labelled else _FAITHFULNESS)]
    if labelled and hasattr(build(run.estimator, {}), "transform"):
        fits.append((draw, ["1-NN"]))
    elif labelled:
        _warn(f"{run.estimator} cannot place new rows, so it has no 1-NN score.")
    records = []
    for rows, metrics in fits:
        ready = prepared(rows)
        record, embedded = embed_run(run, ready, seed, -1)
        add_scores(record, ready, embedded, {name: METRICS[name] for name in metrics}, -1)
        if rows is whole and run.estimator != "Unreduced":
            add_points(record, embedded)
        records.append(record)
    return records


def _entries(
    method: str, dims: int, source: str, draws: dict[int, Draw], prepared: Callable[[Draw], Draw]
) -> list[Entry]:
    """One method's results on every draw, in the form that the suite's tables take."""
    parameters = {"n_components": dims} if "n_components" in default_parameters(method) else {}
    place = {"study": "main", "dataset": "input", "source": source, "method": method}
    return [
        Entry(place | _BLANK_PLACE, list(record.scores), record)
        for seed, draw in draws.items()
        for record in _records(Run({}, method, parameters), draw, seed, prepared)
    ]


def _write(entries: list[Entry], dims: int, files: dict[str, Path]) -> str:
    """Write the plots and the tables, and return the mean scores as text."""
    order = {name: place for place, name in enumerate(["purity", "1-NN", *_FAITHFULNESS])}
    scores = score_table(entries).sort_values("metric", key=lambda m: m.map(order), kind="stable")
    names = list(dict.fromkeys(entry.place["method"] for entry in entries))
    reductions = [name for name in names if name != "Unreduced"]
    study = {"plot": "comparison", "methods": reductions, "additions": ["Unreduced"]}
    target = {"studies": {"main": study}, "colours": method_colours(names, {})}
    boxes = {"title": f"Scores in {dims} dimensions", "panel_inches": (4.5, 3.5), "columns": 3}
    draw_target(target | boxes, "", [scores], [files["scores.png"], files["scores.pdf"]])
    # Without labels there is no purity, and the maps are headed by their trustworthiness.
    headline = scores[scores["metric"].isin(["purity", "trustworthiness"])]
    maps = target | {"title": "The first draw", "columns": 4}
    draw_target(maps, "", [headline, points_table(entries)], [files["maps.png"], files["maps.pdf"]])
    scores = scores[["method", "repeat", "metric", "value", "chance"]]
    write_table(scores.sort_index(), files["scores.csv"])
    means = scores.pivot_table("value", "method", "metric", ["mean", "std"], sort=False)
    means.columns = [f"{metric} {statistic}" for statistic, metric in means.columns]
    write_table(means.reset_index(), files["summary.csv"])
    return summarise(scores).to_string(index=False)


def compare_methods(
    path: Path,
    *,
    output: Path,
    methods: Sequence[str] | None,
    repeats: int,
    max_rows: int,
    dims: int,
    seed: int,
    **reading: Any,
) -> str:
    """Write `FILES` into the folder `output`, and return a table of the mean scores."""
    choices = Choices(**{field.name: reading.pop(field.name) for field in fields(Choices)})
    options = ReadOptions(**reading)
    if options.metric not in ("euclidean", *BY_ANGLE):
        raise ValueError(
            f"compare cannot use --metric {options.metric}, as most methods lack that distance."
        )
    methods = _choose_methods(methods)
    samples = read_input(path, options)
    choices = settle_choices(samples, choices, options.metric)
    samples = blanks.with_rule_for_blanks(samples, choices.tfidf or options.metric in BY_ANGLE)
    samples = samples.only(~blanks.blank_rows(samples, samples.schema))
    draws = _draws(samples, range(seed, seed + repeats), max_rows)

    def prepared(draw: Draw) -> Draw:
        steps = fit_preparation(samples, choices, draw.values[draw.train])
        values = steps.apply(draw.values)
        # Every method then sees the same distances, whether or not it has a `metric`.
        if options.metric in BY_ANGLE:
            values = unit_rows(values, options.metric == "correlation")
        return draw._replace(values=densified(values))

    # The input is checked once here, or every method would report the same faults.
    first = fit_preparation(samples, choices, draws[seed].values[draws[seed].train])
    log.info(first.description(samples.feature_names))
    values = checked_data(StandardScaler(), first.apply(samples.values), reset=True)
    warn_of_extreme_cells(values if first.steps else samples.for_estimator(), values)
    # These warnings name flags that `compare` lacks, and number the rows of a draw.
    for kind in FutureWarning, DataWarning, MapWarning, NoveltyWarning:
        warnings.simplefilter("ignore", kind)

    output.mkdir(parents=True, exist_ok=True)
    entries: list[Entry] = []
    with staged([output / name for name in FILES], [path]) as files:
        with progress_bar(len(methods), None if options.quiet else "Comparing") as bar:
            for method in methods:
                try:
                    entries += _entries(method, dims, samples.name, draws, prepared)
                except (ValueError, TypeError, MemoryError, RuntimeError) as error:
                    _warn(f"Left out {method}, which failed: {error}")
                bar.update()
        if not any(entry.record.points for entry in entries):
            raise ValueError("No method made a map of this input.")
        return _write(entries, dims, {file.name: partial for file, partial in files.items()})
