"""The methods by name, for the workflow, `ldfa compare` and the benchmarks."""

import inspect
import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from ldfa._suite.loading import load_object
from ldfa._suite.moved_estimators import current_path
from ldfa._suite.records import Run

# No job gives a method the labels, so none can be supervised.
_SET_BY_THE_JOB = ("random_state", "n_jobs", "out_of_sample", "supervision")


class Method(NamedTuple):
    estimator: str
    colour: str  # in every figure
    package: str = "ldfa"  # which must be installed
    compared: bool = True  # by `ldfa compare`, unless told otherwise


_STATED = "ldfa._suite.paper_rivals.stated"
_PEERS = "ldfa._suite.controls.rivals"
METHODS = {
    "FastLDFA": Method("ldfa.FastLDFA", "#ff7f0e"),
    "LDFA": Method("ldfa.LDFA", "#d62728"),
    "RLGS": Method("ldfa.RLGS", "#b0286e"),
    "PCA": Method("ldfa.baselines.PCA", "#1f77b4"),
    "LTSA": Method("ldfa.baselines.LTSA", "#17becf"),
    "LLE": Method("ldfa.baselines.LLE", "#9edae5"),
    "LLC": Method("ldfa.baselines.LLC", "#2ca02c"),
    "t-SNE": Method("ldfa.baselines.TSNE", "#9467bd"),
    "UMAP": Method("ldfa.baselines.UMAP", "#e377c2", "umap"),
    "SAE": Method("ldfa.baselines.SAE", "#bcbd22", "torch"),
    "SCAE": Method("ldfa.baselines.SCAE", "#8c564b", "torch"),
    "Unreduced": Method("ldfa._suite.controls.unreduced.Unreduced", "#7f7f7f"),
    "t-SNE (stated)": Method(f"{_STATED}.StatedTSNE", "#9467bd", compared=False),
    "LTSA (stated)": Method(f"{_STATED}.StatedLTSA", "#17becf", compared=False),
    "LLC (stated)": Method(f"{_STATED}.StatedLLC", "#2ca02c", compared=False),
    "Isomap": Method("sklearn.manifold.Isomap", "#a6761d", compared=False),
    "LPP": Method("ldfa.baselines.LPP", "#e6ab02", compared=False),
    "NPE": Method("ldfa.baselines.NPE", "#1b9e77", compared=False),
    "LLTSA": Method("ldfa.baselines.LLTSA", "#393b79", compared=False),
    "UMAP 0.6": Method(f"{_PEERS}.NewUMAP", "#a8327f", "rinnd", compared=False),
    "openTSNE": Method(f"{_PEERS}.OpenTSNE", "#7b4fb0", "openTSNE", compared=False),
    "PaCMAP": Method(f"{_PEERS}.PaCMAP", "#637939", "pacmap", compared=False),
    "LocalMAP": Method(f"{_PEERS}.LocalMAP", "#3182bd", "pacmap", compared=False),
}


def is_installed(name: str) -> bool:
    return find_spec(METHODS[name].package) is not None


@cache
def estimator_class(estimator: str) -> Any:
    """The transformer that a known name, an import path or a file stands for."""
    path = METHODS[estimator].estimator if estimator in METHODS else current_path(estimator)
    found = load_object(path, "estimator")
    if (inspect.isclass(found) and not hasattr(found, "fit_transform")) or not callable(found):
        raise ValueError(f"{estimator!r} is not a transformer: it has no fit_transform.")
    return found


def is_kind_of(estimator: str, method: str) -> bool:
    """Whether an estimator is a known method's class, or a subclass of it."""
    found = estimator_class(estimator)
    return inspect.isclass(found) and issubclass(found, estimator_class(method))


@cache
def default_parameters(estimator: str) -> dict[str, Any]:
    parameters = inspect.signature(estimator_class(estimator)).parameters
    return {name: parameter.default for name, parameter in parameters.items()}


def _as_json(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return list(map(_as_json, value))
    if isinstance(value, dict):
        return {str(key): _as_json(part) for key, part in value.items()}
    if isinstance(value, str | int | float | None):
        return value
    return re.sub(" at 0x[0-9a-f]+", "", repr(value))  # An address differs in every process.


def all_parameters(run: Run) -> dict[str, Any]:
    """A run's parameters with the defaults filled in, but for those that its job sets."""
    defaults = default_parameters(run.estimator)
    free = {name: value for name, value in defaults.items() if name not in _SET_BY_THE_JOB}
    return _as_json(free) | run.parameters


def build(estimator: str, parameters: Mapping[str, Any], **offered: Any) -> Any:
    """The estimator with these `parameters`, and with those of `offered` that it takes."""
    accepted = default_parameters(estimator)
    taken = {name: value for name, value in offered.items() if name in accepted}
    return estimator_class(estimator)(**taken | dict(parameters))
