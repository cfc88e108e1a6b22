"""Which runs share a job, and in what order."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from ldfa._ldfa import AFTER_TRAINING
from ldfa._suite.fingerprints import fingerprint
from ldfa._suite.methods import all_parameters, is_kind_of
from ldfa._suite.planning.studies import Cell
from ldfa._suite.records import Run

_WIDTHS = ("hidden_layers", "n_components")
_LONGEST_NAME = 100
_SEEDS_A_JOB = 5


def training_of(run: Run) -> tuple[str, tuple[int, ...]]:
    """What a run's networks depend on: all else as a fingerprint, and the widths of the layers."""
    if not is_kind_of(run.estimator, "LDFA"):
        return fingerprint(vars(run)), ()
    parameters = all_parameters(run)
    left_out = (*AFTER_TRAINING, *_WIDTHS)
    rest = {name: value for name, value in parameters.items() if name not in left_out}
    widths = (*parameters.get("hidden_layers", ()), parameters.get("n_components", 2))
    return fingerprint([run.draw, run.fits_test_rows, rest]), widths


def shared_beginnings(runs: Iterable[Run]) -> list[list[int]]:
    """The first layers that several stacks have in common, and so can pre-train once."""
    users = Counter(
        (rest, widths[:depth])
        for rest, widths in {training_of(run) for run in runs}
        for depth in range(1, len(widths) + 1)
    )
    return sorted(map(list, {widths for (_, widths), count in users.items() if count > 1}))


def _folder(targets: Iterable[str]) -> str:
    name = "+".join(sorted(set(targets)))
    return name if len(name) <= _LONGEST_NAME else fingerprint(name)


def is_long(cell: Cell) -> bool:
    """Whether one seed may be work enough for a job: a sweep of LDFA's."""
    return bool(cell.setting) and is_kind_of(cell.run.estimator, "LDFA")


def assign_batches(cells: Iterable[Cell], together: Collection[str]) -> dict[tuple[str, str], str]:
    """Each run's batch, by the target that needs it and the run's key.

    A batch holds a target's runs of one method, and of any other that shares its networks. Long
    runs have one for each data set. The targets in `together` share one for each data set.
    """
    batches: dict[tuple[str, str], str] = {}
    by_training: dict[tuple, str] = {}
    for cell in cells:
        if cell.target in together and not cell.run.searched_as:
            batch = f"{_folder(together)}/{cell.dataset}"
        else:
            method = re.sub(r"[^a-z0-9]+", "-", cell.method.lower()).strip("-") or "method"
            batch = f"{cell.target}/{method}"
            if is_long(cell):
                batch += f".{cell.dataset}"
            batch = by_training.setdefault((cell.target, training_of(cell.run)), batch)
        batches[cell.target, cell.key] = batch
    return batches


def share_out_seeds(batch: str, cell: Cell, seeds: Sequence[int], alone: bool) -> dict[int, str]:
    """The job for each of a cell's seeds. Short runs share one, as imports would outlast them."""
    count = 1 if alone or is_long(cell) else _SEEDS_A_JOB
    jobs: dict[int, str] = {}
    for start in range(0, len(seeds), count):
        shared = seeds[start : start + count]
        span = f"{shared[0]}-{shared[-1]}" if len(shared) > 1 else shared[0]
        jobs |= dict.fromkeys(shared, f"{batch}/{span}")
    return jobs
