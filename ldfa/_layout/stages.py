"""FastLDFA's layout: first the broad arrangement, then the detail, held loosely to it.

Strong attraction brings clusters together and opens the gaps between them. That map is then
magnified, and weaker attraction sorts each cluster's own samples. Data with no gaps would be torn
by the first stage, so takes its broad arrangement from its own shape.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ldfa._layout import geodesic, islands, measures
from ldfa._layout.coarsening import Level, coarser_levels, with_small_groups_tied
from ldfa._layout.forces import Descent, principal_scores
from ldfa._layout.long_range import AXES, Anchors, LongSprings
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.index import random_ranks
from ldfa._neighbours.novelty import SAMPLED_ROWS
from ldfa._neighbours.packing import packing_on_principal_axes
from ldfa._types import Array

EARLY_STEPS, BROAD_STEPS, REFINING_STEPS, DETAIL_STEPS = 30, 180, 40, 60
EARLY_EXAGGERATION = 12.0
BROAD_FACTOR = 1.5  # The broad arrangement's exaggeration is this many times the detail's.
# These are stiffnesses, where a sample's links sum to one: of the long springs, and of anchors.
SPRINGS = 0.12
SLACK, LOOSE, FIRM = 0.003, 0.015, 0.1
SPACING, CLOUD_SPACING = 1.2, 0.8  # The detail begins at this `measures.spacing`.
_GROWTH = 0.12  # Exaggeration grows as n ** 0.12, because more points would fill the gaps.
_USUAL, _USUAL_FOR_FEATURES = 2, 1.2  # These are the detail's exaggerations.
_FEW_TO_MANY = 50, 350  # It rises from 1 over these sizes, as tiny classes need their detail.
_MOST_DRAWN = 3  # More dimensions are features for a classifier, which needs no gaps.


def _small_start(scores: Array, n_components: int, seed: int) -> Array:
    """Centred coordinates, shrunk for the forces to rearrange. Noise fills any missing axes."""
    start = np.random.default_rng(seed).normal(0, 1e-3, (len(scores), n_components))
    widest = max(axis.std() for axis in scores.T)
    start[:, : scores.shape[1]] += (scores - scores.mean(axis=0)) * (0.1 / (widest or 1))
    return start


@dataclass(frozen=True)
class Stages:
    graph: sparse.csr_array
    found: Neighbours  # each sample's nearest others
    points: Array  # whose long distances the layout follows
    descent: Descent
    n_components: int
    exaggeration: float | None  # None leaves it to the data
    is_supervised: bool = False  # Then a sheet's own shape would hold its classes together.

    def lay_out(self) -> Array:
        """Lay the samples out afresh: as a sheet, as one cloud, or as clusters."""
        if self._sheet is not None:
            return self._add_detail(self._sheet, FIRM)
        start = self._guide[:, : self.n_components]
        if self._is_a_cloud:
            start = _small_start(start, self.n_components, self.descent.seed)
            return self._add_detail(start, SLACK)
        return self._add_detail(self._broad(start, self._guide), LOOSE)

    def lay_out_from(self, start: Array) -> Array:
        """Lay out from `start`. If that is a map, the new one keeps its shape, place and size."""
        centre, size = start.mean(axis=0), np.ptp(start) or 1
        centred = (start - centre) / size
        if not measures.is_a_map(self.graph, centred):
            return self._add_detail(self._broad(centred, None), LOOSE)
        layout = self._add_detail(centred, LOOSE if self._sheet is None else FIRM)
        return layout * (size * np.vdot(layout, centred) / np.vdot(layout, layout)) + centre

    @cached_property
    def _guide(self) -> Array:
        return principal_scores(self.points, max(AXES, self.n_components))

    @cached_property
    def _levels(self) -> list[Level]:
        return coarser_levels(self.graph)

    @cached_property
    def _sheet(self) -> Array | None:
        may_unroll = self.n_components <= _MOST_DRAWN and not self.is_supervised
        if not may_unroll or not geodesic.is_drawn_out(self.graph):
            return None
        return geodesic.unrolled(self.found, self.n_components)

    @cached_property
    def _is_a_cloud(self) -> bool:
        graph, scores = self.graph, self._guide
        sizes: Array = np.ones(len(scores))
        for level in self._levels:
            sizes = np.bincount(level.groups, sizes)
            scores = level.means(scores)
        if self._levels:
            graph = with_small_groups_tied(self._levels[-1].graph, sizes)
        if self._sheet is not None or len(scores) < 50 or not measures.is_a_cloud(graph, scores):
            return False
        # Among many small topics, no one axis has a step.
        some = self.points[random_ranks(len(self.points))[:SAMPLED_ROWS]]
        return not packing_on_principal_axes(some, self.descent.seed).is_clumped

    @cached_property
    def _strength(self) -> float:
        """The exaggeration of the detail."""
        if self.exaggeration:
            return self.exaggeration
        if self._sheet is not None or self._is_a_cloud:
            return 1
        most = _USUAL if self.n_components <= _MOST_DRAWN else _USUAL_FOR_FEATURES
        return float(np.interp(self.graph.shape[0], _FEW_TO_MANY, (1, most)))

    def _broad(self, start: Array, guide: Array | None) -> Array:
        layout = self._arrange(self.graph, self._levels, start, guide)
        return islands.drawn_together(layout) if self.n_components <= _MOST_DRAWN else layout

    def _arrange(
        self, graph: sparse.csr_array, coarser: list[Level], start: Array, guide: Array | None
    ) -> Array:
        """The broad arrangement, from `start`. Its long distances follow those in `guide`."""
        strength = BROAD_FACTOR * self._strength
        if coarser:
            level = coarser[0]
            means = level.means(start), None if guide is None else level.means(guide)
            coarse = self._arrange(level.graph, coarser[1:], *means).astype(np.float32)
            layout = measures.smoothed(graph, coarse[level.groups], 3)
            # More points need more room.
            layout *= (len(layout) / len(coarse)) ** (0.5 / self.n_components)
            strength *= max(1, len(layout) / 4000) ** _GROWTH
        else:
            layout = _small_start(start, self.n_components, self.descent.seed)
            layout = self.descent.run(graph, layout, np.full(EARLY_STEPS, EARLY_EXAGGERATION))
            easing = np.geomspace(max(strength, EARLY_EXAGGERATION), strength, EARLY_STEPS)
            layout = self.descent.run(graph, layout, easing)
        # Any earlier, the springs would hold apart the pieces of a cluster.
        springs = None if guide is None else LongSprings(guide, SPRINGS, self.descent.seed)
        strengths = np.full(REFINING_STEPS if coarser else BROAD_STEPS, strength)
        return self.descent.run(graph, layout, strengths, springs, settle=True)

    def _add_detail(self, broad: Array, stiffness: float) -> Array:
        """Magnify a layout, and sort its samples while anchors of this `stiffness` hold them."""
        noise = np.random.default_rng(self.descent.seed).normal(0, 1e-5 * broad.std(), broad.shape)
        layout = broad - broad.mean(axis=0) + noise  # points that coincide would never part
        layout *= (CLOUD_SPACING if self._is_a_cloud else SPACING) / measures.spacing(layout)
        strengths = np.full(DETAIL_STEPS, self._strength)
        anchors = Anchors(layout, stiffness)
        return self.descent.run(self.graph, layout, strengths, anchors, settle=True)
