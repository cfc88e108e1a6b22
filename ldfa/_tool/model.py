"""The model behind a map: what it keeps in order to place new rows."""

import warnings
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from ldfa._checks.data import densified
from ldfa._compute.threads import library_threads
from ldfa._io.files import PathLike
from ldfa._layout.misleading import out_of_reach
from ldfa._neighbours.graph import NEIGHBOURS
from ldfa._neighbours.space import FeatureSpace, Matches, Space, distinct_rows
from ldfa._tool.findings.clustering import Clusters
from ldfa._tool.preparing import batching
from ldfa._tool.preparing.counts import CountNormaliser
from ldfa._tool.preparing.harmony import BatchCorrector
from ldfa._tool.preparing.imputation import GapFiller
from ldfa._tool.preparing.labels import KnownLabels
from ldfa._tool.preparing.preparation import Preparation
from ldfa._tool.reading import Samples
from ldfa._tool.reading.missing import missing_in
from ldfa._tool.reading.samples import Schema
from ldfa._tool.reading.words import unknown_word_shares
from ldfa._tool.storing import read_model, write_model
from ldfa._tool.writing.picture import Colouring
from ldfa._types import Array

# This warning of scikit-learn's is hidden, as `transform` says how it matched the features.
_NAMES_DIFFER = "X (has|does not have valid) feature names"
_STRANGE = 0.5  # A row has no true neighbour if the model never saw this share of what it holds.


class RowNames(NamedTuple):
    """What each sample's first row is called. Renaming a field changes the model format."""

    names: list[str]
    digests: list[int] | None = None  # of their texts
    sketches: Array | None = None  # of their images
    numbers: Array | None = None  # of every training row in its input, from 1
    shared_ids: dict[str, list[str]] | None = None  # of every training row, by their column


_PARTS: dict[str, Any] = {"known": KnownLabels, "clusters": Clusters, "row_names": RowNames}


class Placed(NamedTuple):
    coordinates: Array
    matches: Matches
    novelty: Array
    alone: Array  # whether each row has no true neighbour among the training rows


