"""Reading a folder of images, whose subfolders are their labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ldfa._compute.memory import check_memory
from ldfa._compute.threads import progress_bar
from ldfa._io import images
from ldfa._io.pretrained import Network, network_name
from ldfa._tool.reading.folders import SampleFiles
from ldfa._tool.reading.samples import ReadOptions, Samples, Schema
from ldfa._types import Array

SUFFIXES = (
    ".bmp",
    ".gif",
    ".jpeg",
    ".jpg",
    ".pbm",
    ".pgm",
    ".png",
    ".ppm",
    ".tif",
    ".tiff",
    ".webp",
)
_DESCRIPTORS = ("pixels", "lbp", "hog")
_COMMON_SIZE = (64, 64)
_MOST_NATIVE_PIXELS = 128 * 128
_LEAST_HOG_SIDE = images.HOG_CELL * images.HOG_BLOCK


def _size_of(path: Path) -> tuple[int, int]:
    return images.decode_grey(path.read_bytes(), str(path)).size


def _choose_size(files: SampleFiles, features: str) -> tuple[int, int]:
    """Choose the images' size if they all have the same small one, or else a common size."""
    sizes = files.each(_size_of)
    size = next(sizes)
    large_enough = features != "hog" or min(size) >= _LEAST_HOG_SIDE
    suits = size[0] * size[1] <= _MOST_NATIVE_PIXELS and large_enough
    return size if suits and all(other == size for other in sizes) else _COMMON_SIZE


def _describe(image: Image.Image, features: str, size: tuple[int, int] | None) -> Any:
    if size is None or features == "lbp":
        return images.lbp(image.resize(size) if size else image)
    return images.hog(image, size) if features == "hog" else images.resized(image, size).ravel()


def _read_each(
    files: SampleFiles,
    decode: Callable[[bytes, str], Image.Image],
    describe: Callable[[Iterable[Image.Image]], Iterable[Array]],
    quiet: bool,
) -> Samples:
    """Decode each image once, and keep its features and its sketch."""
    sketches = []

    def decoded() -> Iterator[Image.Image]:
        for image in files.each(lambda path: decode(path.read_bytes(), str(path))):
            sketches.append(images.sketch(image))
            yield image

    with progress_bar(len(files), None if quiet else "Reading images") as bar:
        for place, row in enumerate(describe(decoded())):
            if place == 0:
                what = f"The features of {len(files):,} images"
                check_memory(16 * len(files) * len(row), what, "Use a smaller --size.")
                values = np.empty((len(files), len(row)), np.float32)
            values[place] = row
            bar.update()
    return Samples(values[: len(sketches)], Schema("images"), sketches=np.array(sketches))


def _by_descriptor(files: SampleFiles, options: ReadOptions, features: str) -> Samples:
    size: Any
    if options.fitted:
        size = tuple(options.fitted.size) if options.fitted.size else None
    elif options.size:
        size = (options.size, options.size)
    else:
        size = None if features == "lbp" else _choose_size(files, features)
    if features == "hog" and min(size) < _LEAST_HOG_SIDE:
        raise ValueError(f"HOG needs a --size of at least {_LEAST_HOG_SIDE}.")

    def describe(decoded: Iterable[Image.Image]) -> Iterator[Array]:
        return (_describe(image, features, size) for image in decoded)

    samples = _read_each(files, images.decode_grey, describe, options.quiet)
    at = f"{size[0]} x {size[1]}" if size else "their own sizes"
    n_images, count = samples.values.shape
    notes = [f"Read {n_images:,} images in grey, as {features} at {at}: {count:,} features."]
    if not (options.fitted or options.features) and next(files.each(_size_of)) != size:
        notes.append("If these are photographs, --features pretrained maps them far better.")
    return replace(samples, schema=Schema("images", features=features, size=size), notes=notes)


def _by_network(files: SampleFiles, options: ReadOptions, features: str) -> Samples:
    if options.size:
        raise ValueError("A pretrained network has its own image size: leave out --size.")
    name = network_name(features)
    network = Network(name)
    signature = network.signature(options.fitted.signature if options.fitted else None)
    samples = _read_each(files, images.decode_colour, network.describe, options.quiet)
    n_images, count = samples.values.shape
    notes = [f"Read {n_images:,} images in colour, through {name}: {count:,} features."]
    schema = Schema("images", features=name, signature=signature)
    return replace(samples, schema=schema, notes=notes)


def read_images(folder: Path, options: ReadOptions) -> Samples:
    files = SampleFiles(folder, SUFFIXES, "images")
    at_fit = options.fitted.features if options.fitted else None
    features = options.features or at_fit or "pixels"
    # A network may have moved, so its name may differ. Its signature is checked instead.
    if at_fit and features != at_fit and {features, at_fit} & set(_DESCRIPTORS):
        raise ValueError(f"The model was fitted on {at_fit}, not on {features}.")
    read = _by_descriptor if features in _DESCRIPTORS else _by_network
    samples = read(files, options, features)
    carried = files.columns()
    label = "label" if "label" in carried else None
    return replace(
        samples, carried=carried, label=label, ids=["file"], matched=True, image_folder=folder
    )
