"""Making the default profile give way, since Snakemake lays it over any that the user chooses."""

from collections.abc import Mapping
from typing import Any

import yaml
from snakemake.cli import get_argument_parser, get_profile_dir

# A profile with any of these decides how much runs at once.
_CAPACITY = {"cores", "jobs", "executor"}


def _chosen_keys() -> set[str]:
    """The keys in the profiles that `--profile` or SNAKEMAKE_PROFILE names."""
    keys: set[str] = set()
    for name in get_argument_parser().parse_known_args()[0].profile or []:
        if found := get_profile_dir(name):
            keys.update(yaml.safe_load(found[1].read_bytes()) or {})
    return keys


def unless_chosen(defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The `defaults`, without those that a chosen profile sets."""
    keys = _chosen_keys()
    # What a profile computes, under a key that begins with `?`, may be its cores.
    if keys & _CAPACITY or any(key.startswith("?") for key in keys):
        keys.add("cores")
    return {key: value for key, value in defaults.items() if key not in keys}
