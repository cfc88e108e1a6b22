"""Reading the input of `embed`, and choosing how to prepare it."""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from inspect import signature
from typing import Any, TypedDict

from ldfa._neighbours.metrics import OF_AMOUNTS
from ldfa._neighbours.space_choice import has_features
from ldfa._tool.preparing.preparation import Choices, Preparation
from ldfa._tool.reading import ReadOptions, Samples, read_samples
from ldfa._tool.reading.missing import missing_in
from ldfa._tool.writing.annotated import CLUSTER_COLUMNS, SCORE_COLUMNS
from ldfa._tool.writing.colours import colourings_of

# An estimator has other names for these keywords.
_OUR_NAMES = {"n_components": "dims", "random_state": "seed"}

log = logging.getLogger("ldfa")


class ReadKeywords(TypedDict, total=False):
    """The keywords that say how to read an input. They are named as the command's flags are."""

    label: Any  # a column's name or, for data in memory, the values themselves
    batch: Any  # the same, or several names
    id: str | Sequence[str]
    use: str | Sequence[str]
    hover: str | Sequence[str]
    stop_words: Any  # words, or a .txt file of them
    text: str | None
    missing: str | None
    fill_value: Any
    keep_summaries: bool
    decimal: str | None
    header: bool | None
    encoding: str | None
    sheet: str | None
    array: str | None
    transpose: bool | None
    graph: str | None
    features: str | None
    size: int | None
    quiet: bool


def check_keywords(function: Callable[..., Any], given: Collection[str]) -> None:
    """Refuse a keyword that the function does not take, and name the nearest one that it does."""
    known = [
        *signature(function).parameters.keys() - {"self", "reading"},
        *ReadKeywords.__annotations__,
    ]
    for name in given:
        if name not in known:
            nearest = get_close_matches(_OUR_NAMES.get(name, name), known, 1)
            all_known = ", ".join(sorted(known))
            advice = f"Did you mean {nearest[0]!r}?" if nearest else f"It takes {all_known}."
            raise TypeError(f"{function.__name__}() has no keyword {name!r}. {advice}")


def read_input(data: Any, options: ReadOptions) -> Samples:
    """Read the data, and log what was used."""
    samples = read_samples(data, options)
    for note in samples.notes:
        log.info(note)
    return samples


def settle_choices(samples: Samples, choices: Choices, metric: str | None) -> Choices:
    """The choices, with those that the kind of input decides filled in."""
    if metric in OF_AMOUNTS and (choices.standardize or choices.tame_tails):
        raise ValueError(
            f"--metric {metric} is for plain amounts: leave out --standardize and --tame-tails."
        )
    if metric in OF_AMOUNTS and choices.counts is None:
        choices = replace(choices, counts=metric == "braycurtis" and not choices.tfidf)
    if choices.counts is None and samples.counts and not choices.tfidf and has_features(metric):
        choices = replace(choices, counts=True)
    if samples.schema.words:
        choices = replace(choices, tfidf=True)
    # Pixels, descriptors, a network's outputs, distances, amounts and profiles each have one unit.
    needs_one_unit = not has_features(metric) or metric in ("correlation", *OF_AMOUNTS)
    one_unit = samples.schema.features or needs_one_unit
    if choices.standardize is None and one_unit:
        choices = replace(choices, standardize=False)
    return choices


def fit_preparation(
    samples: Samples, choices: Choices, values: Any = None, as_shares: bool = False
) -> Preparation:
    """Fit the preparation on all the samples, or on `values`, which are some of their rows."""
    values = samples.for_estimator() if values is None else values
    has_missing = bool(missing_in(samples.values).sum())
    return Preparation.fit(values, choices, has_missing, samples.n_indicators, as_shares)


def check_colours(samples: Samples, color: Any, scores: bool, clusters: bool) -> None:
    """Refuse an unknown --color before the work, allowing the columns that the work will add."""
    if color is None or not len(color):
        return
    carried = dict(samples.carried)
    if scores:
        carried |= dict.fromkeys(SCORE_COLUMNS, samples.row_names)
    if clusters:
        carried |= dict.fromkeys(CLUSTER_COLUMNS, samples.row_names)
    colourings_of(replace(samples, carried=carried), color)


def check_review(samples: Samples, review: Any) -> None:
    if review and not samples.image_folder:
        raise ValueError("--review is for a folder of images. --scores lists the rows of a table.")
