"""The stage of `embed` that reads the fit's graph for the verdict, clusters and scores."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._checks.data import as_matrix
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._tool.findings import scoring
from ldfa._tool.findings.clustering import Clusters
from ldfa._tool.findings.partition import Partition
from ldfa._tool.findings.verdict import Verdict
from ldfa._tool.map import Map
from ldfa._tool.model import Model
from ldfa._tool.preparing import blanks, labels, supervising
from ldfa._tool.preparing.features import Prepared
from ldfa._tool.preparing.imputation import GapFiller
from ldfa._tool.preparing.options import log
from ldfa._tool.writing import colours, drawing
from ldfa._warnings import DataWarning


def _filler(data: Prepared, graph: NeighbourGraph) -> GapFiller | None:
    """What fills in new rows' missing values, if the preparation has no step that does."""
    values, schema = data.rows.values, data.rows.schema
    never_has_gaps = schema.features or not graph.space.has_features
    if data.preparation.imputes or never_has_gaps or sparse.issparse(values):
        return None
    return GapFiller().fit(values)


def _verdict(data: Prepared, graph: NeighbourGraph, verdict: Verdict) -> str:
    """The verdict in words. It names the space of the scores, unless that is the input's."""
    where_measured = ""
    if data.corrector:
        where_measured = " in the data as corrected for batches"
    elif graph.space.n_axes:
        where_measured = f" in the data's {graph.space.n_axes} principal components"
    text = verdict.in_words(where_measured)
    if not data.by_direction and scoring.follows_totals(data.rows, graph):
        advice = (
            "The map mostly sorts the rows by the rows' totals. If the features are counts, pass "
            "--counts, or --tfidf if they count words."
        )
        warnings.warn(advice, DataWarning, stacklevel=2)
        text += " Much of what the map shows is only each row's total."
    return text


def analyse(
    data: Prepared,
    estimator: Any,
    graph: NeighbourGraph,
    scores: bool,
    resolution: float | None,
    color: Any,
    seed: int,
) -> Map:
    """Judge the fit, and return its map. Clusters are found only if there is a `resolution`."""
    samples, blank = data.samples, data.blank
    partition = Partition(graph, seed)
    rows = labels.with_one_spelling(data.rows, graph)
    names = samples.row_names[~blank]
    samples.spellings = rows.spellings
    model = Model(estimator, data.preparation, samples.schema, path=samples.path)
    parts = partition.clusters(as_matrix(data.fitted), resolution) if resolution else None
    verdict = ""
    if len(graph.points) >= 3:
        judged = Verdict.of(graph, model.coordinates, partition, parts, seed)
        verdict = _verdict(data, graph, judged)
    if getattr(estimator, "supervision", 0):
        classes = supervising.labels_to_fit(data.rows)
        verdict += supervising.on_hidden_labels(estimator, data.fitted, classes, graph, seed)
    log.info(verdict)

    clusters = row_scores = None
    by_row = {}
    if parts is not None:
        clusters = Clusters.described(parts, partition.groups, graph, rows, data.features, names)
        clusters.report()
        by_row = clusters.columns(clusters.of_row)
    if scores:
        row_scores = scoring.of_fitted_rows(
            rows, names, graph, model.coordinates, as_matrix(data.features), bool(data.corrector)
        )
    shown = drawing.with_scores(rows, by_row | (row_scores.columns if row_scores else {}))
    model = replace(
        model,
        known=labels.known_labels(rows.labels, graph),
        colouring=next(iter(colours.colourings_of(shown, color)), None),
        corrector=data.corrector,
        filler=_filler(data, graph),
        clusters=clusters,
        row_names=scoring.row_names(rows, [f"{samples.row_word}{name}" for name in names], graph),
    )

    by_row, outlying = scoring.with_blanks(by_row, row_scores, blank)
    coordinates = blanks.with_blanks(estimator.embedding_, blank, estimator.embedding_)
    title = ": ".join(filter(None, [type(estimator).__name__, samples.name]))
    links = graph.found.of(graph.sample_of_row)
    places = np.flatnonzero(~blank)[graph.first_rows]
    nearest = blanks.links_with_blanks(links, places, graph.space.unit, blank)
    return Map(model, samples, coordinates, title, by_row, color, False, verdict, nearest, outlying)
