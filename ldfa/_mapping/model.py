"""All that a map keeps in order to take more rows."""

import warnings
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from ldfa._findings.batches import BatchCorrector
from ldfa._input.preparation import Preparation
from ldfa._io.files import PathLike
from ldfa._io.maps.picture import Colouring
from ldfa._io.models import read_model, write_model
from ldfa._io.readers import Samples
from ldfa._io.readers.samples import Schema
from ldfa._mapping import batching
from ldfa._mapping.clustering import Clusters
from ldfa._mapping.labels import KnownLabels
from ldfa._types import Array

# Not passed on, as `transform` says itself how the features were matched.
_NAMES_DIFFER = "X (has|does not have valid) feature names"


@dataclass(frozen=True, eq=False)
class Model:
    """All that is needed to read, place, score and draw more rows. It is what a file stores."""

    estimator: Any
    preparation: Preparation
    schema: Schema
    known: KnownLabels | None = None
    colouring: Colouring | None = None  # of the training rows
    name: str = ""
    corrector: BatchCorrector | None = None
    clusters: Clusters | None = None

    def save(self, path: PathLike) -> None:
        steps = [*self.preparation.steps, *filter(None, [self.corrector])]
        pipeline = make_pipeline(*steps, self.estimator) if steps else self.estimator
        extras: dict[str, Any] = {
            "colouring": self.colouring,
            "known": self.known and self.known._asdict(),
        }
        extras["clusters"] = self.clusters and self.clusters._asdict()
        write_model(pipeline, path, asdict(self.schema) | extras)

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
        known, colouring = stored.pop("known", None), stored.pop("colouring", None)
        extras = known and KnownLabels(**known), colouring and Colouring(*colouring)
        clusters = Clusters(**found) if (found := stored.pop("clusters", None)) else None
        schema = Schema(**stored)
        return cls(estimator, preparation, schema, *extras, Path(path).name, corrector, clusters)

    def prepare(self, samples: Samples) -> tuple[Any, Any]:
        """New rows' features, and those with any batch effect taken out."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", _NAMES_DIFFER)
            values = self.preparation.apply(samples.for_estimator())
        if not self.corrector:
            return values, values
        return values, batching.correct(
            self.corrector, samples, values, self.schema.batch or "batch"
        )

    def place(self, values: Any) -> Array:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", _NAMES_DIFFER)
            return np.asarray(self.estimator.transform(values))
