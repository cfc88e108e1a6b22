"""Saving and loading fitted models: a zip of plain arrays and one JSON header (docs/api.md)."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.utils.validation import check_is_fitted

from ldfa._fast_ldfa import FastLDFA
from ldfa._io.files import PathLike, atomic_path
from ldfa._ldfa import LDFA
from ldfa._rlgs import RLGS
from ldfa._state import VERSION, NewerVersionError, Storable
from ldfa._tool.preparing.counts import CountNormaliser
from ldfa._tool.preparing.harmony import BatchCorrector
from ldfa._tool.preparing.imputation import GapFiller
from ldfa._tool.preparing.tails import TailTamer
from ldfa._types import Array

FORMAT = "ldfa-model"

_ESTIMATORS = (LDFA, FastLDFA, RLGS)
# What may come before the estimator, and the fitted attributes that are stored.
_PREPARING = {
    SimpleImputer: ("statistics_",),
    GapFiller: ("donors_", "medians_"),
    CountNormaliser: ("total_",),
    Normalizer: (),
    TfidfTransformer: ("idf_",),
    TailTamer: ("columns_", "low_", "high_", "scale_"),
    StandardScaler: ("mean_", "scale_", "var_", "n_samples_seen_"),
    BatchCorrector: ("projection_", "centre_", "points_", "shifts_", "batches_", "names_"),
}
_CLASSES: dict[str, Any] = {kind.__name__: kind for kind in (*_ESTIMATORS, *_PREPARING)}
# A FastLDFA has diagnostics only if it was stored with them.
_OPTIONAL_NAMES = ("feature_names_in_", "_sklearn_output_config", "diagnostics_")
_GENERATORS = {kind.__name__: kind for kind in np.random.BitGenerator.__subclasses__()}
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    AttributeError,
    OSError,
    RuntimeError,
)


def _fitted_names(step: Any) -> list[str]:
    """The attributes of this step that a file stores."""
    required = step._fitted_names if isinstance(step, Storable) else _PREPARING[type(step)]
    return ["n_features_in_", *required, *(name for name in _OPTIONAL_NAMES if hasattr(step, name))]


def _encode(value: Any, arrays: list[Array]) -> Any:
    """JSON for `value`, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray | pd.DataFrame):
        value = np.asarray(value)
        if value.dtype == object:
            return {"names": value.tolist()}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if sparse.issparse(value):
        return {"csr": _encode(((value.data, value.indices, value.indptr), value.shape), arrays)}
    if isinstance(value, np.random.RandomState):
        return {"random_state": _encode(value.get_state(legacy=False), arrays)}
    if isinstance(value, dict):
        return {"dict": {key: _encode(item, arrays) for key, item in value.items()}}
    if isinstance(value, tuple | list | range):
        kind = "list" if isinstance(value, list) else "tuple"
        return {kind: [_encode(item, arrays) for item in value]}
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    """The value that `_encode` was given, with its arrays read from the archive."""
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "array":
        with archive.open(f"arr_{content}.npy") as stream:
            return np.lib.format.read_array(stream, allow_pickle=False)
    if kind == "csr":
        matrix = sparse.csr_array(*_decode(content, archive))
        matrix.check_format()
        return matrix
    if kind == "names":
        return np.array(content, object)
    if kind == "random_state":
        state = _decode(content, archive)
        generator = np.random.RandomState(_GENERATORS[state["bit_generator"]]())
        generator.set_state(state)
        return generator
    if kind == "dict":
        return {key: _decode(item, archive) for key, item in content.items()}
    return {"list": list, "tuple": tuple}[kind](_decode(item, archive) for item in content)


def _describe(step: Any, arrays: list[Array]) -> dict[str, Any]:
    check_is_fitted(step)
    state = step._plain_state() if isinstance(step, Storable) else vars(step)
    return {
        "class": type(step).__name__,
        "parameters": _encode(step.get_params(), arrays),
        "state": _encode({name: state[name] for name in _fitted_names(step)}, arrays),
    }


