"""Loading a user's estimator or metric, by its import path or as `file.py:name`."""

import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any
from zlib import crc32


def file_of(reference: str) -> Path | None:
    """The file in `file.py` or `file.py:name`. An import path has none."""
    file = reference if reference.endswith(".py") else reference.rpartition(":")[0]
    return Path(file).expanduser().resolve() if file.endswith(".py") else None


@cache
def _run_file(file: Path) -> ModuleType:
    """Import it under a name of its own, and let it import its neighbours as a script can."""
    spec = spec_from_file_location(f"{file.stem}_{crc32(bytes(file)):08x}", file)
    if spec is None or spec.loader is None or not file.is_file():
        raise ValueError(f"there is no file {file}")
    sys.path.insert(0, str(file.parent))
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _only_transformer(module: ModuleType) -> type:
    classes = (found for found in vars(module).values() if isinstance(found, type))
    defined_here = (found for found in classes if found.__module__ == module.__name__)
    transformers = {found for found in defined_here if hasattr(found, "fit_transform")}
    if len(transformers) != 1:
        raise ValueError(
            f"it defines {len(transformers)} transformers, so name one as file.py:Class"
        )
    return transformers.pop()


def load_object(reference: str, kind: str) -> Any:
    """Load what `reference` names. If there is no such thing, the error calls it a `kind`."""
    file = file_of(reference)
    try:
        if file is None:
            return resolve_name(reference)
        if reference.endswith(".py"):
            return _only_transformer(_run_file(file))
        return getattr(_run_file(file), reference.rpartition(":")[2])
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"There is no {kind} {reference!r} ({error}).") from None
