"""Setting one recomputed seed of every published setting beside its published scores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ldfa._suite.origin import origin
from ldfa._suite.publishing.agreement import SAME_SCORE, beside_published, read_tolerances
from ldfa._suite.scoring.score_tables import read_entries, score_table
from ldfa._suite.scoring.tables import read_table, write_table

VERIFIED = "verify.csv"
_NOT_RECOMPUTED = "not recomputed"


def _verified(name: str, table_job: Mapping[str, Any], job: Mapping[str, Any]) -> pd.DataFrame:
    published = read_table(Path(job["published"], f"{name}.csv"))
    published = published[(published["repeat"] == job["seed"]) & (published["metric"] != "seconds")]
    rows = published[[*SAME_SCORE, "value"]].rename(columns={"value": "published"})
    if entries := read_entries(table_job):
        both = beside_published(
            score_table(entries), published, read_tolerances(Path(job["published"]))
        )
        both["outcome"] = (both["difference"].abs() <= both["tolerance"]).map(
            {True: "within", False: "outside"}
        )
        rows = rows.merge(both.drop(columns="published"), how="left", on=SAME_SCORE)
    return rows.assign(target=name)


def read_verification(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype={"commit": str})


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
    rows = pd.concat(_verified(name, own, job) for name, own in job["tables"].items())
    measured = ["value", "published", "difference", "tolerance", "outcome"]
    rows = rows.reindex(columns=["target", *SAME_SCORE, *measured]).astype({"outcome": object})
    rows["outcome"] = rows["outcome"].where(rows["outcome"].notna(), _NOT_RECOMPUTED)
    write_table(rows.assign(**origin()), job["path"])
    return _summary(rows, job["path"])


def publish_verification(own: Path, folder: Path) -> str:
    """Replace the published rows of the targets that a run has verified, and keep the others."""
    rows, path = read_verification(own), folder / VERIFIED
    if rows["commit"].str.endswith(("dirty", "unknown")).any():
        raise SystemExit("Commit first, then verify: a published table names its commit.")
    targets = rows["target"].unique()
    earlier = read_verification(path) if path.is_file() else rows[:0]
    rows = pd.concat([earlier[~earlier["target"].isin(targets)], rows])
    write_table(rows.sort_values("target", kind="stable"), path)
    return f"Published what `verify` found in {', '.join(targets)}."
