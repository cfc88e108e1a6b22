"""The stage of `embed` that sets blank rows aside, and prepares the others' features."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ldfa._checks.data import BY_ANGLE
from ldfa._neighbours.metrics import OF_AMOUNTS
from ldfa._neighbours.space_choice import has_features
from ldfa._tool.preparing import batching, blanks
from ldfa._tool.preparing.harmony import BatchCorrector
from ldfa._tool.preparing.options import fit_preparation, log, settle_choices
from ldfa._tool.preparing.preparation import Choices, Preparation
from ldfa._tool.reading import Samples
from ldfa._tool.reading.missing import missing_in
from ldfa._types import Array


class Prepared(NamedTuple):
    samples: Samples  # all that were read
    blank: Array  # those that are set aside
    rows: Samples  # the others
    preparation: Preparation
    features: Any  # of those rows
    corrector: BatchCorrector | None
    by_direction: bool  # whether a row's length has no part in its place

    @property
    def fitted(self) -> Any:
        """What the estimator is fitted on: the features, after any batch correction."""
        return self.corrector.corrected if self.corrector else self.features

    @property
    def filled(self) -> Array:
        """Which of the rows have a cell that was filled in."""
        if not self.preparation.imputes:
            return np.zeros(self.rows.values.shape[0], bool)
        return np.ravel(missing_in(self.rows.values).sum(axis=1)) > 0


def prepare(samples: Samples, choices: Choices, metric: str, seed: int) -> Prepared:
    choices = settle_choices(samples, choices, metric)
    samples = replace(samples, counts=bool(choices.counts))
    by_direction = bool(choices.tfidf or choices.counts or metric in (*BY_ANGLE, *OF_AMOUNTS))
    if has_features(metric):
        samples = blanks.with_rule_for_blanks(samples, by_direction)
    blank = blanks.blank_rows(samples, samples.schema)
    rows = samples.only(~blank)
    preparation = fit_preparation(rows, choices, as_shares=metric == "braycurtis")
    if description := preparation.description(samples.feature_names):
        log.info(description)
    features = preparation.apply(rows.for_estimator())
    corrector = batching.fit_correction(rows, features, seed) if samples.schema.batch else None
    return Prepared(samples, blank, rows, preparation, features, corrector, by_direction)
