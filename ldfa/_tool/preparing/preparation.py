"""The steps before the estimator: imputing, weighting counts, taming tails and scaling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import Normalizer, StandardScaler

from ldfa._checks.data import as_matrix
from ldfa._tool.preparing.counts import CountNormaliser
from ldfa._tool.preparing.imputation import GapFiller
from ldfa._tool.preparing.tails import TailTamer
from ldfa._tool.preparing.units import flag_steps, units_differ


@dataclass(frozen=True)
class Choices:
    """How to prepare, named as the command's flags are. None leaves a choice to the data."""

    standardize: bool | None = None
    tame_tails: bool | None = None
    scale_flags: bool = False
    counts: bool | None = None
    tfidf: bool = False


def _weighting(values: Any) -> TfidfTransformer:
    cells = values.data if sparse.issparse(values) else np.asarray(values)
    if cells.min(initial=0) < 0:
        raise ValueError("--tfidf is for counts, and the input has negative numbers.")
    # The logarithm suits whole counts, and would turn a fraction negative.
    return TfidfTransformer(sublinear_tf=not (cells % 1).any())


def _scaler(values: Any, scale_flags: bool, n_indicators: int) -> StandardScaler:
    scaler = StandardScaler(with_mean=not sparse.issparse(values)).fit(values)
    if not scale_flags:
        steps = flag_steps(as_matrix(values))
        scaler.scale_ = np.where(scaler.var_ > 0, np.maximum(scaler.scale_, steps), 1)
    # Scaled, a rare category would outweigh all else. As it is, it counts like one column.
    scaler.scale_[values.shape[1] - n_indicators :] = 1
    return scaler


@dataclass(frozen=True)
class Preparation:
    """Fitted steps, in the order in which they are applied. It may have none."""

    steps: tuple[Any, ...] = ()

    @classmethod
    def fit(
        cls,
        values: Any,
        choices: Choices,
        impute: bool = False,
        n_indicators: int = 0,
        as_shares: bool = False,
    ) -> Self:
        """Fit the steps that were chosen, and those that the values call for.

        `n_indicators` is how many of the last columns stand for categories.
        With `as_shares`, counts become shares of their row, and get no logarithm.
        """
        steps: list[Any] = []

        def add(step: Any) -> Any:
            steps.append(step)
            return step.fit_transform(values)

        if impute:
            by_median = SimpleImputer(strategy="median", keep_empty_features=True)
            values = add(by_median if sparse.issparse(values) else GapFiller())
        if choices.counts:
            values = add(Normalizer("l1") if as_shares else CountNormaliser())
        if choices.tfidf:
            values = add(_weighting(values))
        weighted = choices.counts or choices.tfidf
        standardize = choices.standardize
        if standardize is None:
            standardize = not weighted and units_differ(as_matrix(values))
        tame_tails = choices.tame_tails
        if tame_tails is None:  # --no-standardize alone asks for the numbers as they are.
            tame_tails = not (weighted or choices.standardize is False or sparse.issparse(values))
        if tame_tails:
            tamer = TailTamer(one_unit=not standardize).fit(values)
            if len(tamer.columns_):
                steps.append(tamer)
                values = tamer.transform(values)
        if standardize:
            steps.append(_scaler(values, choices.scale_flags, n_indicators))
        return cls(tuple(steps))

    def step(self, kind: Any) -> Any:
        """The step of this class, or None."""
        return next((step for step in self.steps if isinstance(step, kind)), None)

    @property
    def imputes(self) -> bool:
        return self.step(SimpleImputer | GapFiller) is not None

    def apply(self, values: Any) -> Any:
        for step in self.steps:
            values = step.transform(values)
        return values

    def description(self, names: Sequence[str]) -> str:
        """One line on what was done, if anything, with the flag that overrides each choice."""
        parts = []
        if normaliser := self.step(CountNormaliser):
            total = f"{normaliser.total_:,.0f}"
            parts.append(f"scaled each row's counts to {total} and took logarithms (--no-counts)")
        if self.step(Normalizer):
            parts.append("took each amount as a share of its row (--no-counts)")
        if self.step(TfidfTransformer):
            parts.append("weighted the counts by TF-IDF")
        if tamer := self.step(TailTamer):
            tamed = [repr(names[place]) for place in tamer.columns_]
            which = ", ".join(tamed) if len(tamed) <= 3 else f"{len(tamed):,} columns"
            parts.append(f"drew in the long tails of {which} (--no-tame-tails)")
        if self.step(StandardScaler):
            parts.append("standardised the columns (--no-standardize)")
        return f"Preparation: {'; '.join(parts)}." if parts else ""
