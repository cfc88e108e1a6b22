"""Smaller photo sets that take the place of the paper's, when the config asks for them.

Each has two forms with the same pixels: the archive behind the published scores, and the download,
which is a public repository. `ldfa._suite.data.manifest` writes the list that joins them.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ldfa._suite.sources import File, PhotoSource
from ldfa._suite.sources.archives import index_by_folder, read_named
from ldfa._suite.sources.subsets import Subset

MANIFEST = Path(__file__).with_suffix(".json")
_LISTS = json.loads(MANIFEST.read_bytes())


def stand_in(
    name: str,
    original: str,
    archive: str,
    repository: str,
    commit: str,
    lists: Mapping[str, Any] = _LISTS,
) -> PhotoSource:
    subset = Subset(lists[archive]["classes"])
    download = File(
        f"stand-ins/{repository.partition('/')[2]}-{commit}.tar.gz",
        (f"https://codeload.github.com/{repository}/tar.gz/{commit}",),
        (lists[archive]["digest"],),
        content_digest=subset.digest,
        same_as=(archive, lists[archive]["checksum"]),
    )

    def index(paths: Sequence[Path]) -> dict[str, str]:
        return index_by_folder(paths) if paths[0].name == archive else subset.index()

    def read(paths: Sequence[Path], names: set[str]) -> Iterator[tuple[str, bytes]]:
        if paths[0].name == archive:
            return read_named(paths, names)
        return subset.read(paths[0], names)

    # The archive has no digest, as users may put photographs of their own there.
    forms = File(f"stand-ins/{archive}"), download
    return PhotoSource(name=name, stands_in_for=original, needs=(forms,), index=index, read=read)


CUB = stand_in(
    "CUB-200",
    "NABirds",
    "cub-100.tar.gz",
    "serizba/vision",
    "16a8a47ea88abb31d9b61b81dbbe09347bf72385",
)
CROPPED_DOGS = stand_in(
    "Cropped dogs",
    "Stanford Dogs",
    "dogs-cropped.tar.gz",
    "kassya-rosa/IA_Racas_Caninas",
    "99df0ad4c010bca95dfaf6b5ed905a5ee47681d8",
)
CALTECH_101 = stand_in(
    "Caltech-101",
    "Caltech-256",
    "caltech-101.tar.gz",
    "MachineLearning2020/Homework2-Caltech101",
    "836044dd000296b2bb74d0aa4b4e462e459b01d7",
)
