"""`embed`, in its five stages: read, prepare, fit, analyse and write."""

import warnings
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple, Unpack

import numpy as np
from scipy import sparse

from ldfa._analysis.batches import BatchCorrector
from ldfa._analysis.partition import RESOLUTION, Partition
from ldfa._analysis.verdict import Verdict
from ldfa._extras import require
from ldfa._fast_ldfa import FastLDFA
from ldfa._input.data import BY_ANGLE, METRICS, as_matrix
from ldfa._input.gaps import GapFiller
from ldfa._input.parameters import check_choice, check_positive
from ldfa._input.preparation import Choices, Preparation
from ldfa._io.files import PathLike
from ldfa._io.maps.outputs import refuse_overwriting, staged_map
from ldfa._io.maps.tables import check_writable
from ldfa._io.readers import ReadOptions, Samples, path_of, read_samples
from ldfa._ldfa import LDFA
from ldfa._mapping import batching, blanks, colours, drawing, labels, scoring, supervising
from ldfa._mapping.clustering import Clusters
from ldfa._mapping.map import Map
from ldfa._mapping.model import Model
from ldfa._mapping.options import (
    OF_AMOUNTS,
    Reading,
    check_colours,
    check_keywords,
    check_review,
    fit_preparation,
    log,
    read_input,
    settle_choices,
)
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.metrics import check_rows
from ldfa._rlgs import RLGS
from ldfa._types import Array
from ldfa._warnings import DataWarning


def _estimator(
    method: str,
    dims: int,
    neighbors: int | None,
    metric: str,
    exaggeration: float | None,
    supervision: float,
    **settings: Any,
) -> Any:
    check_choice(method, "method", ("fast", "ldfa", "rlgs"))
    if method != "fast" and metric != "euclidean":
        raise ValueError(f"--metric {metric} needs FastLDFA: leave out --method.")
    if method != "fast" and (exaggeration or supervision):
        flag = "--exaggeration" if exaggeration else "--supervision"
        raise ValueError(f"{flag} is for FastLDFA: leave out --method.")
    check_choice(metric, "metric", METRICS)
    settings |= {"supervision": supervision} if supervision else {}
    settings |= {"exaggeration": exaggeration} if exaggeration is not None else {}
    if method == "rlgs":
        if neighbors:
            raise ValueError("RLGS has no neighbour count: leave out --neighbors.")
        return RLGS(dims)
    settings |= {"n_neighbors": neighbors} if neighbors else {}
    return LDFA(dims, **settings) if method == "ldfa" else FastLDFA(dims, metric=metric, **settings)


def _check_options(options: ReadOptions, choices: Choices) -> None:
    changing = [
        field.name.replace("_", "-") for field in fields(choices) if getattr(choices, field.name)
    ]
    changing += [name for name in ("text", "missing", "features") if getattr(options, name)]
    if options.metric == "precomputed" and changing:
        raise ValueError(f"Precomputed distances are used as they are: leave out --{changing[0]}.")
    if options.metric in OF_AMOUNTS and len(options.batch):
        raise ValueError(
            f"--batch gives principal components, which have no {options.metric} distance."
        )
    if options.metric == "precomputed" and len(options.batch):
        raise ValueError("--batch corrects features, and precomputed distances have none.")
    if options.graph and options.metric != "precomputed":
        raise ValueError("--graph is for --metric precomputed.")
    if len(options.batch):
        require("harmonypy", "--batch")


def _earlier_map(init: PathLike | Map | None, estimator: Any) -> Map | None:
    if init is None:
        return None
    if not isinstance(estimator, FastLDFA):
        raise ValueError("--init is for FastLDFA: leave out --method.")
    earlier = init if isinstance(init, Map) else Map.load(init)
    if (dims := earlier.coordinates.shape[1]) != estimator.n_components:
        raise ValueError(f"The map to start from has {dims} dimensions: pass --dims {dims}.")
    return earlier


def _start(earlier: Map, data: Any, options: ReadOptions, samples: Samples) -> Array:
    """Where the earlier map puts these rows. It reads them in its own way, with its own words."""
    model = earlier._model
    with warnings.catch_warnings(action="ignore"):  # they have been said once
        if model.schema.signature and model.schema.features == samples.schema.features:
            rows = samples  # describing images or sentences again would take as long again
        else:
            rows = read_samples(data, replace(options, fitted=model.wanted, features=None, use=()))
        if rows.values.shape[0] != samples.values.shape[0]:
            raise ValueError("The map to start from leaves out other rows. Use its --missing.")
        return model.place(model.prepare(rows)[1]).coordinates


