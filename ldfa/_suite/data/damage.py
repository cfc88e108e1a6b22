"""Finding the files between jobs that were cut short, as by an interrupted copy of the results."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

_FOLDERS = ("sources", "features", "draws", "scores")
# Each fails on a file that has lost its end, and none reads an array.
_OPENERS: dict[str, Callable[[Path], object]] = {
    ".json": lambda path: json.loads(path.read_bytes()),
    ".npy": lambda path: np.load(path, mmap_mode="r"),
    ".npz": lambda path: ZipFile(path).close(),
}


def _is_damaged(path: Path) -> bool:
    try:
        _OPENERS[path.suffix](path)
    except (ValueError, EOFError, BadZipFile):
        return True
    return False


def discard_damaged(results: Path) -> None:
    """Delete the files that were cut short, so that Snakemake remakes those that it needs."""
    for folder in _FOLDERS:
        for path in (results / folder).rglob("[!.]*"):  # Hidden files are still being written.
            with suppress(OSError):
                if path.suffix in _OPENERS and _is_damaged(path):
                    path.unlink()
