"""All the claims in one picture: every comparison's effect and interval, under each reading."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ldfa._io.files import PathLike
from ldfa._io.plotting import house_style, save_figure
from ldfa._suite.plots.captions import add_caption, add_heading
from ldfa._suite.plots.colours import CLEAR_OUTCOMES

_OUTCOMES = {name: CLEAR_OUTCOMES.get(name, "#999999") for name in ("holds", "unclear", "reversed")}
_VERDICTS = dict(
    zip(("supported", "inconclusive", "contradicted"), _OUTCOMES.values(), strict=True)
)
_CAPTION = (
    "Each line is one comparison that a claim makes: the mean difference between two scores, less "
    "the claim's margin, with its 95% interval. The claim is borne out to the right of zero. "
    "One clear reversal contradicts it. A point is a percentage point of purity or accuracy. "
    "The correction is Holm's, for a claim's number of comparisons. "
    "* Judged on stand-ins for the paper's photographs."
)


def _draw_claim(axes: Axes, place: int, own: pd.DataFrame, prefix: str) -> None:
    own = own[own[f"{prefix}outcome"].isin(_OUTCOMES)]
    effects = own[[prefix + name for name in ("low", "difference", "high")]].astype(float)
    effects = 100 * effects.sub(own["margin"], axis=0).sort_values(f"{prefix}difference")
    low, middle, high = effects.to_numpy().T
    reach = min(0.38, 0.05 * len(own))
    heights, size = place + np.linspace(reach, -reach, len(own)), 9 if len(own) < 20 else 3
    colours = list(own[f"{prefix}outcome"][effects.index].map(_OUTCOMES))
    axes.hlines(heights, low, high, colors=colours, linewidth=size**0.5 / 3)
    axes.scatter(middle, heights, s=size, c=colours, linewidths=0)


def draw_claims(
    verdicts: pd.DataFrame, comparisons: pd.DataFrame, note: str, paths: Sequence[PathLike]
) -> None:
    with house_style():
        figure = Figure(figsize=(11.5, 2 + 0.56 * len(verdicts)))
        grid = figure.subplots(1, 2, sharex=True, sharey=True)
        titles = {"": "Our best reading of LDFA", "literal_": "The literal reading"}
        for axes, (prefix, title) in zip(grid, titles.items(), strict=True):
            for place, claim in enumerate(verdicts.to_dict("records")):
                _draw_claim(
                    axes, place, comparisons[comparisons["claim"] == claim["claim"]], prefix
                )
                verdict = claim[f"{prefix}verdict"] or "not about LDFA"
                colour, edge = _VERDICTS.get(verdict, "0.5"), axes.get_yaxis_transform()
                if claim[f"{prefix}corrected_verdict"] != claim[f"{prefix}verdict"]:
                    verdict += ",\nbut not after\ncorrection"
                axes.text(1.01, place, verdict, color=colour, transform=edge, va="center", size=8.8)
                axes.axhspan(place - 0.46, place + 0.46, color="0.965", zorder=0)
            axes.axvline(0, color="0.2", linewidth=0.8)
            axes.set(title=title, xlabel="Points in the claim's favour")
            axes.tick_params(axis="y", length=0)
        names = (
            textwrap.fill(f"{row.claim}{'*' * bool(row.stand_ins)}. {row.statement}", 46)
            for row in verdicts.itertuples()
        )
        grid[0].set_yticks(range(len(verdicts)), names, size=8.3)
        grid[0].set_ylim(len(verdicts) - 0.5, -0.5)
        handles = [Line2D([], [], color=c, marker=".", label=n) for n, c in _OUTCOMES.items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
        add_heading(figure, "Which of the papers' claims hold?", note)
        add_caption(figure, _CAPTION)
        save_figure(figure, paths)
