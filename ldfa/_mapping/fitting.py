"""`embed`: from a user's data to a judged map."""

import warnings
from dataclasses import fields, replace
from typing import Any

from ldfa._fast_ldfa import FastLDFA
from ldfa._input.data import as_matrix
from ldfa._input.parameters import check_choice
from ldfa._input.preparation import Choices
from ldfa._io.files import PathLike
from ldfa._io.maps.outputs import staged_map
from ldfa._io.maps.tables import check_writable
from ldfa._io.readers import ReadOptions, Samples, path_of, read_samples
from ldfa._ldfa import LDFA
from ldfa._mapping import blanks, drawing, judging, labels
from ldfa._mapping.map import Map
from ldfa._mapping.model import Model
from ldfa._mapping.options import fit_preparation, log, read_input, settle_choices
from ldfa._mapping.reporting import report_rows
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
    if options.graph and options.metric != "precomputed":
        raise ValueError("--graph is for --metric precomputed.")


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
        return model.place(rows, scores=False)[0]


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
    out_of_sample: bool = True,
    output: PathLike | None = None,
    plot: PathLike | None = None,
    save: PathLike | None = None,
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
        Add each row's faithfulness, novelty and vote to the table.
    out_of_sample : bool, default=True
        With False, LDFA is quicker but cannot place new rows. The command sets it by --save.
    output, plot, save : path, optional
        Also write the table, a picture or the model. They appear together, or not at all.
    **reading
        `label`, `id`, `use`, `text`, `missing`, `color` and the command's other flags.
        For a DataFrame or an array, `label` may also be the classes themselves.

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
    with staged_map(output, plot, save, [path_of(data)]) as (table_file, plot_file, model_file):
        samples = read_input(data, options, scores)
        check_writable(samples, dims, table_file)
        choices = settle_choices(samples, choices, metric)
        by_direction = choices.tfidf or choices.counts or metric == "cosine"
        if metric != "precomputed":
            samples = blanks.with_rule_for_blanks(samples, bool(by_direction))
        blank = blanks.blank_rows(samples, samples.schema)
        preparation = fit_preparation(fitted := samples.only(~blank), choices)
        if metric != "precomputed":
            log.info(preparation.description(samples.feature_names))
        if earlier:
            estimator.set_params(init=_start(earlier, data, options, samples)[~blank])
        placed = estimator.fit_transform(values := preparation.apply(fitted.for_estimator()))

        rows = judging.FittedRows(estimator, as_matrix(values), metric, seed)
        fitted = labels.with_one_spelling(fitted, placed)
        known = labels.known_labels(estimator._space, rows.sample_of_row, fitted.labels)
        verdict = rows.verdict("" if by_direction else judging.warn_of_totals(fitted, placed))
        by_row = rows.scores(known) if scores else {}
        colouring = drawing.colouring_of(drawing.with_scores(fitted, by_row), options.color)
        model = Model(estimator, preparation, samples.schema, known, colouring, samples.name)

        samples.spellings, by_row = fitted.spellings, blanks.scores_with_blanks(by_row, blank)
        report_rows(samples, by_row)
        coordinates = blanks.with_blanks(placed, blank, placed)
        title = ": ".join(filter(None, [type(estimator).__name__, samples.name]))
        made = Map(model, samples, coordinates, title, by_row, options.color, verdict=verdict)
        made._write(table_file, plot_file)
        if model_file:
            made.save(model_file)
    return made
