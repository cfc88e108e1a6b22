"""The pictures of new rows, over the map of the training rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ldfa._io.plotting import first_two
from ldfa._neighbours.exact import Neighbours
from ldfa._tool.model import Model
from ldfa._tool.reading import Samples
from ldfa._tool.writing import colours, drawing
from ldfa._tool.writing.picture import Layer, Picture
from ldfa._types import Array


def _reference(model: Model, hovered: Sequence[str]) -> Layer:
    """The layer of training rows. A page is often shared, so it gets only the ids asked for."""
    layer = Layer(first_two(model.estimator.embedding_), row_numbers=model.row_numbers)
    if model.clusters:
        layer.clusters = np.array(model.clusters.of_row).astype(str).astype(object)
    if model.row_names and model.row_names.shared_ids:
        layer.about = {
            name: ids for name, ids in model.row_names.shared_ids.items() if name in hovered
        }
    return layer


def _with_numbered_originals(samples: Samples, model: Model) -> Samples:
    """Call each training row that a new row repeats by its number, and not by its id."""
    if not model.row_names or "duplicate_of" not in samples.carried:
        return samples
    pairs = zip(model.row_names.names, model.row_numbers[model.first_rows], strict=True)
    numbered = {f"training {name}": f"training row {number}" for name, number in pairs}
    originals = [numbered.get(name, name) for name in samples.carried["duplicate_of"]]
    return replace(samples, carried=samples.carried | {"duplicate_of": originals})


def pictures_of(
    samples: Samples,
    coordinates: Array,
    title: str,
    color: Any,
    model: Model,
    nearest: Neighbours | None,
) -> list[Picture]:
    """Draw new rows over the training rows, which keep their colours unless `color` differs."""
    kept = model.colouring
    samples = _with_numbered_originals(samples, model)
    reference = _reference(model, samples.hovered)
    asked = color is not None and len(color) > 0
    records = model.clusters.records if model.clusters else []
    names = {str(record["cluster"]): record["cluster_name"] for record in records}

    def over_the_reference(picture: Picture) -> Picture:
        name, unit = picture.colouring.name, picture.colouring.unit
        picture = replace(picture, reference=reference, nearest=nearest)
        picture.cluster_names = names | dict(picture.cluster_names)
        by_labels = kept and (kept.name, name) == (model.schema.label, samples.label)
        alike = kept and (kept.name.casefold(), kept.unit) == (name.casefold(), unit)
        if kept and (by_labels or alike):
            picture.colouring = kept._replace(name=name)
            picture.reference = replace(reference, cells=kept.cells)
        elif kept and not asked:  # The new rows lack that column, so they are drawn plain.
            picture.colouring = kept
            picture.reference = replace(reference, cells=kept.cells)
            picture.rows = replace(picture.rows, cells=None)
        elif picture.by_cluster:
            picture.reference = replace(reference, cells=reference.clusters)
        return picture

    colourings = colours.colourings_of(samples, color, kept.name if kept else "")
    pictures = drawing.pictures_of(samples, coordinates, title, colourings)
    return list(map(over_the_reference, pictures))
