"""All that a map keeps in order to take more rows."""

import warnings
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from ldfa._checks.data import densified
from ldfa._compute.threads import library_threads
from ldfa._io.files import PathLike
from ldfa._neighbours.graph import NEIGHBOURS
from ldfa._neighbours.space import Matches, Space, distinct_rows
from ldfa._tool.findings.clustering import Clusters
from ldfa._tool.preparing import batching
from ldfa._tool.preparing.counts import CountNormaliser
from ldfa._tool.preparing.harmony import BatchCorrector
from ldfa._tool.preparing.imputation import GapFiller
from ldfa._tool.preparing.labels import KnownLabels
from ldfa._tool.preparing.preparation import Preparation
from ldfa._tool.reading import Samples
from ldfa._tool.reading.missing import gaps_in
from ldfa._tool.reading.samples import Schema
from ldfa._tool.storing import read_model, write_model
from ldfa._tool.writing.picture import Colouring
from ldfa._types import Array

# Not passed on, as `transform` says itself how the features were matched.
_NAMES_DIFFER = "X (has|does not have valid) feature names"


class RowNames(NamedTuple):
    """What each sample's first row is called. Renaming a field changes the model format."""

    names: list[str]
    digests: list[int] | None = None  # of their texts
    sketches: Array | None = None  # of their images


_PARTS: dict[str, Any] = {"known": KnownLabels, "clusters": Clusters, "row_names": RowNames}


class Placed(NamedTuple):
    coordinates: Array
    matches: Matches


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
    filler: GapFiller | None = None  # for new rows' gaps, if the training rows had none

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
        """Of the samples."""
        return self.estimator._coordinates

    @property
    def first_rows(self) -> Array:
        """Each sample's first row in the estimator's `embedding_`."""
        first, inverse = distinct_rows(np.r_[self.estimator.embedding_, self.coordinates])
        return first[inverse[-len(self.coordinates) :]]

    def save(self, path: PathLike) -> None:
        steps = [*self.preparation.steps, *filter(None, [self.corrector])]
        pipeline = make_pipeline(*steps, self.estimator) if steps else self.estimator
        kept = {name: (part := getattr(self, name)) and part._asdict() for name in _PARTS}
        kept["donors"] = self.filler and self.filler.donors_
        arrays = {name: kept.pop(name) for name in ("row_names", "donors")}
        reading = asdict(self.schema) | kept | {"colouring": self.colouring}
        write_model(pipeline, path, reading, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        model, stored = read_model(path)
        *steps, estimator = model.named_steps.values() if isinstance(model, Pipeline) else [model]
        corrector = steps.pop() if steps and isinstance(steps[-1], BatchCorrector) else None
        preparation = Preparation(tuple(steps))
        if stored is None:  # `ldfa.save` wrote it
            columns = list(getattr(model, "feature_names_in_", []))
            missing = "impute" if preparation.imputes else ""
            stored = {"kind": "table", "columns": columns, "missing": missing}
        parts = {
            name: kind(**fields)
            for name, kind in _PARTS.items()
            if (fields := stored.pop(name, None))
        }
        parts["colouring"] = (colouring := stored.pop("colouring", None)) and Colouring(*colouring)
        if (donors := stored.pop("donors", None)) is not None:
            parts["filler"] = GapFiller().fit(donors)
        schema = Schema(**stored)
        return cls(
            estimator, preparation, schema, path=Path(path).resolve(), corrector=corrector, **parts
        )

    def _without_gaps(self, values: Any) -> Any:
        if self.preparation.imputes or not gaps_in(values).sum():
            return values
        if self.filler:
            return self.filler.transform(densified(values))
        # A model of sparse rows, or of format 3 and before, has no training rows to fill from.
        if not np.ravel(gaps_in(values).sum(axis=0) < values.shape[0]).all():
            raise ValueError("This model cannot fill a column that every row lacks. Fit it again.")
        return GapFiller().fit_transform(densified(values))

    def prepare(self, samples: Samples) -> tuple[Any, Any]:
        """New rows' features, and those with any batch effect taken out."""
        first = next(filter(None, [*self.preparation.steps, self.corrector, self.estimator]))
        if (width := samples.values.shape[1]) != first.n_features_in_:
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

    def place(self, prepared: Any) -> Placed:
        """One query finds the rows' nearest samples, for their places and for all said of them."""
        with warnings.catch_warnings(), library_threads(n_jobs := self.estimator.n_jobs):
            warnings.filterwarnings("ignore", _NAMES_DIFFER)
            matches = self.space.search(
                values := self.estimator._new_data(prepared), NEIGHBOURS, n_jobs
            )
            return Placed(self.estimator._place_matched(values, matches), matches)
