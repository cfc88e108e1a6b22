"""Further sets of images, measurements and shapes, for comparing FastLDFA with its rivals."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from ldfa._suite.sources import File, PixelSource
from ldfa._suite.sources.digits import idx_source
from ldfa._suite.sources.simulated import stretches
from ldfa._types import Array


def load_matlab(names: tuple[str, str], paths: Sequence[Path]) -> tuple[Array, Array]:
    """The rows and the labels, from the variables with these `names`."""
    content = loadmat(paths[0])
    return content[names[0]].astype(np.float32), content[names[1]].ravel()


def scikit_feature_file(name: str, sha256: str) -> File:
    """A file of the scikit-feature collection (Li and others)."""
    urls = (
        f"https://raw.githubusercontent.com/jundongl/scikit-feature/master/skfeature/data/{name}",
        f"https://jundongl.github.io/scikit-feature/files/datasets/{name.replace('-', '_')}",
    )
    return File(f"more/{name}", urls, (f"sha256:{sha256}",))


def _load_mammoth(paths: Sequence[Path]) -> tuple[Array, Array]:
    points = np.load(paths[0]).astype(np.float32)
    return points, stretches(points[:, np.ptp(points, axis=0).argmax()])


def _load_tumours(paths: Sequence[Path]) -> tuple[Array, Array]:
    from sklearn.datasets import load_breast_cancer  # slow to import

    return load_breast_cancer(return_X_y=True)


FASHION_MNIST = idx_source(
    "Fashion-MNIST",
    "fashion-mnist",
    (
        "https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/",
        "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
    ),
    {
        "train-images-idx3": "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
        "train-labels-idx1": "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
        "t10k-images-idx3": "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
        "t10k-labels-idx1": "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
    },
)

_TOX_FILE = scikit_feature_file(
    "TOX-171.mat", "f52f57e61775b7830c84750456d7fadfd220d1cc8eed26419c3390eb9216cc84"
)
TOX = PixelSource(name="TOX-171", needs=((_TOX_FILE,),), load=partial(load_matlab, ("X", "Y")))

_PIE_FILE = scikit_feature_file(
    "warpPIE10P.mat", "0d22b0e4fe224ea7347ae266370b6eb0d724d5fd0ad7da71261a58c24e08c3c2"
)
PIE = PixelSource(name="CMU PIE", needs=((_PIE_FILE,),), load=partial(load_matlab, ("X", "Y")))

YALE_B = PixelSource(
    name="Extended Yale B",
    needs=((File("more/YaleB.mat"),),),
    advice="It holds faces of 32 x 32 pixels as `fea`, and the people as `gnd`.",
    load=partial(load_matlab, ("fea", "gnd")),
)
MAMMOTH = PixelSource(
    name="Mammoth",
    needs=((File("more/mammoth.npy"),),),
    advice="It holds 10,000 points of the Smithsonian Institution's scan of a skeleton.",
    load=_load_mammoth,
)
TUMOURS = PixelSource(name="Breast cancer", load=_load_tumours)
