"""Listed photographs, read in grey from the archive of a repository that holds many more."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from io import BytesIO
from os.path import commonprefix
from pathlib import Path, PurePosixPath

from PIL import Image

from ldfa._suite.sources.archives import members


def abbreviated(places: Collection[str]) -> str:
    """Several JPEGs' paths as a shell would take them: `oak/image_0{07,16}.jpg`."""
    stems = [place.removesuffix(".jpg") for place in places]
    start = commonprefix(stems)  # noqa: RUF071
    return f"{start}{{{','.join(stem.removeprefix(start) for stem in stems)}}}.jpg"


def _spelt_out(pattern: str) -> list[str]:
    start, middles, end = re.split("[{}]", pattern)
    return [start + middle + end for middle in middles.split(",")]


def repository_files(path: Path) -> Iterator[tuple[PurePosixPath, Callable[[], bytes]]]:
    """Each file by its place in the repository, whatever the archive calls its top folder."""
    for name, read in members(path):
        yield PurePosixPath(*name.parts[1:]), read


def luminance(content: bytes) -> bytes:
    """A JPEG's own grey channel, as a PGM. Going by way of RGB would give other pixels."""
    image = Image.open(BytesIO(content))
    image.draft("L", image.size)
    grey = BytesIO()
    image.convert("L").save(grey, "PPM")
    return grey.getvalue()


class Subset:
    """Some of a repository's photographs, each named <class>/<file>.

    `classes` has the abbreviated places of each class's photographs.
    """

    def __init__(self, classes: Mapping[str, str]) -> None:
        self._names = {
            place: f"{label}/{place.rpartition('/')[2]}"
            for label, pattern in classes.items()
            for place in _spelt_out(pattern)
        }

    def index(self) -> dict[str, str]:
        return {name: name.partition("/")[0] for name in self._names.values()}

    def _photographs(self, path: Path) -> list[tuple[str, bytes]]:
        """Each one's name and bytes, sorted, since a network's rounding depends on its batches."""
        found = {
            str(place): read()
            for place, read in repository_files(path)
            if str(place) in self._names
        }
        if lacking := self._names.keys() - found.keys():
            raise ValueError(f"{path} lacks {min(lacking)}.")
        return sorted((self._names[place], content) for place, content in found.items())

    def digest(self, path: Path) -> str:
        """A checksum of the listed photographs' names and bytes, and of nothing else there."""
        digest = hashlib.sha256()
        for name, content in self._photographs(path):
            digest.update(name.encode() + hashlib.sha256(content).digest())
        return f"photographs:{digest.hexdigest()}"

    def read(self, path: Path, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        for name, content in self._photographs(path):
            if name in names:
                try:
                    grey = luminance(content)
                except OSError as error:
                    raise ValueError(f"Cannot read the image {name}: {error}.") from None
                yield name, grey
