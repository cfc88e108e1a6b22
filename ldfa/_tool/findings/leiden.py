"""scikit-network's Leiden, made to end on every graph."""

import numpy as np
from scipy import sparse
from sknetwork.clustering import Leiden
from sknetwork.clustering.leiden_core import optimize_refine_core

from ldfa._types import Array

_LEAST_GAIN = 1e-5  # as a share of the sample's weight, and far above the rounding of a gain


class BoundedLeiden(Leiden):
    """Its refinement moves a sample only for a gain that rounding cannot explain.

    The original takes any gain, so can move a tied sample to and fro for ever. Now every move
    raises the modularity, which is bounded. Its other loops have tolerances already.
    """

    def _optimize_refine(
        self,
        labels: Array,
        labels_refined: Array,
        adjacency: sparse.csr_matrix,
        out_weights: Array,
        in_weights: Array,
    ) -> Array:
        weights = out_weights.astype(np.float32), in_weights.astype(np.float32)
        totals = (np.bincount(labels_refined, part).astype(np.float32) for part in weights)
        # A sample takes its loop with it, so understating that raises the cost of leaving.
        loops = adjacency.diagonal() - _LEAST_GAIN * (1 + self.resolution) * out_weights
        return optimize_refine_core(
            labels.astype(np.int32),
            labels_refined.astype(np.int32),
            adjacency.indices,
            adjacency.indptr,
            adjacency.data.astype(np.float32),
            *weights,
            *totals,
            np.zeros(len(labels), np.float32),
            loops.astype(np.float32),
            self.resolution,
        )
