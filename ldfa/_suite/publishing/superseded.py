"""Published tables that today's code or config would no longer give."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
import yaml

from ldfa._suite.scoring.tables import PUBLISHED, read_table

FILE = f"{PUBLISHED}/superseded.yaml"


class Superseded(NamedTuple):
    note: str = ""  # printed on their figures
    targets: tuple[str, ...] = ()
    # Each method that has changed since, and its name today, if it has one.
    now_called: dict[str, str | None] | None = None


def read_superseded(root: Path) -> Superseded:
    path = root / FILE
    return Superseded(**yaml.safe_load(path.read_bytes())) if path.is_file() else Superseded()


def read_published(root: Path, target: str, unmatched: bool = True) -> pd.DataFrame:
    """A published table, with each method under the name that gives the same runs today.

    Without `unmatched`, the methods that today's config cannot give are left out.
    """
    scores, superseded = read_table(root / PUBLISHED / f"{target}.csv"), read_superseded(root)
    names = (superseded.now_called if target in superseded.targets else None) or {}
    if not unmatched:
        scores = scores[scores["method"].map(lambda name: names.get(name, name)).notna()]
    return scores.assign(method=[names.get(name) or name for name in scores["method"]])
