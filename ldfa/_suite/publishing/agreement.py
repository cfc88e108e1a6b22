"""How a run's scores compare with the published ones."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from ldfa._suite.scoring.tables import read_table, write_table

LEAST_TOLERANCE = 0.01
SPREADS = 3 * 2**0.5  # three standard deviations of the difference between two computations
SAME_SCORE = ["study", "dataset", "source", "method", "setting", "repeat", "metric"]
_KINDS_OF_SCORE = ["metric", "method", "dimensions"]


def read_tolerances(folder: Path) -> dict[tuple[str, ...], float]:
    """How far a score may move, from its largest spread on any draw when only rounding changes.

    The keys are a metric, a method and a width, and each beginning of those.
    """
    tolerances: dict[tuple[str, ...], float] = {(): LEAST_TOLERANCE}
    path = folder / "rounding.csv"
    if path.is_file():
        one_draw = [*_KINDS_OF_SCORE, "study", "dataset", "repeat"]
        spreads = read_table(path).groupby(one_draw)["value"].std()
        for place, allowed in (SPREADS * spreads).round(3).items():
            for key in (place[:length] for length in range(len(_KINDS_OF_SCORE) + 1)):
                tolerances[key] = max(tolerances.get(key, LEAST_TOLERANCE), allowed)
    return tolerances


def tolerances_of(scores: pd.DataFrame, tolerances: Mapping[tuple[str, ...], float]) -> list[float]:
    """Each score's tolerance: that of its own kind, or else the widest among the kinds like it."""

    def tolerance(kind: tuple[str, ...]) -> float:
        return tolerances[kind] if kind in tolerances else tolerance(kind[:-1])

    return list(map(tolerance, scores[_KINDS_OF_SCORE].itertuples(index=False, name=None)))


def beside_published(
    scores: pd.DataFrame, published: pd.DataFrame, tolerances: Mapping[tuple[str, ...], float]
) -> pd.DataFrame:
    """The scores that both have for the same data and seed, but for times and reused ones."""
    scores = scores[(scores["metric"] != "seconds") & (scores["reused"] == "")]
    allowed = tolerances_of(scores, tolerances)
    theirs = published[[*SAME_SCORE, "value"]].rename(columns={"value": "published"})
    both = scores[[*SAME_SCORE, "value"]].assign(tolerance=allowed).merge(theirs, on=SAME_SCORE)
    return both.assign(difference=(both["value"] - both["published"]).round(6))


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
    ours, theirs = (json.loads(path.read_text())["data"] for path in paths)
    differing = ", ".join(name for name in datasets if ours.get(name) != theirs.get(name))
    if not differing:
        return ""
    return f"\n    The checksums of {differing} differ, so it is other data or is packed otherwise."


def compare_with_published(results: Path, published: Path, targets: Iterable[str]) -> str:
    """Write the scores side by side into the run's folder, and return a few lines on them."""
    scored = [target for target in targets if (results / f"{target}.csv").is_file()]
    if not scored:
        return ""
    tolerances = read_tolerances(published)
    found: dict[str, pd.DataFrame] = {}
    for target in scored:
        ours, theirs = results / f"{target}.csv", published / f"{target}.csv"
        if theirs.is_file():
            both = beside_published(read_table(ours), read_table(theirs), tolerances)
            if len(both):
                found[target] = both
    path = results / "against-published.csv"
    if not found:
        path.unlink(missing_ok=True)
        return "No published score has the data and settings of one that this run computed."
    write_table(pd.concat(found, names=["target"]).reset_index("target"), path)
    folders = results, published
    lines = [
        _summary(target, both) + _other_data(target, both["dataset"].unique(), folders)
        for target, both in found.items()
    ]
    return "\n".join([f"Against the published scores ({path}):", *lines])
