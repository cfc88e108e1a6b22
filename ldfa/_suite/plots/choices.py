"""The specification curve: a claim's effect in each set-up, in order, above the options behind it.

See Simonsohn, Simmons and Nelson, "Specification curve analysis", Nature Human Behaviour 4, 2020.
"""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from ldfa._io.files import PathLike
from ldfa._io.plotting import house_style, save_figure
from ldfa._suite.colours import CLEAR_OUTCOMES
from ldfa._suite.plots.captions import add_heading
from ldfa._suite.scoring.conclusions import UNTESTED
from ldfa._suite.scoring.conditions import MAIN

_COLOURS = {
    "holds": CLEAR_OUTCOMES["holds"],
    "holds in part": "#7fbf7b",
    "unclear": "#8c8c8c",
    "negligible": "#4d4d4d",
    "fails": CLEAR_OUTCOMES["reversed"],
}
_OPTION_COLOUR = "#1a5a96"
_WIDTH, _CURVE_HEIGHT, _OPTION_HEIGHT, _TITLE_HEIGHT = 13, 1.5, 0.19, 0.7  # inches
_ACROSS = 2
_HOW_TO_READ = (
    "A column is a set-up: one way to settle all that the paper leaves open. The blue dots show "
    "its choices, and our main set-up is ringed.",
    "Above them is the result in percentage points: the median over data sets and scores, with a "
    "line over their range. Above zero is in the claim's favour.",
    "A claim fails where more of its cases clearly go against it than clearly hold, so one that is "
    "close in most can fail with a median above zero.",
    "A bold figure is how far an option moves that median, on average, with the other choices "
    "held the same.",
    "The set-ups are not a sample of anything, so a share of them is not a probability.",
)


def option_effect(set_ups: pd.DataFrame, choices: Sequence[str], choice: str, option: str) -> float:
    """The mean change that an option makes to set-ups that have the main one in its place."""
    main = set_ups.loc[set_ups["set_up"] == MAIN, choice].iloc[0]
    others = set_ups[[name for name in choices if name != choice]].agg("+".join, axis=1)
    medians = set_ups.assign(others=others).pivot_table("median", "others", choice)
    return float((medians[option] - medians[main]).mean())


