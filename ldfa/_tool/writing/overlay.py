"""The pictures of new rows, over the map of the training rows."""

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


def _reference(model: Model, nearest: Neighbours | None) -> Layer:
    """The layer of training rows. A page is often shared, so it gets only the `nearest` ids."""
    layer = Layer(first_two(model.estimator.embedding_))
    if model.clusters:
        layer.clusters = np.array(model.clusters.of_row).astype(str).astype(object)
    if model.row_names and nearest and not model.row_names.names[0].startswith("row "):
        ids = np.full(len(layer.points), "", object)
        ids[model.first_rows] = model.row_names.names
        layer.about = {"training id": np.where(np.isin(range(len(ids)), nearest.indices), ids, "")}
    return layer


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
    reference = _reference(model, nearest if samples.shares_row_names else None)
    asked = color is not None and len(color) > 0
    records = model.clusters.records if model.clusters else []
    names = {str(record["cluster"]): record["cluster_name"] for record in records}

    def over_the_reference(picture: Picture) -> Picture:
        name = picture.colouring.name
        picture = replace(picture, reference=reference, nearest=nearest)
        picture.cluster_names = names | dict(picture.cluster_names)
        by_labels = kept and (kept.name, name) == (model.schema.label, samples.label)
        if kept and (by_labels or name.casefold() == kept.name.casefold()):
            picture.colouring = kept._replace(name=name)
            picture.reference = replace(reference, cells=kept.cells)
        elif kept and not asked:  # The new rows lack that column, so they are drawn plain.
            picture.colouring = kept
            picture.reference = replace(reference, cells=kept.cells)
            picture.rows = replace(picture.rows, cells=None)
        elif name == picture.cluster_column:
            picture.reference = replace(reference, cells=reference.clusters)
        return picture

    colourings = colours.colourings_of(samples, color, kept.name if kept else "")
    pictures = drawing.pictures_of(samples, coordinates, title, colourings)
    return list(map(over_the_reference, pictures))
