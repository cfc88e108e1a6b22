"""How a run's scores compare with the published ones."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ldfa._suite.scoring.tables import PUBLISHED, read_table, write_table

LEAST_TOLERANCE = 0.01
SPREADS = 3 * 2**0.5  # three standard deviations of the difference between two repeats
_REPEATED_IN = dict.fromkeys(("fig09", "fig10", "fig11", "fig12"), "fig13")
_SAME_RUN = ["study", "dataset", "source", "method", "setting", "metric"]
_SAME_SCORE = [*_SAME_RUN[:-1], "repeat", "metric"]


def tolerances(published: pd.DataFrame) -> pd.Series:
    """For each run, a multiple of its spread over the repeats, to which rounding can grow."""
    spreads = published.groupby(_SAME_RUN)["value"].std().fillna(0)
    return (SPREADS * spreads).clip(LEAST_TOLERANCE).round(3).rename("tolerance")


def beside_published(
    own: pd.DataFrame, published: pd.DataFrame, allowed: pd.Series
) -> pd.DataFrame:
    """The scores that both tables have, for the same data and seed. Times are not compared."""
    theirs = published[[*_SAME_SCORE, "value"]].rename(columns={"value": "published"})
    both = own.loc[own["metric"] != "seconds", [*_SAME_SCORE, "value"]].merge(
        theirs, on=_SAME_SCORE
    )
    both["difference"] = (both["value"] - both["published"]).round(6)
    return both.join(allowed, on=_SAME_RUN).fillna({"tolerance": LEAST_TOLERANCE})


def _summary(target: str, both: pd.DataFrame) -> str:
    sizes = both["difference"].abs() / both["tolerance"]
    line = f"  {target}: {(sizes <= 1).sum()} of {len(both)} scores within their tolerance"
    if not sizes.any():
        return f"{line}, all equal"
    worst = both.loc[sizes.idxmax()]
    place = f"{worst['method']} on {worst['source']}, seed {worst['repeat']}"
    gap = f"{worst['difference']:+.3f}, where {worst['tolerance']:.3f} is allowed"
    return f"{line}; the furthest is {gap} ({place})"


def _other_data(target: str, datasets: Iterable[str], folders: Iterable[Path]) -> str:
    """A remark on the data sets whose files are not those behind the published scores."""
    paths = [folder / f"{target}.provenance.json" for folder in folders]
    if not all(path.is_file() for path in paths):
        return ""
    own, theirs = (json.loads(path.read_text())["data"] for path in paths)
    differing = ", ".join(name for name in datasets if own.get(name) != theirs.get(name))
    remark = f"\n    The checksums of {differing} differ: other data, or the same packed anew."
    return remark if differing else ""


def compare_with_published(results: Path, targets: Iterable[str], root: Path) -> str:
    """Write the scores side by side into the run's folder, and return a few lines on them."""
    found: dict[str, pd.DataFrame] = {}
    path = results / "against-published.csv"
    scored = [own for target in targets if (own := results / f"{target}.csv").is_file()]
    for own in scored:
        published = root / PUBLISHED / own.name
        if published.is_file():
            theirs = repeated = read_table(published)
            if theirs["repeat"].nunique() == 1:  # a figure of maps is the first draw of another
                repeated = read_table(published.with_stem(_REPEATED_IN.get(own.stem, own.stem)))
            both = beside_published(read_table(own), theirs, tolerances(repeated))
            found |= {own.stem: both} if len(both) else {}
    if not found:
        path.unlink(missing_ok=True)
        return "No published score is for this run's targets, data and seeds." if scored else ""
    write_table(pd.concat(found, names=["target"]).reset_index("target"), path)
    folders = results, root / PUBLISHED
    lines = [
        _summary(target, both) + _other_data(target, both["dataset"].unique(), folders)
        for target, both in found.items()
    ]
    return "\n".join([f"Against the published scores ({path}):", *lines])
