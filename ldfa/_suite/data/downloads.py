"""Getting a data set's files into the data folder, and checking them."""

import gzip
import hashlib
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

from ldfa._suite.jobs import say_aloud
from ldfa._suite.sources import File, Source


def digest(path: Path, kind: str) -> str:
    """A file's checksum, as `kind:hex`.

    `kind` is a hash's name, or "matlab-data" or "gunzipped". Those two hash the content, for files
    that circulate in several packings.
    """
    if kind == "matlab-data":
        from scipy.io import loadmat

        return f"{kind}:{hashlib.sha256(loadmat(path)['data'].tobytes()).hexdigest()}"
    with gzip.open(path) if kind == "gunzipped" else path.open("rb") as stream:
        algorithm = "sha256" if kind == "gunzipped" else kind
        return f"{kind}:{hashlib.file_digest(stream, algorithm).hexdigest()}"


def is_genuine(path: Path, file: File) -> bool:
    """Whether what is at `path` has one of the file's known checksums, if any are known."""
    kinds = {known.partition(":")[0] for known in file.digests}
    try:
        if file.content_digest:
            return file.content_digest(path) in file.digests
        return not kinds or any(digest(path, kind) in file.digests for kind in kinds)
    except Exception:  # the decoders raise many kinds of error on what is not their format
        return False


def _takes_downloads(data_dir: Path) -> bool:
    # The mode, not os.access, so that a folder marked read-only stays so for root too.
    return not data_dir.exists() or bool(data_dir.stat().st_mode & 0o222)


def _present(choices: Sequence[File], data_dir: Path) -> list[File]:
    return [file for file in choices if (data_dir / file.path).exists()]


def _obtainable(choices: Sequence[File]) -> Sequence[File]:
    """The forms that have an address, or else those that the user must supply."""
    return [file for file in choices if file.urls] or choices


def files_to_read(source: Source, data_dir: Path) -> list[File]:
    """Of each group of alternatives, the first that is here, or else the first to be fetched."""
    return [(_present(choices, data_dir) or _obtainable(choices))[0] for choices in source.needs]


def paths_to_read(source: Source, data_dir: Path) -> list[Path]:
    return [data_dir / file.path for file in files_to_read(source, data_dir)]


def _instructions(source: Source, choices: Sequence[File], data_dir: Path) -> str:
    places = " or ".join(str(data_dir / file.path) for file in _obtainable(choices))
    urls = [url for file in choices for url in file.urls]
    origin = source.advice or f"Download it from {' or '.join(urls)}."
    return f"{source.name} needs a file that is not here. {origin} Put it at {places}."


def why_unobtainable(source: Source, data_dir: Path) -> str:
    """What the user must supply by hand, or nothing if all is present or can be downloaded."""
    for choices in source.needs:
        can_fetch = _takes_downloads(data_dir) and any(file.urls for file in choices)
        if not _present(choices, data_dir) and not can_fetch:
            return _instructions(source, choices, data_dir)
    return ""


def _download(file: File, url: str, target: Path) -> None:
    from ldfa._suite.data.transfer import fetch  # slow to import, and seldom needed

    target.parent.mkdir(parents=True, exist_ok=True)
    # A file for each address, since mirrors may pack the same content differently.
    partial = target.with_name(f"{target.name}.{crc32(url.encode()):08x}.part")
    is_packed = target.suffix == ".gz" or any(d.startswith("gunzipped") for d in file.digests)
    # What an earlier run left may be an error page, so then a second try starts afresh.
    tries = 2 if partial.exists() else 1
    for _ in range(tries):
        fetch(url, partial, target.name, is_packed)
        if is_genuine(partial, file):
            break
        partial.unlink()
    else:
        raise ValueError("what arrived has the wrong checksum")
    partial.replace(target)
    for abandoned in target.parent.glob(f"{target.name}.*.part"):
        abandoned.unlink()


def _download_any(source: Source, choices: Sequence[File], data_dir: Path) -> None:
    failures = []
    for file in choices:
        for url in file.urls:
            try:
                _download(file, url, data_dir / file.path)
            except (OSError, ValueError) as error:
                failures.append(f"{url} failed: {error}")
            else:
                return
    raise FileNotFoundError("\n".join([*failures, _instructions(source, choices, data_dir)]))


def _download_once(source: Source, choices: Sequence[File], data_dir: Path) -> None:
    """Download under a lock, since another job or run may be fetching the same file."""
    from filelock import FileLock  # which only the workflow installs

    lock = data_dir / f"{choices[0].path}.lock"
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        if not _present(choices, data_dir):
            _download_any(source, choices, data_dir)
    lock.unlink(missing_ok=True)  # Whoever comes later will find the file.


def _obtain(source: Source, choices: Sequence[File], data_dir: Path, verify: bool) -> File:
    if not _present(choices, data_dir):
        _download_once(source, choices, data_dir)
    file = _present(choices, data_dir)[0]
    if verify and not is_genuine(data_dir / file.path, file):
        raise ValueError(
            f"{data_dir / file.path} has the wrong checksum for {source.name}. Replace or remove "
            "it, or use it as it is with --config verify_checksums=false."
        )
    return file


def obtain(source: Source, data_dir: Path, verify: bool = True) -> list[Path]:
    """Download a source's missing files, and return all their paths. None is ever overwritten."""
    if reason := why_unobtainable(source, data_dir):
        raise FileNotFoundError(reason)
    files = [_obtain(source, choices, data_dir, verify) for choices in source.needs]
    for file in files:
        if file.caveat:
            say_aloud(f"Warning: {source.name} is read from {file.path}. {file.caveat}")
    return [data_dir / file.path for file in files]
