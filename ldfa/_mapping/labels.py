"""What the training rows' labels say of each row: its vote, and whether its own is suspect."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ldfa._io.readers import Samples
from ldfa._io.readers.samples import folded, listed, warn
from ldfa._neighbours.precomputed import nearest_precomputed
from ldfa._neighbours.space import DistanceSpace, Space
from ldfa._trust.votes import VOTERS, count_votes, vote
from ldfa._types import Array

_SUSPECT_SHARE = 0.7  # of the votes, for a label other than the row's own
_APART = 0.75  # of a spelling's rows, which must be voted their own for it to be a class


class KnownLabels(NamedTuple):
    """The training rows' labels, which vote on new rows. The fields are stored."""

    labels: list[str]
    samples: list[int] | None  # which sample each row is; None on precomputed distances


def known_labels(space: Space, sample_of_row: Array, labels: Array | None) -> KnownLabels | None:
    if labels is None or not any(labels):
        return None
    return KnownLabels(
        labels.tolist(), None if isinstance(space, DistanceSpace) else sample_of_row.tolist()
    )


def with_one_spelling(samples: Samples, coordinates: Array) -> Samples:
    """Labels that differ only in letter case are one, unless their rows lie apart, as Aa and aa."""
    if (labels := samples.labels) is None:
        return samples
    usual: dict[str, str] = {}
    variants = {
        text: usual[folded(text)]
        for text, _ in Counter(labels).most_common()
        if usual.setdefault(folded(text), text) != text
    }
    if not variants:
        return samples
    agreed = vote(coordinates, labels)[0] == labels
    variants = {text: v for text, v in variants.items() if agreed[labels == text].mean() < _APART}
    if variants:
        warn(f"Read labels as one: {listed([f'{a!r} and {b!r}' for a, b in variants.items()], 5)}.")
    return replace(samples, spellings=variants)


def spelt_as_known(samples: Samples, known: KnownLabels | None) -> Samples:
    if not known or (labels := samples.labels) is None:
        return samples
    names = {folded(name): name for name in dict.fromkeys(known.labels)}
    unknown = set(labels) - set(known.labels)
    return replace(samples, spellings={text: names.get(folded(text), text) for text in unknown})


def votes_on(
    space: Space, known: KnownLabels, values: Any, new_rows: Array | None, strange: Array
) -> dict[str, Array]:
    """On `new_rows`, or on each training row by the others. The `strange` rows get no vote."""
    labels = np.array(known.labels, object)
    if isinstance(space, DistanceSpace):
        training = new_rows is None
        count = min(len(labels) - training, round(3 * VOTERS / np.mean(labels != "")))
        found = nearest_precomputed(values, count, training, space.unit)
        votes, shares = count_votes(found, labels, space.typical)
    else:
        votes, shares = vote(space.samples[known.samples], labels, new_rows, space.typical)
    return {"vote": np.where(strange, "", votes).astype(object), "vote_share": shares * ~strange}


def suspects(own: Array, votes: dict[str, Array]) -> Array:
    return (own != "") & (votes["vote"] != own) & (votes["vote_share"] >= _SUSPECT_SHARE)
