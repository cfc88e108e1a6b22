"""Each cluster's name and description. By one rule, a name is true of most of its rows."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ldfa._tool.findings.traits import LEAST_SHARE, Trait, TraitFinder, naming_features
from ldfa._tool.reading import Samples
from ldfa._types import Array

_IN_A_NAME, _IN_A_DESCRIPTION, _TYPICAL_ROWS = 3, 10, 3
_OF_THE_STRONGEST = 0.4  # A trait is strong if it has this share of the strongest one's effect.
_TOLD_APART = 2  # A name tells two clusters apart if its traits have this effect together.
_TELLING = 0.5  # A trait helps to tell two clusters apart if it has this effect.


def _most(fits: Array) -> bool:
    return bool(fits.mean() > 0.5)


def _unsaid(traits: list[Trait], said: list[Trait]) -> list[Trait]:
    stems = {stem for trait in said for stem in trait.stems}
    return [trait for trait in traits if stems.isdisjoint(trait.stems)]


def _telling(traits: list[Trait], said: list[Trait]) -> list[Trait]:
    """The traits that part the cluster from the one that `said` tells from it least, best first."""
    if not said:
        return []
    apart = np.linalg.norm([trait.against.clip(0) for trait in said], axis=0)
    rival = apart.argmin()
    telling = [trait for trait in traits if trait.against[rival] >= _TELLING]
    return sorted(telling, key=lambda t: -t.against[rival]) if apart[rival] < _TOLD_APART else []


def _all_of(traits: list[Trait], strong: list[Trait]) -> list[Trait]:
    """Traits that most rows have all at once: the strongest, and then the most telling."""
    said: list[Trait] = []
    fits: Any = True
    for _ in range(_IN_A_NAME):
        offered = _unsaid([*_telling(traits, said), *strong], said)
        if found := next((trait for trait in offered if _most(fits & trait.fits)), None):
            said.append(found)
            fits = fits & found.fits
    return said


def _any_of(traits: list[Trait]) -> list[Trait]:
    """A few traits that are rare elsewhere, if most rows have one or another of them."""
    said: list[Trait] = []
    fits: Any = False
    exclusive = [trait for trait in traits if trait.is_exclusive]
    while len(said) < _IN_A_NAME and _unsaid(exclusive, said):
        said.append(max(_unsaid(exclusive, said), key=lambda trait: (fits | trait.fits).sum()))
        fits = fits | said[-1].fits
        if _most(fits):
            return said
    return []


def _by_traits(traits: list[Trait]) -> tuple[str, str, str]:
    """A name if one fits, the phrase that would add most to it, and the description."""
    strong = [t for t in traits if t.strength >= _OF_THE_STRONGEST * traits[0].strength]
    together = _all_of(traits, strong)
    said = together or _any_of(traits)
    name = (", " if together else " or ").join(trait.phrase for trait in said)
    further = _unsaid([*_telling(traits, said), *strong], said)[:1]
    figures = dict.fromkeys(f"{t.phrase} ({t.figures})" for t in [*said, *further, *strong])
    return name, further[0].phrase if further else "", "; ".join([*figures][:_IN_A_DESCRIPTION])


def _by_labels(labels: Array) -> tuple[str, str, dict[str, Any]]:
    """A name if one or two labels fit, the label that would add most to it, and their record."""
    counts = Counter(labels[labels != ""])
    (first, count), (second, second_count) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
    record = {"label": first, "label_share": count / len(labels)}
    if count > len(labels) / 2:
        return f"mostly {first}", second if second_count > LEAST_SHARE * len(labels) else "", record
    return f"{first} or {second}" if count + second_count > len(labels) / 2 else "", "", record


def _typical_rows(points: Array, rows: Array) -> Array:
    """The `rows` nearest to their median."""
    offsets = points[rows] - np.median(points[rows[:: len(rows) // 1000 + 1]], axis=0)
    return rows[np.argsort(np.square(offsets).sum(axis=1), kind="stable")[:_TYPICAL_ROWS]]


def _distinct(names: list[str], additions: list[str]) -> list[str]:
    """Add to each name that another cluster has too, even with its phrases reordered."""
    keys = [frozenset(name.split(", ")) for name in names]
    counts = Counter(keys)
    return [
        f"{name}, {addition}" if addition and counts[key] > 1 else name
        for name, key, addition in zip(names, keys, additions, strict=True)
    ]


def describe(
    samples: Samples, prepared: Any, metric: str, clusters: Array, points: Array, row_names: Array
) -> list[dict[str, Any]]:
    """A record of each cluster. `points` say which of its rows are typical."""
    members = list(pd.Series(clusters).groupby(clusters).indices.values())
    features = naming_features(samples, prepared, metric) if len(members) > 1 else None
    finder = TraitFinder(features, members) if features else None
    labels = samples.labels
    records, names, asides, examples = [], [], [], []
    for cluster, rows in enumerate(members):
        typical = _typical_rows(points, rows)
        # A name goes into the page, which must hold no private id.
        row = typical[0]
        example = row_names[row] if samples.shares_row_names else f"row {samples.numbers[row]}"
        name, further, figures = _by_traits(finder.of(cluster) if finder else [])
        typical_rows = "; ".join(row_names[typical])
        records.append({"size": len(rows), "features": figures, "typical_rows": typical_rows})
        if labels is not None:
            by_labels, next_label, record = _by_labels(labels[rows])
            name, further = name or by_labels, further or next_label
            records[-1] |= record
        can_tell = finder or (labels is not None and _most(labels[rows] != ""))
        unnamed = f"mixed, some {further}" if further else "mixed"
        names.append(name or (unnamed if can_tell else f"like {example}"))
        asides.append(f"some {further}" if name and further else "")
        examples.append(f"like {example}")
    names = _distinct(_distinct(names, asides), examples) if len(members) > 1 else ["all rows"]
    return [{"cluster": n, "cluster_name": names[n]} | record for n, record in enumerate(records)]