class _Prepared(NamedTuple):
    samples: Samples  # all that were read
    blank: Array  # those that are set aside
    rows: Samples  # the others
    preparation: Preparation
    features: Any  # of those rows
    corrector: BatchCorrector | None
    by_direction: bool  # whether a row's length has no part in its place

    @property
    def fitted(self) -> Any:
        return self.corrector.corrected if self.corrector else self.features


def _prepare(samples: Samples, choices: Choices, metric: str, seed: int) -> _Prepared:
    check_rows(samples.values.shape[0], metric)
    choices, has_features = settle_choices(samples, choices, metric), metric != "precomputed"
    samples = replace(samples, counts=bool(choices.counts))
    by_direction = bool(choices.tfidf or choices.counts or metric in (*BY_ANGLE, *OF_AMOUNTS))
    if has_features:
        samples = blanks.with_rule_for_blanks(samples, by_direction)
    blank = blanks.blank_rows(samples, samples.schema)
    preparation = fit_preparation(
        rows := samples.only(~blank), choices, as_shares=metric == "braycurtis"
    )
    if has_features:
        log.info(preparation.description(samples.feature_names))
    features = preparation.apply(rows.for_estimator())
    corrector = batching.fit_correction(rows, features, seed) if samples.schema.batch else None
    return _Prepared(samples, blank, rows, preparation, features, corrector, by_direction)


def _filler(data: _Prepared, graph: NeighbourGraph) -> GapFiller | None:
    """For the gaps that new rows may have, where the preparation has no step for them."""
    values, schema = data.rows.values, data.rows.schema
    never_has_gaps = schema.features or graph.space.metric == "precomputed"
    if data.preparation.imputes or never_has_gaps or sparse.issparse(values):
        return None
    return GapFiller().fit(values)


def _verdict(data: _Prepared, graph: NeighbourGraph, verdict: Verdict) -> str:
    """It says in which space the scores were measured, if that is not the data's own."""
    space = f" in the data's {graph.space.n_axes} principal components" * bool(graph.space.n_axes)
    text = verdict.in_words(" in the data as corrected for batches" if data.corrector else space)
    if not data.by_direction and scoring.follows_totals(data.rows, graph):
        advice = (
            "The map follows the rows' totals. For counts, pass --counts, or for words --tfidf."
        )
        warnings.warn(advice, DataWarning, stacklevel=2)
        text += " Much of what it shows is each row's total."
    return text


def _analyse(
    data: _Prepared,
    estimator: Any,
    graph: NeighbourGraph,
    scores: bool,
    resolution: float | None,
    color: Any,
    seed: int,
) -> Map:
    """The fitted rows' map, with clusters if there is a `resolution`."""
    samples, blank, partition = data.samples, data.blank, Partition(graph, seed)
    rows, names = labels.with_one_spelling(data.rows, graph), samples.row_names[~blank]
    samples.spellings = rows.spellings
    model = Model(estimator, data.preparation, samples.schema, path=samples.path)
    parts = partition.clusters(as_matrix(data.fitted), resolution) if resolution else None
    verdict = ""
    if len(graph.points) >= 3:
        verdict = _verdict(
            data, graph, Verdict.of(graph, model.coordinates, partition, parts, seed)
        )
    if getattr(estimator, "supervision", 0):
        classes = supervising.labels_to_fit(data.rows)
        verdict += supervising.on_hidden_labels(estimator, data.fitted, classes, graph, seed)
    log.info(verdict)
    clusters, found, by_row = None, None, {}
    if parts is not None:
        clusters = Clusters.described(parts, partition.groups, graph, rows, data.features, names)
        clusters.report()
        by_row = clusters.columns(clusters.of_row)
    if scores:
        features, corrected = as_matrix(data.features), data.corrector is not None
        found = scoring.of_fitted_rows(rows, names, graph, model.coordinates, features, corrected)
    shown = drawing.with_scores(rows, by_row | (found.columns if found else {}))
    model = replace(
        model,
        known=labels.known_labels(rows.labels, graph),
        colouring=next(iter(colours.colourings_of(shown, color)), None),
        corrector=data.corrector,
        filler=_filler(data, graph),
        clusters=clusters,
        row_names=scoring.row_names(rows, [f"{samples.row_word}{name}" for name in names], graph),
    )
    by_row, outlying = scoring.with_blanks(by_row, found, blank)
    coordinates = blanks.with_blanks(estimator.embedding_, blank, estimator.embedding_)
    title = ": ".join(filter(None, [type(estimator).__name__, samples.name]))
    links, places = graph.found.of(graph.sample_of_row), np.flatnonzero(~blank)[graph.first_rows]
    nearest = blanks.links_with_blanks(links, places, graph.space.unit, blank)
    return Map(model, samples, coordinates, title, by_row, color, False, verdict, nearest, outlying)


