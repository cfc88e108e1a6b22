"""A data set's features, computed once an image and stored as one array."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from ldfa._io import images
from ldfa._io.files import PathLike, atomic_path
from ldfa._io.pretrained import Network, network_name
from ldfa._suite.sources import PhotoSource, PixelSource, Source
from ldfa._types import Array


def pooled_index(source: PhotoSource, paths: Sequence[Path], pool: Any) -> dict[str, str]:
    """The photographs by name, of all classes or of a fixed `pool` of large enough ones."""
    index = dict(sorted(source.index(paths).items()))
    if not index:
        raise ValueError(f"{paths[0]} holds no photographs in the layout of {source.name}.")
    if not pool:
        return index
    large = [label for label, count in Counter(index.values()).items() if count >= pool["least"]]
    chosen = set(np.random.default_rng(0).permutation(large)[: pool["classes"]])
    return {name: label for name, label in index.items() if label in chosen}


def _describe(name: str, content: bytes, hog_side: int | None) -> tuple[str, Array]:
    image = images.decode_grey(content, name)
    if hog_side:
        return name, images.hog(image, (hog_side, hog_side))
    return name, images.lbp(image)


def _write_descriptors(
    source: PhotoSource, paths: Sequence[Path], spec: Mapping[str, Any], path: Path, n_jobs: int
) -> Array:
    """Write each photograph's HOG or LBP to `path`, and return the labels."""
    index = pooled_index(source, paths, spec.get("pool"))
    rows = {name: row for row, name in enumerate(index)}
    side = spec["hog_side"] if spec["features"] == "hog" else None
    # HOG lies in [0, 1], where half precision keeps three digits and halves gigabytes.
    dtype, width = (np.float16, images.hog_length(side)) if side else (np.float32, images.LBP_BINS)
    values = np.lib.format.open_memmap(path, "w+", dtype, (len(rows), width))
    tasks = (delayed(_describe)(*photo, side) for photo in source.read(paths, set(rows)))
    for name, descriptor in Parallel(n_jobs, return_as="generator")(tasks):
        values[rows[name]] = descriptor
    values.flush()
    return np.array(list(index.values()))


def _write_pretrained(
    source: PhotoSource, paths: Sequence[Path], spec: Mapping[str, Any], path: Path
) -> Array:
    """Write a pretrained network's features of each photograph to `path`, and return the labels."""
    index = pooled_index(source, paths, spec.get("pool"))
    network = Network(network_name(spec["network"]))
    order = []

    def photographs() -> Iterator[Any]:
        for name, content in source.read(paths, set(index)):
            order.append(name)
            yield images.decode_colour(content, name)

    described = list(network.describe(photographs()))
    by_name = dict(zip(order, described, strict=True))
    np.save(path, np.array([by_name[name] for name in index]))
    return np.array(list(index.values()))


def write_features(
    source: Source,
    paths: Sequence[Path],
    spec: Mapping[str, Any],
    values_path: PathLike,
    labels_path: PathLike,
    facts_path: PathLike,
    n_jobs: int = 1,
) -> None:
    """Write a data set's features, its labels, and any facts that its preparation needs."""
    facts: list[dict[str, int]] = []
    with atomic_path(values_path) as values_file, atomic_path(labels_path) as labels_file:
        if isinstance(source, PixelSource) and spec["features"] == "pixels":
            pixels, labels, *facts = source.load(paths)
            np.save(values_file, np.ascontiguousarray(pixels))
        elif isinstance(source, PhotoSource) and spec["features"] == "pretrained":
            labels = _write_pretrained(source, paths, spec, values_file)
        elif isinstance(source, PhotoSource) and spec["features"] != "pixels":
            labels = _write_descriptors(source, paths, spec, values_file, n_jobs)
        else:
            raise ValueError(f"{source.name} does not offer {spec['features']} as features.")
        are_coordinates = labels.ndim > 1
        np.save(labels_file, labels if are_coordinates else labels.astype(str))
    with atomic_path(facts_path) as facts_file:
        facts_file.write_text(json.dumps(facts[0] if facts else {}))
