"""Distances that no projection keeps, so that the search compares every pair, a block at a time."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances, manhattan_distances

from ldfa._checks.data import row_totals
from ldfa._compute.threads import for_each_chunk
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.precomputed import nearest_precomputed
from ldfa._types import Array

OF_AMOUNTS = ("jaccard", "braycurtis")  # These take no negative values.
PAIRWISE = ("manhattan", *OF_AMOUNTS)
MOST_ROWS = 150_000
_BLOCK_PAIRS = 2**21


def check_rows(n_rows: int, metric: str) -> None:
    if metric in PAIRWISE and n_rows > MOST_ROWS:
        raise ValueError(
            f"The {metric} distance compares every pair of rows, so it takes at most {MOST_ROWS:,} "
            f"rows, not {n_rows:,}. Fit on a sample, and transform the rest."
        )


def comparable(values: Any, metric: str) -> Any:
    """The rows as the distance sees them. For Jaccard's, only whether a cell is zero counts."""
    if metric in OF_AMOUNTS and values.min() < 0:
        rows, columns = (values < 0).nonzero()
        raise ValueError(
            f"Negative values in data: the {metric} distance is for amounts, and row {rows[0]}, "
            f"column {columns[0]} (counting from 0) holds {values[rows[0], columns[0]]:g}."
        )
    rows = (values != 0 if metric == "jaccard" else values).astype(np.float64)
    if sparse.issparse(rows):
        rows = sparse.csr_array(rows)
        rows.eliminate_zeros()
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows


def _from_manhattan(apart: Array, totals: Array, metric: str) -> Array:
    """Turn Manhattan distances into the metric's, given the `totals` of each pair's cells."""
    if metric == "manhattan":
        return apart
    wholes = totals if metric == "braycurtis" else (totals + apart) / 2
    return apart / np.where(wholes > 0, wholes, 1)


def between(rows: Any, others: Any, metric: str) -> Array:
    """The distance from each of some `comparable` rows to each of the others."""
    if metric == "jaccard":
        # Among zeros and ones, the squared distance is the Manhattan one, and far quicker.
        apart = euclidean_distances(rows, others, squared=True)
    else:
        apart = manhattan_distances(rows, others)
    return _from_manhattan(apart, row_totals(rows)[:, None] + row_totals(others), metric)


def paired(rows: Any, others: Any, metric: str) -> Array:
    """The distance from each row to the row of `others` that has the same number."""
    return _from_manhattan(row_totals(abs(rows - others)), row_totals(rows + others), metric)


def nearest_by(
    rows: Any, samples: Any, metric: str, count: int, unit: float, n_jobs: int | None
) -> Neighbours:
    """Each row's nearest samples. If the rows are the samples, each skips itself."""
    found = Neighbours.empty(rows.shape[0], count)

    def search(part: slice) -> None:
        block = between(rows[part], samples, metric)
        if rows is samples:
            np.fill_diagonal(block[:, part], np.inf)
        found.put(part, nearest_precomputed(block, count, unit))

    for_each_chunk(search, rows.shape[0], min(256, _BLOCK_PAIRS // samples.shape[0]), n_jobs)
    return found
