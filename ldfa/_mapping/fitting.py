"""`embed`: from a user's data to a judged map."""

import warnings
from dataclasses import fields, replace
from functools import partial
from typing import Any

from ldfa._extras import require
from ldfa._fast_ldfa import FastLDFA
from ldfa._input.data import as_matrix
from ldfa._input.parameters import check_choice, check_positive
from ldfa._input.preparation import Choices
from ldfa._io.files import PathLike
from ldfa._io.maps.outputs import staged_map
from ldfa._io.maps.tables import check_writable
from ldfa._io.readers import ReadOptions, Samples, path_of, read_samples
from ldfa._ldfa import LDFA
from ldfa._mapping import batching, blanks, drawing, judging, labels, links
from ldfa._mapping.clustering import Clusters
from ldfa._mapping.map import Map
from ldfa._mapping.model import Model
from ldfa._mapping.options import check_review, fit_preparation, log, read_input, settle_choices
from ldfa._mapping.reporting import SingledOut, duplicate_column
from ldfa._rlgs import RLGS
from ldfa._types import Array


def _estimator(
    method: str,
    dims: int,
    neighbors: int | None,
    metric: str,
    exaggeration: float | None,
    **settings: Any,
) -> Any:
    check_choice(method, "method", ("fast", "ldfa", "rlgs"))
    if method != "fast" and metric != "euclidean":
        raise ValueError(f"--metric {metric} needs FastLDFA: leave out --method.")
    if method != "fast" and exaggeration:
        raise ValueError("--exaggeration is for FastLDFA: leave out --method.")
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
    if options.metric == "precomputed" and options.batch is not None:
        raise ValueError("--batch corrects features, and precomputed distances have none.")
    if options.graph and options.metric != "precomputed":
        raise ValueError("--graph is for --metric precomputed.")


def _check_findings(clusters: bool, resolution: float | None, options: ReadOptions) -> None:
    if resolution is not None:
        check_positive(resolution, "--resolution")
    if clusters:
        require("igraph", "--clusters")
    if options.batch is not None:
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
            rows = read_samples(
                data, replace(options, fitted=model.schema, color=None, features=None, use=())
            )
        if rows.values.shape[0] != samples.values.shape[0]:
            raise ValueError("The map to start from leaves out other rows. Use its --missing.")
        return model.place(model.prepare(rows)[1])


def embed(
    data: Any,
    *,
    method: str = "fast",
    dims: int = 2,
    neighbors: int | None = None,
    metric: str = "euclidean",
    exaggeration: float | None = None,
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
    **reading: Any,
) -> Map:
    """Read, prepare, map and judge some data, as `ldfa embed` does. Its flags are the keywords.

    Parameters
    ----------
    data : path, DataFrame, AnnData, array or sparse matrix
    method : {"fast", "ldfa", "rlgs"}, default="fast"
    dims, neighbors, metric, exaggeration, seed
        The estimator's `n_components`, `n_neighbors`, `metric`, `exaggeration` and `random_state`.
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
    **reading
        `label`, `batch`, `id`, `use`, `text`, `missing`, `color` and the command's other flags.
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
    options = ReadOptions(**reading, metric=metric)
    _check_options(options, choices := Choices(standardize, tame_tails, scale_flags, counts, tfidf))
    estimator = _estimator(
        method, dims, neighbors, metric, exaggeration, random_state=seed, verbose=not options.quiet
    )
    if isinstance(estimator, LDFA):
        estimator.set_params(out_of_sample=out_of_sample)
    earlier = _earlier_map(init, estimator)
    scores, clusters = scores or review is not None, clusters or resolution is not None
    _check_findings(clusters, resolution, options)
    with staged_map(output, plot, save, review, clusters, path_of(data)) as files:
        samples = read_input(data, options, scores, clusters)
        check_writable(samples, dims, files.table)
        check_review(samples, review)
        choices = settle_choices(samples, choices, metric)
        by_direction = choices.tfidf or choices.counts or metric == "cosine"
        if metric != "precomputed":
            samples = blanks.with_rule_for_blanks(samples, bool(by_direction))
        blank = blanks.blank_rows(samples, samples.schema)
        preparation = fit_preparation(fitted := samples.only(~blank), choices)
        if metric != "precomputed":
            log.info(preparation.description(samples.feature_names))
        prepared = preparation.apply(fitted.for_estimator())
        corrector = (
            batching.fit_correction(fitted, prepared, seed) if samples.schema.batch else None
        )
        if earlier:
            estimator.set_params(init=_start(earlier, data, options, samples)[~blank])
        placed = estimator.fit_transform(values := corrector.corrected if corrector else prepared)

        rows = judging.FittedRows(estimator, as_matrix(values), metric, seed)
        fitted, names = labels.with_one_spelling(fitted, placed), samples.row_names[~blank]
        known = labels.known_labels(estimator._space, rows.sample_of_row, fitted.labels)
        verdict = rows.verdict("" if by_direction else judging.warn_of_totals(fitted, placed))
        found, by_row = None, dict[str, Array]()
        if clusters:
            (found := Clusters.find(rows, fitted, prepared, names, resolution, seed)).report()
            by_row |= found.columns(found.of_row)
        if scores:
            features = (
                rows.points[rows.sample_of_row] if metric == "precomputed" else as_matrix(prepared)
            )
            by_row |= rows.scores(known) | {
                "duplicate_of": duplicate_column(fitted, features, names)
            }
        colouring = drawing.colouring_of(drawing.with_scores(fitted, by_row), options.color)
        kept = known, colouring, samples.name, corrector, found
        model = Model(estimator, preparation, samples.schema, *kept)

        samples.spellings, by_row = fitted.spellings, blanks.scores_with_blanks(by_row, blank)
        SingledOut(samples, by_row).report()
        coordinates = blanks.with_blanks(placed, blank, placed)
        title = ": ".join(filter(None, [type(estimator).__name__, samples.name]))
        nearest = partial(links.among_fitted_rows, rows, blank)
        made = Map(
            model, samples, coordinates, title, by_row, options.color, False, verdict, nearest
        )
        made._write(files)
    return made
