"""Reading the input of `embed`, and choosing how to prepare it."""

import logging
from dataclasses import replace
from typing import Any

from ldfa._input.counts import CountNormaliser, are_whole
from ldfa._input.preparation import Choices, Preparation
from ldfa._io.readers import ReadOptions, Samples, read_samples

SCORE_COLUMNS = ("faithfulness", "novelty", "vote", "vote_share", "suspect", "duplicate_of")
CLUSTER_COLUMNS = ("cluster", "cluster_name")

log = logging.getLogger("ldfa")


def read_input(
    data: Any, options: ReadOptions, scores: bool = False, clusters: bool = False
) -> Samples:
    """Read the data, and log what was used."""
    if options.color in SCORE_COLUMNS * scores + CLUSTER_COLUMNS * clusters:
        options = replace(options, color=None)  # it is not in the input
    samples = read_samples(data, options)
    for note in samples.notes:
        log.info(note)
    return samples


def settle_choices(samples: Samples, choices: Choices, metric: str | None) -> Choices:
    """The choices, with those that the kind of input decides filled in."""
    if choices.counts is None and samples.counts and not choices.tfidf and metric != "precomputed":
        choices = replace(choices, counts=True)
    if samples.schema.words:
        choices = replace(choices, tfidf=True)
    # Pixels, descriptors, a network's outputs and distances each have one unit.
    if choices.standardize is None and (samples.schema.features or metric == "precomputed"):
        choices = replace(choices, standardize=False)
    return choices


def fit_preparation(samples: Samples, choices: Choices, values: Any = None) -> Preparation:
    """On all the samples, or on some of their `values`."""
    values = samples.for_estimator() if values is None else values
    return Preparation.fit(
        values, choices, samples.schema.missing == "impute", samples.n_indicators
    )


def check_counts(samples: Samples, preparation: Preparation) -> None:
    """Refuse new cells that are normalised already, if the model would do it again."""
    if samples.schema.genes and preparation.step(CountNormaliser) and not are_whole(samples.values):
        raise ValueError(
            "The model was fitted on raw counts, and these are not whole numbers. Choose the layer "
            "of counts with --array."
        )


def check_review(samples: Samples, review: Any) -> None:
    if review and not samples.image_folder:
        raise ValueError("--review is for a folder of images. --scores lists the rows of a table.")
