"""A note of the checksums of the files that a data set was read from.

It is the download job's output, since Snakemake deletes outputs before a rerun. It has each file's
name alone, so that it holds wherever the project or its data is moved.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from ldfa._io.files import PathLike, atomic_path


def write_receipt(checksums: Mapping[str, str], receipt: PathLike) -> None:
    with atomic_path(receipt) as partial:
        partial.write_text(json.dumps(checksums))


def read_checksums(receipt: PathLike) -> dict[str, str]:
    return json.loads(Path(receipt).read_text())
