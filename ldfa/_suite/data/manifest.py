"""Listing where the stand-ins' photographs lie in their repositories.

`python -m ldfa._suite.data.manifest DATA_DIR` rewrites `sources/stand_ins.json`, from a folder that
has both forms of each set. It fails unless the two agree in every pixel.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from ldfa._io.images import decode_colour
from ldfa._suite.data.downloads import digest
from ldfa._suite.sources import stand_ins
from ldfa._suite.sources.archives import index_by_folder, read_named
from ldfa._suite.sources.subsets import Subset, abbreviated, luminance, repository_files


def _key(path: PurePosixPath) -> tuple[str, str]:
    """What both forms call a photograph. The dogs' folders differ after the synset's number."""
    return path.parent.name.partition("-")[0], path.name


def _same_pixels(first: bytes, second: bytes, name: str) -> bool:
    return np.array_equal(
        np.asarray(decode_colour(first, name)), np.asarray(decode_colour(second, name))
    )


def describe(archive: Path, repository: Path) -> dict[str, Any]:
    """The manifest's entry for one archive: its checksums, and its photographs by class."""
    theirs = {_key(place): (place, read()) for place, read in repository_files(repository)}
    index = index_by_folder([archive])
    places = defaultdict(list)
    for name, ours in sorted(read_named([archive], set(index))):
        place, content = theirs.get(_key(PurePosixPath(name)), (None, b""))
        if not place or not _same_pixels(luminance(content), ours, name):
            raise ValueError(f"{repository} has no photograph with the name and pixels of {name}.")
        places[index[name]].append(str(place))
    classes = {label: abbreviated(found) for label, found in places.items()}
    return {
        "checksum": digest(archive, "sha256"),
        "digest": Subset(classes).digest(repository),
        "classes": classes,
    }


def manifest(data_dir: Path) -> dict[str, Any]:
    described = {}
    for source in (stand_ins.CUB, stand_ins.CROPPED_DOGS, stand_ins.CALTECH_101):
        archive, repository = (data_dir / file.path for file in source.needs[0])
        described[archive.name] = describe(archive, repository)
    return described


if __name__ == "__main__":
    listing = json.dumps(manifest(Path(sys.argv[1])), indent=1)
    stand_ins.MANIFEST.write_text(f"{listing}\n")
