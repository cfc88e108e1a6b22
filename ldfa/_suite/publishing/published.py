"""Rebuilding the published figures, verdicts and the manual's tables from the published tables."""

from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

from ldfa._io.files import atomic_path
from ldfa._suite.planning.config import Config, read_config
from ldfa._suite.planning.pictures import EXTENDED, target_pictures
from ldfa._suite.planning.searches import searches
from ldfa._suite.plots.claims import draw_claims
from ldfa._suite.plots.figures import draw_target
from ldfa._suite.publishing.outputs import DEVELOPMENT
from ldfa._suite.publishing.report import write_report
from ldfa._suite.publishing.results_page import Findings, refill
from ldfa._suite.publishing.search_page import Development
from ldfa._suite.publishing.verification import VERIFIED, read_verification
from ldfa._suite.scoring.provenance import read_provenance
from ldfa._suite.scoring.settings import study_methods
from ldfa._suite.scoring.tables import PUBLISHED, read_table, write_table
from ldfa._suite.scoring.verdicts import compare, verdicts

PAGES = ("docs/results.md", "docs/fast-ldfa.md", "docs/search.md")
_SEARCHING_CONFIGS = ("search", "peers-search")


def _read_development(root: Path) -> Development:
    files = sorted((root / PUBLISHED / DEVELOPMENT).glob("*.csv"))
    return Development(
        {file.stem: read_table(file) for file in files},
        {name: searches(read_config(root / "config", name)) for name in _SEARCHING_CONFIGS},
    )


def read_findings(root: Path) -> Findings:
    config = read_config(root / "config")  # so that no user's overlay changes what is published
    folder, claims = root / PUBLISHED, config["claims"]
    published = (target for target in config["targets"] if (folder / f"{target}.csv").is_file())
    tables = {target: read_table(folder / f"{target}.csv") for target in published}
    provenance = {t: read_provenance(folder / f"{t}.provenance.json") for t in tables}
    comparisons = compare(claims, tables, config["line_ups"])
    verification = read_verification(path) if (path := folder / VERIFIED).is_file() else None
    judged = verdicts(claims, comparisons)
    checks = verification, _read_development(root)
    return Findings(tables, provenance, comparisons, judged, config["targets"], *checks)


def _pictures(config: Config, name: str, scores: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """A target's pictures by name. A table that lacks the stated rivals has only the other one."""
    pictures = target_pictures(config, name)
    wanted = {m for study in pictures[""]["studies"].values() for m in study_methods(study)}
    if EXTENDED in pictures and not wanted <= set(scores["method"]):
        return {name: pictures[EXTENDED] | {"title": config["targets"][name]["title"]}}
    return {name + suffix: picture for suffix, picture in pictures.items()}


def _draw(root: Path, config: Config, name: str, scores: pd.DataFrame) -> None:
    points = root / PUBLISHED / f"{name}.points.csv"
    tables = [scores, read_table(points)] if points.is_file() else [scores]
    folder = root / "figures/published"
    folder.mkdir(parents=True, exist_ok=True)
    for stem, picture in _pictures(config, name, scores).items():
        draw_target(picture, "", tables, [folder / f"{stem}.pdf", folder / f"{stem}.png"])


def _report_job(root: Path, findings: Findings, config: Config) -> dict[str, Any]:
    """The report of a run, without the pictures that show photographs or faces."""
    folder, figures = root / PUBLISHED, root / "figures/published"
    seeds = max((record["seeds"] for record in findings.provenance.values()), key=len)
    sections = [
        {key: config["targets"][name][key] for key in ("title", "caption")}
        | {"name": name, "missing": "", "table": folder / f"{name}.csv"}
        | {
            "pictures": [
                figures / f"{stem}.png" for stem in _pictures(config, name, findings.tables[name])
            ],
            "settings": [],
        }
        for name in sorted(findings.tables, key=lambda name: name if name[:3] == "fig" else "~")
    ]
    return {
        **{"name": "stand-ins", "note": "", "repeats": len(seeds), "first_seed": seeds[0]},
        **{name: folder / f"{name}.csv" for name in ("claims", "comparisons")},
        **{"picture": figures / "claims.png", "census": "", "sections": sections},
    }


def redraw(root: Path, n_jobs: int) -> None:
    findings, config = read_findings(root), read_config(root / "config")
    write_table(findings.verdicts, root / PUBLISHED / "claims.csv")
    write_table(findings.comparisons, root / PUBLISHED / "comparisons.csv")
    for page in PAGES:
        text = refill((root / page).read_text(encoding="utf-8"), findings)
        with atomic_path(root / page) as partial:
            partial.write_text(text, encoding="utf-8")
    Parallel(n_jobs)(
        delayed(_draw)(root, config, name, scores) for name, scores in findings.tables.items()
    )
    pictures = [root / f"figures/published/claims.{suffix}" for suffix in ("pdf", "png")]
    draw_claims(findings.verdicts, findings.comparisons, "", pictures)
    write_report(
        _report_job(root, findings, config), root / PUBLISHED / "report.html", compact=True
    )
