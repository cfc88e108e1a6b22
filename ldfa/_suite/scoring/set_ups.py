"""The set-ups in which a claim is judged: the main one, and others that change one choice each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

MAIN = "main"


class SetUp(NamedTuple):
    choice: str  # what it changes, in words
    tables: dict[str, str]  # for a target that a claim names, the one in its place
    substitutes: dict[str, dict[str, str]]  # by target: for a method, the one in its place

    def rows_for(self, target: str, method: str) -> tuple[str, str]:
        """The table and the method whose scores stand for these."""
        return self.tables.get(target, target), self.substitutes.get(target, {}).get(method, method)

    def table(self, target: str, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame | None:
        """A target's scores, with each substitute's under the name of the method it replaces."""
        if (table := tables.get(self.tables.get(target, target))) is None:
            return None
        substitutes = self.substitutes.get(target, {})
        kept = table[~table["method"].isin(substitutes)]
        return kept.replace({"method": {other: name for name, other in substitutes.items()}})


def substitutes_in(config: Mapping[str, Any], set_up: str, target: str) -> dict[str, str]:
    """For each method that a set-up replaces in a target, the one in its place."""
    described = config["set_ups"][set_up]
    if target not in described.get("targets", [target]):
        described = config["set_ups"][MAIN]
    substitutes: dict[str, str] = {}
    for name in described["line_ups"]:
        if name not in config["line_ups"]:
            raise ValueError(f"{name!r} is not among the config's line_ups.")
        if name != "stated" or config["targets"][target].get("stated"):
            substitutes |= config["line_ups"][name]
    return substitutes


def read_set_ups(config: Mapping[str, Any]) -> dict[str, SetUp]:
    return {
        name: SetUp(
            described["choice"],
            described.get("tables", {}),
            {target: substitutes_in(config, name, target) for target in config["targets"]},
        )
        for name, described in config["set_ups"].items()
    }
