"""One repeat of Figs 20 and 23 at Caltech-256's size, on turned copies of Caltech-101."""

import io
import itertools
import resource
import subprocess
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks import common
from ldfa._suite.data.downloads import obtain
from ldfa._suite.sources.photos import CALTECH_256
from ldfa._suite.sources.stand_ins import CALTECH_101

CLASSES, PER_CLASS = 257, 50
_SNAKEFILE = Path(__file__).parents[1] / "Snakefile"
# Each stage finds the work of those before it done.
_STAGES = {
    "features": ["--until", "features", "--config"],
    "the paper's methods": ["--config"],
    "the extras": ["--config", "extras=True"],
}


def _classes(paths: list[Path]) -> list[list[bytes]]:
    """The first photographs of each class that has enough."""
    index = CALTECH_101.index(paths)
    photos = defaultdict(list)
    for name, content in CALTECH_101.read(paths, set(index)):
        photos[index[name]].append(content)
    return [of_class[:PER_CLASS] for of_class in photos.values() if len(of_class) >= PER_CLASS]


def _turned(classes: list[list[bytes]]) -> Iterator[tuple[str, bytes]]:
    """Each way to turn or mirror a class makes another class."""
    variants = itertools.islice(itertools.product(Image.Transpose, classes), CLASSES)
    for label, (turn, photos) in enumerate(variants):
        for number, photo in enumerate(photos):
            saved = io.BytesIO()
            Image.open(io.BytesIO(photo)).transpose(turn).save(saved, "JPEG")
            yield f"objects/{label}/{number}.jpg", saved.getvalue()


def write_archive(caltech_101: list[Path], data_dir: Path) -> Path:
    """Write the larger set where the workflow looks for Caltech-256."""
    path = data_dir / CALTECH_256.needs[0][0].path
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w") as archive:
        for name, content in _turned(_classes(caltech_101)):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def _core_minutes_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) / 60


def main() -> None:
    options = common.parse_options(__doc__, list(_STAGES))
    with TemporaryDirectory() as folder:
        write_archive(obtain(CALTECH_101, options.data_dir), Path(folder, "data"))
        command = [sys.executable, "-m", "snakemake", "fig20", "fig23", "--quiet", "all"]
        command += ["--snakefile", str(_SNAKEFILE)]
        for stage in options.only:
            before = _core_minutes_so_far()
            settings = [*_STAGES[stage], "repeats=1", "verify_checksums=False"]
            subprocess.run([*command, *settings], cwd=folder, check=True)
            print(f"{stage}: {_core_minutes_so_far() - before:.1f} core minutes", flush=True)


if __name__ == "__main__":
    main()
