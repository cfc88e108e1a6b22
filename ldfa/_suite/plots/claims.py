"""All the claims in one column: every comparison's effect and interval, in the main set-up."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ldfa._io.files import PathLike
from ldfa._io.plotting import house_style, save_figure
from ldfa._suite.colours import CLEAR_OUTCOMES
from ldfa._suite.plots.captions import add_caption, add_heading
from ldfa._suite.scoring.set_ups import MAIN
from ldfa._suite.scoring.wording import Claim, conclusion_in_words

_OUTCOMES = {name: CLEAR_OUTCOMES.get(name, "#999999") for name in ("holds", "unclear", "reversed")}
_CONCLUSIONS = dict.fromkeys(("holds", "holds in part"), _OUTCOMES["holds"])
_CONCLUSIONS["fails"] = _OUTCOMES["reversed"]
_CAPTION = (
    "Each line is one comparison that a claim makes: the mean difference between two scores, with "
    "its 95% interval. It holds to the right of the claim's margin, which is zero unless a blue "
    "tick marks it. Colours are after Holm's correction. A claim that LDFA is best is counted by "
    "panel, where one rival reverses it. A point is a percentage point of a score."
)


def _draw_comparisons(axes: Axes, place: int, own: pd.DataFrame) -> None:
    own = own[own["corrected"].isin(_OUTCOMES)].sort_values("difference")
    columns = ["low", "difference", "high", "margin"]
    low, middle, high, margins = 100 * own[columns].astype(float).to_numpy().T
    reach = min(0.38, 0.05 * len(own))
    heights, size = place + np.linspace(reach, -reach, len(own)), 9 if len(own) < 20 else 2
    colours = list(own["corrected"].map(_OUTCOMES))
    axes.hlines(heights, low, high, colors=colours, linewidth=size**0.5 / 3)
    axes.scatter(middle, heights, s=size, c=colours, linewidths=0)
    axes.vlines(list(set(margins) - {0}), place - 0.42, place + 0.42, color="#1a5a96", linewidth=1)


def _write_conclusion(axes: Axes, place: int, claim: Claim) -> None:
    said = conclusion_in_words(claim).replace("; ", ";\n")
    colour, edge = _CONCLUSIONS.get(claim["conclusion"], "0.4"), axes.get_yaxis_transform()
    axes.text(1.02, place, said, color=colour, transform=edge, va="center", size=8.8)


def draw_claims(
    claims: pd.DataFrame, comparisons: pd.DataFrame, note: str, paths: Sequence[PathLike]
) -> None:
    rows, main = claims.to_dict("records"), comparisons[comparisons["set_up"] == MAIN]
    with house_style():
        figure = Figure(figsize=(10, 1.6 + 0.52 * len(rows)))
        axes = figure.add_subplot()
        for place, claim in enumerate(rows):
            _draw_comparisons(axes, place, main[main["claim"] == claim["claim"]])
            _write_conclusion(axes, place, claim)
            axes.axhspan(place - 0.46, place + 0.46, color="0.965", zorder=0)
        axes.axvline(0, color="0.2", linewidth=0.8)
        names = (textwrap.fill(f"{claim['statement']} ({claim['claim']})", 52) for claim in rows)
        axes.set_yticks(range(len(rows)), names, size=8.8)
        axes.set(xlabel="Points in the claim's favour", ylim=(len(rows) - 0.5, -0.5))
        axes.tick_params(axis="y", length=0)
        handles = [Line2D([], [], color=c, marker=".", label=n) for n, c in _OUTCOMES.items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
        add_heading(figure, "Which of the claims hold?", note)
        add_caption(figure, _CAPTION)
        save_figure(figure, paths)
