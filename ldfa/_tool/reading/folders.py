"""The files below a folder, in the order in which a person would list them."""

import os
import re
from pathlib import Path
from typing import Any

from ldfa._tool.reading.samples import listed, warn


def _natural_order(path: Path) -> list[Any]:
    """A sort key under which 2.png comes before 10.png."""
    parts = re.split(r"(\d+)", path.as_posix())
    return [[int(part) if n % 2 else part for n, part in enumerate(parts)], parts]


def visible_files(folder: Path) -> list[Path]:
    """List the files below a folder, as paths relative to it. Hidden ones are left out."""

    def fail(error: OSError) -> None:
        raise error

    found = []
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        here = Path(parent)
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__MACOSX"))
            and not here.resolve().is_relative_to((here / name).resolve())  # a link that loops
        ]
        found += [here.relative_to(folder) / name for name in names if not name.startswith(".")]
    return sorted(found, key=_natural_order)


def files_and_labels(folder: Path, suffixes: tuple[str, ...], kind: str) -> dict[str, Any]:
    """List the files with these suffixes as a column `file`, and any top subfolders as `label`."""
    files = visible_files(folder)
    names = [name for name in files if name.suffix.lower() in suffixes]
    if not names:
        raise ValueError(f"{folder} holds no images ({', '.join(suffixes)}) and no .txt files.")
    if strays := [name for name in files if name.suffix.lower() not in suffixes]:
        warn(f"Skipped files that are not {kind}: {listed(strays, 5)}.")
    columns = {"file": [name.as_posix() for name in names]}
    if any(len(name.parts) > 1 for name in names):
        columns["label"] = [name.parts[0] if len(name.parts) > 1 else "" for name in names]
    return columns
