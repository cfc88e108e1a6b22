"""The reproduction's report, as a browser shows it. It is here to share the browser."""

from pathlib import Path

import pytest

from ldfa._suite.publishing.report import write_report

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

ROOT = Path(__file__).parents[3]
PUBLISHED, FIGURES = ROOT / "results/published", ROOT / "figures/published"


def test_links_land_under_their_headings_and_no_conclusion_is_out_of_sight(opened, device):
    section = {"settings": [], "table": None, "missing": "", "caption": ""}
    figures = [f"fig{number}" for number in (13, 15, 16, 17)]
    job = {
        **{"name": "test", "note": "", "extras": True, "repeats": 10, "first_seed": 0},
        "judgement": [PUBLISHED / f"{name}.csv" for name in ("claims", "set_ups", "comparisons")],
        "picture": FIGURES / "choices.png",
        "census": PUBLISHED / "table1.csv",
        "sections": [
            section | {"name": name, "title": name, "pictures": [FIGURES / f"{name}.png"]}
            for name in figures
        ],
    }
    write_report(job, "report.html", linked=True)
    page, screen = opened("report.html", **device), device["viewport"]
    for link, target in (".findings a[href='#C6']", "C6"), ("#C6 a[href='#fig13']", "fig13"):
        page.click(link)
        page.wait_for_function("(id) => document.getElementById(id).checkVisibility()", arg=target)
        assert (
            0
            <= page.locator(f"summary:has(+ #{target})").bounding_box()["y"]
            < screen["height"] / 2
        )
    page.click("#C6 ~ details summary")
    ends = page.locator(".findings td, #C6 ~ * td").evaluate_all(
        "(cells) => cells.map((cell) => cell.getBoundingClientRect().right)"
    )
    assert screen["width"] / 2 < max(ends) <= screen["width"]
