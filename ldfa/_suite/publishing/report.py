"""One page: the findings and Table I, then each claim's evidence and each figure, folded."""

import base64
import json
import os
import re
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, StrictUndefined
from PIL import Image

from ldfa._io.files import PathLike, atomic_path
from ldfa._suite.scoring.conclusions import UNTESTED
from ldfa._suite.scoring.conditions import MAIN
from ldfa._suite.scoring.tables import read_table, summarise
from ldfa._suite.scoring.verdicts import Judgement
from ldfa._suite.scoring.wording import (
    claims_by_robustness,
    conclusion_in_words,
    effect_in_words,
    open_questions,
    points_with_interval,
)

_SET_UP_COLUMNS = {"choice": "set-up", "conclusion": "conclusion", "effect": "effect"}
_SET_UP_COLUMNS |= {"in_words": "after correction", "verdict": "strict verdict"}


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    """The table without its empty columns, and with spaces in its headings."""
    return table.loc[:, (table != "").any()].rename(columns=lambda name: name.replace("_", " "))


def _html(table: pd.DataFrame) -> str:
    """The table as HTML, with its cells escaped."""
    markup = _shown(table).to_html(index=False, border=0, na_rep="", justify="left")
    return re.sub(r"\n +", "", markup)


def _embedded(picture: PathLike) -> str:
    return f"data:image/png;base64,{base64.b64encode(Path(picture).read_bytes()).decode()}"


def _image(picture: PathLike, address: Callable[[PathLike], str]) -> dict[str, Any]:
    """An image's attributes. With its size known, loading it late moves nothing on the page."""
    with Image.open(picture) as image:
        return {"src": address(picture), "width": image.width, "height": image.height}


def _difference(row: Mapping[str, Any]) -> str:
    outcome = row["outcome"]
    if outcome == UNTESTED:
        return outcome
    doubt = ", but unclear after correction" if row["corrected"] != outcome else ""
    if outcome == "reversed":
        outcome = "the wrong way" if row["wrong_way"] else "short of our margin"
    numbers = {name: float(row[name]) for name in ("difference", "low", "high")}
    return f"{points_with_interval(numbers)}: {outcome}{doubt}"


def _claim(claim: dict[Any, Any], judged: Judgement) -> dict[str, Any]:
    set_ups = judged.set_ups[judged.set_ups["claim"] == claim["claim"]]
    rows = judged.comparisons[judged.comparisons["claim"] == claim["claim"]]
    rows = rows[rows["set_up"] == MAIN]
    shown = rows[["source", "metric", "higher", "lower"]].assign(
        by=[f"{100 * margin:g}" for margin in rows["margin"]],
        found=list(map(_difference, rows.to_dict("records"))),
    )
    names = {"higher": "said to be higher", "lower": "than", "by": "by over (points)"}
    return claim | {
        "said": conclusion_in_words(claim),
        "effect": effect_in_words(claim),
        "set_ups": _shown(set_ups[list(_SET_UP_COLUMNS)].rename(columns=_SET_UP_COLUMNS)),
        "table": _shown(shown.rename(columns=names)),
    }


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={json.dumps(item)}" for name, item in value.items())
    return str(value)


def _section(
    section: Mapping[str, Any], address: Callable[[PathLike], str], linked: bool
) -> dict[str, Any]:
    settings = [{name: _plain(value) for name, value in row.items()} for row in section["settings"]]
    table = section["table"]
    return dict(section) | {
        "pictures": [_image(picture, address) for picture in section["pictures"]],
        "settings": _html(pd.DataFrame(settings)) if settings else "",
        "numbers": _html(summarise(read_table(table))) if table and not linked else "",
        "scores": address(table) if table and linked else "",
    }


def write_report(job: Mapping[str, Any], path: PathLike, linked: bool = False) -> None:
    """Write the report. A `linked` one points to its pictures and scores; any other holds them."""

    def link(file: PathLike) -> str:
        return Path(os.path.relpath(file, Path(path).parent)).as_posix()

    address = link if linked else _embedded
    judged = Judgement(*map(read_table, job["judgement"]))
    claims = {row["claim"]: _claim(row, judged) for row in judged.claims.to_dict("records")}
    groups = {
        heading: [claims[row["claim"]] for row in rows]
        for heading, rows in claims_by_robustness(judged).items()
    }
    figures = [section for section in job["sections"] if section["name"].startswith("fig")]
    others = [section for section in job["sections"] if section not in figures]
    sections = sorted(figures, key=lambda section: section["name"]) + others
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(template)
    content = page.render(
        run=job,
        claims=claims.values(),
        groups=groups,
        open_questions=open_questions(list(claims.values())),
        picture=_image(job["picture"], address),
        census=_html(read_table(job["census"]).drop(columns="dataset")),
        sections=[_section(section, address, linked) for section in sections],
    )
    with atomic_path(path) as partial:
        partial.write_text(content, encoding="utf-8")
