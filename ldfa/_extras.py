"""Importing a package that only an extra installs."""

from importlib import import_module
from typing import Any

_EXTRAS = {
    "anndata": "cells",
    "h5py": "cells",
    "harmonypy": "batches",
    "openpyxl": "tables",
    "pyarrow": "tables",
    "python_calamine": "tables",
    "rinnd": "rinnd",
    "sentence_transformers": "photos",
    "torch": "photos",
    "transformers": "photos",
}


def require(module: str, purpose: str) -> Any:
    package = module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{purpose} needs {package}. Run `pip install {package}`, or in a clone of ldfa, "
            f'`pip install ".[{_EXTRAS[package]}]"`.'
        ) from error
