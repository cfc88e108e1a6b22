"""A target's pictures: the paper's experiment and, among the extras, all that we add to it."""

from collections.abc import Collection
from typing import Any

from ldfa._suite.colours import method_colours
from ldfa._suite.planning.config import Config
from ldfa._suite.planning.set_ups import Variant, variant, variants_for_claims
from ldfa._suite.scoring.settings import ROLES, study_methods

EXTENDED = ".extended"  # ends the name of the picture with tuned rivals and our additions


def options_with_pictures(config: Config) -> dict[str, Config]:
    """By name, the options that have pictures of their own."""
    choices = config["choices"].values()
    options = {name: option for choice in choices for name, option in choice["options"].items()}
    return {name: option for name, option in options.items() if "pictures" in option}


def _papers_line_up(config: Config, name: str, study: Config) -> dict[str, list[str]]:
    """The additions that the paper's picture keeps: literal readings, and methods for reference."""
    additions = study.get("additions", [])
    literal = [variant(config, name, method, ["literal"]).name for method in study["methods"]]
    shown = config["references"]
    if "sweep" not in study:  # A sweep is too costly to be run in both readings.
        shown = [*literal, *shown]
    return {"additions": [method for method in shown if method in additions], "controls": []}


def _as_declared(target: Config) -> dict[str, Any]:
    """The target with every method that it lists, each as a `Variant`."""
    studies = {
        title: study | {role: list(map(Variant, study.get(role, []))) for role in ROLES}
        for title, study in target["studies"].items()
    }
    return {**target, "studies": studies}


def _in_a_set_up(config: Config, name: str, changed: Collection[str] = ()) -> dict[str, Any]:
    """The target with a set-up's variants. Any but the main one leaves out the literal reading."""
    target = config["targets"][name]
    studies = {}
    for title, study in target["studies"].items():
        if target.get("stated"):
            study = study | _papers_line_up(config, name, study)
        left_out = []
        if changed:
            literal = config["choices"]["reading"]["options"]["literal"]["methods"]
            left_out = [*literal.values(), *study.get("controls", [])]
        studies[title] = study | {
            role: [
                variant(config, name, method, changed)
                for method in study.get(role, [])
                if method not in left_out
            ]
            for role in ROLES
        }
    return {**target, "studies": studies}


def _has_extras(config: Config, name: str) -> bool:
    return config["extras"] or config["targets"][name].get("extra", False)


def _pictures(config: Config, name: str) -> dict[str, dict[str, Any]]:
    """The target as each of its pictures has it, with `Variant`s for the names of methods."""
    target = config["targets"][name]
    pictures = {"": _in_a_set_up(config, name) if target.get("stated") else _as_declared(target)}
    if not _has_extras(config, name):
        return pictures
    if target.get("stated"):
        pictures[EXTENDED] = _as_declared(target) | {"title": f"{target['title']}, extended"}
    for option_name, option in options_with_pictures(config).items():
        if name in option["pictures"]:
            title = {"title": f"{target['title']}, with {option['in_words']}"}
            pictures[f".{option_name}"] = _in_a_set_up(config, name, [option_name]) | title
    return pictures


def _method_colours(config: Config) -> dict[str, str]:
    """The colours of all methods that some study shows as more than a control."""
    studies = [
        study for target in config["targets"].values() for study in target["studies"].values()
    ]
    coloured = {name for study in studies for name in study_methods({**study, "controls": []})}
    methods = config["methods"]
    chosen = {name: method["colour"] for name, method in methods.items() if "colour" in method}
    return method_colours((name for name in methods if name in coloured), chosen)


def _ready_to_draw(config: Config, picture: Config) -> dict[str, Any]:
    """The picture with its variants by name, and their colours and descriptions beside it."""
    colours = _method_colours(config)
    studies = picture["studies"]
    shown = [found for study in studies.values() for found in study_methods(study)]
    descriptions = {}
    for found in shown:
        described = [config["methods"].get(found.method, {}), *found.options]
        descriptions[found.name] = [
            part["description"] for part in described if "description" in part
        ]
    return {
        **picture,
        "studies": {
            title: study | {role: [found.name for found in study[role]] for role in ROLES}
            for title, study in studies.items()
        },
        "colours": {
            found.name: colours[found.method] for found in shown if found.method in colours
        },
        "descriptions": descriptions,
        "column_width": config["column_width"],
    }


def picture_suffixes(config: Config, name: str) -> list[str]:
    """What follows a target's name in the files of each of its pictures."""
    return list(_pictures(config, name))


def target_pictures(config: Config, name: str) -> dict[str, dict[str, Any]]:
    """The target as each of its pictures shows it, by suffix."""
    pictures = _pictures(config, name)
    return {suffix: _ready_to_draw(config, picture) for suffix, picture in pictures.items()}


def variants_to_run(config: Config, name: str) -> dict[str, list[Variant]]:
    """By study, the variants in a target's pictures and, with the extras, in all its set-ups."""
    by_suffix = _pictures(config, name)
    pictures = [by_suffix.get(EXTENDED, by_suffix[""]), *by_suffix.values()]
    judged = list(variants_for_claims(config, name)) if _has_extras(config, name) else []
    to_run = {}
    for title, study in config["targets"][name]["studies"].items():
        variants = [
            found for picture in pictures for found in study_methods(picture["studies"][title])
        ]
        variants += [found for method, found in judged if method in study_methods(study)]
        to_run[title] = list({found.name: found for found in variants}.values())
    return to_run
