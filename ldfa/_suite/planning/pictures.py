"""A target's pictures: the paper's experiment and, among the extras, all that we add to it."""

from collections.abc import Mapping
from typing import Any

from ldfa._suite.colours import method_colours
from ldfa._suite.planning.config import Config
from ldfa._suite.scoring.set_ups import MAIN, substitutes_in
from ldfa._suite.scoring.settings import study_methods

EXTENDED = ".extended"  # ends the name of the picture with tuned rivals and our additions


def _papers_line_up(config: Config, study: Config) -> dict[str, list[str]]:
    """A study's own methods and those for reference. A sweep is too costly to be read twice."""
    literal, additions = config["line_ups"]["literal"], study.get("additions", [])
    readings = [literal[name] for name in study["methods"] if literal.get(name) in additions]
    return {
        "methods": [*study["methods"], *([] if "sweep" in study else readings)],
        "additions": [name for name in config["references"] if name in additions],
        "controls": [],
    }


def _with_substitutes(study: Config, substitutes: Mapping[str, str]) -> dict[str, Any]:
    return dict(study) | {
        place: [substitutes.get(name, name) for name in study.get(place, [])]
        for place in ("methods", "additions")
    }


def _in_a_set_up(config: Config, name: str, set_up: str) -> dict[str, Any]:
    """The target with a set-up's methods. Any but the main one leaves out the literal reading."""
    target, studies = config["targets"][name], {}
    readings = config["line_ups"]["literal"].values()
    for title, study in target["studies"].items():
        study = study | (_papers_line_up(config, study) if target.get("stated") else {})
        if set_up != MAIN:
            methods = [method for method in study["methods"] if method not in readings]
            study = study | {"methods": methods, "controls": []}
        studies[title] = _with_substitutes(study, substitutes_in(config, set_up, name))
    choice = "" if set_up == MAIN else f", with {config['set_ups'][set_up]['choice']}"
    return dict(target) | {"title": target["title"] + choice, "studies": studies}


def _styles(config: Config, target: Config) -> dict[str, Any]:
    """What a picture needs from the rest of the config: colours, words and any column width."""
    studies = [study for own in config["targets"].values() for study in own["studies"].values()]
    methods = config["methods"]
    chosen = {name: method["colour"] for name, method in methods.items() if "colour" in method}
    coloured = {name for study in studies for name in study_methods({**study, "controls": []})}
    colours = method_colours((name for name in methods if name in coloured), chosen)
    shown = [name for study in target["studies"].values() for name in study_methods(study)]
    return {
        "colours": {name: colours[name] for name in shown if name in colours},
        "descriptions": {name: methods.get(name, {}).get("description", "") for name in shown},
        "column_width": config["column_width"],
    }


def _pictures(config: Config, name: str) -> dict[str, dict[str, Any]]:
    target = config["targets"][name]
    pictures = {"": _in_a_set_up(config, name, MAIN) if target.get("stated") else target}
    if not (config["extras"] or target.get("extra")):
        return pictures
    if target.get("stated"):
        pictures[EXTENDED] = target | {"title": f"{target['title']}, extended"}
    for set_up, described in config["set_ups"].items():
        if name in described.get("targets", []):
            pictures[f".{set_up}"] = _in_a_set_up(config, name, set_up)
    return pictures


def target_pictures(config: Config, name: str) -> dict[str, dict[str, Any]]:
    """The target as each of its pictures shows it, by what follows its name in the file's."""
    return {suffix: own | _styles(config, own) for suffix, own in _pictures(config, name).items()}


def methods_to_run(config: Config, target: str, study: str) -> list[str]:
    """Those of all the target's pictures."""
    by_suffix = _pictures(config, target)
    pictures = [by_suffix.get(EXTENDED, by_suffix[""]), *by_suffix.values()]
    return list(dict.fromkeys(m for own in pictures for m in study_methods(own["studies"][study])))
