"""A name for each cluster that fits most of its rows and no other cluster, and its description."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ldfa._tool.findings.contrasts import typical_rows
from ldfa._tool.findings.traits import Trait, TraitFinder, Traits, naming_features
from ldfa._tool.reading import Samples
from ldfa._types import Array

_TRAITS_IN_A_NAME = 3
_TYPICAL_ROWS = 3
_CONTRASTED_ROWS = 10_000
_LEAST_OF_A_CLUSTER = 100


def _traits(samples: Samples, prepared: Any, metric: str, clusters: Array) -> list[Traits] | None:
    """Each cluster's traits, found on a sample of the rows that keeps small clusters whole."""
    if not clusters.any():
        return None
    order = np.random.default_rng(0).permutation(len(clusters))
    early = pd.Series(order).groupby(clusters[order]).cumcount() < _LEAST_OF_A_CLUSTER
    rows = np.union1d(order[:_CONTRASTED_ROWS], order[early])
    features = naming_features(samples, prepared, rows, metric)
    if not features:
        return None
    finder = TraitFinder(samples, features, rows, clusters[rows])
    return [finder.of(cluster) for cluster in range(clusters.max() + 1)]


def _names_by_traits(traits: list[Trait]) -> list[str]:
    """A short name and a longer one, or "mixed" if the traits fit at most half of the rows."""
    if not traits:
        return ["mixed"]
    phrases = [trait.phrase for trait in traits]
    if np.any([trait.fits for trait in traits[:_TRAITS_IN_A_NAME]], axis=0).mean() <= 0.5:
        return [f"mixed, some {phrases[0]}"]
    return [", ".join(phrases[:_TRAITS_IN_A_NAME]), ", ".join(phrases)]


def _names_by_labels(counts: Counter[str], typical: str) -> list[str]:
    """Names from the commonest labels, the shortest first. `counts` may hold the empty label."""
    shares = [(name, count / counts.total()) for name, count in counts.most_common() if name]
    (first, first_share), (second, second_share) = [*shares, ("", 0), ("", 0)][:2]
    if first_share > 0.5:
        some = f", some {second}" if second_share >= 0.1 else ""
        return [f"mostly {first}", f"mostly {first}{some}", f"mostly {first}, like {typical}"]
    if first_share + second_share > 0.5:
        return [f"{first} and {second}"]
    return ["mixed" if counts[""] < counts.total() / 2 else f"like {typical}"]


def _distinct(offered: list[list[str]]) -> list[str]:
    """Choose each cluster's first name that no other has, even with its phrases reordered."""
    offered = [[*names, f"{names[0]}, cluster {number}"] for number, names in enumerate(offered)]
    while True:
        phrases = [frozenset(names[0].split(", ")) for names in offered]
        counts = Counter(phrases)
        clashing = [
            names
            for names, key in zip(offered, phrases, strict=True)
            if counts[key] > 1 and len(names) > 1
        ]
        if not clashing:
            return [names[0] for names in offered]
        for names in clashing:
            del names[0]


def describe(
    samples: Samples, prepared: Any, metric: str, clusters: Array, points: Array, row_names: Array
) -> list[dict[str, Any]]:
    """A record of each cluster. `points` say which of its rows are typical."""
    records, offered = [], []
    labels = samples.labels
    traits = _traits(samples, prepared, metric, clusters)
    for cluster in range(clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        typical = list(row_names[typical_rows(points, members, _TYPICAL_ROWS)])
        counts = Counter([""] if labels is None else labels[members])
        record = {"size": len(members), "features": "", "typical_rows": "; ".join(typical)}
        if traits:
            offered.append(_names_by_traits(traits[cluster].naming))
            record["features"] = "; ".join(trait.figures for trait in traits[cluster].describing)
        else:
            offered.append(_names_by_labels(counts, f"{samples.row_word}{typical[0]}"))
        if labels is not None:
            label, count = counts.most_common(1)[0]
            record |= {"label": label, "label_share": count / len(members)}
        records.append(record)
    names = _distinct(offered) if clusters.any() else ["all rows"]
    return [{"cluster": n, "cluster_name": names[n]} | record for n, record in enumerate(records)]
