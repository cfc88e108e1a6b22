"""t-SNE (van der Maaten and Hinton 2008), in any number of dimensions."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import decomposition, manifold

from ldfa._base import SampleEmbedder, within_n_jobs
from ldfa._checks.parameters import check_count, check_positive, draw_seed
from ldfa._layout.forces import attract
from ldfa._layout.placement import PLACING_NEIGHBOURS, place_among_neighbours
from ldfa._layout.repulsion import repulsion
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.neighbourhoods import neighbour_matrix
from ldfa._neighbours.perplexity import perplexity_weights
from ldfa._types import Array, Seed

_INPUT_COMPONENTS = 50
_EARLY_STEPS, _EARLY_EXAGGERATION = 250, 12.0


def kl_gradient(layout: Array, joint: sparse.csr_array, exaggeration: float = 1.0) -> Array:
    """The gradient of t-SNE's cost, over all pairs."""
    pull, stiffness = np.empty_like(layout), np.empty(len(layout), np.float32)
    attract(layout, joint.indptr, joint.indices, joint.data, 0, pull, stiffness)
    push, total = repulsion(layout)
    return -4 * (exaggeration * pull + push / total)


def _descend(layout: Array, joint: sparse.csr_array, n_steps: int) -> Array:
    """scikit-learn's schedule of exaggeration, momentum and gains."""
    rate = max(len(layout) / _EARLY_EXAGGERATION / 4, 50)
    velocity, gains = np.zeros_like(layout), np.ones_like(layout)
    for step in range(n_steps):
        early = step < _EARLY_STEPS
        gradient = kl_gradient(layout, joint, _EARLY_EXAGGERATION if early else 1.0)
        gains = np.where(velocity * gradient < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        velocity = (0.5 if early else 0.8) * velocity - rate * gains * gradient
        layout = layout + velocity
        layout -= layout.mean(axis=0)
        # Exaggeration can shrink the last axes into subnormal numbers, which are slow and stuck.
        layout *= np.maximum(1e-6 / (layout.std(axis=0) + 1e-30), 1)
    return layout


@dataclass(repr=False, eq=False)
class TSNE(SampleEmbedder):
    """t-SNE after PCA to 50 dimensions (or to `n_components`, if more).

    Up to 3 dimensions it is scikit-learn's Barnes-Hut. Above, it is the exact gradient of the
    same cost, with one degree of freedom, and takes time in proportion to n_samples squared.
    New rows are placed among their neighbours as FastLDFA places them.

    References
    ----------
    L. van der Maaten and G. Hinton, "Visualizing Data using t-SNE", JMLR 9, 2008.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> TSNE(3, max_iter=250).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    n_components: int = 2
    _: KW_ONLY
    perplexity: float = 30.0
    max_iter: int = 1000
    n_jobs: int | None = -1
    random_state: Seed = None

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        check_positive(self.perplexity, "perplexity")
        check_count(self.max_iter, "max_iter", least=_EARLY_STEPS)
        samples, sample_of_row = self._keep_samples(self._training_data(X))
        self._coordinates = self._lay_out(samples)
        return self._fitted(self._coordinates[sample_of_row])

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        return self._place(X, PLACING_NEIGHBOURS, self._settle)

    def _lay_out(self, samples: Array) -> Array:
        seed = draw_seed(self.random_state)
        width = min(max(_INPUT_COMPONENTS, self.n_components), *samples.shape)
        pca = decomposition.PCA(width, random_state=seed).set_output(transform="default")
        missing = max(self.n_components - width, 0)
        reduced = np.pad(pca.fit_transform(samples), ((0, 0), (0, missing)))
        perplexity = min(self.perplexity, (len(samples) - 1) / 3)
        start = (reduced[:, : self.n_components] * (1e-4 / reduced[:, 0].std())).astype(np.float32)
        if self.n_components <= 3:
            # On a line, scikit-learn's least rate of 50 flings few samples past one another.
            rate = len(samples) / _EARLY_EXAGGERATION / 4 if self.n_components == 1 else "auto"
            tsne = manifold.TSNE(
                self.n_components,
                perplexity=perplexity,
                learning_rate=rate,
                max_iter=self.max_iter,
                init=start,
                random_state=seed,
            )
            return np.asarray(tsne.fit_transform(reduced), np.float64)
        found = self_and_nearest(
            reduced, min(int(3 * perplexity + 1), len(samples) - 1), self.n_jobs
        )
        weights = perplexity_weights(found.squared_distances[:, 1:], perplexity)
        conditional = neighbour_matrix(found.indices[:, 1:], weights)
        joint = ((conditional + conditional.T) / (2 * len(samples))).astype(np.float32)
        return _descend(start, joint, self.max_iter).astype(np.float64)

    def _settle(self, rows: Array, found: Neighbours) -> Array:
        return place_among_neighbours(
            rows, self._space.samples, self._coordinates, found.indices, self.n_jobs
        )
