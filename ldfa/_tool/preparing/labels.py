"""The training rows' labels: what a model keeps of them, and which spellings are one."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ldfa._neighbours.graph import NeighbourGraph
from ldfa._tool.findings.votes import Electorate
from ldfa._tool.reading import Samples
from ldfa._tool.reading.numbers import is_number
from ldfa._tool.reading.samples import folded, listed, warn
from ldfa._types import Array

_MAYBE_NONE = "NA"
_APART = 0.75  # A spelling is a class if the vote tells this share of its rows, and of the rest.


class KnownLabels(NamedTuple):
    """The training rows' labels, which vote on new rows. Renaming a field changes the format."""

    labels: list[str]
    samples: list[int] | None  # which sample each row is. A space of distances knows that itself.

    def electorate(self, space: Any) -> Electorate:
        samples = space.inverse if self.samples is None else np.array(self.samples)
        return Electorate(space, np.array(self.labels, object), samples)


def known_labels(labels: Array | None, graph: NeighbourGraph) -> KnownLabels | None:
    if labels is None or not any(labels):
        return None
    return KnownLabels(labels.tolist(), graph.sample_of_row.tolist())


def spellings_of(samples: Samples, get_graph: Callable[[], NeighbourGraph]) -> dict[str, str]:
    """Join labels that differ only in letter case, and drop NA, unless their rows lie apart.

    So Aa and aa stay two, and North America stays a class, though never among numbers.
    """
    labels = replace(samples, spellings={_MAYBE_NONE: _MAYBE_NONE}).labels
    if labels is None:
        return {}
    counts = Counter(labels)
    if all(map(is_number, counts.keys() - {"", _MAYBE_NONE})):
        return {}
    commonest: dict[str, str] = {folded(_MAYBE_NONE): ""} if _MAYBE_NONE in counts else {}
    variants = {}
    for text, _ in counts.most_common():
        usual = commonest.setdefault(folded(text), text)
        if usual != text:
            variants[text] = usual
    if not variants:
        return {}
    graph = get_graph()
    votes = Electorate(graph.space, labels, graph.sample_of_row).on_training_rows(graph).winners
    for text in variants:
        # A spelling that most rows have wins among its rows wherever they lie.
        others = votes[(labels != text) & (labels != "")]
        if min(np.mean(votes[labels == text] == text), np.mean(others != text)) >= _APART:
            variants[text] = text
    if joined := [f"{a!r} and {b!r}" for a, b in variants.items() if b not in ("", a)]:
        warn(f"Read labels as one: {listed(joined, 5)}.")
    return variants


def spelt_as_known(samples: Samples, known: KnownLabels | None) -> Samples:
    """Spell the labels of new rows as the training rows spell them."""
    labels = samples.labels
    if not known or labels is None:
        return samples
    names = {folded(name): name for name in dict.fromkeys(known.labels)}
    spellings = {text: names.get(folded(text), text) for text in set(labels)}
    return replace(samples, spellings=spellings | {name: name for name in known.labels})
