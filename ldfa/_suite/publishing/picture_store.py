"""Keeping the published pictures small, and leaving alone those that have not changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from ldfa._io.files import atomic_path


def _replace(path: Path, content: bytes) -> None:
    with atomic_path(path) as partial:
        partial.write_bytes(content)


def _has_the_pixels(path: Path, picture: Image.Image) -> bool:
    try:
        with Image.open(path) as stored:
            return stored.convert("RGB") == picture.convert("RGB")
    except OSError:
        return False


def _store_png(drawn: Path, path: Path) -> None:
    """Store the picture with a palette, which takes a third of the room."""
    with Image.open(drawn) as full:
        picture = full.convert("RGB").quantize(dither=Image.Dither.NONE, kmeans=1)
    picture.info.clear()
    if not _has_the_pixels(path, picture):
        packed = BytesIO()
        picture.save(packed, "PNG", optimize=True)
        _replace(path, packed.getvalue())


@contextmanager
def published_picture(folder: Path, name: str) -> Iterator[list[Path]]:
    """Paths for a PDF and a PNG, which are stored in `folder` once both are drawn."""
    with TemporaryDirectory() as scratch:
        pdf, png = Path(scratch, f"{name}.pdf"), Path(scratch, f"{name}.png")
        yield [pdf, png]
        folder.mkdir(parents=True, exist_ok=True)
        _replace(folder / pdf.name, pdf.read_bytes())
        _store_png(png, folder / png.name)