def embed(
    data: Any,
    *,
    method: str = "fast",
    dims: int = 2,
    neighbors: int | None = None,
    metric: str = "euclidean",
    exaggeration: float | None = None,
    supervision: float = 0.0,
    init: PathLike | Map | None = None,
    standardize: bool | None = None,
    tame_tails: bool | None = None,
    scale_flags: bool = False,
    counts: bool | None = None,
    tfidf: bool = False,
    seed: int = 0,
    scores: bool = False,
    clusters: bool = False,
    resolution: float | None = None,
    out_of_sample: bool = True,
    output: PathLike | None = None,
    plot: PathLike | None = None,
    save: PathLike | None = None,
    review: PathLike | None = None,
    color: str | Sequence[str] | None = None,
    **reading: Unpack[Reading],
) -> Map:
    """Read, prepare, map and judge some data, as `ldfa embed` does. Its flags are the keywords.

    Parameters
    ----------
    data : path, DataFrame, AnnData, array or sparse matrix
    method : {"fast", "ldfa", "rlgs"}, default="fast"
    dims, neighbors, metric, exaggeration, seed
        The estimator's `n_components`, `n_neighbors`, `metric`, `exaggeration` and `random_state`.
    supervision : float from 0 to 1, default=0
        How far the classes in `label` draw their rows together.
    init : Map or path of a saved one, optional
        An earlier map of such rows, which this one then stays close to.
    standardize, tame_tails, counts : bool, optional
        Give every column the same variance; draw in long tails; normalise and log raw counts.
        By default, each is done if the data calls for it.
    scale_flags, tfidf : bool, default=False
        Standardise columns of two values too; weight counts by TF-IDF.
    scores : bool, default=False
        Add each row's faithfulness, novelty, vote and the earlier row that it repeats.
    clusters : bool, default=False
        Find clusters on the neighbour graph, and name them.
    resolution : float, optional
        Above the usual 0.3 it gives more clusters, and below it fewer. It implies `clusters`.
    out_of_sample : bool, default=True
        With False, LDFA is quicker but cannot place new rows. The command sets it by --save.
    output, plot, save, review : path, optional
        Also write the table, a picture, the model or a sheet of doubtful images: all or none.
    color : str or list of str, optional
        What `plot` is coloured by. Several names give a panel each.
    **reading
        `label`, `batch`, `id`, `use`, `text`, `missing`, `hover` and the command's other flags.
        For data in memory, `label` and `batch` may also be the values themselves.

    Returns
    -------
    Map

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from ldfa import embed
    >>> wines = load_wine(as_frame=True).frame
    >>> list(embed(wines, label="target").table)
    ['target', 'dim1', 'dim2']
    """
    check_keywords(embed, reading)
    options = ReadOptions(**reading, metric=metric)
    _check_options(options, choices := Choices(standardize, tame_tails, scale_flags, counts, tfidf))
    estimator = _estimator(
        method,
        dims,
        neighbors,
        metric,
        exaggeration,
        supervision,
        random_state=seed,
        verbose=not options.quiet,
    )
    if isinstance(estimator, LDFA):
        estimator.set_params(out_of_sample=out_of_sample)
    earlier = _earlier_map(init, estimator)
    scores, clusters = scores or review is not None, clusters or resolution is not None
    if clusters:
        check_positive(
            resolution := RESOLUTION if resolution is None else resolution, "--resolution"
        )
    inputs = [path_of(data)]
    # A map may replace the one that it started from, but only with its model.
    refuse_overwriting([output, plot, review], [earlier._model.path] if earlier else [])
    with staged_map(output, plot, save, review, clusters, inputs) as files:
        samples = read_input(data, options)
        check_colours(samples, color, scores, clusters)
        check_writable(samples, dims, files.table)
        check_review(samples, review)

        prepared = _prepare(samples, choices, metric, seed)

        if earlier:
            try:
                start = _start(earlier, data, options, samples)
            except ValueError as error:
                raise ValueError(f"--init needs a map of such rows as these. {error}") from None
            estimator.set_params(init=start[~prepared.blank])
        classes = supervising.labels_to_fit(prepared.rows) if supervision else None
        graph = estimator._fit_with_graph(prepared.fitted, classes)

        made = _analyse(prepared, estimator, graph, scores, resolution, color, seed)
        made._singled_out.report()

        made._write(files)
    return made
