"""Writing a target's tables and their provenance, from the records of its runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ldfa._io.files import atomic_path
from ldfa._io.spreadsheets import inert
from ldfa._suite.data.receipts import read_checksums
from ldfa._suite.origin import origin
from ldfa._suite.publishing.latex import latex_tables
from ldfa._suite.scoring.provenance import write_provenance
from ldfa._suite.scoring.score_tables import Entry, points_table, read_entries, score_table
from ldfa._suite.scoring.summary import summary_table
from ldfa._suite.scoring.tables import write_table

FIRST_DEVELOPMENT_SEED = 1000
DEVELOPMENT = "development"


def _checked_entries(job: Mapping[str, Any]) -> list[Entry]:
    """The job's records, unless scores were reused for a download that proved to be other data."""
    entries = read_entries(job)
    reused = {place["dataset"]: record.data for place, _, record in entries if record.maker.reused}
    for dataset in reused.keys() & job["receipts"].keys():
        if read_checksums(job["receipts"][dataset]).keys() != reused[dataset].checksums.keys():
            raise SystemExit(
                f"The files of {dataset} are not those behind the published scores. "
                "Repeat the command, and its scores will be computed."
            )
    return entries


def _write_scores(job: Mapping[str, Any], entries: Sequence[Entry], stem: str | Path) -> None:
    """The tidy table, its provenance and any maps' points, in files named after `stem`."""
    write_table(score_table(entries), f"{stem}.csv")
    write_provenance(entries, f"{stem}.provenance.json")
    if job["has_maps"]:
        write_table(points_table(entries), f"{stem}.points.csv")


def write_tables(job: Mapping[str, Any]) -> None:
    """Write one target's scores, their provenance, and their summary as CSV and LaTeX."""
    entries = _checked_entries(job)
    _write_scores(job, entries, job["stem"])
    summary = summary_table(score_table(entries), job["lower_is_better"])
    cells = summary.map(lambda cell: inert(cell) if isinstance(cell, str) else cell)
    write_table(cells, f"{job['stem']}.summary.csv")
    with atomic_path(f"{job['stem']}.tex") as partial:
        partial.write_text(latex_tables(job["title"], summary), encoding="utf-8")


def publish(target: str, job: Mapping[str, Any], folder: Path) -> str:
    """Replace a published table, and say how many of its runs are new.

    Reused rows keep what made them. Tables of development draws have a folder of their own.
    """
    if origin()["commit"].endswith(("dirty", "unknown")):
        raise SystemExit("Commit first: a published table names the commit that made it.")
    entries = _checked_entries(job)
    kept = sum(entry.record.maker.reused for entry in entries)
    for entry in entries:
        entry.record.maker = replace(entry.record.maker, reused=False)
    if min(entry.record.seed for entry in entries) >= FIRST_DEVELOPMENT_SEED:
        folder = folder / DEVELOPMENT
        folder.mkdir(exist_ok=True)
    _write_scores(job, entries, folder / target)
    return f"Published {target}: {len(entries) - kept} runs computed, and {kept} kept."
