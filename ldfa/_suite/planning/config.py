"""The config's shorthands, spelt out."""

import re
from collections.abc import Mapping, MutableMapping
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeAlias

import yaml

Config: TypeAlias = Mapping[str, Any]

_LISTS = ("skip", "only", "recompute")
# Under these keys, 2020 and `true` are names.
_TEXT_KEYS = {
    *("name", "note", "title", "caption", "statement", "section", "description", "path"),
    *("data_dir", "label", "id", "use", "sheet", "array", *_LISTS),
}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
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
    return config


def _typed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: own if key in _TEXT_KEYS else _typed(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if not isinstance(value, str):
        return value
    if _NUMBER.fullmatch(value):
        return int(value) if value.lstrip("+-").isdigit() else float(value)
    return _CONSTANTS.get(value.lower(), value)


def from_the_command_line(given: Config) -> MutableMapping[str, Any]:
    """What `--config` meant. It leaves as text `false`, `dogs,birds` and any nested number."""
    meant = _typed(given)
    for key in _LISTS:
        if isinstance(meant.get(key), str):
            meant[key] = [name.strip() for name in meant[key].split(",") if name.strip()]
    return meant


def with_additions(config: Config) -> Config:
    """The config with a user's own claims, and with all that says `add_to` in those targets."""
    config = deepcopy(dict(config))
    config["claims"] = config.get("own_claims", config["claims"])
    places = {"methods": "additions", "datasets": "datasets", "metrics": "metrics"}
    for section, place in places.items():
        for name, entry in config[section].items():
            if section == "methods" and entry.get("add_to"):  # so that both pictures show it
                config["references"] = list(dict.fromkeys([*config["references"], name]))
            for target in entry.get("add_to", []):
                studies = look_up(config, "targets", target)["studies"]
                for title, study in studies.items():
                    listed = (study.get(key, []) for key in (place, "methods", "controls"))
                    if study["datasets"] and not any(name in names for names in listed):
                        # A copy, as YAML's anchors let targets share one study.
                        studies[title] = study | {place: [*study.get(place, []), name]}
    return config
