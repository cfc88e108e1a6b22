"""All that a map keeps in order to take more rows."""

import warnings
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from ldfa._input.data import as_matrix
from ldfa._input.preparation import Preparation
from ldfa._io.files import PathLike
from ldfa._io.maps.picture import Colouring
from ldfa._io.models import read_model, write_model
from ldfa._io.readers import Samples
from ldfa._io.readers.samples import Schema
from ldfa._mapping import judging
from ldfa._mapping.labels import KnownLabels
from ldfa._types import Array


@dataclass(frozen=True, eq=False)
class Model:
    """All that is needed to read, place, score and draw more rows. It is what a file stores."""

    estimator: Any
    preparation: Preparation
    schema: Schema
    known: KnownLabels | None = None
    colouring: Colouring | None = None  # of the training rows
    name: str = ""

    def save(self, path: PathLike) -> None:
        steps = self.preparation.steps
        pipeline = make_pipeline(*steps, self.estimator) if steps else self.estimator
        extras = {"colouring": self.colouring, "known": self.known and self.known._asdict()}
        write_model(pipeline, path, asdict(self.schema) | extras)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        model, stored = read_model(path)
        *steps, estimator = model.named_steps.values() if isinstance(model, Pipeline) else [model]
        preparation = Preparation(tuple(steps))
        if stored is None:  # `ldfa.save` wrote it
            columns = list(getattr(model, "feature_names_in_", []))
            missing = "impute" if preparation.imputes else ""
            stored = {"kind": "table", "columns": columns, "missing": missing}
        known, colouring = stored.pop("known", None), stored.pop("colouring", None)
        extras = known and KnownLabels(**known), colouring and Colouring(*colouring)
        return cls(estimator, preparation, Schema(**stored), *extras, Path(path).name)

    def place(self, samples: Samples, scores: bool) -> tuple[Array, dict[str, Array], str]:
        """New rows' coordinates, any scores, and the verdict on them. There may be no rows."""
        if not samples.values.shape[0]:
            columns = judging.empty_scores(bool(self.known), samples.label is not None)
            verdict = "Verdict: these rows hold nothing that the model knows."
            return np.empty((0, self.estimator.n_components)), columns if scores else {}, verdict
        with warnings.catch_warnings():  # the caller has said how the features were matched
            warnings.filterwarnings("ignore", "X (has|does not have valid) feature names")
            values = self.preparation.apply(samples.for_estimator())
            placed = np.asarray(self.estimator.transform(values))
        judged = self.estimator, as_matrix(values)
        by_row = (
            judging.scores_of_new_rows(*judged, placed, self.known, samples.labels)
            if scores
            else {}
        )
        return placed, by_row, judging.verdict_on_new_rows(*judged)