def _rebuild(described: Mapping[str, Any], archive: zipfile.ZipFile, version: int) -> Any:
    parameters = _decode(described["parameters"], archive)
    kind = _CLASSES[described["class"]]
    state = parameters | _decode(described["state"], archive)
    # An estimator is not constructed, as it may no longer take the parameters that were stored.
    step = kind.__new__(kind) if issubclass(kind, Storable) else kind(**parameters)
    if isinstance(step, Storable):
        step._restore(state, version)
    elif isinstance(step, SimpleImputer):  # Its private state varies by release, so it is refitted.
        step.fit(pd.DataFrame([state["statistics_"]], columns=state.get("feature_names_in_")))
        vars(step).update(state)
        return step
    else:
        vars(step).update(state)
    if vars(step).keys() != {*step.get_params(), *_fitted_names(step)}:
        raise ValueError("The state is not that of a fitted model.")
    return step


def _can_be_stored(step: Any) -> bool:
    if type(step) is SimpleImputer:
        plain = step.strategy in ("mean", "median") and not step.add_indicator
        return plain and step.missing_values is np.nan
    return type(step) in _PREPARING and getattr(step, "use_idf", True)


def write_model(
    model: Any,
    path: PathLike,
    reading: Mapping[str, Any] | None,
    kept: Mapping[str, Any] | None = None,
) -> None:
    """Write the model, with what a `Map` adds: `reading` as JSON, and `kept`, which has arrays."""
    *before, estimator = model.named_steps.values() if isinstance(model, Pipeline) else [model]
    if type(estimator) not in _ESTIMATORS or not all(map(_can_be_stored, before)):
        raise TypeError(
            "save takes LDFA, FastLDFA or RLGS, alone or in a Pipeline after StandardScaler, "
            "TfidfTransformer or a SimpleImputer of means or medians, "
            f"not this {type(model).__name__}."
        )
    arrays: list[Array] = []
    steps = [_describe(step, arrays) for step in (*before, estimator)]
    names = list(model.named_steps) if isinstance(model, Pipeline) else None
    header = {"format": FORMAT, "version": VERSION, "steps": steps, "pipeline": names}
    header |= {"reading": reading, "arrays": _encode(dict(kept or {}), arrays)}
    with atomic_path(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr("header.json", json.dumps(header))
        for number, array in enumerate(arrays):
            with archive.open(f"arr_{number}.npy", "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, array, allow_pickle=False)


def read_model(path: PathLike) -> tuple[Any, dict[str, Any] | None]:
    """The model, and what a `Map` added to it. That is None if `save` wrote the file."""
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                header = json.loads(archive.read("header.json"))
                if header["format"] != FORMAT:
                    raise ValueError(header["format"])
                if header["version"] > VERSION:
                    raise NewerVersionError(path, header["version"])
                # Reading an array with a damaged header may stop before its checksum is tested.
                if damaged := archive.testzip():
                    raise ValueError(damaged)
                steps = [_rebuild(step, archive, header["version"]) for step in header["steps"]]
                names = header["pipeline"]
                model = Pipeline(list(zip(names, steps, strict=True))) if names else steps[0]
                kept = _decode(header.get("arrays"), archive) or {}
                return model, header["reading"] | kept if header["reading"] else None
        except NewerVersionError:
            raise
        except _DAMAGE as error:
            raise ValueError(f"{path} is not an ldfa model, or is truncated or damaged.") from error


def save(model: Any, path: PathLike) -> None:
    """Write a fitted LDFA, FastLDFA or RLGS to `path`, completely or not at all.

    The model may also be the last step of a Pipeline, after StandardScaler, TfidfTransformer or
    a SimpleImputer of means or medians.
    """
    write_model(model, path, None)


def load(path: PathLike) -> Any:
    """Read a model written by `save` or by `ldfa embed --save`. No code in the file is run."""
    return read_model(path)[0]
