"""The config's shorthands, spelt out."""

import re
from collections.abc import Callable, Mapping, MutableMapping
from copy import deepcopy
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias

import yaml

Config: TypeAlias = Mapping[str, Any]

_LISTS = ("skip", "only", "recompute")
# Under these keys, 2020 and `true` are names.
_TEXT_KEYS = {
    "name", "note", "title", "caption", "statement", "section", "description", "path",
    "data_dir", "label", "id", "use", "sheet", "array", *_LISTS,
}  # fmt: skip
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(?P<exponent>e[-+]?\d+)?", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"[-+]?\d+(e\+?0?\d)?", re.IGNORECASE)
_CONSTANTS = {"true": True, "false": False, "null": None}


def look_up(config: Config, section: str, name: str) -> Any:
    if name not in config[section]:
        raise ValueError(f"{name!r} is not among the config's {section}.")
    return config[section][name]


def read_config(folder: Path, *overlays: str) -> dict[str, Any]:
    """The paper's config and its claims, with other files of `folder` laid over them by name."""
    from snakemake.utils import update_config  # slow to import, and jobs seldom need it

    config: dict[str, Any] = {}
    for name in ("paper", "claims", "choices", "extras", "peers", *overlays):
        update_config(config, yaml.safe_load((folder / f"{name}.yaml").read_bytes()))
    return with_exponents_read(config)


def _typed(value: Any, read: Callable[[str], Any]) -> Any:
    """The value with `read` applied to all its text, at any depth, but for names."""
    if isinstance(value, Mapping):
        return {
            key: part if key in _TEXT_KEYS else _typed(part, read) for key, part in value.items()
        }
    if isinstance(value, list):
        return [_typed(part, read) for part in value]
    return read(value) if isinstance(value, str) else value


def _number_or_constant(text: str) -> Any:
    if _WHOLE_NUMBER.fullmatch(text):  # so that 1e4 can be a count
        return int(Decimal(text))
    if _NUMBER.fullmatch(text):
        return float(text)
    return _CONSTANTS.get(text.lower(), text)


def _number_with_exponent(text: str) -> Any:
    number = _NUMBER.fullmatch(text)
    return _number_or_constant(text) if number and number["exponent"] else text


def with_exponents_read(config: Config) -> dict[str, Any]:
    """The config with numbers such as `1e-3` and `2.5e3` read, which PyYAML leaves as text."""
    return _typed(config, _number_with_exponent)


def from_the_command_line(given: Config) -> MutableMapping[str, Any]:
    """Read what `--config` leaves as text: `false`, `dogs,birds` and any nested number."""
    meant = _typed(given, _number_or_constant)
    for key in _LISTS:
        if isinstance(meant.get(key), str):
            meant[key] = [name.strip() for name in meant[key].split(",") if name.strip()]
    return meant


def _add_to_studies(target: Config, role: str, name: str) -> None:
    """Add a name to one list in each of a target's studies that has data and lacks it."""
    studies = target["studies"]
    for title, study in studies.items():
        is_listed = any(name in study.get(key, []) for key in (role, "methods", "controls"))
        if study["datasets"] and not is_listed:
            # A copy, as YAML's anchors let targets share one study.
            studies[title] = study | {role: [*study.get(role, []), name]}


def with_additions(config: Config) -> Config:
    """The config with a user's claims, and each entry that has `add_to` added to those targets."""
    config = deepcopy(dict(config))
    config["claims"] = config.get("own_claims", config["claims"])
    roles = {"methods": "additions", "datasets": "datasets", "metrics": "metrics"}
    for section, role in roles.items():
        for name, entry in config[section].items():
            if section == "methods" and entry.get("add_to"):  # so that both pictures show it
                config["references"] = list(dict.fromkeys([*config["references"], name]))
            for target in entry.get("add_to", []):
                _add_to_studies(look_up(config, "targets", target), role, name)
    return config
