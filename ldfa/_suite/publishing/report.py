"""One self-contained page: the verdicts, then each figure with its settings and its table."""

import base64
import json
from collections.abc import Mapping
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, StrictUndefined
from PIL import Image

from ldfa._io.files import PathLike, atomic_path
from ldfa._suite.scoring.tables import read_table, summarise
from ldfa._suite.scoring.verdicts import LINE_UPS
from ldfa._suite.scoring.wording import (
    QUESTIONS,
    answer_in_sentences,
    evidence,
    short_answer,
    verdict_in_words,
)


def _html(table: pd.DataFrame) -> str:
    """pandas escapes the cells. Columns with nothing in them are left out."""
    table = table.loc[:, (table != "").any()].rename(columns=lambda name: name.replace("_", " "))
    return table.to_html(index=False, border=0, na_rep="", justify="left")


def _picture(path: str, compact: bool) -> str:
    """`compact` takes it to 256 colours, which a plot can bear, for a third of the bytes."""
    content = BytesIO(Path(path).read_bytes())
    if compact:
        Image.open(content).convert("RGB").quantize().save(content := BytesIO(), "png")
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"


def _difference(row: Mapping[str, Any], prefix: str) -> str:
    outcome, corrected = row[f"{prefix}outcome"], row[f"{prefix}corrected"]
    if outcome in ("", "untested"):
        return outcome
    mean, low, high = (100 * float(row[prefix + name]) for name in ("difference", "low", "high"))
    doubt = ", but unclear after correction" if corrected != outcome else ""
    if outcome == "reversed":  # in the words of the claim's summary
        outcome = "the wrong way" if high < 0 else "short of our margin"
    return f"{mean:+.1f} ({low:+.1f} to {high:+.1f}): {outcome}{doubt}"


def _comparisons(rows: pd.DataFrame) -> str:
    shown = rows[["source", "metric", "higher", "lower"]].assign(by=100 * rows["margin"])
    for prefix, line_up in LINE_UPS.items():
        shown[line_up] = [_difference(row, prefix) for row in rows.to_dict("records")]
    names = {"higher": "said to be higher", "lower": "than", "by": "by over (points)"}
    return _html(shown.rename(columns=names))


def _section(section: Mapping[str, Any], compact: bool) -> dict[str, Any]:
    settings = [{name: _plain(value) for name, value in row.items()} for row in section["settings"]]
    return dict(section) | {
        "pictures": [_picture(path, compact) for path in section["pictures"]],
        "settings": _html(pd.DataFrame(settings)) if settings else "",
        "table": _html(summarise(read_table(section["table"]))) if section["table"] else "",
    }


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={json.dumps(item)}" for name, item in value.items())
    return str(value)


def write_report(job: Mapping[str, Any], path: PathLike, compact: bool = False) -> None:
    comparisons = read_table(job["comparisons"])
    claims = [
        claim | {"table": _comparisons(own)}
        for claim in read_table(job["claims"]).to_dict("records")
        for own in [comparisons[comparisons["claim"] == claim["claim"]]]
    ]
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(template)
    content = page.render(
        run=job,
        claims=claims,
        answer=answer_in_sentences(claims),
        short_answer=short_answer(claims),
        questions=QUESTIONS,
        evidence=evidence,
        verdict_in_words=verdict_in_words,
        picture=_picture(job["picture"], compact),
        census=_html(read_table(job["census"])) if job["census"] else "",
        sections=[_section(section, compact) for section in job["sections"]],
    )
    with atomic_path(path) as partial:
        partial.write_text(content, encoding="utf-8")
