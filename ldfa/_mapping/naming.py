"""Names and descriptions for clusters, from the columns, genes or words that set them apart."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from ldfa._analysis.contrasts import distinguishing, effect_sizes, typical_rows
from ldfa._input.counts import CountNormaliser, are_counts
from ldfa._input.data import as_matrix
from ldfa._io.readers import Samples
from ldfa._io.readers.annotated import gene_symbols
from ldfa._io.readers.words import word_counts
from ldfa._types import Array

_NAMING, _DESCRIBING, _TYPICAL = 3, 10, 3
_MOST_CONTRASTED_ROWS = 50_000


class Features(NamedTuple):
    """What clusters are named by."""

    values: Any
    names: Sequence[str]
    are_columns: bool = False  # which may be low. A gene or a word marks only by being there


def naming_features(samples: Samples, prepared: Any, metric: str) -> Features | None:
    """Pixels, distances and a network's outputs would say nothing."""
    schema, cells = samples.schema, samples.source
    if schema.words:
        return Features(prepared, schema.words)
    if schema.text:
        counts, words = word_counts(list(samples.carried[schema.text]))
        return Features(TfidfTransformer().fit_transform(counts), words)
    if schema.genes:
        return Features(prepared, gene_symbols(cells))
    if hasattr(cells, "obsm") and cells.X is not None and cells.n_vars:
        genes = as_matrix(cells.X)
        levels = CountNormaliser().fit_transform(genes) if are_counts(genes) else genes
        return Features(levels, gene_symbols(cells))
    if schema.kind == "images" or metric == "precomputed":
        return None
    return Features(prepared, samples.feature_names, are_columns=True)


def _of_a_column(samples: Samples, place: int, effect: float, members: Array) -> tuple[str, str]:
    """A phrase for the name, and the same with its figures."""
    name, cells = samples.feature_names[place], samples.values[:, [place]]
    cells = np.ravel(cells.toarray() if sparse.issparse(cells) else cells).astype(float)
    inside, outside = np.nanmean(cells[members]), np.nanmean(cells[~members])
    if place >= samples.values.shape[1] - samples.n_indicators:
        phrase = name if effect > 0 else f"not {name}"
        shares = (inside, outside) if effect > 0 else (1 - inside, 1 - outside)
        return phrase, "{} ({:.0%} against {:.0%})".format(phrase, *shares)
    phrase = f"{'high' if effect > 0 else 'low'} {name}"
    return phrase, f"{phrase} ({inside:.4g} against {outside:.4g})"


def _phrases(
    samples: Samples, features: Features | None, clusters: Array
) -> list[list[tuple[str, str]]]:
    if features is None or not clusters.any():
        return [[] for _ in range(clusters.max() + 1)]
    every = np.arange(len(clusters))
    some = np.union1d(
        every[:: len(every) // _MOST_CONTRASTED_ROWS + 1], np.unique(clusters, return_index=True)[1]
    )
    effects = np.nan_to_num(effect_sizes(as_matrix(features.values)[some], clusters[some]))
    if not features.are_columns:
        marks = (distinguishing(own.clip(0), _DESCRIBING) for own in effects)
        return [[(features.names[place],) * 2 for place in own] for own in marks]
    # That a cluster lacks one category says less than which it has.
    categories = effects[:, effects.shape[1] - samples.n_indicators :]
    categories[
        (categories < 0) & (-categories < 2 * categories.max(axis=1, initial=0)[:, None])
    ] = 0
    return [
        [
            _of_a_column(samples, place, own[place], clusters == cluster)
            for place in distinguishing(own, _DESCRIBING)
        ]
        for cluster, own in enumerate(effects)
    ]


def describe(
    samples: Samples, features: Features | None, clusters: Array, points: Array, row_names: Array
) -> list[dict[str, Any]]:
    """A record of each cluster. `points` say which of its rows are typical."""
    records, labels, seen = [], samples.labels, Counter[str]()
    for cluster, phrases in enumerate(_phrases(samples, features, clusters)):
        members = np.flatnonzero(clusters == cluster)
        typical = list(row_names[typical_rows(points, members, _TYPICAL)])
        label, count = ("", 0) if labels is None else Counter(labels[members]).most_common(1)[0]
        name = ", ".join(phrase for phrase, _ in phrases[:_NAMING])
        if not name:
            mostly = label and count > len(members) / 2
            name = f"mostly {label}" if mostly else f"like {samples.row_word}{typical[0]}"
        seen[name := name if clusters.any() else "all rows"] += 1
        records.append(
            {
                "cluster": cluster,
                "cluster_name": name if seen[name] == 1 else f"{name} ({seen[name]})",
                "size": len(members),
                "features": "; ".join(described for _, described in phrases),
                "typical_rows": "; ".join(typical),
            }
            | ({} if labels is None else {"label": label, "label_share": count / len(members)})
        )
    return records
