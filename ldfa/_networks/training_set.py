"""The neighbourhoods to train on, in batches of one size, as a trainer takes them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ldfa._compute.threads import chunks, for_each, progress_bar
from ldfa._neighbours.neighbourhoods import Neighbourhoods
from ldfa._networks.stack import Trainer, count_parameters
from ldfa._types import Array


class Batch(NamedTuple):
    group: int  # which of the arrays in `Neighbourhoods`
    rows: slice  # which rows of it
    members: Array  # those rows: (networks, points)

    @property
    def owners(self) -> Array:
        """The samples whose networks these are."""
        return self.members[:, 0]


@dataclass(frozen=True)
class TrainingSet:
    inputs: Array  # (samples, features), float32 in [0, 1]
    neighbourhoods: Neighbourhoods
    trainer: Trainer
    n_jobs: int | None = None
    verbose: bool = False

    def _batches(self, widths: tuple[int, ...]) -> Iterator[Batch]:
        for number, group in enumerate(self.neighbourhoods):
            network_bytes = 4 * (count_parameters(widths) + group.shape[1] * sum(widths))
            size = min(self.trainer.batch_bytes // network_bytes, self.trainer.batch_networks)
            for rows in chunks(len(group), size):
                yield Batch(number, rows, group[rows])

    def for_each_batch(
        self, train: Callable[[Batch], None], widths: tuple[int, ...], title: str
    ) -> None:
        """Call `train` on every batch, from a pool of threads unless the trainer brings its own."""
        batches = list(self._batches(widths))
        progress = title if self.verbose else None
        if not self.trainer.is_threaded:
            for_each(train, batches, self.n_jobs, progress)
            return
        with progress_bar(len(batches), progress) as bar:
            for batch in batches:
                train(batch)
                bar.update()
