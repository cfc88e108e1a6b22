"""The paper's method as a scikit-learn transformer."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from ldfa._alignment.phi import alignment_matrix, automatic_rank, ranks_by_size
from ldfa._alignment.sheets import is_sheet
from ldfa._base import SampleEmbedder, within_n_jobs
from ldfa._checks import parameters as checks
from ldfa._compute.stopwatch import Stopwatch
from ldfa._layout.spectral import CONSTRAINTS, remedy_for_a_taken_axis, spectral_layout
from ldfa._neighbours.exact import Neighbours
from ldfa._neighbours.neighbourhoods import RULES, Neighbourhoods, choose_neighbourhoods
from ldfa._neighbours.space import FeatureSpace, Matches
from ldfa._networks.autoencoders import Recipe, Trained, check_room_for_networks, train_autoencoders
from ldfa._networks.cache import TrainingCache
from ldfa._networks.mapping import LocalMaps, train_maps
from ldfa._networks.stack import INPUT_RANGE, into_unit_cube
from ldfa._networks.trainers import open_trainer
from ldfa._networks.training_set import TrainingSet
from ldfa._state import Storable
from ldfa._types import Array, Seed


class OpenChoices(NamedTuple):
    """The choices that the paper leaves open, and whose best values depend on the data."""

    neighborhoods: str
    center_codes: bool
    n_steps: int
    input_radius: float | None


# The parameters on which the trained networks do not depend.
AFTER_TRAINING = ("constraint", "local_rank", "center_codes", "anchor_map")
FOR_CLUSTERS = OpenChoices("mutual", center_codes=False, n_steps=30, input_radius=None)
FOR_SHEETS = OpenChoices("union", center_codes=True, n_steps=200, input_radius=0.02)


@dataclass(repr=False, eq=False)
class LDFA(Storable, SampleEmbedder):
    """Local Deep-Feature Alignment (Zhang, Yu and Tao 2018).

    Trains a stacked contractive auto-encoder on each sample's neighbourhood, aligns the local
    codes into one embedding, and fine-tunes each encoder into a map for new samples.

    Parameters
    ----------
    n_components : int, default=2
        Output dimensions, and the width of each network's top layer.
    n_neighbors : int, default=10
        Nearest neighbours of each sample, at least 2.
    neighborhoods : {"auto", "mutual", "nearest", "adopted", "union"}, default="auto"
        Who joins a sample's neighbourhood. "nearest" is exactly its `n_neighbors` nearest.
        "mutual" keeps those that choose it back, and a few close ones in any case. "adopted"
        adds the samples that have it among their three nearest, and "union" all that choose it.
        "auto" tests whether the data lie on a sheet of `n_components` dimensions, as a swiss roll
        does. It is "union" if so, and "mutual" if not. Any other value skips the test.
    hidden_layers : sequence of int, default=()
        Widths between the input and the top layer: 784-300-200-150-2 is ``(300, 200, 150)``.
    n_steps : int or "auto", default="auto"
        Gradient steps for each layer's pre-training, again for fine-tuning, and again for the map.
        "auto" is 200 where a sheet was found, and otherwise 30.
    local_rank : int or "auto", default="auto"
        The most directions of a neighbourhood's codes that the alignment uses. "auto" is
        ``n_components``, but at most half of the neighbourhood.
    out_of_sample : bool, default=True
        Whether to keep the networks and train the map, which ``transform`` needs for new rows.
    learning_rate : float, default=4.0
        The step size, in units of one over the largest variance of a layer's inputs.
    contraction : float, default=1e-3
        The penalty's weight, in units of the median squared distance to a neighbour.
    init_scale : float, default=1.0
        Multiplies the starting weights, which are Glorot's.
    input_radius : float, None or "auto", default="auto"
        Shrinks the networks' inputs until the median distance to a neighbour is at most this, which
        keeps the sigmoids nearly linear. With None the inputs fill the unit cube. "auto" is 0.02
        where a sheet was found, and otherwise None.
    penalty : {"jacobian", "printed"}, default="jacobian"
        The Jacobian's squared norm, or the trace printed in eq. 4 (which needs PyTorch).
    center_codes : bool or "auto", default="auto"
        Centre each neighbourhood's codes, as LTSA does and eq. 12 does not. "auto" does so where
        a sheet was found.
    constraint : {"degree", "orthonormal", "membership"}, default="degree"
        The weights under which the axes are orthonormal: each sample's diagonal entry of the
        alignment matrix, none, or the number of neighbourhoods that it lies in.
    anchor_map : bool, default=True
        Shift each local map to pass through its own sample's coordinates, so that ``transform``
        is continuous at the training rows.
    trainer : {"auto", "fused", "torch"}, default="auto"
        "auto" is the fused trainer wherever it applies.
    device : str, default="auto"
        "cpu", "cuda" or "cuda:N". "auto" is the CPU. The GPU path is untested.
    n_jobs : int or None, default=-1
        Threads; -1 is all cores.
    random_state : int, RandomState or None, default=None
        Seeds the starting weights.
    verbose : bool, default=False
        Show progress bars.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
    n_neighbors_, local_rank_ : int
        The values used.
    is_sheet_ : bool
        Whether ``neighborhoods="auto"`` found a sheet.
    contraction_ : float
        The paper's lambda, for the inputs as the networks see them.
    diagnostics_ : dict of ndarray, with a row for each distinct sample's network
        ``loss_before`` and ``loss_after`` training; ``relative_error`` of the reconstruction
        against the neighbourhood's mean; ``code_spread``, the singular values of the centred
        codes; and with a map, ``map_relative_error``.
    timings_ : dict of float
        Seconds spent in each stage.

    Notes
    -----
    The paper leaves its constraint and its neighbourhoods open. Its most literal reading is
    ``LDFA(neighborhoods="nearest", constraint="orthonormal", anchor_map=False)``, under which a
    single sample often takes a whole axis.

    References
    ----------
    J. Zhang, J. Yu and D. Tao, "Local Deep-Feature Alignment for Unsupervised Dimension
    Reduction", IEEE Transactions on Image Processing 27(5), 2018. arXiv:1904.09747.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from ldfa import LDFA
    >>> X = load_digits().data
    >>> model = LDFA(hidden_layers=(32,), random_state=0).fit(X[:200])
    >>> model.transform(X[200:205]).shape
    (5, 2)
    """

    _stored_as = "LDFA"
    _fitted_names = (
        "embedding_",
        "n_neighbors_",
        "local_rank_",
        "contraction_",
        "diagnostics_",
        "timings_",
        "is_sheet_",
        "_space",
        "_coordinates",
        "_maps",
        "_midpoint",
        "_input_scale",
    )
    _parts: ClassVar = {"_space": FeatureSpace.from_fields, "_maps": LocalMaps}

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int = 10
    neighborhoods: str = "auto"
    hidden_layers: Sequence[int] = ()
    n_steps: int | Literal["auto"] = "auto"
    local_rank: int | Literal["auto"] = "auto"
    out_of_sample: bool = True
    learning_rate: float = 4.0
    contraction: float = 1e-3
    init_scale: float = 1.0
    input_radius: float | Literal["auto"] | None = "auto"
    penalty: str = "jacobian"
    center_codes: bool | Literal["auto"] = "auto"
    constraint: str = "degree"
    anchor_map: bool = True
    trainer: str = "auto"
    device: str = "auto"
    n_jobs: int | None = -1
    random_state: Seed = None
    verbose: bool = False

    def _check_parameters(self) -> None:
        checks.check_count(self.n_neighbors, "n_neighbors", least=2)
        for name in ("n_steps", "local_rank"):
            if getattr(self, name) != "auto":
                checks.check_count(getattr(self, name), name, least=0)
        if self.input_radius not in ("auto", None):
            checks.check_positive(self.input_radius, "input_radius")
        checks.check_widths(self.hidden_layers)
        checks.check_positive(self.learning_rate, "learning_rate")
        checks.check_positive(self.contraction, "contraction", or_zero=True)
        checks.check_positive(self.init_scale, "init_scale")
        for switch in ("out_of_sample", "anchor_map"):
            checks.check_choice(getattr(self, switch), switch, (True, False))
        checks.check_choice(self.center_codes, "center_codes", ("auto", True, False))
        checks.check_choice(self.neighborhoods, "neighborhoods", ("auto", *RULES))
        checks.check_choice(self.penalty, "penalty", ("jacobian", "printed"))
        checks.check_choice(self.constraint, "constraint", CONSTRAINTS)
        checks.check_choice(self.trainer, "trainer", ("auto", "fused", "torch"))
        if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", str(self.device)):
            raise ValueError(f"device must be 'auto', 'cpu' or 'cuda', not {self.device!r}.")

    @within_n_jobs
    def fit(self, X: Any, y: Any = None, *, cache: TrainingCache | None = None) -> Self:
        """Learn the embedding of X (Algorithm 1) and, with `out_of_sample`, the map (Algorithm 2).

        `y` is ignored. The workflow passes a `cache`, so that similar fits train only once.
        """
        self._check_parameters()
        values = self._training_data(X)
        checks.check_neighbour_work(self.n_neighbors, values.shape[0])
        samples, sample_of_row = self._keep_samples(values)
        self.n_neighbors_ = checks.usable_neighbours(self.n_neighbors, len(samples))
        watch = Stopwatch()
        with open_trainer(self.trainer, str(self.device), self.penalty, self.n_jobs) as trainer:
            if self.out_of_sample:
                check_room_for_networks(len(samples), self._widths())
            found = self._space.index.self_and_nearest(self.n_neighbors_, self.n_jobs)
            self.is_sheet_ = self.neighborhoods == "auto" and is_sheet(
                samples, found, self.n_components, self.n_jobs
            )
            choices = self._open_choices()
            self.local_rank_ = self._choose_rank(self.n_neighbors_)
            neighbourhoods = choose_neighbourhoods(found, choices.neighborhoods)
            watch.lap("neighbours")

            self._fit_input_scale(samples, found)
            inputs = self._inputs(samples)
            training = TrainingSet(inputs, neighbourhoods, trainer, self.n_jobs, self.verbose)
            trained = train_autoencoders(training, self._recipe(), self.out_of_sample, cache)
            self.diagnostics_ = dict(trained.diagnostics)
            watch.lap("networks")

            ranks = self._local_ranks(neighbourhoods)
            phi = alignment_matrix(neighbourhoods, trained.codes, ranks, choices.center_codes)
            watch.lap("alignment")

            self._coordinates = spectral_layout(
                phi, neighbourhoods, samples, self.n_components, self.constraint
            )
            watch.lap("eigenvectors")

            self._maps = None
            if self.out_of_sample:
                self._maps = self._train_maps(training, trained, self._coordinates)
                watch.lap("map")
        self.timings_ = watch.seconds
        remedy = remedy_for_a_taken_axis(choices.neighborhoods, self.constraint)
        return self._fitted(self._coordinates[sample_of_row], remedy)

    @within_n_jobs
    def transform(self, X: Any) -> Array:
        """Place each row of X by the network of its nearest training sample (Algorithm 3)."""
        return self._place(X, 1, self._apply_networks)

    def _place_matched(self, values: Any, matches: Matches) -> Array:
        return self._placed(matches, 1, self._apply_networks)

    def _open_choices(self) -> OpenChoices:
        """The parameters, with each "auto" replaced by what suits the data."""
        given = {name: getattr(self, name) for name in OpenChoices._fields}
        suited = FOR_SHEETS if self.is_sheet_ else FOR_CLUSTERS
        return suited._replace(**{name: value for name, value in given.items() if value != "auto"})

    def _choose_rank(self, n_neighbors: int) -> int:
        if self.local_rank == "auto":
            return automatic_rank(self.n_components, n_neighbors)
        rank = min(self.local_rank, self.n_components)
        full = n_neighbors if self._open_choices().center_codes else n_neighbors + 1
        if rank >= full:
            raise ValueError(
                f"local_rank={self.local_rank} with n_neighbors={n_neighbors} explains every "
                "neighbourhood completely, so the alignment matrix is zero. "
                f"Use local_rank='auto' or one below {full}, or raise n_neighbors."
            )
        return rank

    def _local_ranks(self, neighbourhoods: Neighbourhoods) -> list[int]:
        return ranks_by_size(neighbourhoods, self.local_rank_, self.n_neighbors_)

    def _widths(self) -> tuple[int, ...]:
        return tuple(map(int, (self.n_features_in_, *self.hidden_layers, self.n_components)))

    def _fit_input_scale(self, samples: Array, found: Neighbours) -> None:
        """Choose how rows become the networks' inputs, and the penalty's weight at that scale."""
        self._midpoint = (samples.min(axis=0) + samples.max(axis=0)) / 2
        squared_radius = INPUT_RANGE**2 * np.median(found.squared_distances[:, 1:])
        radius = float(np.sqrt(squared_radius))
        limit = self._open_choices().input_radius
        self._input_scale = limit / radius if limit is not None and radius > limit else 1.0
        self.contraction_ = float(self.contraction * squared_radius * self._input_scale**2)

    def _recipe(self) -> Recipe:
        n_steps = self._open_choices().n_steps
        seed = checks.draw_seed(self.random_state)
        return Recipe(
            self._widths(), n_steps, self.learning_rate, self.contraction_, self.init_scale, seed
        )

    def _train_maps(self, training: TrainingSet, trained: Trained, layout: Array) -> LocalMaps:
        maps, errors = train_maps(training, trained, layout, self._open_choices().n_steps)
        self.diagnostics_["map_relative_error"] = errors
        return maps.anchored(training.inputs, layout) if self.anchor_map else maps

    def _inputs(self, samples: Array) -> Array:
        return into_unit_cube((samples - self._midpoint) * self._input_scale)

    def _apply_networks(self, rows: Array, found: Neighbours) -> Array:
        if self._maps is None:
            raise ValueError(
                "This model was fitted with out_of_sample=False, so it can place only the rows "
                "that it was fitted on. Fit it with out_of_sample=True."
            )
        return self._maps.apply(self._inputs(rows), found.indices[:, 0])
