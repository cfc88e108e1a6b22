"""From the config's studies to runs: one method with one setting on one kind of draw."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from ldfa._suite.fingerprints import fingerprint
from ldfa._suite.methods import default_parameters
from ldfa._suite.planning.config import Config, look_up
from ldfa._suite.planning.definitions import method_definition, metric_definition
from ldfa._suite.planning.pictures import variants_to_run
from ldfa._suite.planning.set_ups import Variant
from ldfa._suite.records import Run

_DRAW_KEYS = ("classes", "per_class", "train_per_class")
_CHANGES_TO_A_DRAW = (*_DRAW_KEYS, "square_root", "pca_on_all_rows", "rows", "noise", "rounding")
_MAX_ROWS = 2000


@dataclass(frozen=True)
class Cell:
    """A place in a target's table, and the run that fills it."""

    target: str
    study: str
    dataset: str
    variant: Variant
    setting: Mapping[str, Any]  # the swept values
    metrics: list[str]
    run: Run

    @property
    def method(self) -> str:
        """The method's name in the table."""
        return self.variant.name

    @cached_property
    def key(self) -> str:
        return fingerprint(vars(self.run))


def draw_spec(config: Config, dataset: str, features: str, split: bool) -> dict[str, Any]:
    """How a data set is drawn by default. With `split`, some of its rows are kept for testing."""
    described = look_up(config, "datasets", dataset)
    # A user's own data has the one set of features that its reader gives.
    features = "pixels" if "path" in described else features
    spec: dict[str, Any] = {"dataset": dataset, "features": features}
    if "rows" in described:
        spec |= {"rows": described["rows"], "noise": described.get("noise", 0)}
    elif "classes" in described:
        spec |= {key: described[key] for key in _DRAW_KEYS if split or key != "train_per_class"}
    else:
        spec |= {"max_rows": described.get("max_rows", _MAX_ROWS), "split": split}
    if described.get("standardize"):
        spec["standardize"] = True
    if features == "hog":
        spec["pca"] = config["hog_components"]
    return spec


def _layers(config: Config, study: Config, dataset: str) -> list[int]:
    """The structure's widths. A user's own data gets one layer, as wide as the others' last."""
    if "structure" not in study:
        return [2]
    structure = look_up(config, "structures", study["structure"])
    if dataset not in structure and "path" in config["datasets"][dataset]:
        return next(iter(structure.values()))[-1:]
    return look_up({"structure": structure}, "structure", dataset)


def _draw(config: Config, study: Config, dataset: str, setting: Config, split: bool) -> dict:
    draw = draw_spec(config, dataset, study.get("features", "pixels"), split)
    changes = study.get("draw", {}) | dict(setting)
    draw |= {key: changes[key] for key in _CHANGES_TO_A_DRAW if key in changes}
    if draw.get("rounding") == 0:  # That is the usual draw, whose runs other targets have too.
        del draw["rounding"]
    if "per_class" in draw and draw.get("train_per_class", 0) >= draw["per_class"]:
        raise ValueError(f"train_per_class must be below per_class for {dataset}.")
    needs_a_sheet = "rows" in draw or "noise" in draw
    if needs_a_sheet and "rows" not in config["datasets"][dataset]:
        raise ValueError(f"{dataset} has classes, but this study needs a sheet's coordinates.")
    return draw


def _run(config: Config, study: Config, variant: Variant, setting: Config, draw: dict) -> Run:
    """The run of a method in a study. Swept values beat overrides, which beat its parameters."""
    method = variant.method
    setting = {key: value for key, value in setting.items() if key not in _CHANGES_TO_A_DRAW}
    overrides = dict(study.get("overrides", {}).get(method, {}))
    if "structure" in overrides:
        structure = look_up(config, "structures", overrides.pop("structure"))
        setting.setdefault("layers", structure.get(draw["dataset"]))
    *hidden, width = setting.pop("layers", None) or _layers(config, study, draw["dataset"])
    if "depth" in setting:
        hidden = hidden[: setting.pop("depth") - 1]
    shape = {"n_components": width, "hidden_layers": hidden}

    definition = method_definition(config, method)
    fixed = overrides | setting
    parameters = definition.parameters | fixed
    defaults = default_parameters(definition.estimator)
    if unknown := sorted(parameters.keys() - defaults.keys()):
        raise ValueError(
            f"The method {method} ({definition.estimator}) has no parameter {unknown[0]!r}."
        )
    parameters = {name: value for name, value in shape.items() if name in defaults} | parameters
    left_to_search = sorted(definition.left_to_search - fixed.keys())
    always_together = config["methods"].get(method, {}).get("fits_test_rows", False)
    return Run(
        draw,
        definition.estimator,
        # Without those at their default, runs that differ only in what is spelt out are one run.
        {name: value for name, value in parameters.items() if value != defaults[name]},
        fits_test_rows=always_together or variant.fits_test_rows,
        narrows="path" in config["datasets"][draw["dataset"]],
        searched_as=definition.searched_as if left_to_search else "",
        left_to_search=left_to_search,
    )


def tuned_parameters(config: Config, cell: Cell) -> dict[str, Any]:
    """The method's settings that a search chose earlier, and that this run has not changed."""
    tuned = config["methods"].get(cell.variant.method, {}).get("tuned", {})
    used = {name: value for name, value in cell.run.parameters.items() if name not in cell.setting}
    return {name: value for name, value in tuned.items() if used.get(name) == value}


def target_cells(config: Config, target: str) -> Iterator[Cell]:
    """A target's cells. Metrics that need test rows get a run apart, as they split the draw."""
    variants = variants_to_run(config, target)
    for name, study in config["targets"][target]["studies"].items():
        for method in study.get("overrides", {}):
            method_definition(config, method)
        if "structure" in study:
            for dataset in look_up(config, "structures", study["structure"]):
                look_up(config, "datasets", dataset)
        metrics: dict[bool, list[str]] = {}
        for metric in study["metrics"]:
            metrics.setdefault(metric_definition(config, metric).needs_test_rows, []).append(metric)
        sweep = study.get("sweep", {})
        settings = [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]
        for dataset, variant, setting, split in product(
            study["datasets"], variants[name], settings, metrics
        ):
            draw = _draw(config, study, dataset, variant.changes_to_the_draw | setting, split)
            run = _run(config, study, variant, setting, draw)
            yield Cell(target, name, dataset, variant, setting, metrics[split], run)
