"""A method's search for settings: the targets that run it, and the job that picks its winner."""

import inspect
from numbers import Real
from typing import Any

from ldfa._suite.methods import default_parameters
from ldfa._suite.planning.config import Config, look_up
from ldfa._suite.planning.definitions import method_definition
from ldfa._suite.scoring.settings import label

_OF_A_TARGET = ("title", "caption", "skips_missing")


def _searched_methods(config: Config) -> dict[str, Config]:
    return {name: method for name, method in config["methods"].items() if "search" in method}


def _starting_values(config: Config, name: str) -> dict[str, Any]:
    """Where the search starts: the method's own parameters, its defaults, or the first values."""
    definition = method_definition(config, name)
    starts = {}
    defaults = default_parameters(definition.estimator)
    for parameter, values in config["methods"][name]["search"].items():
        start = definition.parameters.get(parameter, defaults.get(parameter))
        if start is inspect.Parameter.empty:
            start = values[0]
        starts[parameter] = list(start) if isinstance(start, tuple) else start
    return starts


def _candidates(config: Config, name: str) -> dict[str, dict[str, Any]]:
    """For each parameter, its study and the values tried, among which is the starting one."""
    candidates = {}
    for parameter, start in _starting_values(config, name).items():
        values = config["methods"][name]["search"][parameter]
        if start not in values:
            values = [start, *values]
        if all(isinstance(value, Real) for value in values):
            values = sorted(values)
        candidates[parameter] = {
            "study": f"{name}, {parameter}",
            "values": values,
            "labels": [label({parameter: value}) for value in values],
            "start": values.index(start),
        }
    return candidates


def with_search_targets(config: Config) -> Config:
    """The config, with a target for each of the search's settings in which a method is scored."""
    search = config["search"]
    methods = dict(config["methods"])
    targets: dict[str, Any] = {}
    for name, method in _searched_methods(config).items():
        starts = _starting_values(config, name)
        methods[name] = {**method, "parameters": method.get("parameters", {}) | starts}
        for target in method.get("searched_on", search["scored_on"]):
            setting = look_up(search, "settings", target)
            heading = {key: setting[key] for key in _OF_A_TARGET if key in setting}
            studies = targets.setdefault(target, heading | {"studies": {}})["studies"]
            overrides = {name: setting.get("overrides", {}).get(name, {}) | starts}
            common = {key: value for key, value in setting.items() if key not in _OF_A_TARGET}
            common |= {"plot": "lines", "methods": [name], "overrides": overrides, "title": name}
            for parameter, tried in _candidates(config, name).items():
                studies[tried["study"]] = common | {"sweep": {parameter: tried["values"]}}
    draws = {key: search[key] for key in ("first_seed", "repeats")} | {"on_request": True}
    targets = {name: target | draws | {"is_search": True} for name, target in targets.items()}
    return {**config, "methods": methods, "targets": config["targets"] | targets}


def searches(config: Config) -> dict[str, Any]:
    """What `choose_winners` needs to know of each method's search."""
    return {
        name: {
            "parameters": _candidates(config, name),
            "least_gain": method.get("least_gain", config["search"]["least_gain"]),
        }
        for name, method in _searched_methods(config).items()
    }
