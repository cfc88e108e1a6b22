"""The columns, genes or words that tell a cluster from the rest, and from those most like it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from ldfa._checks.data import as_matrix, densified
from ldfa._neighbours.space_choice import has_features
from ldfa._tool.findings.contrasts import Contrasts
from ldfa._tool.findings.terms import term_counts
from ldfa._tool.preparing.counts import CountNormaliser, are_counts
from ldfa._tool.reading import Samples
from ldfa._tool.reading.annotated import gene_symbols, genes_of
from ldfa._types import Array

_CANDIDATES = 200  # So many of a cluster's strongest features are looked at.
_MOST_DESCRIBING = 10
_MOST_NAMING = 5
_LEAST_EFFECT = 0.2
_OF_THE_STRONGEST = 0.4  # A trait needs this share of the strongest one's effect.
_TOLD_APART = 2  # A name tells two clusters apart if its traits have this effect together.
_TELLING = 0.5  # A trait helps to tell two clusters apart if it has this effect.
_LEAST_SHARE = 0.1  # A word or a gene must be in this share of a cluster's rows.
_ENRICHED = 2  # A gene needs so many times its level outside, so one high everywhere names nothing.
_PAIRED = 0.7  # A pair names a word better if it holds the word in this share of its rows.
_TRACE = 0.1  # An amount must differ by this share of the largest difference.


class Features(NamedTuple):
    values: Any
    names: Sequence[str]
    stems: Sequence[str]  # Two features that share one say the same thing.
    are_columns: bool = False  # A column may be low. A gene or a word marks only by being there.
    are_amounts: bool = False  # They share one unit, and a trace of one hardly moves a distance.


class Trait(NamedTuple):
    phrase: str  # such as "high alcohol"
    figures: str  # the phrase with its evidence
    fits: Array  # whether it is true of each of the cluster's rows


class Traits(NamedTuple):
    naming: list[Trait]  # the most telling first
    describing: list[Trait]


def naming_features(samples: Samples, prepared: Any, rows: Array, metric: str) -> Features | None:
    """The features of these `rows` that can name a cluster, which pixels and distances cannot."""
    schema, cells = samples.schema, samples.source
    if schema.text:
        texts = list(np.asarray(samples.carried[schema.text], object)[rows])
        counts, names, stems = term_counts(texts, samples.stop_words)
        weighting = TfidfTransformer(sublinear_tf=True)
        return Features(as_matrix(weighting.fit_transform(counts)), names, stems) if names else None
    if schema.genes:
        genes = schema.genes if cells is None else gene_symbols(genes_of(cells, schema.array))
        return Features(as_matrix(prepared)[rows], genes, genes)
    if hasattr(cells, "obsm") and cells.X is not None and cells.n_vars:
        counts = as_matrix(cells.X)[rows]
        genes = gene_symbols(cells)
        levels = CountNormaliser().fit_transform(counts) if are_counts(counts) else counts
        return Features(levels, genes, genes)
    unnamed = samples.label and not samples.columns  # The labels then make better names.
    if schema.kind == "images" or not has_features(metric) or unnamed:
        return None
    names = list(samples.feature_names)
    # A column of numbers has a stem to itself, and the indicators of one column share a stem.
    stems = [str(place) for place in range(len(names) - samples.n_indicators)]
    for place, categories in enumerate(schema.categories.values()):
        stems += [f"category{place}"] * len(categories)
    values = as_matrix(prepared)[rows]
    return Features(values, names, stems, are_columns=True, are_amounts=metric == "braycurtis")


def _strong(strengths: Array) -> Array:
    """Mark the features that are strong enough to be traits, by themselves and beside the rest."""
    return strengths >= max(_LEAST_EFFECT, _OF_THE_STRONGEST * strengths.max(initial=0))


def _most_telling(strengths: Array, against: Array, stems: list[set[str]]) -> list[int]:
    """Choose the strongest feature, then those that tell the cluster from the one most like it.

    `against` holds the features' effects against each other cluster.
    """
    chosen: list[int] = []
    left = np.ones(len(strengths), bool)
    while left.any() and len(chosen) < _MOST_NAMING:
        apart = np.linalg.norm(against[:, chosen].clip(0), axis=1)
        telling = np.where(left, against[apart.argmin()], 0)
        if chosen and apart.min() < _TOLD_APART and telling.max() >= _TELLING:
            chosen.append(int(telling.argmax()))
        elif (_strong(strengths) & left).any():
            chosen.append(int(np.where(left, strengths, 0).argmax()))
        else:
            break
        left &= [candidate.isdisjoint(stems[chosen[-1]]) for candidate in stems]
    return chosen


def _mostly_in_a_pair(stems: list[set[str]], counts: Array) -> list[bool]:
    """Mark the words that nearly always stand in one pair, which then names a cluster better."""
    terms = list(zip(stems, counts, strict=True))
    pairs = [(words, count) for words, count in terms if len(words) > 1]
    return [
        any(words < pair and paired >= _PAIRED * count for pair, paired in pairs)
        for words, count in terms
    ]


class TraitFinder:
    """Finds each cluster's traits. `features` and `clusters` cover these `rows` of the samples."""

    def __init__(self, samples: Samples, features: Features, rows: Array, clusters: Array) -> None:
        self._samples, self._rows = samples, rows
        self._features, self._clusters = features, clusters
        self._contrasts = Contrasts(features.values, clusters)
        width = len(features.names)
        self._is_category = np.arange(width) >= width - samples.n_indicators

    def _weights(self, cluster: int, effects: Array) -> Array:
        """What turns each feature's effect into its strength. It is 0 for one that cannot name."""
        inside, outside = self._contrasts.inside[cluster], self._contrasts.outside[cluster]
        if self._features.are_columns:
            # That a cluster lacks one category says less than which it has.
            weights = np.where(effects > 0, 1, np.where(self._is_category, -0.5, -1))
        else:
            weights = np.where((effects > 0) & (inside >= _ENRICHED * outside), 1, 0)
        if self._features.are_amounts:
            differences = abs(inside - outside)
            weights = np.where(differences >= _TRACE * differences.max(), weights, 0)
        return weights

    def of(self, cluster: int) -> Traits:
        """The traits that name this cluster, and the longer list that describes it."""
        features, contrasts = self._features, self._contrasts
        effects = np.nan_to_num(contrasts.effects[cluster])
        weights = self._weights(cluster, effects)
        places = np.argsort(-effects * weights, kind="stable")[:_CANDIDATES]
        cells = densified(features.values[self._clusters == cluster][:, places])
        if features.are_columns:
            fits = (cells - contrasts.outside[cluster][places]) * effects[places] > 0
        else:
            fits = cells > 0
        usable = fits.mean(axis=0) > (0.5 if features.are_columns else _LEAST_SHARE)
        usable &= (effects * weights)[places] > _LEAST_EFFECT
        places, fits = places[usable], fits[:, usable]

        stems = [set(features.stems[place].split()) for place in places]
        strengths = (effects * weights)[places]
        strengths[_mostly_in_a_pair(stems, fits.sum(axis=0))] = 0
        against = contrasts.against_each(cluster, places) * weights[places]
        against[:, strengths == 0] = 0
        naming = _most_telling(strengths, against, stems)
        strong = np.flatnonzero(_strong(strengths))
        listed = list(dict.fromkeys([*naming, *strong]))[:_MOST_DESCRIBING]
        traits = [self._trait(cluster, places[n], effects[places[n]], fits[:, n]) for n in listed]
        return Traits(traits[: len(naming)], traits)

    def _trait(self, cluster: int, place: int, effect: float, fits: Array) -> Trait:
        """Put one feature into words, with its mean or its share in the cluster and outside."""
        name = self._features.names[place]
        members = self._clusters == cluster
        if self._features.are_columns and not self._is_category[place]:
            cells = densified(self._samples.values[:, [place]])[self._rows, 0].astype(float)
            phrase = f"{'high' if effect > 0 else 'low'} {name}"
            figures = f"{np.nanmean(cells[members]):.4g} against {np.nanmean(cells[~members]):.4g}"
        else:
            least = 0.5 if self._features.are_columns else 0
            has = (densified(self._features.values[:, [place]])[:, 0] > least) == (effect > 0)
            phrase = name if effect > 0 else f"not {name}"
            figures = f"{has[members].mean():.0%} against {has[~members].mean():.0%}"
        return Trait(phrase, f"{phrase} ({figures}, effect {abs(effect):.1f})", fits)
