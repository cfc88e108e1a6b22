"""Reading tar archives as a stream. Nothing is unpacked, so no name in one can reach the disk."""

import tarfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

_PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png"}
_DAMAGE = (tarfile.TarError, EOFError, zlib.error)


def _damaged(path: Path, error: Exception) -> ValueError:
    return ValueError(f"{path} is not a whole tar archive ({str(error).splitlines()[0]}).")


def _content(path: Path, archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    try:
        return archive.extractfile(member).read()  # type: ignore[union-attr]
    except _DAMAGE as error:
        raise _damaged(path, error) from None


def members(path: Path) -> Iterator[tuple[PurePosixPath, Callable[[], bytes]]]:
    """Each regular file that is not hidden, with a function that reads it."""
    try:
        with tarfile.open(path, encoding="utf-8") as archive:
            for member in archive:
                name = PurePosixPath(member.name)
                if member.isfile() and not any(part.startswith(".") for part in name.parts):
                    yield name, partial(_content, path, archive, member)
    except _DAMAGE as error:
        raise _damaged(path, error) from None


def index_by_folder(paths: Sequence[Path], below: tuple[str, ...] = ()) -> dict[str, str]:
    """The photographs at exactly <top>/<below>/<class>/<name>. Anything else is a stray."""
    return {
        str(name): name.parent.name
        for name, _ in members(paths[0])
        if len(name.parts) == 3 + len(below)
        and name.parts[1:-2] == below
        and not name.is_absolute()
        and name.suffix.lower() in _PHOTO_SUFFIXES
    }


def read_named(paths: Sequence[Path], names: set[str]) -> Iterator[tuple[str, bytes]]:
    for name, read in members(paths[0]):
        if str(name) in names:
            yield str(name), read()
