"""A map of some rows, with the model that made it."""

import base64
import html
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
import pandas as pd

from ldfa._checks.data import as_matrix
from ldfa._compute.threads import showing_progress
from ldfa._io.files import PathLike
from ldfa._layout.misleading import warn_of_far_rows
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._tool.findings import scoring
from ldfa._tool.findings.gaps import shared_neighbours
from ldfa._tool.findings.reporting import SingledOut
from ldfa._tool.model import Model, Placed
from ldfa._tool.preparing import blanks, supervising
from ldfa._tool.preparing.labels import spelt_as_known
from ldfa._tool.preparing.options import (
    ReadKeywords,
    check_colours,
    check_keywords,
    check_review,
    log,
    read_input,
)
from ldfa._tool.reading import ReadOptions, Samples, path_of
from ldfa._tool.reading.samples import warn
from ldfa._tool.writing import annotated, colours, drawing, outputs, overlay, tables
from ldfa._tool.writing.picture import Picture
from ldfa._tool.writing.review import write_review
from ldfa._types import Array

if TYPE_CHECKING:  # It is slow to load, so `plot` loads it.
    from matplotlib.figure import Figure


def _verdict_on(placed: Placed, n_blank: int, are_far: bool) -> str:
    """The verdict on new rows. Where no test finds them far, it says only what was measured."""
    verdict = (
        f"Verdict: the rows' median novelty is {np.median(placed.novelty):.2f}, where 1 is usual"
    )
    if are_far:
        verdict += ", and some or all of them lie unusually far from the training rows."
    else:
        verdict += ", which does not rule out a new kind of row."
    n_alone = placed.alone.sum() + n_blank
    if n_alone:
        n_rows = len(placed.alone) + n_blank
        verdict += f" The map holds no true neighbour for {n_alone:,} of the {n_rows:,}."
    return verdict


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """Rows on a map, from `embed`, `Map.transform` or `Map.load`. It shows itself in a notebook.

    Attributes
    ----------
    table : DataFrame
        What the command writes: the columns that are not features, ``dim1``, ``dim2``, any scores.
    coordinates : ndarray of shape (n_rows, n_components)
    clusters : DataFrame or None
        With `clusters`, each one's name, size, distinguishing features, typical rows and group.
    verdict : str
        The groups in the data and the map's scores or, of new rows, how far out they lie.
    estimator : FastLDFA, LDFA or RLGS
    """

    _model: Model
    _samples: Samples
    coordinates: Array
    _title: str
    _scores: dict[str, Array] = field(default_factory=dict)
    _color: Any = None
    _is_new: bool = False  # whether these rows were placed on the map of others
    verdict: str = ""
    _nearest: Neighbours | None = None  # each row's neighbours in the data; a loaded map has none
    _remoteness: Array | None = None

    @property
    def estimator(self) -> Any:
        return self._model.estimator

    @cached_property
    def table(self) -> pd.DataFrame:
        return tables.map_table(self._samples, self.coordinates, self._scores)

    @property
    def clusters(self) -> pd.DataFrame | None:
        return pd.DataFrame(self._model.clusters.records) if self._model.clusters else None

    @property
    def _singled_out(self) -> SingledOut:
        return SingledOut(self._samples, self._scores, self._remoteness)

    def transform(
        self,
        data: Any,
        *,
        scores: bool = False,
        output: PathLike | None = None,
        plot: PathLike | None = None,
        review: PathLike | None = None,
        color: str | Sequence[str] | None = None,
        **reading: Unpack[ReadKeywords],
    ) -> "Map":
        """Place new rows on this map, as `ldfa transform` does, whose flags are the keywords."""
        check_keywords(self.transform, reading)
        model = self._model
        metric = getattr(self.estimator, "metric", None)
        options = ReadOptions(**reading, metric=metric, fitted=model.wanted)
        if len(options.batch) and not model.corrector:
            raise ValueError(
                "The model was fitted without --batch, so it cannot correct for batches."
            )
        scores = scores or review is not None
        inputs = [path_of(data), model.path]
        with outputs.staged_map(output, plot, review=review, inputs=inputs) as files:
            samples = read_input(data, options)
            check_colours(samples, color, scores, bool(model.clusters))
            samples = replace(spelt_as_known(samples, model.known), counts=model.wanted.raw_counts)
            check_review(samples, review)
            tables.check_writable(samples, self.estimator.n_components, files.table)
            names_expected = samples.columns or model.schema.features_by_name or path_of(data)
            if names_expected and not samples.matched:
                warn("Matched the features by position, as the model or the input lacks names.")
            with showing_progress("Placing rows", not options.quiet):
                made = self._with_new_rows(samples, scores, color)
            log.info(made.verdict)
            made._singled_out.report()
            made._write(files)
        return made

    def _with_new_rows(self, samples: Samples, scores: bool, color: Any) -> "Map":
        """Place and judge new rows. Blank rows are set aside, and put back at the end."""
        model = self._model
        nearest = row_scores = None
        blank = blanks.blank_rows(samples, model.schema)
        if blank.all():
            coordinates = np.empty((0, self.estimator.n_components))
            by_row = model.clusters.columns([]) if model.clusters else {}
            if scores:
                row_scores = scoring.of_no_rows(bool(model.known), bool(samples.label))
            verdict = "Verdict: every row is blank, or holds nothing that the model knows."
        else:
            rows = samples.only(~blank)
            prepared, corrected = model.prepare(rows)
            placed = model.place(rows, corrected)
            coordinates, matches = placed.coordinates, placed.matches
            are_far = warn_of_far_rows(model.space, matches, rows.numbers - 1)
            verdict = _verdict_on(placed, blank.sum(), are_far)
            by_row = {}
            if model.clusters:
                by_row = model.clusters.assign(model.space, matches, placed.alone)
            if scores:
                names = samples.row_names[~blank]
                row_scores = scoring.of_new_rows(model, rows, names, placed, as_matrix(prepared))
            nearest = blanks.links_with_blanks(
                matches.found, model.first_rows, model.space.unit, blank
            )
        coordinates = blanks.with_blanks(coordinates, blank, self.estimator.embedding_)
        title = f"{samples.name or 'New rows'} on the map of {model.name or 'the training rows'}"
        verdict = f"{verdict} {supervising.caveat(self.estimator)}".strip()
        by_row, remote = scoring.with_blanks(by_row, row_scores, blank)
        return Map(
            model, samples, coordinates, title, by_row, color, True, verdict, nearest, remote
        )

    def plot(self, color: Any = None, ax: Any = None) -> "Figure":
        """Draw the first two dimensions, in a new figure or in `ax`, which has an Axes per panel.

        `color` is the name of any column, score or gene, a list of names for a panel each, or a
        value for each row. By default it is the label, or else the cluster.
        """
        from ldfa._tool.writing.still import still_figure

        return still_figure(self._pictures(self._color if color is None else color), ax)

    def write(
        self,
        output: PathLike | None = None,
        *,
        plot: PathLike | None = None,
        review: PathLike | None = None,
    ) -> None:
        """Write the table, a picture or a sheet of images, as -o, --plot and --review do."""
        check_review(self._samples, review)
        if review and "novelty" not in self._scores:
            raise ValueError("A review needs the scores: make the map with scores=True.")
        clusters = bool(self._model.clusters) and not self._is_new
        inputs = [self._samples.path, self._model.path]
        with outputs.staged_map(output, plot, None, review, clusters, inputs) as files:
            tables.check_writable(self._samples, self.coordinates.shape[1], files.table)
            self._write(files)

    def save(self, path: PathLike) -> None:
        """Write the model, as `ldfa embed --save` does."""
        outputs.refuse_overwriting([path], [self._samples.path])
        self._model.save(path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """The map of a saved model's training rows, with the labels and colours that it kept."""
        model = Model.load(path)
        label = model.schema.label or "label"
        kept = model.colouring
        carried: dict[str, Any] = {label: model.known.labels} if model.known else {}
        if kept and not (model.clusters and kept.name in annotated.CLUSTER_COLUMNS):
            carried = {kept.name: kept.cells} | carried
        coordinates = model.estimator.embedding_
        samples = Samples(coordinates, model.schema, None, carried, label if model.known else None)
        samples.numbers = model.row_numbers
        by_row = model.clusters.columns(model.clusters.of_row) if model.clusters else {}
        color = kept.name if kept else None
        verdict = supervising.caveat(model.estimator)
        return cls(model, samples, coordinates, model.name, by_row, color, verdict=verdict)

    def _write(self, files: outputs.MapFiles) -> None:
        if files.table:
            graph = self._graph() if files.table.suffix.lower() == ".h5ad" else None
            tables.write_coordinates(
                self._samples, self.coordinates, files.table, self._scores, graph
            )
        if files.clusters and self.clusters is not None:
            tables.write_text(self.clusters.round(3).to_dict("list"), files.clusters)
        if files.plot:
            drawing.write_pictures(self._pictures(self._color), files.plot)
        folder = self._samples.image_folder
        if files.review and folder:
            labels = self._samples.carried.get("label", [])
            write_review(self._singled_out.sections(), folder, labels, files.review)
        if files.model:
            self.save(files.model)

    def _graph(self) -> annotated.Graph | None:
        """The neighbour graph for an .h5ad file. New rows have none among themselves."""
        found = self._nearest
        if self._is_new or found is None:
            return None
        lengths = np.sqrt(np.nan_to_num(found.squared_distances, posinf=0))
        distances = neighbour_matrix(found.indices, lengths)
        distances.eliminate_zeros()
        return annotated.Graph(shared_neighbours(found), distances, found.indices.shape[1] + 1)

    def _pictures(self, color: Any) -> list[Picture]:
        shown = drawing.with_scores(self._samples, self._scores)
        if self._is_new:
            pictures = overlay.pictures_of(
                shown, self.coordinates, self._title, color, self._model, self._nearest
            )
            return [replace(picture, verdict=self.verdict) for picture in pictures]
        colourings = colours.colourings_of(shown, color)
        kept = self._model.colouring
        if kept and self._nearest is None:  # A loaded map knows this colouring's order and unit.
            colourings = [kept if asked.name == kept.name else asked for asked in colourings]
        pictures = drawing.pictures_of(shown, self.coordinates, self._title, colourings)
        return [
            replace(picture, nearest=self._nearest, verdict=self.verdict) for picture in pictures
        ]

    def __repr__(self) -> str:
        rows, dimensions = self.coordinates.shape
        size = f"{rows:,} rows in {dimensions} dimensions by {type(self.estimator).__name__}"
        return f"<Map of {size}. {self.verdict}".strip() + ">"

    def _repr_html_(self) -> str:
        picture = BytesIO()
        self.plot().savefig(picture, format="png", dpi=80)
        source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        words = html.escape(repr(self)[1:-1])
        return f'<p>{words}</p><img src="{source}" alt="The map">{self.table.head().to_html()}'
