"""A name for each cluster that fits most of its rows and no other cluster, and its description."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ldfa._tool.findings.contrasts import typical_rows
from ldfa._tool.findings.traits import Trait, TraitFinder, Traits, naming_features
from ldfa._tool.reading import Samples
from ldfa._types import Array

_NAMING, _TYPICAL = 3, 3
_CONTRASTED_ROWS, _LEAST_OF_A_CLUSTER = 10_000, 100


def _traits(samples: Samples, prepared: Any, metric: str, clusters: Array) -> list[Traits] | None:
    """From a sample of the rows, in which a small cluster has all of its own."""
    order = np.random.default_rng(0).permutation(len(clusters))
    early = pd.Series(order).groupby(clusters[order]).cumcount() < _LEAST_OF_A_CLUSTER
    rows = np.union1d(order[:_CONTRASTED_ROWS], order[early])
    if not clusters.any() or not (features := naming_features(samples, prepared, rows, metric)):
        return None
    finder = TraitFinder(samples, features, rows, clusters[rows])
    return [finder.of(cluster) for cluster in range(clusters.max() + 1)]


def _by_traits(traits: list[Trait]) -> list[str]:
    phrases = [trait.phrase for trait in traits]
    if not traits or np.any([trait.fits for trait in traits[:_NAMING]], axis=0).mean() <= 0.5:
        return [", some ".join(["mixed", *phrases[:1]])]
    return [", ".join(phrases[:_NAMING]), ", ".join(phrases)]


def _by_labels(counts: Counter[str], typical: str) -> list[str]:
    """`counts` may hold the empty label, of rows that have none."""
    shares = [(name, count / counts.total()) for name, count in counts.most_common() if name]
    (first, share), (second, other) = [*shares, ("", 0), ("", 0)][:2]
    if share > 0.5:
        some = f", some {second}" * (other >= 0.1)
        return [f"mostly {first}", f"mostly {first}{some}", f"mostly {first}, like {typical}"]
    if share + other > 0.5:
        return [f"{first} and {second}"]
    return ["mixed" if counts[""] < counts.total() / 2 else f"like {typical}"]


def _distinct(offered: list[list[str]]) -> list[str]:
    """Each cluster's first name that no other has, in whatever order of its parts."""
    offered = [[*own, f"{own[0]}, cluster {number}"] for number, own in enumerate(offered)]
    while True:
        parts = [frozenset(own[0].split(", ")) for own in offered]
        counts = Counter(parts)
        if not (
            twins := [o for o, key in zip(offered, parts, strict=True) if counts[key] > 1 and o[1:]]
        ):
            return [own[0] for own in offered]
        for own in twins:
            del own[0]


def describe(
    samples: Samples, prepared: Any, metric: str, clusters: Array, points: Array, row_names: Array
) -> list[dict[str, Any]]:
    """A record of each cluster. `points` say which of its rows are typical."""
    records, offered, labels = [], [], samples.labels
    traits = _traits(samples, prepared, metric, clusters)
    for cluster in range(clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        typical = list(row_names[typical_rows(points, members, _TYPICAL)])
        counts = Counter([""] if labels is None else labels[members])
        by_labels = _by_labels(counts, f"{samples.row_word}{typical[0]}")
        offered.append(_by_traits(traits[cluster].naming) if traits else by_labels)
        label, count = counts.most_common(1)[0]
        records.append(
            {
                "size": len(members),
                "features": "; ".join(t.figures for t in traits[cluster].describing)
                if traits
                else "",
                "typical_rows": "; ".join(typical),
            }
            | ({} if labels is None else {"label": label, "label_share": count / len(members)})
        )
    names = _distinct(offered) if clusters.any() else ["all rows"]
    return [{"cluster": n, "cluster_name": names[n]} | own for n, own in enumerate(records)]
