"""Reading a folder of images, whose subfolders are their labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ldfa._compute.memory import check_memory
from ldfa._compute.threads import progress_bar
from ldfa._io import images
from ldfa._io.pretrained import Network, network_name
from ldfa._tool.reading.folders import files_and_labels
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


def _choose_size(paths: list[Path], features: str) -> tuple[int, int]:
    """The images' own size, if they share one and it is small."""
    size = _size_of(paths[0])
    large_enough = features != "hog" or min(size) >= _LEAST_HOG_SIDE
    suits = size[0] * size[1] <= _MOST_NATIVE_PIXELS and large_enough
    return size if suits and all(_size_of(path) == size for path in paths) else _COMMON_SIZE


def _describe(image: Image.Image, features: str, size: tuple[int, int] | None) -> Any:
    if size is None or features == "lbp":
        return images.lbp(image.resize(size) if size else image)
    return images.hog(image, size) if features == "hog" else images.resized(image, size).ravel()


def _gather(
    paths: list[Path],
    decode: Callable[[bytes, str], Image.Image],
    describe: Callable[[Iterable[Image.Image]], Iterable[Array]],
    quiet: bool,
) -> Samples:
    """Each image's features and its sketch, from one decoding."""
    sketches = []

    def decoded() -> Iterator[Image.Image]:
        for path in paths:
            sketches.append(images.sketch(image := decode(path.read_bytes(), str(path))))
            yield image

    with progress_bar(len(paths), None if quiet else "Reading images") as bar:
        for place, row in enumerate(describe(decoded())):
            if place == 0:
                what = f"The features of {len(paths):,} images"
                check_memory(16 * len(paths) * len(row), what, "Use a smaller --size.")
                values = np.empty((len(paths), len(row)), np.float32)
            values[place] = row
            bar.update()
    return Samples(values, Schema("images"), sketches=np.array(sketches))


def _by_descriptor(paths: list[Path], options: ReadOptions) -> Samples:
    size: Any
    if fitted := options.fitted:
        features, size = str(fitted.features), fitted.size and tuple(fitted.size)
    else:
        features, size = options.features or "pixels", options.size and (options.size,) * 2
        size = size or (None if features == "lbp" else _choose_size(paths, features))
    if features == "hog" and min(size) < _LEAST_HOG_SIDE:
        raise ValueError(f"HOG needs a --size of at least {_LEAST_HOG_SIDE}.")
    describe = partial(map, partial(_describe, features=features, size=size))
    samples = _gather(paths, images.decode_grey, describe, options.quiet)
    at = f"{size[0]} x {size[1]}" if size else "their own sizes"
    count = samples.values.shape[1]
    samples.notes = [
        f"Read {len(paths):,} images in grey, as {features} at {at}: {count:,} features."
    ]
    if not (fitted or options.features) and _size_of(paths[0]) != size:
        samples.notes.append(
            "If these are photographs, --features pretrained maps them far better."
        )
    return replace(samples, schema=Schema("images", features=features, size=size))


def _by_network(paths: list[Path], options: ReadOptions, features: str) -> Samples:
    if options.size:
        raise ValueError("A pretrained network has its own image size: leave out --size.")
    network = Network(name := network_name(features))
    signature = network.signature(options.fitted.signature if options.fitted else None)
    samples = _gather(paths, images.decode_colour, network.describe, options.quiet)
    count = samples.values.shape[1]
    samples.notes.append(
        f"Read {len(paths):,} images in colour, through {name}: {count:,} features."
    )
    return replace(samples, schema=Schema("images", features=name, signature=signature))


def read_images(folder: Path, options: ReadOptions) -> Samples:
    carried = files_and_labels(folder, SUFFIXES, "images")

    fitted = options.fitted.features if options.fitted else None
    features = options.features or fitted or "pixels"
    if fitted and features != fitted and {features, fitted} & set(_DESCRIPTORS):
        raise ValueError(f"The model was fitted on {fitted}, not on {features}.")
    paths = [folder / name for name in carried["file"]]
    if features in _DESCRIPTORS:
        samples = _by_descriptor(paths, options)
    else:
        samples = _by_network(paths, options, features)
    samples.carried, samples.label = carried, "label" if "label" in carried else None
    samples.matched, samples.image_folder, samples.ids = True, folder, ["file"]
    return samples
