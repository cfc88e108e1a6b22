"""Rebuilding the published figures, verdicts and the manual's tables from the published tables."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from ldfa._io.files import atomic_path
from ldfa._suite.planning.config import Config, read_config
from ldfa._suite.planning.job_settings import choices_figure_job
from ldfa._suite.planning.pictures import target_pictures
from ldfa._suite.planning.set_ups import set_ups_by_claim
from ldfa._suite.plots.choices import draw_choices
from ldfa._suite.plots.figures import draw_target
from ldfa._suite.publishing.outputs import DEVELOPMENT
from ldfa._suite.publishing.picture_store import published_picture
from ldfa._suite.publishing.report import write_report
from ldfa._suite.publishing.results_page import Findings, refill
from ldfa._suite.publishing.search_page import Development
from ldfa._suite.publishing.verification import VERIFIED, current_verification
from ldfa._suite.scoring.provenance import read_provenance
from ldfa._suite.scoring.settings import study_methods
from ldfa._suite.scoring.summary import at_chance
from ldfa._suite.scoring.tables import PUBLISHED, read_table, write_table
from ldfa._suite.scoring.verdicts import Judgement, judge
from ldfa._suite.sittings import RUN_RECORD

_FIGURES = "figures/published"
_NOT_PUBLISHED = "It shows a data set's own images, so it is not published. A run draws it for you."


def _published_config(root: Path) -> Config:
    """The config of the published results, read afresh so that no user's overlay changes it."""
    return read_config(root / "config", "stand-ins") | {"extras": True}


def _read_development(root: Path) -> Development:
    files = sorted((root / PUBLISHED / DEVELOPMENT).glob("*.csv"))
    return {file.stem: read_table(file) for file in files}


def read_findings(root: Path) -> Findings:
    config, folder = _published_config(root), root / PUBLISHED
    published = (target for target in config["targets"] if (folder / f"{target}.csv").is_file())
    tables = {target: read_table(folder / f"{target}.csv") for target in published}
    whole_run = folder / RUN_RECORD
    return Findings(
        tables,
        {target: read_provenance(folder / f"{target}.provenance.json") for target in tables},
        judge(config["claims"], tables, set_ups_by_claim(config)),
        config["targets"],
        current_verification(folder),
        _read_development(root),
        json.loads(whole_run.read_text()) if whole_run.is_file() else None,
    )


def _pictures(config: Config, name: str, scores: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """By name, those of a target's pictures whose methods are all published."""
    return {
        name + suffix: picture
        for suffix, picture in target_pictures(config, name).items()
        if all(
            set(study_methods(study)) <= set(scores["method"])
            for study in picture["studies"].values()
        )
    }


def redraw_target(root: Path, name: str) -> None:
    """Draw a target's published pictures from its published tables."""
    paths = [root / PUBLISHED / f"{name}.{kind}" for kind in ("csv", "points.csv")]
    tables = [read_table(path) for path in paths if path.is_file()]
    for stem, picture in _pictures(_published_config(root), name, tables[0]).items():
        with published_picture(root / _FIGURES, stem) as files:
            draw_target(picture, "", tables, files)


def _report_job(root: Path, findings: Findings, config: Config) -> dict[str, Any]:
    """The report of a run, without the pictures that show photographs or faces."""
    folder, figures = root / PUBLISHED, root / _FIGURES
    sections = []
    for name, described in (config["targets"] | config["pictures"]).items():
        section = {key: described[key] for key in ("title", "caption")}
        section |= {"name": name, "settings": [], "missing": "", "pictures": [], "table": ""}
        if name in config["pictures"]:
            sections.append(section | {"missing": _NOT_PUBLISHED})
        elif name in findings.tables:
            stems = _pictures(config, name, findings.tables[name])
            pictures = [figures / f"{stem}.png" for stem in stems]
            sections.append(section | {"pictures": pictures, "table": folder / f"{name}.csv"})
    return {
        **{key: config[key] for key in ("name", "note", "extras", "repeats", "first_seed")},
        "judgement": [folder / f"{name}.csv" for name in Judgement._fields],
        "picture": figures / "choices.png",
        "census": folder / "table1.csv",
        "sections": sections,
    }


def redraw_findings(root: Path) -> None:
    """Write all that follows from the published tables together. The figures must be drawn."""
    findings, config = read_findings(root), _published_config(root)
    for name, table in findings.judged._asdict().items():
        write_table(table, root / PUBLISHED / f"{name}.csv")
    write_table(at_chance(findings.tables), root / PUBLISHED / "at_chance.csv")
    if findings.verification is not None:
        write_table(findings.verification, root / PUBLISHED / VERIFIED)
    for page in sorted(root.glob("docs/**/*.md")):
        text = refill(page.read_text(encoding="utf-8"), findings)
        with atomic_path(page) as partial:
            partial.write_text(text, encoding="utf-8")
    claims, set_ups, _ = findings.judged
    with published_picture(root / _FIGURES, "choices") as files:
        draw_choices(claims, set_ups, choices_figure_job(config), files)
    write_report(_report_job(root, findings, config), root / PUBLISHED / "report.html", linked=True)
