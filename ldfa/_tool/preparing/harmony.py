"""The arithmetic of batch correction: Harmony (Korsunsky and others 2019) on the principal axes."""

from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, TransformerMixin

from ldfa._checks.data import as_matrix
from ldfa._compute.threads import library_threads, thread_count
from ldfa._extras import require
from ldfa._neighbours.exact import nearest
from ldfa._neighbours.index import random_ranks
from ldfa._neighbours.projection import Projection
from ldfa._types import Array

LEAST_UNSEEN = 10  # A new batch's shift can be told from so many rows.
UNNAMED_BATCH = "\0"
_DIVERSITY = 4  # This is Harmony's theta. Its usual 2 leaves two platforms apart.
_APART = 0.25  # A batch whose mixing is below this has hardly met the others.
_UNEVEN = 3  # A move so many times as far as a batch's usual one is no batch effect.
_GUIDES, _MIXED_AMONG = 10, 20  # These are numbers of neighbours.
_REFERENCE_ROWS, _JUDGED_ROWS = 10_000, 3000


def _by_batch(cells: Array, batches: Array, statistic: str) -> Array:
    """For each row, that statistic of its batch."""
    return pd.DataFrame(cells).groupby(batches).transform(statistic).to_numpy()


def _by_harmony(points: Array, factors: pd.DataFrame, seed: int) -> Array:
    harmony = require("harmonypy", "--batch").run_harmony(
        points.T.astype(np.float64),  # It takes the columns of a square matrix for the rows.
        factors,
        list(factors),
        theta=_DIVERSITY,
        nclust=int(np.clip(len(points) // 30, 2, 100)),
        verbose=False,
        random_state=seed,
        ncores=thread_count(-1),
    )
    return np.asarray(harmony.Z_corr, np.float32)


def _foreign_shares(points: Array, batches: Array) -> tuple[Array, Array]:
    """Sample some rows, and give the share of each one's neighbours that are in other batches."""
    # Among few rows, twenty neighbours would be of every batch wherever those lay.
    count = min(_MIXED_AMONG, len(points) // 5)
    rows = random_ranks(len(points))[:_JUDGED_ROWS]
    neighbours = nearest(points[rows], points, count + 1, -1).indices[:, 1:]
    return rows, np.mean(batches[neighbours] != batches[rows, None], axis=1)


def _least_mixed(points: Array, batches: Array) -> float:
    """How well the least mixed batch mixes with the others: 0 is not at all, and 1 is fully."""
    rows, shares = _foreign_shares(points, batches)
    by_chance = 1 - np.bincount(batches)[batches[rows]] / len(batches)
    return pd.Series(shares / by_chance).groupby(batches[rows]).mean().min()


def _harmonised(points: Array, factors: pd.DataFrame, seed: int) -> Array:
    """Run Harmony. If it leaves a batch apart, centre each batch and run it again."""
    corrected = _by_harmony(points, factors, seed)
    batches = factors.groupby(list(factors)).ngroup().to_numpy()
    if _least_mixed(corrected, batches) < _APART:  # The shift may outweigh the groups.
        centred = points - _by_batch(points, batches, "mean")
        if _least_mixed(centred, batches) > _APART:
            return _by_harmony(centred, factors, seed)
    return corrected


def _even_shifts(shifts: Array, batches: Array) -> Array:
    """Give the rows that Harmony moves unusually far the median shift of their batch instead.

    Such a group is a state that only some batches have, which must not be erased.
    """
    lengths = np.linalg.norm(shifts, axis=1, keepdims=True)
    too_far = lengths > _UNEVEN * _by_batch(lengths, batches, "median").max()
    return np.where(too_far, _by_batch(shifts, batches, "median"), shifts)


def batch_names(factors: pd.DataFrame) -> Array:
    """One name for each row's combination of batches."""
    first, *others = (cells for _, cells in factors.items())
    return (first.str.cat(others, " & ") if others else first).to_numpy(object)


def _shifts_near(rows: Array, guides: Array, shifts: Array) -> Array:
    """The mean shift of each row's nearest guides. A row that is itself a guide keeps its shift."""
    found = nearest(rows, guides, min(_GUIDES, len(guides)), -1)
    same = found.squared_distances[:, :1] == 0
    return np.where(same, shifts[found.indices[:, 0]], shifts[found.indices].mean(axis=1))


class BatchCorrector(TransformerMixin, BaseEstimator):
    """Takes rows onto at most 50 principal axes, and there moves each batch onto the others.

    `factors` has a column of text for each kind of batch. Without `batches`, `transform` takes
    its rows for one new batch.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, factors: pd.DataFrame) -> Self:
        values = as_matrix(X)
        with library_threads(1):
            projection = Projection.to_principal_axes(values, 1, self.random_state)
        self.n_features_in_ = values.shape[1]
        self.projection_ = asdict(projection)
        points = projection.apply(values, -1)
        self.centre_ = points.mean(axis=0)  # Harmony compares directions from it.
        self.points_ = points - self.centre_
        self.batches_, self.names_ = pd.factorize(batch_names(factors))
        shifts = _harmonised(self.points_, factors, self.random_state) - self.points_
        self.shifts_ = _even_shifts(shifts, self.batches_)
        return self

    @property
    def corrected(self) -> Array:
        return self.points_ + self.shifts_

    def transform(self, X: Any, batches: Array | None = None) -> Array:
        rows = Projection(**self.projection_).apply(as_matrix(X), -1) - self.centre_
        if batches is None:
            batches = np.full(len(rows), UNNAMED_BATCH)
        codes, names = pd.factorize(batches)
        for code, code_at_fit in enumerate(pd.Index(self.names_).get_indexer(names)):
            batch = codes == code
            if code_at_fit >= 0:
                guides = self.batches_ == code_at_fit
                rows[batch] += _shifts_near(rows[batch], self.points_[guides], self.shifts_[guides])
            elif batch.sum() >= LEAST_UNSEEN:
                rows[batch] = self._onto_the_reference(rows[batch])
            else:
                rows[batch] += _shifts_near(rows[batch], self.points_, self.shifts_)
        return rows

    def _onto_the_reference(self, rows: Array) -> Array:
        """Move a new batch onto the training rows, which stay where they are."""
        reference = self.corrected[random_ranks(len(self.points_))[:_REFERENCE_ROWS]]
        sides = np.repeat([0, 1], [len(reference), len(rows)])
        met = _harmonised(np.r_[reference, rows], pd.DataFrame({"side": sides}), self.random_state)
        # Harmony moves both sides to meet, so the training rows' part of that move is undone.
        met_reference, met_rows = met[sides == 0], met[sides == 1]
        shifts = met_rows + _shifts_near(met_rows, met_reference, reference - met_reference) - rows
        # Rows that would move further than the training batches were apart are of another kind.
        furthest = pdist(pd.DataFrame(self.shifts_).groupby(self.batches_).mean()).max()
        plausible = np.linalg.norm(shifts, axis=1, keepdims=True) <= furthest
        usual = np.median(shifts[plausible[:, 0]], axis=0) if plausible.sum() >= LEAST_UNSEEN else 0
        return rows + np.where(plausible, shifts, usual)


def mixing(points: Array, batches: Array, labels: Array | None) -> float:
    """The share of neighbours from other batches, over that share if every class mixed fully."""
    shares = _foreign_shares(points, batches)[1]
    table = pd.DataFrame({"batch": batches, "label": "" if labels is None else labels})
    alike = table.groupby(["label", "batch"]).transform("size")
    allowed = 1 - alike / table.groupby("label").transform("size")
    best = allowed.mean()
    return float(shares.mean() / best) if best else np.nan
