"""The audit's controls for FastLDFA."""

import numpy as np
from scipy import sparse

from ldfa._alignment.attraction import by_rebuilding, unit_rows_on_average
from ldfa._fast_ldfa import FastLDFA, Graph
from ldfa._layout.spectral import spectral_layout
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._types import Array


class RankWeights(FastLDFA):
    """The same layout, with a weight of 1 / rank on each neighbour."""

    def _attraction(
        self, samples: Array, found: Neighbours, nearest: Neighbours
    ) -> sparse.csr_array:
        weights = np.tile(1 / np.arange(1, found.indices.shape[1] + 1), (len(samples), 1))
        graph = neighbour_matrix(found.indices, weights)
        return unit_rows_on_average(graph + graph.T)


class ConvexWeights(FastLDFA):
    """The same layout, with the rebuilding weights alone, so with nothing off the axes."""

    def _attraction(
        self, samples: Array, found: Neighbours, nearest: Neighbours
    ) -> sparse.csr_array:
        return by_rebuilding(samples, found, self.n_jobs)


class SpectralLayout(FastLDFA):
    """The same attraction, laid out by its Laplacian's eigenvectors, with no repulsion."""

    def _lay_out(self, graph: Graph, start: Array | None) -> Array:
        pulls = graph.attraction
        laplacian = sparse.csr_array(sparse.diags_array(pulls.sum(axis=1)) - pulls)
        pairs = np.column_stack(pulls.nonzero())
        return spectral_layout(laplacian, [pairs], graph.points, self.n_components, "degree")
