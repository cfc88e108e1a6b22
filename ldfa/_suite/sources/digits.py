"""MNIST (LeCun, Cortes and Burges) and USPS (Hull 1994)."""

import gzip
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from ldfa._suite.sources import File, PixelSource, roweis_urls
from ldfa._types import Array

_MNIST_MIRRORS = (
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
)
_MNIST_DIGESTS = {
    "train-images-idx3": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "train-labels-idx1": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "t10k-images-idx3": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "t10k-labels-idx1": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
}


def _read_idx(path: Path) -> Array:
    content = gzip.decompress(path.read_bytes())
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)


def _load_mnist(paths: Sequence[Path]) -> tuple[Array, Array]:
    arrays = [_read_idx(path) for path in paths]
    return np.concatenate(arrays[::2]), np.concatenate(arrays[1::2])


def _load_usps(paths: Sequence[Path]) -> tuple[Array, Array]:
    data = loadmat(paths[0])["data"]
    # Images are column-major, and the ten slots hold the digits 1 to 9, then 0.
    return data.T.reshape(-1, 16, 16).mT, np.repeat(np.arange(1, 11) % 10, data.shape[1])


def idx_source(
    name: str, folder: str, mirrors: Sequence[str], digests: Mapping[str, str]
) -> PixelSource:
    """A set in MNIST's four files, whose contents have these `digests`."""
    needs = []
    for stem, digest in digests.items():
        file = f"{stem}-ubyte.gz"
        urls = tuple(mirror + file for mirror in mirrors)
        needs.append((File(f"{folder}/{file}", urls, (f"gunzipped:{digest}",)),))
    return PixelSource(name=name, needs=tuple(needs), load=_load_mnist)


MNIST = idx_source("MNIST", "mnist", _MNIST_MIRRORS, _MNIST_DIGESTS)

_USPS_FILE = File(
    "usps/usps_all.mat",
    (
        *roweis_urls("usps_all.mat"),
        "https://raw.githubusercontent.com/probml/pmtkdata/"
        "5f5f6026aa1152dd10d11a1c115d3ba62335383b/uspsAll/uspsAll.mat",
    ),
    ("matlab-data:a5a76ac4724c78098220b3d627c7cb4bfeb3a8e75f8fc397d0acc0d15554c12d",),
)
USPS = PixelSource(name="USPS", needs=((_USPS_FILE,),), load=_load_usps)
