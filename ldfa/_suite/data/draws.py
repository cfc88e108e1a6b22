"""The random subset that a repeat works on, the same for every method."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ldfa._io.files import PathLike, atomic_path
from ldfa._suite.data.wide_pca import principal_components
from ldfa._types import Array

_DRAWN_SHARE, _TRAINING_SHARE = 0.9, 0.7


class Draw(NamedTuple):
    values: Array
    labels: Array  # each row's class or, on a sheet, its true coordinates
    train: Array  # True for the rows that may be fitted on: all of them, for clustering


class Quota(NamedTuple):
    label: Any
    drawn: int
    training: int


def _equal_quotas(labels: Array, spec: Mapping[str, Any], rng: np.random.Generator) -> list[Quota]:
    """The paper's protocol: some classes, and the same number of rows from each."""
    names, counts = np.unique(labels, return_counts=True)
    per_class = spec["per_class"]
    large = names[counts >= per_class]
    if len(large) < spec["classes"]:
        raise ValueError(
            f"The config draws {spec['classes']} classes of {per_class} from {spec['dataset']}, "
            f"but only {len(large)} of its classes are that large."
        )
    chosen = np.sort(rng.choice(large, spec["classes"], replace=False))
    return [Quota(name, per_class, spec.get("train_per_class", per_class)) for name in chosen]


def _proportional_quotas(
    labels: Array, spec: Mapping[str, Any], rng: np.random.Generator
) -> list[Quota]:
    """For users' data: the same share of every class, with each on both sides of any split.

    A study's `per_class` and `train_per_class` are upper limits here.
    """
    names, counts = np.unique(labels, return_counts=True)
    if 2 * len(names) > spec["max_rows"]:  # a class needs two rows, so only some are drawn
        chosen = np.sort(rng.permutation(len(names))[: spec["max_rows"] // 2])
        return [Quota(name, 2, 1 if spec["split"] else 2) for name in names[chosen]]
    share = min(_DRAWN_SHARE, spec["max_rows"] / len(labels))
    while np.maximum(2, (share * counts).astype(int)).sum() > spec["max_rows"]:
        share *= 0.95
    quotas = []
    for name, count in zip(names, counts, strict=True):
        drawn = max(2, min(int(share * count), spec.get("per_class", count)))
        wanted = spec.get("train_per_class", round(_TRAINING_SHARE * drawn))
        training = min(wanted, drawn - 1) if spec["split"] else drawn
        quotas.append(Quota(name, drawn, training))
    return quotas


def draw_rows(labels: Array, spec: Mapping[str, Any], seed: int) -> tuple[Array, Array]:
    """The rows drawn, and which of them are for training."""
    rng = np.random.default_rng(seed)
    if "classes" in spec:
        quotas = _equal_quotas(labels, spec, rng)
    else:
        quotas = _proportional_quotas(labels, spec, rng)
    rows = np.concatenate(
        [rng.choice(np.flatnonzero(labels == q.label), q.drawn, replace=False) for q in quotas]
    )
    train = np.concatenate([np.arange(quota.drawn) < quota.training for quota in quotas])
    # Shuffled, so that no method can profit from rows being in class order.
    order = rng.permutation(len(rows))
    return rows[order], train[order]


def _as_features(drawn: Array) -> Array:
    flat = drawn.reshape(len(drawn), -1)
    if flat.dtype == np.float64:  # Users' tables may need their full precision.
        return flat
    return flat.astype(np.float32) / (255 if flat.dtype == np.uint8 else 1)


def _draw_from_a_sheet(values: Array, labels: Array, spec: Mapping[str, Any], seed: int) -> Draw:
    """Some rows of one sheet that has enough, with Gaussian noise on every feature."""
    rng = np.random.default_rng(seed)
    sheets, counts = np.unique(labels[:, 0], return_counts=True)
    if counts.max() < spec["rows"]:
        raise ValueError(
            f"The config draws {spec['rows']} rows from {spec['dataset']}, "
            f"but its largest sheet has {counts.max()}."
        )
    members = np.flatnonzero(labels[:, 0] == rng.choice(sheets[counts >= spec["rows"]]))
    rows = rng.choice(members, spec["rows"], replace=False)
    drawn = _as_features(values[rows])
    noise = rng.normal(0, spec.get("noise", 0), drawn.shape).astype(drawn.dtype)
    return Draw(drawn + noise, labels[rows, 1:], np.ones(len(rows), bool))


def make_draw(values: Array, labels: Array, spec: Mapping[str, Any], seed: int) -> Draw:
    """Draw the rows that `spec` describes from a data set, and turn them into features."""
    if "rows" in spec:
        return _draw_from_a_sheet(values, labels, spec, seed)
    rows, train = draw_rows(labels, spec, seed)
    if "pca" in spec:
        fitted = np.ones_like(train) if spec.get("pca_on_all_rows") else train
        return Draw(principal_components(values, rows, fitted, spec["pca"]), labels[rows], train)
    drawn = _as_features(values[rows])
    if spec.get("square_root"):
        drawn = np.sign(drawn) * np.sqrt(np.abs(drawn))
    return Draw(drawn, labels[rows], train)


def read_draw(paths: list[str], spec: Mapping[str, Any], seed: int) -> Draw:
    """Make a draw from a data set's files of features and labels, or load one made earlier."""
    if len(paths) == 1:
        return load_draw(paths[0])
    return make_draw(np.load(paths[0], mmap_mode="r"), np.load(paths[1]), spec, seed)


def rounded_otherwise(draw: Draw, rounding: int) -> Draw:
    """The draw with errors as small as another processor's rounding, or as it is for 0."""
    if not rounding:
        return draw
    errors = np.random.default_rng(rounding).normal(1, 1e-6, draw.values.shape)
    return draw._replace(values=(draw.values * errors).astype(draw.values.dtype))


def load_draw(path: PathLike) -> Draw:
    with np.load(path) as stored:
        return Draw(**stored)


def write_draw(draw: Draw, path: PathLike) -> None:
    with atomic_path(path) as partial:
        np.savez(partial, **draw._asdict())