@dataclass(frozen=True, eq=False)
class Model:
    """All that is needed to read, place, score and draw more rows. It is what a file stores."""

    estimator: Any
    preparation: Preparation
    schema: Schema
    known: KnownLabels | None = None
    colouring: Colouring | None = None  # of the training rows
    path: Path | None = None  # of its file, or else of the training rows
    corrector: BatchCorrector | None = None
    clusters: Clusters | None = None
    row_names: RowNames | None = None
    filler: GapFiller | None = None  # for new rows' missing values, if the training rows had none

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""

    @property
    def wanted(self) -> Schema:
        """What the readers must make of new rows."""
        return replace(self.schema, raw_counts=bool(self.preparation.step(CountNormaliser)))

    @property
    def space(self) -> Space:
        return self.estimator._space

    @property
    def coordinates(self) -> Array:
        """The place of each sample, which is a distinct training row."""
        return self.estimator._coordinates

    @property
    def first_rows(self) -> Array:
        """Each sample's first row in the estimator's `embedding_`."""
        first, inverse = distinct_rows(np.r_[self.estimator.embedding_, self.coordinates])
        return first[inverse[-len(self.coordinates) :]]

    @property
    def row_numbers(self) -> Array:
        """The training rows' numbers in their input, or their places if the file kept none."""
        if self.row_names and self.row_names.numbers is not None:
            return self.row_names.numbers
        return np.arange(1, len(self.estimator.embedding_) + 1)

    def save(self, path: PathLike) -> None:
        steps = list(self.preparation.steps)
        if self.corrector:
            steps.append(self.corrector)
        pipeline = make_pipeline(*steps, self.estimator) if steps else self.estimator
        reading = asdict(self.schema) | {
            "known": self.known._asdict() if self.known else None,
            "clusters": self.clusters._asdict() if self.clusters else None,
            "colouring": self.colouring,
        }
        arrays = {
            "row_names": self.row_names._asdict() if self.row_names else None,
            "donors": self.filler.donors_ if self.filler else None,
        }
        write_model(pipeline, path, reading, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        model, stored = read_model(path)
        *steps, estimator = model.named_steps.values() if isinstance(model, Pipeline) else [model]
        corrector = steps.pop() if steps and isinstance(steps[-1], BatchCorrector) else None
        preparation = Preparation(tuple(steps))
        if stored is None:  # `ldfa.save` wrote the file, so it holds only the estimator's steps.
            columns = list(getattr(model, "feature_names_in_", []))
            missing = "impute" if preparation.imputes else ""
            stored = {"kind": "table", "columns": columns, "missing": missing}
        parts = {}
        for name, kind in _PARTS.items():
            if fields := stored.pop(name, None):
                parts[name] = kind(**fields)
        if colouring := stored.pop("colouring", None):
            parts["colouring"] = Colouring(*colouring)
        donors = stored.pop("donors", None)
        if donors is not None:
            parts["filler"] = GapFiller().fit(donors)
        schema = Schema(**stored)
        return cls(
            estimator, preparation, schema, path=Path(path).resolve(), corrector=corrector, **parts
        )

    def _without_gaps(self, values: Any) -> Any:
        """Fill in missing values, unless the preparation will."""
        if self.preparation.imputes or not missing_in(values).sum():
            return values
        if self.filler:
            return self.filler.transform(densified(values))
        # A model of sparse rows, or of format 3 and before, has no training rows to fill from.
        if not np.ravel(missing_in(values).sum(axis=0) < values.shape[0]).all():
            raise ValueError("A column is empty in every row, and this model cannot fill it in.")
        return GapFiller().fit_transform(densified(values))

    def prepare(self, samples: Samples) -> tuple[Any, Any]:
        """The prepared features of new rows, before and after any correction for batches."""
        first = next(filter(None, [*self.preparation.steps, self.corrector, self.estimator]))
        width = samples.values.shape[1]
        if width != first.n_features_in_:
            raise ValueError(
                f"The model was fitted on {first.n_features_in_:,} features, and these rows have "
                f"{width:,}."
            )
        filled = replace(samples, values=self._without_gaps(samples.values))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", _NAMES_DIFFER)
            values = self.preparation.apply(filled.for_estimator())
        if not self.corrector:
            return values, values
        columns = self.schema.batches or ["batch"]
        return values, batching.correct(self.corrector, samples, values, columns)

    def _unknown_shares(self, rows: Samples) -> Array:
        """The share of each row's words, or of its columns, whose value the model never saw."""
        if self.schema.words:
            digests = self.row_names.digests if self.row_names else None
            texts = rows.carried[str(rows.schema.text)]
            return unknown_word_shares(texts, self.schema.words, digests or [])
        if not self.schema.categories:
            return np.zeros(rows.values.shape[0])
        sizes = [len(known) for known in self.schema.categories.values()]
        columns = np.split(rows.values[:, -sum(sizes) :], np.cumsum(sizes)[:-1], axis=1)
        unknown = [~indicators.any(axis=1) for indicators in columns]
        return np.sum(unknown, axis=0) / len(self.schema.features_by_name)

    def _share_nothing(self, rows: Samples, matches: Matches) -> Array:
        """Mark the new rows that have nothing in common with any training row."""
        space = self.space
        if self.corrector or not (self.schema.zero_is_blank and isinstance(space, FeatureSpace)):
            return out_of_reach(space, matches)
        # Distances on principal axes are too rough for this, so the columns themselves are asked.
        mean, centre = space.projection.mean, space.projection.centre
        in_use = (space.samples.any(axis=0) if mean is None else mean != 0) | (centre != 0)
        return ~((rows.values != 0) @ in_use) & (matches.found.squared_distances[:, 0] > 0)

    def place(self, rows: Samples, prepared: Any) -> Placed:
        """Place new rows, and measure how like the training rows they are."""
        n_jobs = self.estimator.n_jobs
        with warnings.catch_warnings(), library_threads(n_jobs):
            warnings.filterwarnings("ignore", _NAMES_DIFFER)
            values = self.estimator._new_data(prepared)
            matches = self.space.search(values, NEIGHBOURS, n_jobs)
            coordinates = self.estimator._place_matched(values, matches)
        # The features leave out what the model never saw, which would make such a row seem near.
        unknown = self._unknown_shares(rows)
        distances = matches.distances / (1 - unknown[:, None]).clip(0.01)
        # Ordinary texts have unknown words too, so those must not pass for a drift.
        if not self.schema.words:
            matches = matches._replace(distances=distances)
        alone = (unknown >= _STRANGE) | self._share_nothing(rows, matches)
        return Placed(coordinates, matches, self.space.novelty(distances), alone)
