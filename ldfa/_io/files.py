"""Writing a file so that it is either whole or absent."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias
from uuid import uuid4
from zlib import crc32

import psutil

PathLike: TypeAlias = str | os.PathLike[str]

_PARTIAL = ".partial-"
_BLOCK = 2**24
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def _naming_a_full_disk(written: Path, name: PathLike) -> Iterator[None]:
    """If the disk fills while `written` is written, let the error name `name` instead."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM and error.filename in (None, str(written)):
            raise OSError(error.errno, error.strerror, os.fspath(name)) from None
        raise


def _fresh_partial(target: Path, suffix: str) -> Path:
    """A new hidden name beside `target`. Those that killed processes left for it are removed."""
    prefix = f"{_PARTIAL}{crc32(os.fsencode(target.name)):x}-"
    for left in target.parent.glob(f"{prefix}*"):
        process = left.name.removeprefix(prefix).partition("-")[0]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            left.unlink(missing_ok=True)
    return target.with_name(f"{prefix}{os.getpid()}-{uuid4().hex}{suffix}")


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """A temporary path with the same suffix, which replaces `path` if the block succeeds."""
    target = Path(path).resolve()
    if target.name.startswith(_PARTIAL):  # the caller has done all this already
        with _naming_a_full_disk(target, target):
            yield target
        return
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
    if target.exists() and not target.is_file():
        raise FileExistsError(f"Cannot write {path}: it exists and is not a regular file.")
    try:
        partial = _fresh_partial(target, Path(path).suffix)
        # What is private stays so while it is being written.
        mode = (target.stat().st_mode & 0o777) | 0o600 if target.exists() else 0o666
        partial.touch(mode)
    except OSError as error:
        raise type(error)(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with _naming_a_full_disk(partial, path):
            yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def check_room(path: Path, size: int) -> None:
    """Fail as a full disk does, unless `size` bytes fit at `path`, which is left empty."""
    with path.open("wb") as file:
        for start in range(0, size, _BLOCK):
            file.write(bytes(min(_BLOCK, size - start)))
        file.truncate(0)
