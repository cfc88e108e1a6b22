"""Rows that repeat an earlier one, exactly or nearly."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from sklearn.utils.extmath import row_norms

from ldfa._compute.threads import chunks
from ldfa._neighbours.index import NeighbourIndex
from ldfa._neighbours.projection import Projection
from ldfa._neighbours.space import distinct_rows
from ldfa._types import Array

_NEIGHBOURS = 10
_MOST_RATIO = 0.3  # of the distance to the tenth nearest
_BY_CHANCE = 0.05  # pairs in the whole data that may be this close without being copies
_LEAST_SPACING = 0.25  # of the usual, for a row whose neighbours are all its copies
_SKETCH_SIDE, _SAME_PICTURE, _SAME_TEXT = 16, 0.8, 0.8  # pixels; a correlation; a share of letters
_SKETCH_NEIGHBOURS, _SKETCH_RATIO = 5, 0.55
_COMPARED_LETTERS = 2000


def _candidates(values: Any, count: int) -> tuple[Array, Array, Array]:
    """The `first` and `inverse` of the distinct rows, and those rows' probable nearest."""
    points = Projection.to_principal_axes(values, 1, 0).apply(values, -1)
    first, inverse = distinct_rows(points)
    index = NeighbourIndex.build(points[first]).approximate_if_large(0, -1)
    return first, inverse, first[index.query_own(min(count, len(first) - 1), -1).indices[:, 1:]]


def _distances(values: Any, rows: Array, others: Array) -> Array:
    """On all the features, from each of `rows` to each of its `others`."""
    apart = np.empty(others.shape)
    width = values.nnz // values.shape[0] + 1 if sparse.issparse(values) else values.shape[1]
    for part in chunks(len(rows), 2**20 // width + 1):
        own = values[rows[part]].astype(np.float64)
        apart[part] = np.column_stack([row_norms(values[ends] - own) for ends in others[part].T])
    return apart


def _telling_ratio(apart: Array) -> float:
    """In few dimensions, unrelated rows often lie very close by chance."""
    # The dimension is after Levina and Bickel (2004), but without the nearest, which may be a copy.
    logs, count = np.log(apart[:, -1:] / apart[:, 1:-1].clip(1e-300)), apart.shape[1] - 1
    in_one_dimension = count - np.sum(1 / np.arange(1, count + 1))
    dimension = in_one_dimension / max(np.median(logs.sum(axis=1)), 1e-9)
    return min(_MOST_RATIO, (_BY_CHANCE / apart.size) ** (1 / dimension))


def _over_spacing(apart: Array, others: Array) -> Array:
    """Each distance, over that from the more crowded of its two rows to its furthest neighbour."""
    spacing = np.maximum(furthest := apart.max(axis=1), _LEAST_SPACING * np.median(furthest))
    return apart / np.minimum(spacing[:, None], spacing[others])


def close_pairs(values: Any) -> Array:
    """Pairs of rows that are equal, or far nearer to each other than to their other neighbours."""
    first, inverse, others = _candidates(values, _NEIGHBOURS)
    equal = np.c_[np.arange(len(inverse)), first[inverse]]
    if others.shape[1] < 3:
        return equal
    apart = _distances(values, first, others)
    close = _over_spacing(apart, inverse[others]) < _telling_ratio(np.sort(apart))
    return np.r_[equal, np.c_[first[np.nonzero(close)[0]], others[close]]]


def _sketch(image: Image.Image) -> Array:
    """A picture's coarse pattern, whatever its size, brightness, contrast or compression."""
    small = np.asarray(image.resize((_SKETCH_SIDE,) * 2, Image.Resampling.BICUBIC), float)
    pattern = (small - ndimage.gaussian_filter(small, 2)).ravel()
    return pattern / (np.linalg.norm(pattern) + 1e-9)


def same_pictures(images: Iterable[Image.Image]) -> Array:
    """Pairs of grey images that show one picture, and are far more alike than others are."""
    sketches = np.array([_sketch(image) for image in images], np.float32)
    first, inverse, others = _candidates(sketches, _SKETCH_NEIGHBOURS)
    if not others.size:
        return np.empty((0, 2), int)
    apart = _distances(sketches, first, others)
    # Among faces or digits, any picture has others much like it.
    close = _over_spacing(apart, inverse[others]) < _SKETCH_RATIO
    close &= 1 - apart**2 / 2 > _SAME_PICTURE
    return np.c_[first[np.nonzero(close)[0]], others[close]]


def with_like_texts(pairs: Array, texts: Array) -> Array:
    """Those pairs whose texts are alike too. Words that the features lack may tell them apart."""

    def alike(one: str, other: str) -> bool:
        one, other = (text[:_COMPARED_LETTERS].casefold() for text in (one, other))
        return one == other or SequenceMatcher(None, one, other, False).ratio() >= _SAME_TEXT

    return pairs[np.array([alike(texts[one], texts[other]) for one, other in pairs], bool)]


def originals(pairs: Array, n_rows: int) -> Array:
    """For each row, the earliest that `pairs` join it to, or -1 if that is itself."""
    links = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), (n_rows, n_rows))
    groups = csgraph.connected_components(links, directed=False)[1]
    earliest = np.unique(groups, return_index=True)[1][groups]
    return np.where(earliest == np.arange(n_rows), -1, earliest)
