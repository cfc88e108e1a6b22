"""The checksums of a data set's files as they are now. Every byte counts."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from ldfa._io.files import atomic_path
from ldfa._suite.data.downloads import digest, files_to_read, is_genuine
from ldfa._suite.sources import File, Source

# Some file systems' clocks tick this slowly, so a second change within it may leave no trace.
_TICK_SECONDS = 2


def _files_in(path: Path, file: File) -> list[Path]:
    """The file itself or, of a user's folder, the files that a reader can see."""
    return file.list_folder(path) if file.list_folder and path.is_dir() else [path]


def _name_and_checksum(path: Path, file: File) -> tuple[str, str]:
    if file.same_as and is_genuine(path, file):
        return file.same_as
    if not path.is_dir():
        return path.name, digest(path, "sha256")
    # The names are data too, since the folders are the labels.
    listing = [
        (str(inner.relative_to(path)), digest(inner, "sha256")) for inner in _files_in(path, file)
    ]
    return path.name, f"sha256:{hashlib.sha256(json.dumps(listing).encode()).hexdigest()}"


def _stamp(paths: dict[Path, File]) -> str | None:
    """A hash that any write, swap or renaming alters. None if the last is too recent to rely on."""
    files = [inner for path, file in paths.items() for inner in _files_in(path, file)]
    states = {path: path.stat() for path in files}
    if any(abs(time.time() - state.st_ctime) < _TICK_SECONDS for state in states.values()):
        return None
    # A program can set a file's time of modification, but not its time of change.
    marks = [
        (str(path), state.st_size, state.st_ino, state.st_mtime_ns, state.st_ctime_ns)
        for path, state in states.items()
    ]
    expected = [(file.digests, file.same_as) for file in paths.values()]
    return hashlib.sha256(json.dumps([marks, expected]).encode()).hexdigest()


def current_checksums(source: Source, data_dir: Path, receipt: str) -> dict[str, str]:
    """The checksums of a source's files that are here, by name.

    They are kept beside the `receipt`, so that gigabytes are not read again at every start.
    """
    paths = {data_dir / file.path: file for file in files_to_read(source, data_dir)}
    paths = {path: file for path, file in paths.items() if path.exists()}
    stamp = _stamp(paths)
    kept = Path(receipt).with_suffix(".seen")
    with suppress(OSError, ValueError, LookupError):
        return json.loads(kept.read_text())[stamp]
    checksums = dict(_name_and_checksum(path, file) for path, file in paths.items())
    if stamp and checksums:
        with suppress(OSError), atomic_path(kept) as partial:
            partial.write_text(json.dumps({stamp: checksums}))
    return checksums
