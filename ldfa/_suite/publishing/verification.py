"""Setting one recomputed seed of every published setting beside its published scores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldfa._suite.origin import origin
from ldfa._suite.publishing.agreement import SAME_SCORE, read_tolerances, tolerances_of
from ldfa._suite.scoring.score_tables import read_entries, score_table
from ldfa._suite.scoring.tables import read_table, write_table

VERIFIED = "verify.csv"
_NOT_RECOMPUTED = "not recomputed"
_RECOMPUTED = [*SAME_SCORE, "value", "commit", "processor"]
_CHECK = ["value", "published", "difference", "tolerance", "outcome"]
_COLUMNS = ["target", *SAME_SCORE, *_CHECK, "commit", "processor"]


def _checked(target: str, seed: int, recomputed: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """A row for each published score of this seed, with any recomputed one beside it."""
    published = read_table(folder / f"{target}.csv")
    published = published[(published["repeat"] == seed) & (published["metric"] != "seconds")]
    rows = published[SAME_SCORE].assign(
        published=published["value"], tolerance=tolerances_of(published, read_tolerances(folder))
    )
    rows = rows.merge(recomputed[_RECOMPUTED], how="left", on=SAME_SCORE)
    difference = (rows["value"].astype(float) - rows["published"]).round(6)
    cases = [difference.isna(), difference.abs() <= rows["tolerance"]]
    outcome = np.select(cases, [_NOT_RECOMPUTED, "within"], "outside")
    return rows.assign(target=target, difference=difference, outcome=outcome)[_COLUMNS]


def read_verification(path: Path) -> pd.DataFrame:
    text = dict.fromkeys(("setting", "commit", "processor"), str)
    rows = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=text)
    return rows.fillna(dict.fromkeys(text, ""))


def _summary(rows: pd.DataFrame, path: str) -> str:
    outcomes = rows["outcome"].value_counts()
    outside = rows[rows["outcome"] == "outside"]
    places = (outside["method"] + " in " + outside["target"]).unique()
    said = f"{len(outside)} of {len(rows) - outcomes.get(_NOT_RECOMPUTED, 0)} recomputed scores"
    said += " are outside their tolerance" + (f": {', '.join(places)}." if len(places) else ".")
    if _NOT_RECOMPUTED in outcomes:
        said += f" {outcomes[_NOT_RECOMPUTED]} more were published with other data or settings."
    return f"{said} See {path}."


def verify(job: Mapping[str, Any]) -> str:
    """Write `verify.csv`, which has a row for each published score, and return a line on it."""
    tables = []
    for target, table_job in job["tables"].items():
        entries = read_entries(table_job)
        scores = score_table(entries) if entries else pd.DataFrame(columns=[*SAME_SCORE, "value"])
        recomputed = scores.assign(**origin())
        tables.append(_checked(target, table_job["seed"], recomputed, Path(job["published"])))
    rows = pd.concat(tables)
    write_table(rows, job["path"])
    return _summary(rows, job["path"])


def publish_verification(verified: Path, folder: Path) -> str:
    """Replace the published rows of the targets that a run has verified, and keep the others."""
    rows = read_verification(verified)
    path = folder / VERIFIED
    if rows["commit"].str.endswith(("dirty", "unknown")).any():
        raise SystemExit("Commit first, then verify: a published table names its commit.")
    targets = rows["target"].unique()
    earlier = read_verification(path) if path.is_file() else rows[:0]
    rows = pd.concat([earlier[~earlier["target"].isin(targets)], rows])
    write_table(rows.sort_values("target", kind="stable"), path)
    return f"Published what `verify` found in {', '.join(targets)}."


def current_verification(folder: Path) -> pd.DataFrame | None:
    """The published recomputations, set beside the scores and tolerances that are published now."""
    if not (folder / VERIFIED).is_file():
        return None
    by_target = read_verification(folder / VERIFIED).groupby("target", sort=False)
    tables = (_checked(str(name), rows["repeat"].min(), rows, folder) for name, rows in by_target)
    return pd.concat(tables, ignore_index=True)
