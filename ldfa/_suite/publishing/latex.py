"""A comparison's summary as LaTeX tables, one for each study and metric."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ldfa._suite.scoring.metrics import axis_name
from ldfa._suite.scoring.settings import REUSED_MARK, TUNED_MARK, method_labels
from ldfa._suite.scoring.summary import BLOCK, ROW

_AS_TEXT = str.maketrans(
    {special: f"\\{special}" for special in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {TUNED_MARK: r"\textdagger{}", REUSED_MARK: r"\textdaggerdbl{}"}
)
_MARKS = {
    TUNED_MARK: "Tuned on other draws.",
    REUSED_MARK: "Taken from the published scores.",
}


def as_latex(text: str) -> str:
    """Text that LaTeX prints as it is. The braces part a first [ or * from a line break."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return f"{{{printable.translate(_AS_TEXT)}}}"


def _cell(row: Mapping[Any, Any]) -> str:
    mean = f"\\mathbf{{{row['mean']:.3f}}}" if row["best"] else f"{row['mean']:.3f}"
    reach = row["high"] - row["mean"]
    return f"${mean}$" if math.isnan(reach) else f"${mean} \\pm {reach:.3f}$"


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _caption(title: str, block: pd.DataFrame, labels: Iterable[str]) -> str:
    first = block.iloc[0]
    repeats = block["repeats"].max()
    study = "" if first["study"] == "main" else f" ({first['study']})"
    sentences = [f"{title}{study}.", f"{axis_name(first['metric'])}:"]
    sentences += [f"means of {repeats} draws, with 95% intervals." if repeats > 1 else "one draw."]
    sentences += ["The best is in bold."]
    if pd.notna(first["p"]):
        sentences += [f"{first['test']}'s test over the data sets gives p = {first['p']:.2g}."]
    sentences += [f"{mark} {said}" for mark, said in _MARKS.items() if mark in "".join(labels)]
    return as_latex(" ".join(sentences))


def _table(title: str, block: pd.DataFrame) -> str:
    sources = dict(zip(block["dataset"], block["source"], strict=True))
    labels = method_labels(block)
    ranked = block["mean_rank"].notna().any()
    header = ["Method", *map(as_latex, sources.values())]
    if ranked:
        header.append("Mean rank")
    body = []
    for (method, setting), rows in block.groupby(ROW, sort=False):
        cells = {row["dataset"]: _cell(row) for row in rows.to_dict("records")}
        name = as_latex(", ".join(filter(None, [labels[method], setting])))
        line = [name, *(cells.get(dataset, "--") for dataset in sources)]
        if ranked:
            rank = rows["mean_rank"].iloc[0]
            line.append("--" if math.isnan(rank) else f"{rank:.2f}")
        body.append(_line(line))
    lines = [
        r"\begin{table*}",
        r"\centering",
        rf"\caption{_caption(title, block, labels.values())}",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        r"\toprule",
        _line(header),
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table*}",
    ]
    return "\n".join(lines)


def latex_tables(title: str, summary: pd.DataFrame) -> str:
    tables = (_table(title, block) for _, block in summary.groupby(BLOCK, sort=False))
    return "\n\n".join([r"% Needs \usepackage{booktabs}", *tables]) + "\n"
