"""The set-ups that follow from the config's open choices, and how each one runs a method."""

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from ldfa._suite.planning.config import Config, look_up
from ldfa._suite.planning.definitions import metric_definition
from ldfa._suite.scoring.comparisons import as_list
from ldfa._suite.scoring.conditions import MAIN, Option
from ldfa._suite.scoring.verdicts import CONFIRMATION, SetUp

_SIDES = ("higher", "lower")


class Variant(NamedTuple):
    """One of the config's methods, as a set-up runs it."""

    method: str
    options: tuple[Config, ...] = ()  # those that change its features or its test rows

    @property
    def name(self) -> str:
        """What the tables call it."""
        return ", ".join([self.method, *(option["suffix"] for option in self.options)])

    @property
    def fits_test_rows(self) -> bool:
        return any(option.get("fits_test_rows", False) for option in self.options)

    @property
    def changes_to_the_draw(self) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for option in self.options:
            changes |= option.get("draw", {})
        return changes


def check_option_names(config: Config) -> None:
    """Refuse an option that two choices share, and a mention of one that none has."""
    known = [name for choice in config["choices"].values() for name in choice["options"]]
    mentioned = [name for entry in config["too_costly"] for name in entry["options"]]
    for claim in config["claims"].values():
        mentioned += claim.get("on_fresh_draws", [])
    for name in [*known, *mentioned]:
        if known.count(name) != 1:
            raise ValueError(f"{name!r} must name an option of exactly one of the `choices`.")


def _bears_on(config: Config, choice: Config, name: str) -> bool:
    """Whether a choice applies to the target of this name."""
    scope = choice.get("bears_on", {})
    target = look_up(config, "targets", name)
    studies = target["studies"].values()
    if name in scope.get("except", []) or (scope.get("stated") and not target.get("stated")):
        return False
    if "features" in scope and any(study.get("features") != scope["features"] for study in studies):
        return False
    if scope.get("classification"):
        metrics = (metric for study in studies for metric in study["metrics"])
        return any(metric_definition(config, metric).needs_test_rows for metric in metrics)
    return True


def variant(config: Config, target: str, method: str, changed: Collection[str] = ()) -> Variant:
    """How a method runs in a target, with these options in place of the main set-up's."""
    options = []
    for choice in config["choices"].values():
        if _bears_on(config, choice, target):
            main, *others = choice["options"]
            option = choice["options"][next((name for name in others if name in changed), main)]
            method = option.get("methods", {}).get(method, method)
            if "suffix" in option:
                options.append(option)
    return Variant(method, tuple(options))


def _methods_compared(claim: Config) -> list[tuple[str, str]]:
    """Each target and method that a claim names."""
    return [
        (comparison["target"], method)
        for comparison in claim["comparisons"]
        for side in _SIDES
        for method in as_list(comparison[side]["method"])
    ]


def _combinations(config: Config, claim: Config) -> Iterator[tuple[Option, ...]]:
    """Every combination of the options that change one of a claim's methods, the main one first."""

    def variants(*changed: str) -> list[Variant]:
        return [variant(config, *compared, changed) for compared in _methods_compared(claim)]

    unchanged = variants()
    options_by_choice = []
    for choice_name, choice in config["choices"].items():
        main, *others = choice["options"]
        changing = [name for name in others if variants(name) != unchanged]
        if changing:
            options_by_choice.append(
                [
                    Option(choice_name, name, choice["options"][name]["in_words"], name == main)
                    for name in (main, *changing)
                ]
            )
    return product(*options_by_choice)


def _comparisons(config: Config, claim: Config, changed: Collection[str]) -> list[dict[str, Any]]:
    """A claim's comparisons, with each method under the name that it has in this set-up."""
    renamed = []
    for comparison in claim["comparisons"]:
        target = comparison["target"]
        sides = {}
        for side in _SIDES:
            methods = as_list(comparison[side]["method"])
            names = [variant(config, target, method, changed).name for method in methods]
            sides[side] = comparison[side] | {"method": names}
        renamed.append(comparison | sides)
    return renamed


def _set_ups_of(config: Config, claim: Config) -> list[SetUp]:
    set_ups = []
    for options in _combinations(config, claim):
        changed = [option.name for option in options if not option.is_main]
        comparisons = _comparisons(config, claim, changed)
        set_ups.append(SetUp("+".join(changed) or MAIN, options, comparisons))
    if "on_fresh_draws" in claim:
        name = "+".join(claim["on_fresh_draws"]) or MAIN
        repeated = next(set_up for set_up in set_ups if set_up.name == name)
        comparisons = [spec | {"target": CONFIRMATION} for spec in repeated.comparisons]
        set_ups.append(SetUp(CONFIRMATION, repeated.options, comparisons))
    return set_ups


def set_ups_by_claim(config: Config) -> Mapping[str, list[SetUp]]:
    return {name: _set_ups_of(config, claim) for name, claim in config["claims"].items()}


def _is_too_costly(config: Config, target: str, changed: Collection[str]) -> bool:
    return any(
        target in entry["targets"] and set(entry["options"]) <= set(changed)
        for entry in config["too_costly"]
    )


def variants_for_claims(config: Config, target: str) -> Iterator[tuple[str, Variant]]:
    """Each method that a claim names in a target, with each way in which a set-up runs it."""
    for claim in config["claims"].values():
        methods = [method for named, method in _methods_compared(claim) if named == target]
        if not methods:
            continue
        for options in _combinations(config, claim):
            changed = [option.name for option in options]
            if not _is_too_costly(config, target, changed):
                for method in methods:
                    yield method, variant(config, target, method, changed)
