"""The words that let a figure be read alone."""

import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ldfa._suite.scoring.settings import REUSED_MARK, TUNED_MARK

_LINE_INCHES = 0.165
_SPACE = "\N{NO-BREAK SPACE}"
_HOW_TO_READ = {
    "comparison": "A dot is a random draw, and a box spans the middle half of the draws.",
    "sweep": "A dot is a random draw, and a box spans the middle half of the draws.",
    "overview": "A mark is the mean over draws, and its line spans the lowest to the highest.",
    "differences": "A dot is a random draw, and a line is the mean's 95% interval.",
}
_PURITY = "Purity is the share of samples in whose k-means cluster their class is the largest."
_DIVIDER = "The paper compares the methods above the divider, and those below are additions."


def add_heading(figure: Figure, title: str, note: str) -> None:
    width = int(10 * figure.get_figwidth())
    text = "\n".join(textwrap.fill(line, width) for line in (title, note) if line)
    figure.suptitle(text, fontweight="bold")


def add_caption(figure: Figure, caption: str) -> None:
    """Lengthen the figure, and write below all that it holds."""
    lines = textwrap.wrap(caption, int(14.6 * (figure.get_figwidth() - 0.3)))
    room = _LINE_INCHES * len(lines) + 0.12
    height = figure.get_figheight() + room
    figure.set_figheight(height)
    floor = room / height
    for legend in figure.legends:
        if legend.get_window_extent().y0 >= figure.dpi / 4:  # It is not at the bottom.
            continue
        # The layout keeps no room for a legend that is placed by hand.
        legend.set_bbox_to_anchor((0, floor, 1, 1 - floor))
        floor = (legend.get_window_extent().y1 / figure.dpi + 0.05) / height
    figure.get_layout_engine().set(rect=(0, floor, 1, 1 - floor))  # type: ignore[union-attr, call-arg]
    place = 0.15 / figure.get_figwidth(), 0.08 / height
    figure.text(*place, "\n".join(lines), size=8.8, color="0.25", va="bottom")


def caption_of(target: Mapping[str, Any], scores: pd.DataFrame) -> str:
    """The target's own caption, then what its marks, divider, scores and settings mean."""
    if "caption" not in target:
        return ""
    studies = list(target["studies"].values())
    tuned = scores[scores["tuned"] != ""]
    settings = "; ".join((tuned["method"] + ", " + tuned["tuned"]).unique())
    draws = scores.groupby("method", sort=False)["repeat"].nunique()
    usual = scores.groupby("study")["repeat"].nunique().min()
    sentences = [target["caption"]]
    if "purity" in set(scores["metric"]):
        sentences.append(_PURITY)
    sentences += [_HOW_TO_READ.get(study["plot"], "") for study in studies]
    sentences += [f"{name} ran on {count} draws." for name, count in draws[draws < usual].items()]
    if any(study["plot"] == "comparison" and study.get("additions") for study in studies):
        sentences.append(_DIVIDER)
    for name in draws.index:
        sentences += target["descriptions"][name]
    if settings:
        sentences.append(f"{TUNED_MARK}{_SPACE}Tuned by our search on other draws: {settings}.")
    if any(scores["reused"]):
        sentences.append(f"{REUSED_MARK}{_SPACE}Taken from the published scores.")
    return " ".join(dict.fromkeys(filter(None, sentences)))
