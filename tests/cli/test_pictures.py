"""Colours in still pictures, and the page as a browser shows it."""

import re
import shutil
from collections import Counter
from pathlib import Path
from xml.dom import minidom

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from PIL import Image

HOSTILE = '</script><img src=x onerror="document.title=1"><a href="#">$b'


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(60, 3)) + 9 * np.tile(np.eye(3), (20, 1)))
    rows = rows.add_prefix("x").assign(id=[f"r{n}" for n in range(60)], kind=[*"abc"] * 20)
    rows.to_csv("in.csv", index=False)
    return rows


@pytest.fixture
def drawn(monkeypatch):
    """The figures that are saved."""
    figures = []
    monkeypatch.setattr("ldfa._io.plotting.save_figure", lambda figure, _: figures.append(figure))
    return figures


def counts_by_colour(figure):
    """Of each layer in turn."""
    layers = (c for c in figure.axes[0].collections if len(c.get_offsets()))
    colours = (np.broadcast_to(c.get_facecolor(), (len(c.get_offsets()), 4)) for c in layers)
    return [Counter(map(to_hex, own)) for own in colours]


def shades_by_row(figure, coordinates):
    dots = figure.axes[0].collections[-1]
    return dots.get_array()[np.argsort(dots.get_offsets()[:, 0])[coordinates.argsort().argsort()]]


def test_a_number_gets_a_colour_bar_and_changes_no_coordinate(table, ldfa_says, drawn):
    ldfa_says("embed in.csv -o plain.csv")
    ldfa_says("embed in.csv -o out.csv --plot map.png --color X1")
    assert Path("out.csv").read_text() == Path("plain.csv").read_text()
    along = pd.read_csv("out.csv")["dim1"].to_numpy()
    np.testing.assert_allclose(shades_by_row(drawn[0], along), table["x1"])
    assert drawn[0].axes[1].get_ylabel() == "x1"
    ldfa_says("embed in.csv -o out.csv --plot map.png --scores --color novelty")
    ldfa_says("plot out.csv -o map.png --color novelty")
    for figure in drawn[1:]:
        shades = shades_by_row(figure, along)
        np.testing.assert_allclose(shades, pd.read_csv("out.csv")["novelty"], atol=1e-3)


def test_new_rows_are_drawn_in_the_colours_of_the_reference(table, ldfa_says, drawn):
    ldfa_says("embed in.csv -o out.csv --label kind --plot map.png --save m")
    table[:3].assign(kind=["c", "c", "Another"]).to_csv("new.csv", index=False)
    table[:3].drop(columns="kind").to_csv("unnamed.csv", index=False)
    ldfa_says("transform m new.csv -o out.csv --plot map.png")
    ldfa_says("transform m unnamed.csv -o out.csv --plot map.png")
    reference, labelled, unnamed = map(counts_by_colour, drawn)
    assert labelled == [*reference, {to_hex("tab:green"): 2, to_hex("tab:red"): 1}]
    assert unnamed == [*reference, {"#202020": 3}]
    assert [text.get_text() for text in drawn[1].legends[0].texts] == [*"abc", "Another"]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with api.sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


def opened(browser, name):
    page, trouble = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or trouble.append(r))
    page.goto(Path(name).resolve().as_uri())
    page.wait_for_selector("#map[data-ready]")
    assert not trouble
    return page


def hover_over(page, point):
    place = page.evaluate(
        """([x, y]) => {
            const map = document.getElementById("map"), box = map.getBoundingClientRect();
            const {xaxis, yaxis} = map._fullLayout;
            return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
        }""",
        list(point),
    )
    page.mouse.move(*place)
    return page.wait_for_selector("#hover:not([hidden])")


@pytest.mark.slow
@pytest.mark.xdist_group("browser")
@pytest.mark.parametrize("size", [50, 5000])
def test_the_page_hovers_zooms_and_filters_and_text_stays_text(browser, ldfa_says, size):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(size, 2)), columns=["dim1", "dim2"])
    rows = rows.assign(id=range(100, 100 + size), label=["<b>x</b>", "y"] * (size // 2))
    rows.loc[7, ["dim1", "dim2"]] = 6
    rows.assign(note=HOSTILE).to_csv("map.csv", index=False)
    ldfa_says("plot map.csv -o map.html --hover note")
    page = opened(browser, "map.html")
    shown = hover_over(page, (6, 6)).inner_text().splitlines()
    assert shown == ["row: 8", "id: 107", "label: y", f"note: {HOSTILE}"]
    assert page.title() == "map.csv"
    assert page.locator(".legendtext").all_text_contents() == ["<b>x</b>", "y"]

    width = "(([low, high]) => high - low)(document.getElementById('map').layout.xaxis.range)"
    before = page.evaluate(width)
    page.mouse.wheel(0, -500)
    page.wait_for_function(f"{width} < {before}")
    page.locator(".legendtoggle").first.click()
    page.wait_for_function("document.getElementById('map').data[0].visible == 'legendonly'")


@pytest.mark.slow
@pytest.mark.xdist_group("browser")
def test_hover_shows_the_rows_own_image(browser, ldfa_says):
    Path("photos").mkdir()
    for number in range(8):
        Image.new("RGB", (30 + number, 20), (30 * number, 0, 0)).save(f"photos/{number}.png")
    ldfa_says("embed photos -o map.csv --method rlgs --dims 1 --plot map.html")
    box = hover_over(opened(browser, "map.html"), (pd.read_csv("map.csv")["dim1"][5], 5))
    assert "file: 5.png" in box.inner_text()
    assert box.query_selector("img").evaluate("i => i.decode().then(() => i.naturalWidth)") == 35


def test_a_map_cannot_name_images_outside_their_folder(ldfa_says):
    pytest.importorskip("plotly")
    Path("photos").mkdir()
    Image.new("L", (4, 4)).save("private.png")
    Path("map.csv").write_text("file,dim1,dim2\n../private.png,1.5,2\n")
    said = ldfa_says("plot map.csv -o map.html --images photos", 1)
    assert re.search("private.png.* not within photos", said)


def test_a_page_holds_no_column_that_was_not_asked_for(table, ldfa_says):
    pytest.importorskip("plotly")
    table.assign(email="someone@example.org").to_csv("in.csv", index=False)
    line = "embed in.csv -o out.csv --label kind --method rlgs --plot map.html"
    assert "The HTML page holds id, kind." in ldfa_says(line)
    ldfa_says("plot out.csv -o again.html")
    assert "someone@" not in Path("map.html").read_text() + Path("again.html").read_text()
    ldfa_says(f"{line} --hover email")
    assert "someone@" in Path("map.html").read_text()


def test_a_control_character_in_a_label_leaves_an_svg_well_formed(table, ldfa_says):
    table.assign(kind=["a\x1bb", "c"] * 30).to_csv("in.csv", index=False)
    ldfa_says("embed in.csv -o out.csv --label kind --method rlgs --plot map.svg")
    assert minidom.parse("map.svg").documentElement.tagName == "svg"
