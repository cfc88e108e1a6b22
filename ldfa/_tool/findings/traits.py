"""The columns, genes or words that tell a cluster from the rest, and from those most like it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from ldfa._checks.data import as_matrix, densified
from ldfa._tool.findings.contrasts import Contrasts
from ldfa._tool.findings.terms import term_counts
from ldfa._tool.preparing.counts import CountNormaliser, are_counts
from ldfa._tool.reading import Samples
from ldfa._tool.reading.annotated import gene_symbols, genes_of
from ldfa._types import Array

_CANDIDATES, _DESCRIBING, _MOST_NAMING = 200, 10, 5
_LEAST_EFFECT, _OF_THE_STRONGEST = 0.2, 0.4
# These are effects against another cluster: enough for a whole name, and for one trait to count.
_TOLD_APART, _TELLING = 2, 0.5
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
    phrase: str
    figures: str
    fits: Array  # for each of the cluster's rows


class Traits(NamedTuple):
    naming: list[Trait]  # the most telling first
    describing: list[Trait]


def naming_features(samples: Samples, prepared: Any, rows: Array, metric: str) -> Features | None:
    """Those of these `rows`. Pixels, distances and a network's outputs would say nothing."""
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
        counts, genes = as_matrix(cells.X)[rows], gene_symbols(cells)
        levels = CountNormaliser().fit_transform(counts) if are_counts(counts) else counts
        return Features(levels, genes, genes)
    if (
        schema.kind == "images"
        or metric == "precomputed"
        or (samples.label and not samples.columns)
    ):
        return None
    names, categories = list(samples.feature_names), schema.categories.values()
    columns = [*range(len(names) - samples.n_indicators)]
    columns += [-1 - place for place, own in enumerate(categories) for _ in own]
    values, stems = as_matrix(prepared)[rows], list(map(str, columns))
    return Features(values, names, stems, are_columns=True, are_amounts=metric == "braycurtis")


def _most_telling(strengths: Array, against: Array, stems: list[set[str]]) -> list[int]:
    """The strongest, then each time the one that best tells the cluster from the most like it."""
    chosen, left = list[int](), np.ones(len(strengths), bool)
    while left.any() and len(chosen) < _MOST_NAMING:
        apart = np.linalg.norm(against[:, chosen].clip(0), axis=1)
        telling = against[apart.argmin()] * left
        if chosen and apart.min() < _TOLD_APART and telling.max() >= _TELLING:
            chosen.append(int(telling.argmax()))
        elif (strengths * left).max() >= max(_LEAST_EFFECT, _OF_THE_STRONGEST * strengths.max()):
            chosen.append(int((strengths * left).argmax()))
        else:
            break
        left &= [not own & stems[chosen[-1]] for own in stems]
    return chosen


class TraitFinder:
    """`rows` are those of the samples that the features and the `clusters` are of."""

    def __init__(self, samples: Samples, features: Features, rows: Array, clusters: Array) -> None:
        self._samples, self._features, self._rows, self._clusters = (
            samples,
            features,
            rows,
            clusters,
        )
        self._contrasts = Contrasts(features.values, clusters)
        width = len(features.names)
        self._is_category = np.arange(width) >= width - samples.n_indicators

    def of(self, cluster: int) -> Traits:
        features, contrasts = self._features, self._contrasts
        effects, outside = np.nan_to_num(contrasts.effects[cluster]), contrasts.outside[cluster]
        if features.are_columns:  # That a cluster lacks one category says less than which it has.
            weights = np.where(effects > 0, 1, np.where(self._is_category, -0.5, -1))
        else:
            weights = (effects > 0) * (contrasts.inside[cluster] >= _ENRICHED * outside)
        if features.are_amounts:
            differences = abs(contrasts.inside[cluster] - outside)
            weights = weights * (differences >= _TRACE * differences.max())
        places = np.argsort(-effects * weights, kind="stable")[:_CANDIDATES]
        cells = densified(features.values[self._clusters == cluster][:, places])
        fits = (
            (cells - outside[places]) * effects[places] > 0 if features.are_columns else cells > 0
        )
        usable = fits.mean(axis=0) > (0.5 if features.are_columns else _LEAST_SHARE)
        usable &= (effects * weights)[places] > _LEAST_EFFECT
        places, fits = places[usable], fits[:, usable]
        strengths, stems = (
            (effects * weights)[places],
            [{*features.stems[n].split()} for n in places],
        )
        # A word that nearly always stands in one pair gives way to the pair.
        pairs = [
            (own, count) for own, count in zip(stems, fits.sum(axis=0), strict=True) if len(own) > 1
        ]
        for place, count in enumerate(fits.sum(axis=0)):
            if any(stems[place] < own and paired >= _PAIRED * count for own, paired in pairs):
                strengths[place] = 0
        against = contrasts.against_each(cluster, places) * weights[places] * (strengths > 0)
        naming = _most_telling(strengths, against, stems)
        strong = strengths >= max(_LEAST_EFFECT, _OF_THE_STRONGEST * strengths.max(initial=0))
        listed = list(dict.fromkeys([*naming, *np.flatnonzero(strong)]))[:_DESCRIBING]
        traits = [self._trait(cluster, places[n], effects[places[n]], fits[:, n]) for n in listed]
        return Traits(traits[: len(naming)], traits)

    def _trait(self, cluster: int, place: int, effect: float, fits: Array) -> Trait:
        name, members = self._features.names[place], self._clusters == cluster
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
