"""The alignment matrix Phi (eq. 12 and 13), from each neighbourhood's codes."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ldfa._compute.threads import chunks
from ldfa._neighbours.neighbourhoods import Neighbourhoods, memberships
from ldfa._types import Array

_CHUNK_ENTRIES = 2**22


def local_bases(codes: Array, rank: int, centre: bool) -> Array:
    """Orthonormal bases (neighbourhoods, points, rank) of the codes' leading directions.

    A direction that is no larger than the codes' rounding error becomes a column of zeros.
    """
    precision = np.finfo(codes.dtype).eps * max(codes.shape[1:])
    codes = codes.astype(np.float64)
    noise = precision * np.linalg.norm(codes, axis=(1, 2))
    if centre:
        codes -= codes.mean(axis=1, keepdims=True)
    directions, sizes, _ = np.linalg.svd(codes, full_matrices=False)
    return directions[:, :, :rank] * (sizes[:, :rank] > noise[:, None])[:, None]


def _explained(
    group: Array, codes: Array, rank: int, centre: bool, n_samples: int
) -> sparse.csr_array:
    """The columns of every B in a group of neighbourhoods, as rows over all the samples."""
    count, n_points = group.shape
    rank = min(rank, *codes.shape[1:])
    factors = np.full((count, rank + 1, n_points), 1 / np.sqrt(n_points))
    for part in chunks(count, _CHUNK_ENTRIES // codes[0].size):
        bases = local_bases(codes[part], rank, centre)
        factors[part, 1:] = (bases - bases.mean(axis=1, keepdims=True)).mT
    columns = np.repeat(group, rank + 1, axis=0).ravel()
    starts = np.arange(0, factors.size + 1, n_points)
    return sparse.csr_array((factors.ravel(), columns, starts), (len(starts) - 1, n_samples))


def alignment_matrix(
    neighbourhoods: Neighbourhoods,
    codes: Sequence[Array],
    ranks: Sequence[int],
    centre: bool = False,
) -> sparse.csr_array:
    """The sum of every neighbourhood's block M M', placed at its samples' rows and columns.

    `codes` and `ranks` have an entry for each size of neighbourhood. With M = T (I - U U'), a
    block is I - B B' for B = [1 / sqrt(m), T U]. So only the Bs are stored: at k = 300, the
    blocks would take gigabytes.
    """
    counts = memberships(neighbourhoods).astype(np.float64)
    groups = zip(neighbourhoods, codes, ranks, strict=True)
    explained = sparse.vstack([_explained(*group, centre, len(counts)) for group in groups], "csr")
    return sparse.csr_array(sparse.diags_array(counts) - explained.T @ explained)


def _in_their_span(rows: Array) -> Array:
    """Rows with the same distances as these, in no more columns than there are rows."""
    return np.asarray(np.linalg.qr(rows.mT, mode="r")).mT


def _principal_codes(points: Array, group: Array, n_components: int) -> Array:
    count, n_points = group.shape
    codes = np.empty((count, n_points, min(n_components, n_points, points.shape[1])))
    for part in chunks(count, _CHUNK_ENTRIES // (n_points * points.shape[1])):
        local = points[group[part]]
        local = local - local.mean(axis=1, keepdims=True)
        if local.shape[2] > n_points:
            local = _in_their_span(local)
        directions, sizes, _ = np.linalg.svd(local, full_matrices=False)
        codes[part] = (directions * sizes[:, None])[:, :, : codes.shape[2]]
    return codes


def tangent_alignment(
    points: Array, neighbourhoods: Neighbourhoods, ranks: Sequence[int]
) -> sparse.csr_array:
    """LTSA's Phi, whose codes are each neighbourhood's coordinates on its own principal axes."""
    if points.shape[1] > len(points):
        points = _in_their_span(points)
    codes = [_principal_codes(points, group, max(1, *ranks)) for group in neighbourhoods]
    return alignment_matrix(neighbourhoods, codes, ranks, centre=True)


def automatic_rank(n_components: int, n_neighbors: int) -> int:
    """The output dimension, but no more than leaves half of a neighbourhood to be aligned."""
    return min(n_components, (n_neighbors + 1) // 2, n_neighbors - 1)


def ranks_by_size(neighbourhoods: Neighbourhoods, rank: int, n_neighbors: int) -> list[int]:
    """Each size's rank: `rank`, but at most a third of the neighbours if under `n_neighbors`.

    In a small neighbourhood the codes would explain an outlier away, and so leave it untied.
    """
    sizes = (group.shape[1] - 1 for group in neighbourhoods)
    return [rank if size >= n_neighbors else min(rank, size // 3) for size in sizes]
