"""The paper's rivals at the defaults of the toolbox that it links to. docs/method.md lists them.

The toolbox has two habits that would make a comparison empty, so they are options for the audit:
it puts a new row at its nearest training row, and leaves a sample out of LTSA's neighbourhood.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.decomposition import PCA
from sklearn.metrics import euclidean_distances

from ldfa._alignment.phi import automatic_rank, tangent_alignment
from ldfa._base import SampleEmbedder, within_n_jobs
from ldfa._checks.parameters import check_choice, draw_seed, usable_neighbours
from ldfa._layout.eigenvectors import lowest_by_factorising
from ldfa._layout.placement import PLACING_NEIGHBOURS, place_among_neighbours
from ldfa._layout.spectral import spectral_layout
from ldfa._neighbours.exact import Neighbours
from ldfa._suite.paper_rivals.exact_tsne import (
    exact_gradient,
    in_blocks,
    joint_probabilities,
    place_by_cost,
)
from ldfa._types import Array, Seed
from ldfa.baselines._interpolating import (
    INTERPOLATING_NEIGHBOURS,
    InterpolatingEmbedder,
    interpolate,
)
from ldfa.baselines._llc import LLC

_NEIGHBOURS_TO_PLACE = {
    "cost": 1,
    "nearest": 1,
    "interpolated": INTERPOLATING_NEIGHBOURS,
    "FastLDFA": PLACING_NEIGHBOURS,
}


@dataclass(repr=False, eq=False)
class StatedTSNE(SampleEmbedder):
    """Exact t-SNE from a random start, after PCA to 50 dimensions.

    `placement` is where a new row goes: where t-SNE's own "cost" is least with the map fixed, to
    its "nearest" training row, "interpolated" as LTSA's are, or by the rule of "FastLDFA".
    """

    n_components: int = 2
    _: KW_ONLY
    perplexity: float = 30.0
    max_iter: int = 1000
    placement: str = "cost"
    n_jobs: int | None = -1
    random_state: Seed = None

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        check_choice(self.placement, "placement", tuple(_NEIGHBOURS_TO_PLACE))
        samples, sample_of_row = self._keep_samples(self._training_data(X))
        pca = PCA(min(50, *samples.shape), svd_solver="full").set_output(transform="default")
        self._reduced = pca.fit_transform(samples)
        self._pca = pca
        joint = in_blocks(joint_probabilities(self._reduced, self.perplexity))
        rng = np.random.default_rng(draw_seed(self.random_state))
        layout = 1e-4 * rng.standard_normal((len(samples), self.n_components))
        velocity, gains = np.zeros_like(layout), np.ones_like(layout)
        for step in range(self.max_iter):
            gradient = exact_gradient(layout, joint, exaggeration=4.0 if step < 100 else 1.0)
            turned = np.sign(gradient) == np.sign(velocity)
            gains = np.where(turned, np.maximum(0.8 * gains, 0.01), gains + 0.2)
            velocity = (0.5 if step < 250 else 0.8) * velocity - 500 * gains * gradient
            layout += velocity
            layout -= layout.mean(axis=0)
        self._coordinates = layout
        return self._fitted(self._coordinates[sample_of_row])

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        return self._place(X, _NEIGHBOURS_TO_PLACE[self.placement], self._place_among)

    def _place_among(self, rows: Array, found: Neighbours) -> Array:
        if self.placement == "cost":
            distances = euclidean_distances(self._pca.transform(rows), self._reduced, squared=True)
            return place_by_cost(distances, self._coordinates, self.perplexity)
        known = self._space.samples, self._coordinates, found.indices
        if self.placement == "FastLDFA":
            return place_among_neighbours(rows, *known, self.n_jobs)
        return interpolate(rows, *known)  # from one neighbour, that is the neighbour's place


@dataclass(repr=False, eq=False)
class StatedLTSA(InterpolatingEmbedder):
    """Zhang and Zha's LTSA on 12 neighbours, with new rows interpolated.

    With many outputs, the tangents would explain every neighbourhood and leave the axes arbitrary,
    so they are capped as LDFA's are. Without `includes_sample`, it is the toolbox's form instead:
    a sample that is nobody's neighbour takes an axis, and there are at most k outputs.
    """

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 12
    includes_sample: bool = True
    n_jobs: int | None = -1

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        samples, sample_of_row = self._keep_samples(self._training_data(X))
        n_neighbors = usable_neighbours(self.n_neighbors, len(samples))
        members = self._space.index.self_and_nearest(n_neighbors, self.n_jobs).indices
        if self.includes_sample:
            rank = automatic_rank(self.n_components, n_neighbors)
            phi = tangent_alignment(samples, [members], [rank])
            layout = spectral_layout(phi, [members], samples, self.n_components, "orthonormal")
        else:
            count = min(self.n_components, n_neighbors)
            phi = tangent_alignment(samples, [members[:, 1:]], [count])
            phi.resize(len(samples), len(samples))  # The last samples may lie in no neighbourhood.
            layout = lowest_by_factorising(phi.toarray(), count + 1)[:, 1:]
        self._coordinates = layout
        return self._fitted(layout[sample_of_row])


@dataclass(repr=False, eq=False)
class StatedLLC(LLC):
    """LLC with all its models however few the samples, a small ridge, and one solve for all.

    `placement` is where a new row goes: through the "mixture", or to its "nearest" training row.
    """

    _ridge = 1e-5

    _: KW_ONLY
    placement: str = "mixture"

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        check_choice(self.placement, "placement", ("mixture", "nearest"))
        return self._place(X, 1, self._apply_mixture if self.placement == "mixture" else None)

    def _embed_by_parts(self, embed: Callable[[Array, int], Array], n_neighbors: int) -> Array:
        return embed(self._space.samples, usable_neighbours(n_neighbors, len(self._space.samples)))

    def _count_models(self, n_samples: int) -> int:
        return min(self.n_models, n_samples)
