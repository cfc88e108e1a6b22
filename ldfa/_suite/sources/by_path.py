"""A user's own table, array file or image folder, which the config names by its path."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ldfa._suite.jobs import say_aloud
from ldfa._suite.sources import File, PixelSource
from ldfa._types import Array


def _load(options: Mapping[str, Any], paths: Sequence[Path]) -> tuple[Array, Array, dict[str, int]]:
    import warnings

    from ldfa._checks.data import densified
    from ldfa._tool.reading import ReadOptions, read_samples

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        samples = read_samples(paths[0], ReadOptions(**options))
        rows, labels = samples.labelled_rows("give the data set `read: {label: COLUMN}`")
    print(*samples.notes, sep="\n")
    for warning in caught:
        say_aloud(f"Warning: {paths[0].name}: {warning.message}")
    return densified(samples.values[rows]), labels, {"n_indicators": samples.n_indicators}


def _list_folder(folder: Path) -> list[Path]:
    from ldfa._tool.reading.folders import visible_files  # slow to import

    return [folder / name for name in visible_files(folder) if (folder / name).is_file()]


def source_at(path: str, read: Mapping[str, Any]) -> PixelSource:
    """The data set at `path`, which the tool's readers open with the options in `read`."""
    place = Path(path).expanduser().absolute()
    return PixelSource(
        name=place.name,
        needs=((File(str(place), list_folder=_list_folder),),),
        advice="The config names it by its `path`.",
        load=partial(_load, read),
    )
