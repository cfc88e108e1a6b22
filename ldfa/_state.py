"""An estimator's state as plain values, and the steps that bring an older one up to date.

Pickles and `.ldfa` files both hold this form, so neither names a private class.
"""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
from scipy import special

from ldfa._neighbours.index import random_ranks

State: TypeAlias = dict[str, Any]

VERSION = 5
_VERSION_KEY = "_ldfa_state_version"  # which pickles of version 1 lack


def _from_version_1(method: str, state: State) -> None:
    if method == "LDFA":
        state |= {"neighborhoods": "nearest", "anchor_map": False}
    if "_map_state" in state:
        state["_maps"] = state.pop("_map_state")
    if "components_" in state:  # RLGS kept no rows, so its map stands in for them
        state["_coordinates"] = np.unique(state["embedding_"], axis=0)
        points = state["_coordinates"] - state["offset_"]
        state["_projection"] = {"centre": state["mean_"], "scale": 1, "axes": state["components_"]}
        state["_index"] = {"points": points, "tie_ranks": random_ranks(len(points))}
    if "_samples" not in state:
        return
    if method == "FastLDFA":
        state["_given"] = None
    samples = state.pop("_samples")
    centre = state.pop("_centre")
    state["_projection"] = {
        "centre": np.zeros(state["n_features_in_"]) if centre is None else centre,
        "scale": state.pop("_scale"),
        "axes": state.pop("_axes", None),
        "dtype": samples.dtype.name,
        "keeps_sparse": centre is None,
    }
    state["_index"] = {
        "points": samples,
        "tie_ranks": np.arange(len(samples)),
        "cell_centres": state.pop("_cell_centres", None),
        "cells": state.pop("_cells", None),
    }


def _from_version_2(method: str, state: State) -> None:
    if method == "FastLDFA":  # its networks shaped the map, but had no part in placing new rows
        del state["n_steps"]
    if "embedding_" not in state:
        return
    if method == "LDFA":
        state |= {"is_sheet_": False, "_input_scale": 1.0}
    features = {"projection": state.pop("_projection"), "index": state.pop("_index")}
    state["_space"] = features | {"cosine": state.get("metric") == "cosine"}
    distances = state.pop("_given", None)
    if distances:
        typical, wide = distances.pop("spacing")
        # It kept only the median and the 99th percentile of its rows' spacing.
        deviations = special.ndtri(np.linspace(0.001, 0.999, 500)) / special.ndtri(0.99)
        state["_space"] = distances | {
            "inverse": distances["sample_of_row"],
            "typical": typical,
            "spacings": np.full(len(distances["first"]), typical),
            "usual_isolation": max(1.1, wide / typical) ** deviations,
        }
        del state["_space"]["sample_of_row"]


# The step from a version to the next, in place. Later ones only added optional fields.
_MIGRATIONS: dict[int, Callable[[str, State], None]] = {1: _from_version_1, 2: _from_version_2}


def _plain(value: Any) -> Any:
    """A dataclass as a dict of its fields. `asdict` would copy every array."""
    if not is_dataclass(value):
        return value
    return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}


class NewerVersionError(ValueError):
    def __init__(self, what: object, version: int) -> None:
        super().__init__(
            f"{what} has format version {version}, and this release of ldfa reads up to "
            f"version {VERSION}. Upgrade ldfa to a newer release."
        )


class Storable:
    """Keeps an estimator's pickles and saved models readable by later releases."""

    _stored_as: ClassVar[str]
    _fitted_names: ClassVar[tuple[str, ...]]  # the attributes that `fit` sets: the file format
    _parts: ClassVar[dict[str, Callable[..., Any]]]  # what rebuilds each dataclass from its fields

    def _plain_state(self) -> State:
        return {name: _plain(value) for name, value in vars(self).items()}

    def _restore(self, state: State, version: int) -> None:
        """Become the estimator that was stored as `state`, in that version of the format."""
        if version > VERSION:
            raise NewerVersionError(f"This {self._stored_as}", version)
        for older, migrate in _MIGRATIONS.items():
            if version <= older:
                migrate(self._stored_as, state)
        # A parameter added since takes its default, unless a migration chose otherwise.
        for name, parameter in inspect.signature(type(self)).parameters.items():
            if parameter.default is not parameter.empty:
                state.setdefault(name, parameter.default)
        for name, kind in self._parts.items():
            if state.get(name) is not None:
                state[name] = kind(**state[name])
        vars(self).update(state)

    def __getstate__(self) -> State:
        return self._plain_state() | {_VERSION_KEY: VERSION}

    def __setstate__(self, state: State) -> None:
        state = dict(state)
        self._restore(state, state.pop(_VERSION_KEY, 1))
