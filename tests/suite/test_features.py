"""The descriptors are the ones that docs/protocol.md names, of the photographs that it names."""

from dataclasses import replace
from itertools import product

import numpy as np
from PIL import Image

from ldfa._io import images
from ldfa._suite.data.features import pooled_index
from ldfa._suite.sources.generated import STRIPES_A


def plain_hog(pixels):
    """Dalal and Triggs (2005): 9 orientations, cells of 8 pixels, blocks of 2 cells, and L2-Hys."""
    down, across = np.zeros((2, *pixels.shape))
    down[1:-1], across[:, 1:-1] = pixels[2:] - pixels[:-2], pixels[:, 2:] - pixels[:, :-2]
    cells = np.zeros((len(pixels) // 8, pixels.shape[1] // 8, 9))
    for at in np.ndindex(pixels.shape):
        degrees = np.degrees(np.arctan2(down[at], across[at])) % 180
        cells[at[0] // 8, at[1] // 8, int(degrees // 20)] += np.hypot(down[at], across[at])
    blocks = []
    for row, column in product(range(len(cells) - 1), range(cells.shape[1] - 1)):
        block = cells[row : row + 2, column : column + 2].ravel()
        clipped = np.minimum(block / np.linalg.norm(block), 0.2)
        blocks.append(clipped / np.linalg.norm(clipped))
    return np.concatenate(blocks)


def test_hog_is_dalal_and_triggss():
    pixels = np.random.default_rng(0).integers(256, size=(32, 32), dtype=np.uint8)
    found = images.hog(Image.fromarray(pixels), (32, 32))
    np.testing.assert_allclose(found, plain_hog(pixels / 255), atol=1e-5)


def test_lbp_tells_the_directions_of_a_slope_apart():
    slope = np.add.outer(np.arange(40), 3 * np.arange(40)).astype(np.uint8)
    histograms = [images.lbp(Image.fromarray(np.rot90(slope, turns))) for turns in range(4)]
    assert len({histogram.argmax() for histogram in histograms}) == 4


def test_a_pool_holds_whole_classes_that_are_large_enough():
    index = {f"{size}/{number}": str(size) for size in range(1, 21) for number in range(size)}
    source = replace(STRIPES_A, index=lambda paths: index)
    pooled = pooled_index(source, [], {"classes": 4, "least": 16})
    sizes = set(map(int, pooled.values()))
    assert len(sizes) == 4
    assert min(sizes) >= 16
    assert len(pooled) == sum(sizes)
