"""Checking the names of outputs, and making them appear together."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from ldfa._extras import require
from ldfa._io.files import PathLike, atomic_path
from ldfa._tool.reading import is_part_of
from ldfa._tool.writing.tables import LIBRARIES

_PLOT_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg", ".html")
_OTHER_FORMATS = (
    ".feather", ".arrow", ".orc", ".xls", ".xlsm", ".ods", ".numbers",
    ".npy", ".npz", ".mat", ".h5", ".hdf5", ".loom", ".zarr", ".pkl", ".pickle", ".rds",
    ".json", ".jsonl", ".xml", ".db", ".sqlite", ".dta", ".sav", ".ldfa",
    ".gz", ".bz2", ".xz", ".zst", ".zip",
)  # fmt: skip


def refuse_overwriting(outputs: Sequence[PathLike | None], inputs: Sequence[Path | None]) -> None:
    """Refuse an output that would replace an input or another output, or lie inside an input."""
    wanted = [Path(path) for path in outputs if path]
    for place, path in enumerate(wanted):
        for other in filter(None, [*inputs, *wanted[:place]]):
            both_exist = path.exists() and other.exists()
            if path.resolve() == other.resolve() or (both_exist and path.samefile(other)):
                raise ValueError(f"Writing {path} would overwrite {other}. Choose another name.")
            if other.exists() and is_part_of(path, other):
                raise ValueError(
                    f"{path} would be among the input's own files. Write it elsewhere."
                )


@contextmanager
def staged(outputs: Sequence[Path], inputs: Sequence[Path | None]) -> Iterator[dict[Path, Path]]:
    """A temporary file for each output, made before the work. All appear together, or none."""
    refuse_overwriting(outputs, inputs)
    with ExitStack() as stack:
        yield {path: stack.enter_context(atomic_path(path)) for path in outputs}


def check_plot_name(plot: Path, flag: str = "--plot") -> None:
    if plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise ValueError(f"{flag} must end in one of {', '.join(_PLOT_SUFFIXES)}.")


def check_table_name(coordinates: Path) -> None:
    """Refuse, before the work, a format that is not written or whose package is missing."""
    suffix = coordinates.suffix.lower()
    if suffix in _OTHER_FORMATS or suffix in _PLOT_SUFFIXES:
        raise ValueError(
            f"{coordinates.suffix} files are not written. "
            "Give -o a name that ends in .csv, .tsv, .parquet, .xlsx or .h5ad."
        )
    if suffix in LIBRARIES:
        require(LIBRARIES[suffix], f"A {suffix} file")


class MapFiles(NamedTuple):
    """The files that a map is written to. Those that are not wanted are None."""

    table: Path | None
    plot: Path | None
    model: Path | None
    review: Path | None
    clusters: Path | None


def cluster_table_beside(table: PathLike) -> Path:
    return Path(table).with_suffix(".clusters.csv")


def _remove_old_clusters(path: Path, spared: Sequence[Path | None]) -> None:
    """Delete the replaced map's table of clusters, which would pass for the new map's."""
    ours = path.is_file() and path.read_bytes().startswith(b"cluster,cluster_name,size,")
    if ours and path.resolve() not in {other.resolve() for other in spared if other}:
        path.unlink()


@contextmanager
def staged_map(
    table: PathLike | None,
    plot: PathLike | None,
    model: PathLike | None = None,
    review: PathLike | None = None,
    clusters: bool = False,
    inputs: Sequence[Path | None] = (),
) -> Iterator[MapFiles]:
    """The temporary files of a map. The table of any `clusters` goes beside the main one."""
    beside = cluster_table_beside(table) if table and clusters else None
    paths = [Path(path) if path else None for path in (table, plot, model, review, beside)]
    if table:
        check_table_name(Path(table))
    if plot:
        check_plot_name(Path(plot))
    if review and Path(review).suffix.lower() != ".html":
        raise ValueError("--review must end in .html.")
    replaces_a_map = table and Path(table).exists()
    with staged(list(filter(None, paths)), inputs) as files:
        yield MapFiles(*(files[path] if path else None for path in paths))
    if table and replaces_a_map and not clusters:
        _remove_old_clusters(cluster_table_beside(table), [*inputs, *paths])
