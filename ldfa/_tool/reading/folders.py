"""The files below a folder, in the order in which a person would list them."""

import os
import re
from collections.abc import Callable, Iterator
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


class SampleFiles:
    """A folder's files of one kind, each a sample. The others are skipped, and named."""

    def __init__(self, folder: Path, suffixes: tuple[str, ...], kind: str) -> None:
        files = visible_files(folder)
        self._folder = folder
        self._names = [name for name in files if name.suffix.lower() in suffixes]
        self._errors: dict[Path, str] = {}
        if strays := [name for name in files if name.suffix.lower() not in suffixes]:
            warn(f"Skipped files that are not {kind}: {listed(strays, 5)}.")

    def __len__(self) -> int:
        return len(self._names)

    def each(self, read: Callable[[Path], Any]) -> Iterator[Any]:
        """What `read` makes of each file. One that fails is skipped, unless most of them do."""
        for name in self._names:
            try:
                content = read(self._folder / name)
            except (OSError, ValueError) as error:
                self._errors[name] = str(error)
                if len(self._errors) > len(self) / 2:
                    raise ValueError(f"Most of {self._folder} cannot be read. {error}") from None
            else:
                yield content

    def columns(self) -> dict[str, Any]:
        """The files that were read as a column `file`, and any top subfolders as `label`."""
        if self._errors:
            first = next(iter(self._errors.values()))
            warn(f"Skipped files that cannot be read: {listed(self._errors)}. {first}")
        names = [name for name in self._names if name not in self._errors]
        columns = {"file": [name.as_posix() for name in names]}
        if any(len(name.parts) > 1 for name in names):
            columns["label"] = [name.parts[0] if len(name.parts) > 1 else "" for name in names]
        return columns