def _options(set_ups: pd.DataFrame, choices: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each choice and option that sets some of these set-ups apart, in the config's order."""
    return [
        (name, option)
        for name, choice in choices.items()
        if name in set_ups and set_ups[name].nunique() > 1
        for option in choice["options"]
        if option in set(set_ups[name])
    ]


def _draw_curve(axes: Axes, set_ups: pd.DataFrame, label: str) -> None:
    places, colours = np.arange(len(set_ups)), list(set_ups["conclusion"].map(_COLOURS))
    axes.axhline(0, color="0.15", linewidth=1)
    axes.vlines(places, set_ups["lowest"], set_ups["highest"], colors=colours, alpha=0.35)
    axes.scatter(places, set_ups["median"], s=24, c=colours, zorder=3)
    is_main = set_ups["set_up"] == MAIN
    ring: Any = {"s": 110, "facecolors": "none", "edgecolors": "0.1", "zorder": 4}
    axes.scatter(places[is_main], set_ups["median"][is_main], **ring)
    axes.set_ylabel(label)
    axes.yaxis.set_major_formatter(lambda points, _: f"{points:+g}" if points else "0")
    axes.yaxis.set_label_coords(-0.13, 0.5)
    axes.grid(axis="y", color="0.92")


def _draw_options(axes: Axes, set_ups: pd.DataFrame, choices: Mapping[str, Any]) -> None:
    options = _options(set_ups, choices)
    varied = list(dict.fromkeys(choice for choice, _ in options))
    main = set_ups[set_ups["set_up"] == MAIN]
    for row, (choice, option) in enumerate(options):
        if varied.index(choice) % 2 == 0:
            axes.axhspan(row - 0.5, row + 0.5, color="0.94", linewidth=0, zorder=0)
        places = np.flatnonzero(set_ups[choice] == option)
        axes.scatter(places, np.full(len(places), row), s=18, color=_OPTION_COLOUR, linewidths=0)
        if main.empty or option == main[choice].iloc[0]:
            continue
        effect = option_effect(set_ups, varied, choice, option)
        if np.isfinite(effect):  # It is not, if no two set-ups that were run differ in this alone.
            edge = axes.get_yaxis_transform()
            axes.text(1.01, row, f"{effect:+z.1f}", transform=edge, va="center", fontweight="bold")
    names = [choices[choice]["options"][option]["in_words"] for choice, option in options]
    axes.set_yticks(range(len(options)), names)
    axes.set_ylim(max(len(options), 1) - 0.5, -0.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _draw_claim(
    panel: SubFigure, claim: Mapping[str, Any], set_ups: pd.DataFrame, job: Mapping[str, Any]
) -> None:
    """`set_ups` are the claim's, and those without results are only counted."""
    tested = set_ups[set_ups["conclusion"] != UNTESTED]
    tested = tested.astype(dict.fromkeys(("median", "lowest", "highest"), float))
    tested = tested.sort_values(["median", "hold"], kind="stable")
    remarks = [claim["claim"], *(["on stand-ins"] if claim["stand_ins"] else [])]
    if len(tested) < len(set_ups):
        remarks.append(f"{len(set_ups) - len(tested)} of {len(set_ups)} set-ups not run")
    title = textwrap.fill(f"{claim['statement']} ({', '.join(remarks)})", 72)
    panel.suptitle(title, x=0.02, ha="left", fontweight="bold", size=9.6)
    if tested.empty:
        return
    heights = [_CURVE_HEIGHT, _OPTION_HEIGHT * max(len(_options(tested, job["choices"])), 1)]
    curve, options = panel.subplots(2, 1, sharex=True, height_ratios=heights)
    _draw_curve(curve, tested, job["label"])
    _draw_options(options, tested, job["choices"])
    options.set(xticks=[], xlim=(-0.7, len(tested) - 0.3))


def _draw_key(panel: SubFigure, conclusions: pd.Series) -> None:
    shown = [name for name in _COLOURS if name in {*conclusions, "holds", "unclear", "fails"}]
    handles = [Line2D([], [], color=_COLOURS[name], marker="o", linestyle="") for name in shown]
    panel.suptitle("How to read this", x=0.08, ha="left", fontweight="bold", size=9.6)
    place: Any = {"loc": "upper left", "bbox_to_anchor": (0.06, 0.92), "frameon": False}
    panel.legend(handles, shown, ncols=len(shown), **place)
    text = "\n\n".join(textwrap.fill(paragraph, 80) for paragraph in _HOW_TO_READ)
    panel.text(0.08, 0.78, text, va="top", color="0.25")


def draw_choices(
    claims: pd.DataFrame, set_ups: pd.DataFrame, job: Mapping[str, Any], paths: Sequence[PathLike]
) -> None:
    """Draw the job's `claims`, with those on the paper's own data first."""
    shown = claims[claims["claim"].isin(job["claims"])].to_dict("records")
    shown.sort(key=lambda claim: bool(claim["stand_ins"]))
    set_ups = set_ups[set_ups["claim"].isin(job["claims"])]
    rows = len(shown) // _ACROSS + 1  # The key takes a panel too.
    most_options = max(
        len(_options(group, job["choices"])) for _, group in set_ups.groupby("claim")
    )
    row_height = _TITLE_HEIGHT + _CURVE_HEIGHT + _OPTION_HEIGHT * most_options
    with house_style():
        figure = Figure(figsize=(_WIDTH, 0.6 + rows * row_height))
        panels = figure.subfigures(rows, _ACROSS, squeeze=False, wspace=0.03, hspace=0.03)
        for panel, claim in zip(panels.flat, shown, strict=False):
            _draw_claim(panel, claim, set_ups[set_ups["claim"] == claim["claim"]], job)
        _draw_key(panels.flat[len(shown)], set_ups["conclusion"])
        add_heading(figure, "Which of the open choices matter?", job["note"])
        save_figure(figure, paths)
