"""Which runs the config asks for, which of them are published, and each target's files."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from ldfa._suite.fingerprints import fingerprint
from ldfa._suite.planning.config import Config, look_up, with_additions
from ldfa._suite.planning.datasets import Datasets
from ldfa._suite.planning.definitions import method_definition, metric_definition
from ldfa._suite.planning.job_sharing import assign_batches, share_out_seeds
from ldfa._suite.planning.pictures import picture_suffixes
from ldfa._suite.planning.requests import (
    asked_targets,
    judged_targets,
    left_for_the_asking,
    wants_extras,
)
from ldfa._suite.planning.reuse import Published
from ldfa._suite.planning.searches import with_search_targets
from ldfa._suite.planning.set_ups import check_option_names
from ldfa._suite.planning.studies import Cell, target_cells
from ldfa._suite.records import Record
from ldfa._suite.scoring.tables import PUBLISHED


def _before_rounding(draw: Config) -> dict[str, Any]:
    return {key: value for key, value in draw.items() if key != "rounding"}


class Plan:
    """A config's targets, their cells, and the batches that compute them.

    `requested` are the command line's rules and files, and `root` is the project's folder.
    `declared` has each target's cells, and `cells` only those whose data can be had.
    """

    def __init__(
        self, config: Config, requested: Collection[str] = (), root: Path = Path()
    ) -> None:
        config = with_search_targets(with_additions(config))
        config = {**config, "extras": wants_extras(config, requested)}
        self.config = config
        self._requested = requested
        self.is_plain = set(requested) <= {"all"}
        self.results = f"results/{config['name']}"
        self.figures = f"figures/{config['name']}"
        self.published_folder = root / PUBLISHED
        self.reuses = config["reuse"] == "published" and "verify" not in requested
        self.data = Datasets(config, self.results)
        check_option_names(config)
        for name in config["recompute"]:
            method_definition(config, name)
        for name in sorted(set(config["only"]) - {"table1"}):
            look_up(config, "targets", name)

        self.declared = {target: list(target_cells(config, target)) for target in config["targets"]}
        self.cells = {
            target: [cell for cell in cells if cell.dataset not in self.data.left_out]
            for target, cells in self.declared.items()
        }
        self.targets = [target for target, cells in self.cells.items() if cells]
        self.on_request = left_for_the_asking(config, requested)
        self.searches = [name for name in self.targets if config["targets"][name].get("is_search")]
        self.pictures = [
            name
            for name, picture in config["pictures"].items()
            if picture["dataset"] not in self.data.left_out
        ]
        named = asked_targets(config, requested)
        asked = [target for target in self.targets if target in named or target in self.searches]

        # The targets that share their jobs, as starting a job for each would take longer.
        sharing = asked if config["batch_by"] == "dataset" else []
        self.together = [target for target in sharing if target not in self.searches]

        declared = [cell for cells in self.declared.values() for cell in cells]
        self._batch_of = assign_batches(declared, self.together)
        draws = (_before_rounding(cell.run.draw) for cell in declared)
        self.draws = {self._draw_name(draw): draw for draw in draws}
        self.batches: dict[str, list[tuple[Cell, int]]] = defaultdict(list)
        for cell in chain.from_iterable(self.cells.values()):
            seeds = self.cell_seeds(cell)
            # `verify` asks for the first seed alone.
            jobs = {*self.jobs_of(cell, seeds).items(), *self.jobs_of(cell, seeds[:1]).items()}
            for seed, batch in sorted(jobs):
                self.batches[batch].append((cell, seed))
        self._reused: dict[tuple[int, int], Record | None] = {}

    @staticmethod
    def _draw_name(draw: Config) -> str:
        return f"{draw['dataset']}.{draw['features']}.{fingerprint(_before_rounding(draw))}"

    def jobs_of(self, cell: Cell, seeds: list[int]) -> dict[int, str]:
        """The batch that computes each of these seeds of a cell."""
        batch = self._batch_of[cell.target, cell.key]
        return share_out_seeds(batch, cell, seeds, alone=cell.target in self.together)

    def seeds(self, target: str) -> list[int]:
        settings = {**self.config, **self.config["targets"][target]}
        repeats = min(settings["repeats"], settings.get("max_repeats", settings["repeats"]))
        return list(range(settings["first_seed"], settings["first_seed"] + repeats))

    def cell_seeds(self, cell: Cell) -> list[int]:
        """The target's seeds, or more or fewer if the cell's study or its method says so."""
        seeds = self.seeds(cell.target)
        study = self.config["targets"][cell.target]["studies"][cell.study]
        count = len(seeds) * study.get("times_the_repeats", 1)
        most = self.config["methods"].get(cell.variant.method, {}).get("max_repeats", count)
        return list(range(seeds[0], seeds[0] + min(count, most)))

    @cached_property
    def published(self) -> Published:
        return Published(self.published_folder)

    def published_targets(self) -> list[str]:
        return [name for name in self.declared if (self.published_folder / f"{name}.csv").is_file()]

    def published_record(self, cell: Cell, seed: int) -> Record | None:
        """A published record with the cell's settings, this seed, and the data that is here."""
        records = self.published.records(cell.run, seed, cell.target)
        same_data = (record for record in records if self.data.is_source_of(record, cell.run.draw))
        return max(same_data, key=lambda record: self._covers(record, cell), default=None)

    def _covers(self, record: Record, cell: Cell) -> bool:
        """Whether a record has all that a cell shows. A time from another machine never counts."""
        metrics = {name: metric_definition(self.config, name) for name in cell.metrics}
        scored = all(
            name in record.scores
            and not metric.is_a_time
            and "function" not in self.config["metrics"].get(name, {})
            for name, metric in metrics.items()
        )
        return scored and (bool(record.points) or not self.shows_a_map(cell, record.seed))

    def reused(self, cell: Cell, seed: int) -> Record | None:
        """The published record that fills this cell, if the config reuses one."""
        if not self.reuses or cell.variant.method in self.config["recompute"]:
            return None
        if (id(cell), seed) not in self._reused:
            record = self.published_record(cell, seed)
            self._reused[id(cell), seed] = record if record and self._covers(record, cell) else None
        return self._reused[id(cell), seed]

    def to_compute(self, batch: str) -> list[tuple[list[Cell], int]]:
        """The cells and the seed of each run that a batch has to compute."""
        runs = defaultdict(list)
        for cell, seed in self.batches[batch]:
            if not self.reused(cell, seed):
                runs[cell.key, seed].append(cell)
        return [(cells, seed) for (_, seed), cells in runs.items()]

    def datasets_of(self, name: str) -> list[str]:
        """The data sets that a target or a picture asks for, whether or not they can be had."""
        if name in self.config["pictures"]:
            return [self.config["pictures"][name]["dataset"]]
        return list(dict.fromkeys(cell.dataset for cell in self.declared[name]))

    def left_out_of(self, name: str) -> list[str]:
        return [dataset for dataset in self.datasets_of(name) if dataset in self.data.left_out]

    def files_when_named(self, name: str) -> list[str]:
        """What `snakemake NAME` asks for. A set that it needs and lacks makes a job fail."""
        if name not in (*self.targets, *self.pictures):
            return list(map(self.refusal, self.left_out_of(name)))
        if name in self.pictures:
            return self.figure_files(name)
        files = self.target_files(name)
        for picture, described in self.config["pictures"].items():
            if described.get("part_of") == name and described["dataset"] not in self.config["skip"]:
                files += self.files_when_named(picture)
        if self.config["targets"][name].get("skips_missing"):
            return files
        lacking = [dataset for dataset in self.left_out_of(name) if dataset in self.data.missing]
        return [*files, *map(self.refusal, lacking)]

    def refusal(self, dataset: str) -> str:
        """A file whose job always fails, with advice on how to get this data set."""
        return f"{self.results}/sources/{dataset}.required"

    def judged_targets(self) -> list[str]:
        """The targets that a claim rests on, and that have some of their data."""
        return sorted(judged_targets(self.config, self._requested).intersection(self.targets))

    def draw_files(self, draw: Config, seed: int | str) -> list[str]:
        """The files to read a draw from. One that needs PCA has a job and a file of its own."""
        if "pca" in draw:
            return [f"{self.results}/draws/{self._draw_name(draw)}/{seed}.npz"]
        return self.data.feature_files(draw["dataset"], draw["features"])

    def has_maps(self, target: str) -> bool:
        studies = self.config["targets"][target]["studies"].values()
        return any(study["plot"] == "maps" for study in studies)

    def shows_a_map(self, cell: Cell, seed: int) -> bool:
        return self.has_maps(cell.target) and seed == self.seeds(cell.target)[0]

    def table_files(self, target: str) -> list[str]:
        """The tidy table, then any maps' points, then what is derived from the same records."""
        kinds = ["provenance.json", "summary.csv", "tex"]
        return [*self.figure_inputs(target), *(f"{self.results}/{target}.{kind}" for kind in kinds)]

    def figure_inputs(self, target: str) -> list[str]:
        kinds = ["csv", "points.csv"] if self.has_maps(target) else ["csv"]
        return [f"{self.results}/{target}.{kind}" for kind in kinds]

    def figure_files(self, name: str) -> list[str]:
        return [f"{self.figures}/{name}.pdf", f"{self.figures}/{name}.png"]

    def picture_files(self, name: str) -> list[str]:
        """The PDF and the PNG of each of a target's pictures."""
        suffixes = picture_suffixes(self.config, name) if name in self.declared else [""]
        return [file for suffix in suffixes for file in self.figure_files(name + suffix)]

    def target_files(self, target: str) -> list[str]:
        """All of a target's files. Snakemake remakes a deleted table only if it is named."""
        return [*self.picture_files(target), *self.table_files(target)]

    def job_groups(self) -> list[list[str]]:
        """The targets that share a job for their tables, and one for their figures.

        Those `together` form two groups, so that one is drawn while the other's photographs run.
        """
        groups = defaultdict(list)
        for target in self.targets:
            if target not in self.together:
                group = target
            elif self.cells[target][0].run.draw["features"] == "pixels":
                group = "together, on pixels"
            else:
                group = "together, on photographs"
            groups[group].append(target)
        return list(groups.values())


def group_name(targets: list[str]) -> str:
    return targets[0] if len(targets) == 1 else f"{targets[0]}_and_others"
