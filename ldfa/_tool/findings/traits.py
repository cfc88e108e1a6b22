"""The columns, genes or words that tell a cluster from the rest, and from those most like it.

Traits are ranked on the prepared features. Which rows they fit, and their figures, are counted on
the user's own values.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from ldfa._checks.data import as_matrix, densified
from ldfa._neighbours.space_choice import has_features
from ldfa._tool.findings.contrasts import Contrasts, means_in_and_out
from ldfa._tool.findings.terms import term_counts
from ldfa._tool.preparing.counts import CountNormaliser, are_counts
from ldfa._tool.reading import Samples
from ldfa._tool.reading.annotated import gene_symbols, genes_of
from ldfa._tool.reading.samples import sorted_rows
from ldfa._types import Array

LEAST_SHARE = 0.1  # A word, gene, category or label must be in this share of a cluster's rows.
_CANDIDATES = 50  # So many of a cluster's strongest features are looked at.
_LEAST_EFFECT = 0.2
_ENRICHED = 2  # With less, a gene that is high everywhere would name a cluster.
_EXCLUSIVE = 5  # A mark is rare elsewhere if it is so many times as common in the cluster.
_PAIRED = 0.7  # A pair names a word better if it holds the word in this share of its rows.
_TRACE = 0.1  # An amount must differ by this share of the largest difference.


class Features(NamedTuple):
    cells: Any  # the user's numbers, or whether a row has each mark: a word, gene or category
    levels: Any  # the same features as they are compared
    names: Sequence[str]
    stems: Sequence[str]  # Two features that share one say the same thing.
    n_numbers: int = 0  # So many come first that may be high or low. The others are marks.
    are_amounts: bool = False  # They share one unit, and a trace of one hardly moves a distance.
    enriched: int = 1  # A mark needs so many times its level outside.


class Trait(NamedTuple):
    phrase: str  # such as "high alcohol"
    figures: str  # its mean or share in the cluster, and in the others
    fits: Array  # whether it is true of each of the cluster's rows
    stems: set[str]
    strength: float  # its effect against all the other rows
    against: Array  # its effect against each other cluster
    is_exclusive: bool  # whether it is a mark that is rare elsewhere


def naming_features(samples: Samples, prepared: Any, metric: str) -> Features | None:
    """The features that can name a cluster, which pixels and distances cannot."""
    schema, cells = samples.schema, samples.source
    if schema.text:
        counts, names, stems = term_counts(list(samples.carried[schema.text]), samples.stop_words)
        weighted = TfidfTransformer(sublinear_tf=True).fit_transform
        return Features(counts > 0, weighted(counts), names, stems) if names else None
    if schema.genes:
        genes = schema.genes if cells is None else gene_symbols(genes_of(cells, schema.array))
        return Features(samples.values > 0, prepared, genes, genes, enriched=_ENRICHED)
    if hasattr(cells, "obsm") and cells.X is not None and cells.n_vars:
        counts, genes = as_matrix(sorted_rows(cells.X)), gene_symbols(cells)
        levels = CountNormaliser().fit_transform(counts) if are_counts(counts) else counts
        return Features(counts > 0, levels, genes, genes, enriched=_ENRICHED)
    unnamed = samples.label and not samples.columns  # The labels then make better names.
    if schema.kind == "images" or not has_features(metric) or unnamed:
        return None
    names = list(samples.feature_names)
    n_numbers = len(names) - samples.n_indicators
    # A column of numbers has a stem to itself, and the indicators of one column share a stem.
    stems = [str(place) for place in range(n_numbers)]
    for place, categories in enumerate(schema.categories.values()):
        stems += [f"category{place}"] * len(categories)
    return Features(samples.values, prepared, names, stems, n_numbers, metric == "braycurtis")


def _without_paired_words(traits: list[Trait]) -> list[Trait]:
    """Leave out the words that nearly always stand in one pair, which names a cluster better."""
    pairs = [trait for trait in traits if len(trait.stems) > 1]

    def is_paired(word: Trait) -> bool:
        holding = (pair for pair in pairs if word.stems < pair.stems)
        return any(pair.fits.sum() >= _PAIRED * word.fits.sum() for pair in holding)

    return [trait for trait in traits if not is_paired(trait)]


class TraitFinder:
    """Finds the traits of each cluster, whose rows are listed in `members`."""

    def __init__(self, features: Features, members: list[Array]) -> None:
        self._features, self._members = features, members
        self._contrasts = Contrasts(as_matrix(features.levels), members)
        self._means = means_in_and_out(features.cells, members)

    def _directions(self, cluster: int) -> Array:
        """1 for each feature that is high in the cluster, -1 if low, and 0 if it cannot name it."""
        inside, outside = self._contrasts.inside[cluster], self._contrasts.outside[cluster]
        directions = np.sign(inside - outside)
        usable = (directions > 0) & (inside >= self._features.enriched * outside)
        usable[: self._features.n_numbers] = True
        if self._features.are_amounts:
            usable &= abs(inside - outside) >= _TRACE * abs(inside - outside).max()
        mean, other_mean = self._means[:, cluster]  # The user's own values must agree.
        return np.where(usable & ((mean - other_mean) * directions >= 0), directions, 0)

    def of(self, cluster: int) -> list[Trait]:
        """The cluster's traits, the strongest first."""
        features, rows = self._features, self._members[cluster]
        directions = self._directions(cluster)
        strengths = self._contrasts.effects[cluster] * directions
        places = np.flatnonzero(strengths > _LEAST_EFFECT)
        places = places[np.argsort(-strengths[places], kind="stable")[:_CANDIDATES]]
        columns = densified(features.cells[np.ix_(rows, places)]).T.astype(float, order="C")
        effects = (self._contrasts.against_each(cluster, places) * directions[places]).T
        traits = []
        for place, cells, against in zip(places.tolist(), columns, effects, strict=True):
            phrase, stems = features.names[place], set(features.stems[place].split())
            mean, other_mean = self._means[:, cluster, place]
            if place < features.n_numbers:
                phrase = f"high {phrase}" if directions[place] > 0 else f"low {phrase}"
                # A mean of equal values may differ from them by rounding.
                fits = (cells - other_mean) * directions[place] > 1e-12 * abs(other_mean)
                figures, least, exclusive = f"{mean:.4g} against {other_mean:.4g}", 0.5, False
            else:
                fits = cells > 0
                figures, least = f"{mean:.0%} against {other_mean:.0%}", LEAST_SHARE
                exclusive = mean >= _EXCLUSIVE * other_mean
            trait = Trait(phrase, figures, fits, stems, strengths[place], against, exclusive)
            if fits.mean() > least:
                traits.append(trait)
        return _without_paired_words(traits)
