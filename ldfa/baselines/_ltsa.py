"""Local tangent space alignment (Zhang and Zha 2004)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

from ldfa._alignment.phi import ranks_by_size, tangent_alignment
from ldfa._base import within_n_jobs
from ldfa._checks.parameters import check_choice, check_count, usable_neighbours
from ldfa._layout.spectral import CONSTRAINTS, remedy_for_a_taken_axis, spectral_layout
from ldfa._neighbours.neighbourhoods import RULES, choose_neighbourhoods
from ldfa.baselines._interpolating import InterpolatingEmbedder


@dataclass(repr=False, eq=False)
class LTSA(InterpolatingEmbedder):
    """LDFA's alignment, fed with each neighbourhood's principal components.

    Each sample belongs to its own neighbourhood. In scikit-learn's LTSA it does not, and a
    sample that is nobody's neighbour then takes over an eigenvector. `local_rank="auto"` keeps
    `n_components` tangents, and `n_neighbors="auto"` is 12, or twice the tangents if that is
    more. `neighborhoods` and `constraint` are as in `LDFA`, but default to the classical method.

    References
    ----------
    Z. Zhang and H. Zha, "Principal Manifolds and Nonlinear Dimensionality Reduction via Tangent
    Space Alignment", SIAM Journal on Scientific Computing 26, 2004.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LTSA(3).fit_transform(load_iris().data[50:]).shape
    (100, 3)
    """

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int | str = "auto"
    neighborhoods: str = "nearest"
    local_rank: int | Literal["auto"] = "auto"
    constraint: str = "orthonormal"
    n_jobs: int | None = -1

    def _check_parameters(self) -> None:
        check_choice(self.neighborhoods, "neighborhoods", RULES)
        check_choice(self.constraint, "constraint", CONSTRAINTS)
        if self.local_rank != "auto":
            check_count(self.local_rank, "local_rank", least=0)
        if self.n_neighbors != "auto":
            check_count(self.n_neighbors, "n_neighbors", least=self._n_tangents() + 1)

    def _n_tangents(self) -> int:
        wanted = self.n_components if self.local_rank == "auto" else self.local_rank
        return min(wanted, self.n_components)

    @within_n_jobs
    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        samples, sample_of_row = self._keep_samples(self._training_data(X))
        wanted = max(12, 2 * self._n_tangents()) if self.n_neighbors == "auto" else self.n_neighbors
        n_neighbors = usable_neighbours(int(wanted), len(samples))
        found = self._space.index.self_and_nearest(n_neighbors, self.n_jobs)
        neighbourhoods = choose_neighbourhoods(found, self.neighborhoods)
        ranks = ranks_by_size(neighbourhoods, min(self._n_tangents(), n_neighbors - 1), n_neighbors)
        phi = tangent_alignment(samples, neighbourhoods, ranks)
        self._coordinates = spectral_layout(
            phi, neighbourhoods, samples, self.n_components, self.constraint
        )
        remedy = remedy_for_a_taken_axis(self.neighborhoods, self.constraint)
        return self._fitted(self._coordinates[sample_of_row], remedy)
