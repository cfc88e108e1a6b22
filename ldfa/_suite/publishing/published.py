"""Rebuilding the published figures, verdicts and the manual's tables from the published tables."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

from ldfa._io.files import atomic_path
from ldfa._suite.planning.config import read_config
from ldfa._suite.plots.claims import draw_claims
from ldfa._suite.plots.figures import draw_target
from ldfa._suite.publishing.report import write_report
from ldfa._suite.publishing.results_page import Findings, refill
from ldfa._suite.scoring.tables import PUBLISHED, read_table, write_table
from ldfa._suite.scoring.verdicts import compare, verdicts

PAGES = ("docs/results.md", "docs/fast-ldfa.md")


def read_findings(root: Path) -> Findings:
    config = read_config(root / "config")  # so that no user's overlay changes what is published
    folder, claims = root / PUBLISHED, config["claims"]
    published = (target for target in config["targets"] if (folder / f"{target}.csv").is_file())
    tables = {target: read_table(folder / f"{target}.csv") for target in published}
    provenance = {t: json.loads((folder / f"{t}.provenance.json").read_text()) for t in tables}
    comparisons = compare(claims, tables)
    return Findings(tables, provenance, comparisons, verdicts(claims, comparisons))


def _draw(root: Path, name: str, target: dict[str, Any], scores: pd.DataFrame) -> None:
    points = root / PUBLISHED / f"{name}.points.csv"
    tables = [scores, read_table(points)] if points.is_file() else [scores]
    folder = root / "figures/published"
    folder.mkdir(parents=True, exist_ok=True)
    draw_target(target, "", tables, [folder / f"{name}.pdf", folder / f"{name}.png"])


def _report_job(root: Path, findings: Findings, targets: dict[str, Any]) -> dict[str, Any]:
    """The report of a run, without the pictures that show photographs or faces."""
    folder, figures = root / PUBLISHED, root / "figures/published"
    seeds = max((record["seeds"] for record in findings.provenance.values()), key=len)
    sections = [
        {key: targets[name][key] for key in ("title", "caption")}
        | {"name": name, "missing": "", "table": folder / f"{name}.csv"}
        | {"pictures": [figures / f"{name}.png"], "settings": []}
        for name in sorted(findings.tables, key=lambda name: name if name[:3] == "fig" else "~")
    ]
    return {
        **{"name": "stand-ins", "note": "", "repeats": len(seeds), "first_seed": seeds[0]},
        **{name: folder / f"{name}.csv" for name in ("claims", "comparisons")},
        **{"picture": figures / "claims.png", "census": "", "sections": sections},
    }


def redraw(root: Path, n_jobs: int) -> None:
    findings, targets = read_findings(root), read_config(root / "config")["targets"]
    write_table(findings.verdicts, root / PUBLISHED / "claims.csv")
    write_table(findings.comparisons, root / PUBLISHED / "comparisons.csv")
    for page in PAGES:
        text = refill((root / page).read_text(encoding="utf-8"), findings)
        with atomic_path(root / page) as partial:
            partial.write_text(text, encoding="utf-8")
    Parallel(n_jobs)(
        delayed(_draw)(root, name, targets[name], scores)
        for name, scores in findings.tables.items()
    )
    pictures = [root / f"figures/published/claims.{suffix}" for suffix in ("pdf", "png")]
    draw_claims(findings.verdicts, findings.comparisons, "", pictures)
    write_report(
        _report_job(root, findings, targets), root / PUBLISHED / "report.html", compact=True
    )
