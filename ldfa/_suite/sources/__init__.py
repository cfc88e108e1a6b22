"""Data sets. The config names one as `module.NAME` within this package."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

Reference: TypeAlias = str | Mapping[str, Any]  # `module.NAME`, or a user's own path and options


def stand_in_note(original: str) -> str:
    return f"(stand-in for {original})" if original else ""


@dataclass(frozen=True)
class File:
    path: str  # within the data folder
    urls: tuple[str, ...] = ()
    digests: tuple[str, ...] = ()  # any one will do; see `downloads.digest` for the kinds
    caveat: str = ""  # said aloud whenever this form of the data is used
    content_digest: Callable[[Path], str] | None = None  # for a kind that is this file's alone
    same_as: tuple[str, str] | None = None  # the name and checksum that it is recorded under
    list_folder: Callable[[Path], list[Path]] | None = None  # for a path that may be a folder


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    needs: tuple[tuple[File, ...], ...] = ()  # one file from each group of alternatives
    advice: str = ""  # where to get what cannot be downloaded
    stands_in_for: str = ""
    network: str = ""  # a pretrained one that `load` runs

    @property
    def title(self) -> str:
        return f"{self.name} {stand_in_note(self.stands_in_for)}".strip()


@dataclass(frozen=True, kw_only=True)
class PixelSource(Source):
    """Rows of features, or small images as uint8 (images, height, width), and their labels.

    For a user's table, `load` also returns the facts that `prepared_draws.py` needs.
    """

    load: Callable[[Sequence[Path]], tuple[Any, ...]]


@dataclass(frozen=True, kw_only=True)
class PhotoSource(Source):
    """Photographs of any size: each one's class by its name, and (name, bytes) for some names."""

    index: Callable[[Sequence[Path]], dict[str, str]]
    read: Callable[[Sequence[Path], set[str]], Iterator[tuple[str, bytes]]]


def source_module(reference: Reference) -> str:
    module = reference.partition(".")[0] if isinstance(reference, str) else "by_path"
    return f"{__name__}.{module}"


def find_source(reference: Reference) -> Source:
    """Import only the module that holds this data set, so that no job depends on the others."""
    if not isinstance(reference, str):
        return import_module(source_module(reference)).source_at(**reference)
    try:
        return getattr(import_module(source_module(reference)), reference.partition(".")[2])
    except (ModuleNotFoundError, AttributeError):
        raise ValueError(f"There is no data source {reference!r} in {__name__}.") from None


def roweis_urls(name: str) -> tuple[str, ...]:
    """A file's addresses on Sam Roweis's page of data sets, which has moved."""
    folders = ("home/people/in_memoriam/roweis", "~roweis")
    return tuple(f"https://cs.nyu.edu/{folder}/data/{name}" for folder in folders)
