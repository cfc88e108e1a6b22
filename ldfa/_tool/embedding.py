"""`embed`, in its five stages: read, prepare, fit, analyse and write."""

import warnings
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, Unpack

from sklearn.base import clone

from ldfa._checks.data import METRICS
from ldfa._checks.parameters import check_choice, check_positive
from ldfa._compute.threads import showing_progress
from ldfa._extras import require
from ldfa._fast_ldfa import FastLDFA
from ldfa._io.files import PathLike
from ldfa._ldfa import LDFA
from ldfa._neighbours.graph import NeighbourGraph
from ldfa._neighbours.metrics import OF_AMOUNTS
from ldfa._neighbours.space_choice import has_features
from ldfa._rlgs import RLGS
from ldfa._tool.findings.analysing import analyse
from ldfa._tool.findings.communities import RESOLUTION
from ldfa._tool.map import Map
from ldfa._tool.preparing import labels, supervising
from ldfa._tool.preparing.features import Prepared, prepare
from ldfa._tool.preparing.options import (
    ReadKeywords,
    check_colours,
    check_keywords,
    check_review,
    read_input,
)
from ldfa._tool.preparing.preparation import Choices
from ldfa._tool.reading import ReadOptions, Samples, path_of, read_samples
from ldfa._tool.writing.outputs import refuse_overwriting, staged_map
from ldfa._tool.writing.tables import check_writable
from ldfa._types import Array


def _estimator(
    method: str,
    dims: int,
    neighbors: int | None,
    metric: str,
    exaggeration: float | None,
    supervision: float,
    **settings: Any,
) -> Any:
    """The unfitted estimator. A flag that its method lacks is refused."""
    check_choice(method, "method", ("fast", "ldfa", "rlgs"))
    if method != "fast" and metric != "euclidean":
        raise ValueError(f"--metric {metric} needs FastLDFA: leave out --method.")
    if method != "fast" and (exaggeration or supervision):
        flag = "--exaggeration" if exaggeration else "--supervision"
        raise ValueError(f"{flag} is for FastLDFA: leave out --method.")
    check_choice(metric, "metric", METRICS)
    if supervision:
        settings["supervision"] = supervision
    if exaggeration is not None:
        settings["exaggeration"] = exaggeration
    if method == "rlgs":
        if neighbors:
            raise ValueError("RLGS has no neighbour count: leave out --neighbors.")
        return RLGS(dims)
    if neighbors:
        settings["n_neighbors"] = neighbors
    return LDFA(dims, **settings) if method == "ldfa" else FastLDFA(dims, metric=metric, **settings)


def _check_options(options: ReadOptions, choices: Choices) -> None:
    """Refuse flags that contradict one another, before anything is read."""
    changing = [
        field.name.replace("_", "-") for field in fields(choices) if getattr(choices, field.name)
    ]
    changing += [name for name in ("text", "missing", "features") if getattr(options, name)]
    if not has_features(options.metric) and changing:
        raise ValueError(f"Precomputed distances are used as they are: leave out --{changing[0]}.")
    if options.metric in OF_AMOUNTS and len(options.batch):
        raise ValueError(
            f"--batch cannot be used with --metric {options.metric}. It turns the amounts into "
            "principal components, which have no such distance."
        )
    if not has_features(options.metric) and len(options.batch):
        raise ValueError("--batch needs features, so it cannot correct precomputed distances.")
    if options.graph and has_features(options.metric):
        raise ValueError("--graph is for --metric precomputed.")
    if len(options.batch):
        require("harmonypy", "--batch")


def _earlier_map(init: PathLike | Map | None, estimator: Any) -> Map | None:
    """The map that --init names, if this estimator can start from it."""
    if init is None:
        return None
    if not isinstance(estimator, FastLDFA):
        raise ValueError("--init is for FastLDFA: leave out --method.")
    earlier = init if isinstance(init, Map) else Map.load(init)
    dims = earlier.coordinates.shape[1]
    if dims != estimator.n_components:
        raise ValueError(f"The map to start from has {dims} dimensions: pass --dims {dims}.")
    return earlier


def _start(earlier: Map, data: Any, options: ReadOptions, samples: Samples) -> Array:
    """Where the earlier map puts these rows, read as it reads any new rows."""
    model = earlier._model
    with warnings.catch_warnings(action="ignore"):  # The first reading gave the same warnings.
        if model.schema.signature and model.schema.signature == samples.schema.signature:
            rows = samples  # This saves running the pretrained network a second time.
        else:
            rows = read_samples(data, replace(options, fitted=model.wanted, features=None, use=()))
        if rows.values.shape[0] != samples.values.shape[0]:
            raise ValueError("That map would leave out different rows. Pass the same --missing.")
        return model.place(rows, model.prepare(rows)[1]).coordinates


def _fit(estimator: Any, data: Prepared) -> NeighbourGraph:
    """Fit the map, and settle how its labels are spelt before anything uses them."""
    if not getattr(estimator, "supervision", 0):
        graph = estimator._fit_with_graph(data.fitted)
        data.samples.spellings = data.rows.spellings = labels.spellings_of(data.rows, lambda: graph)
        return graph

    def plain_graph() -> NeighbourGraph:
        with warnings.catch_warnings(action="ignore"):  # The true fit gives the same warnings.
            return clone(estimator).set_params(supervision=0)._fit_with_graph(data.fitted)

    data.samples.spellings = data.rows.spellings = labels.spellings_of(data.rows, plain_graph)
    return estimator._fit_with_graph(data.fitted, supervising.labels_to_fit(data.rows))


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
    **reading: Unpack[ReadKeywords],
) -> Map:
    """Read, prepare, map and judge some data, as `ldfa embed` does. Its flags are the keywords.

    Parameters
    ----------
    data : path, table of pandas, Polars or Arrow, AnnData, array or sparse matrix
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
    choices = Choices(standardize, tame_tails, scale_flags, counts, tfidf)
    _check_options(options, choices)
    settings = {"random_state": seed, "verbose": not options.quiet}
    estimator = _estimator(method, dims, neighbors, metric, exaggeration, supervision, **settings)
    if isinstance(estimator, LDFA):
        estimator.set_params(out_of_sample=out_of_sample)
    earlier = _earlier_map(init, estimator)
    scores = scores or review is not None
    clusters = clusters or resolution is not None
    if clusters:
        resolution = RESOLUTION if resolution is None else resolution
        check_positive(resolution, "--resolution")
    inputs = [path_of(data)]
    # Only --save may replace the model that --init names.
    refuse_overwriting([output, plot, review], [earlier._model.path] if earlier else [])
    with staged_map(output, plot, save, review, clusters, inputs) as files:
        samples = read_input(data, options)
        check_colours(samples, color, scores, clusters)
        check_writable(samples, dims, files.table)
        check_review(samples, review)

        prepared = prepare(samples, choices, metric, seed)

        if earlier:
            try:
                start = _start(earlier, data, options, samples)
            except ValueError as error:
                raise ValueError(f"--init needs a map of the same kind of data. {error}") from None
            estimator.set_params(init=start[~prepared.blank])
        graph = _fit(estimator, prepared)

        with showing_progress("Judging the map", not options.quiet):
            made = analyse(prepared, estimator, graph, scores, resolution, color, seed)
        made._singled_out.report()

        made._write(files)
    return made
