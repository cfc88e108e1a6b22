"""Which of the config's targets a command line asks for."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from ldfa._suite.planning.config import Config, look_up
from ldfa._suite.planning.pictures import options_with_pictures
from ldfa._suite.scoring.verdicts import CONFIRMATION

REQUEST_VARIABLE = "LDFA_REQUESTED"


def requested_names(on_a_cluster: bool) -> list[str]:
    """The rules and files on Snakemake's command line, which it does not tell a Snakefile.

    A cluster's jobs read the Snakefile again and must make the same plan, so they inherit these.
    """
    if not on_a_cluster:
        from snakemake.cli import get_argument_parser

        targets = get_argument_parser().parse_known_args()[0].targets
        os.environ[REQUEST_VARIABLE] = json.dumps(sorted(map(str, targets)))
    return json.loads(os.environ[REQUEST_VARIABLE])


def _names(requested: Collection[str]) -> set[str]:
    """The rule or the target behind each request. No request at all stands for `all`."""
    return {Path(request).name.partition(".")[0] for request in requested or ["all"]}


def wants_extras(config: Config, requested: Collection[str]) -> bool:
    """Whether the config asks for the extras, or the command line for something that needs them."""
    second_pictures = {f".{name}" for name in ("extended", *options_with_pictures(config))}
    suffixes = {suffix for request in requested for suffix in Path(request).suffixes}
    names_a_second_picture = bool(suffixes & second_pictures)
    checks_or_publishes = bool(_names(requested) & {"verify", "publish"})
    return config["extras"] or names_a_second_picture or checks_or_publishes


def left_for_the_asking(config: Config, requested: Collection[str]) -> set[str]:
    """The targets that plain `snakemake` and its report leave out."""
    wanted = _names(requested)
    if "own_claims" in config:
        wanted |= _claims_rest_on(config)
    return {
        name
        for name, target in config["targets"].items()
        if target.get("on_request")
        or (target.get("extra") and not config["extras"] and name not in wanted)
    }


def _claims_rest_on(config: Config) -> set[str]:
    claims = config["claims"].values()
    named = {comparison["target"] for claim in claims for comparison in claim["comparisons"]}
    for target in named:
        look_up(config, "targets", target)
    return named


def judged_targets(config: Config, requested: Collection[str]) -> set[str]:
    """The targets that a claim rests on in some set-up, but for any extras that are left out."""
    named = _claims_rest_on(config)
    if any("on_fresh_draws" in claim for claim in config["claims"].values()):
        named.add(CONFIRMATION)
    left_out = left_for_the_asking(config, requested)
    return named - {name for name in left_out if config["targets"][name].get("extra")}


def asked_targets(config: Config, requested: Collection[str]) -> set[str]:
    """The targets behind these rules and files."""
    targets = config["targets"]
    asked = set()
    for name in _names(requested):
        if name in targets:
            asked.add(name)
        elif name in ("verify", "publish"):
            asked |= set(config["only"] or targets)
        elif name in ("claims", "set_ups", "comparisons"):
            asked |= judged_targets(config, requested)
        elif name in ("all", "report"):
            asked |= targets.keys() - left_for_the_asking(config, requested)
            asked |= judged_targets(config, requested)
    return asked
