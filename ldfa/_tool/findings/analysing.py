"""The stage of `embed` that reads the fit's graph for the verdict, clusters and scores."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ldfa._checks.data import as_matrix
from ldfa._compute.threads import library_threads
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._tool.findings import scoring, verdict
from ldfa._tool.findings.clustering import Clusters
from ldfa._tool.findings.partition import Partition
from ldfa._tool.map import Map
from ldfa._tool.model import Model
from ldfa._tool.preparing import blanks, labels, supervising
from ldfa._tool.preparing.features import Prepared
from ldfa._tool.preparing.imputation import GapFiller
from ldfa._tool.preparing.options import log
from ldfa._tool.writing import colours, drawing


def _filler(data: Prepared, graph: NeighbourGraph) -> GapFiller | None:
    """What fills in new rows' missing values, if the preparation has no step that does."""
    values, schema = data.rows.values, data.rows.schema
    never_has_gaps = schema.features or not graph.space.has_features
    if data.preparation.imputes or never_has_gaps or sparse.issparse(values):
        return None
    return GapFiller().fit(values)


@library_threads(1)  # The matrices here are small, and the large jobs have threads of their own.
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
    samples, rows, blank = data.samples, data.rows, data.blank
    names = samples.row_names[~blank]
    model = Model(estimator, data.preparation, samples.schema, path=samples.path)
    partition = Partition(graph, data, seed)
    parts = partition.clusters(resolution) if resolution else None
    groups = partition.groups[graph.sample_of_row]
    doubt = verdict.what_makes_false_gaps(data, graph, groups)
    title = ": ".join(filter(None, [type(estimator).__name__, samples.name]))
    if getattr(estimator, "supervision", 0):
        classes = supervising.labels_to_fit(rows)
        trust = supervising.on_hidden_labels(estimator, data.fitted, classes, graph, seed)
        title += f", supervised by {rows.label}"
    else:
        trust = verdict.on_trust(data, graph, model.coordinates, seed)
    sentences = verdict.on_groups(groups, doubt), trust, verdict.next_step(parts, scores)
    said = f"Verdict: {' '.join(filter(None, sentences))}"
    verdict.warn_of_totals(data, graph)
    log.info(said)

    clusters = row_scores = None
    by_row = {}
    if parts is not None:
        trusted = np.zeros_like(groups) if doubt else groups
        clusters = Clusters.described(parts, trusted, graph, rows, data.features, names)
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
    links = graph.found.of(graph.sample_of_row)
    places = np.flatnonzero(~blank)[graph.first_rows]
    nearest = blanks.links_with_blanks(links, places, graph.space.unit, blank)
    return Map(model, samples, coordinates, title, by_row, color, False, said, nearest, outlying)
