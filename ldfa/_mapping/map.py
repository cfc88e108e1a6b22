"""A map of some rows, with the model that made it."""

import base64
import html
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import pandas as pd
from matplotlib.figure import Figure

from ldfa._io.files import PathLike
from ldfa._io.maps import outputs, tables
from ldfa._io.maps.picture import Colouring, Picture
from ldfa._io.maps.still import still_figure
from ldfa._io.readers import ReadOptions, Samples, path_of
from ldfa._io.readers.samples import warn
from ldfa._mapping import blanks, drawing
from ldfa._mapping.labels import spelt_as_known
from ldfa._mapping.model import Model
from ldfa._mapping.options import check_counts, log, read_input
from ldfa._mapping.reporting import report_rows
from ldfa._types import Array


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """Rows on a map, from `embed`, `Map.transform` or `Map.load`. It shows itself in a notebook.

    Attributes
    ----------
    table : DataFrame
        What the command writes: the columns that are not features, ``dim1``, ``dim2``, any scores.
    coordinates : ndarray of shape (n_rows, n_components)
    verdict : str
        Whether the groups and the detail can be trusted or, of new rows, whether they belong.
    estimator : FastLDFA, LDFA or RLGS
    """

    _model: Model
    _samples: Samples
    coordinates: Array
    _title: str
    _scores: dict[str, Array] = field(default_factory=dict)
    _color: str | None = None
    _is_new: bool = False  # whether these rows were placed on the map of others
    verdict: str = ""

    @property
    def estimator(self) -> Any:
        return self._model.estimator

    @cached_property
    def table(self) -> pd.DataFrame:
        return tables.map_table(self._samples, self.coordinates, self._scores)

    def transform(
        self,
        data: Any,
        *,
        scores: bool = False,
        output: PathLike | None = None,
        plot: PathLike | None = None,
        **reading: Any,
    ) -> "Map":
        """Place new rows on this map, as `ldfa transform` does, whose flags are the keywords."""
        model, metric = self._model, getattr(self.estimator, "metric", None)
        options = ReadOptions(**reading, metric=metric, fitted=model.schema)
        with outputs.staged_map(output, plot, None, [path_of(data)]) as (table_file, plot_file, _):
            samples = spelt_as_known(read_input(data, options, scores), model.known)
            check_counts(samples, model.preparation)
            tables.check_writable(samples, self.estimator.n_components, table_file)
            if not samples.matched and (
                samples.columns or model.schema.features_by_name or path_of(data)
            ):
                warn("Matched the features by position, as they are not named on both sides.")
            blank = blanks.blank_rows(samples, model.schema)
            placed, by_row, verdict = model.place(samples.only(~blank), scores)
            placed = blanks.with_blanks(placed, blank, self.estimator.embedding_)
            log.info(verdict)
            report_rows(samples, by_row := blanks.scores_with_blanks(by_row, blank))
            title = (
                f"{samples.name or 'New rows'} on the map of {model.name or 'the training rows'}"
            )
            made = Map(model, samples, placed, title, by_row, options.color, True, verdict)
            made._write(table_file, plot_file)
        return made

    def plot(self, color: str | None = None) -> Figure:
        """The first two dimensions, coloured by the label or by any column, score or gene."""
        return still_figure(self._picture(color or self._color))

    def write(self, output: PathLike | None = None, *, plot: PathLike | None = None) -> None:
        """Write the table, a picture or both, in the formats of the command's -o and --plot."""
        with outputs.staged_map(output, plot, None, []) as (table_file, plot_file, _):
            tables.check_writable(self._samples, self.coordinates.shape[1], table_file)
            self._write(table_file, plot_file)

    def save(self, path: PathLike) -> None:
        """Write the model, as `ldfa embed --save` does."""
        self._model.save(path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """The map of a saved model's training rows, with the labels and colours that it kept."""
        model = Model.load(path)
        label, kept = model.schema.label or "label", model.colouring
        carried: dict[str, Any] = {label: model.known.labels} if model.known else {}
        carried = ({kept.name: kept.cells} if kept else {}) | carried
        coordinates = model.estimator.embedding_
        samples = Samples(coordinates, model.schema, None, carried, label if model.known else None)
        return cls(model, samples, coordinates, model.name, _color=kept.name if kept else None)

    def _write(self, table_file: Path | None, plot_file: Path | None) -> None:
        if table_file:
            tables.write_coordinates(self._samples, self.coordinates, table_file, self._scores)
        if plot_file:
            drawing.write_picture(self._picture(self._color), plot_file)

    def _picture(self, color: str | None) -> Picture:
        """New rows lie over the training rows, which keep their colours unless `color` differs."""
        shown = drawing.with_scores(self._samples, self._scores)
        kept = self._model.colouring if self._is_new else None
        own = drawing.colouring_of(shown, color, kept.name if kept else "")
        if kept and not (own and self._is_coloured_alike(kept, own)):
            kept, own = (None, own) if color else (kept, None)
        picture = drawing.picture_of(shown, self.coordinates, self._title, own)
        if self._is_new:
            return drawing.over_reference(picture, self.estimator.embedding_, kept)
        return picture

    def _is_coloured_alike(self, kept: Colouring, own: Colouring) -> bool:
        by_labels = (kept.name, own.name) == (self._model.schema.label, self._samples.label)
        return by_labels or own.name.casefold() == kept.name.casefold()

    def __repr__(self) -> str:
        rows, dimensions = self.coordinates.shape
        size = f"{rows:,} rows in {dimensions} dimensions by {type(self.estimator).__name__}"
        return f"<Map of {size}. {self.verdict}".strip() + ">"

    def _repr_html_(self) -> str:
        self.plot().savefig(picture := BytesIO(), format="png", dpi=80)
        source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        words = html.escape(repr(self)[1:-1])
        return f'<p>{words}</p><img src="{source}" alt="The map">{self.table.head().to_html()}'
