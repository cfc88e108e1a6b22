"""The HTML map, as a browser shows it."""

import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path as Line
from matplotlib.transforms import Bbox
from PIL import Image
from scipy.spatial.distance import cdist

import ldfa

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

HOSTILE = '</script><img src=x onerror="document.title=1"><a href="#">$b'
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def grid(ldfa_says):
    """A page of 5 x 5 rows, with two more on top of the middle one."""
    places = [(x, y) for x in range(5) for y in range(5)] + [(2, 2)] * 2
    rows = pd.DataFrame(places, columns=["dim1", "dim2"], dtype=float)
    rows = rows.assign(id=[f"r{n}" for n in range(27)], label=["<b>x</b>", "y", "y"] * 9, note="-")
    rows.loc[[0, 1, 24], "note"] = ["=1+1", 'Café, "au lait"', HOSTILE]
    rows.assign(weight=np.arange(27) / 2).to_csv("map.csv", index=False)
    ldfa_says("plot map.csv -o map.html --hover note --hover weight")


def on_screen(page, x, y):
    return page.evaluate(
        """([x, y]) => {
            const box = canvas.getBoundingClientRect();
            return [box.x + toScreenX(x), box.y + toScreenY(y)];
        }""",
        [float(x), float(y)],
    )


def colour_at(page, x, y):
    page.evaluate("() => new Promise(requestAnimationFrame)")
    read = "([x, y]) => [...pen.getImageData(toScreenX(x), toScreenY(y), 1, 1).data]"
    return tuple(page.evaluate(read, [float(x), float(y)]))


def hover_over(page, x, y):
    page.mouse.move(*on_screen(page, x, y))
    return page.wait_for_selector("#hover:not([hidden])")


def pinned(page):
    return [page.inner_text("#pinned h2"), *page.inner_text("#pinned .about").splitlines()]


def found(page, words):
    typed(page, words)
    return [
        text.split("\n")[0].split(" · ")[0]
        for text in page.locator("#found button").all_inner_texts()
    ]


def wholly_in_sight(locator):
    return locator.evaluate(
        """(part) => new Promise((answer) => new IntersectionObserver(
            ([seen]) => answer(seen.intersectionRatio > 0.95)).observe(part))"""
    )


def typed(page, words):
    page.click("#search")
    page.keyboard.press("Control+A")
    page.keyboard.type(words)
    assert page.input_value("#search") == words
    return page.inner_text("#count")


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def test_text_stays_text(grid, opened):
    page = opened()
    shown = hover_over(page, 4, 4).inner_text().splitlines()
    assert shown == ["row 25", "id: r24", "label: <b>x</b>", f"note: {HOSTILE}", "weight: 12.0"]
    assert page.title() == "map.csv"
    assert page.locator("#legend button[aria-pressed]").all_inner_texts() == ["<b>x</b>", "y"]


def test_search_finds_ids_and_text_in_any_case(grid, opened, device):
    page = opened(**device)
    assert typed(page, "LAIT cafe") == "1 row selected"
    assert typed(page, "r3, r14 r26") == "3 rows selected"
    assert typed(page, "r2") == "1 row selected"
    page.keyboard.press("Enter")
    assert "id: r2" in pinned(page)


def test_an_exact_match_wins_and_a_row_is_found_by_the_number_shown(opened):
    table = pd.DataFrame(
        {
            "id": ["q1", "left out", "q12", "q120", "q23", "q230", "Ann Lee"],
            "sex": ["Male", "Male", "Female", "Male", "Female", "Female", "Male"],
            "note": ["a cat", "", "category (b)", "cat, dog", "male dog", "female dog", "a dog"],
            "size": [1, np.nan, 3, 4, 6, 9, 15],
        }
    )
    ldfa.embed(table, label="sex", hover="note", use="size", missing="drop", plot="map.html")
    ldfa.embed(table.drop(columns=["size", "sex"]).drop(1), text="note", plot="texts.html")
    page = opened()
    for query, rows in {
        "q12": [3],
        "q23 q230": [5, 6],
        "Ann Lee, q1; q999": [1, 7],
        "Male": [1, 4, 7],
        "female dog": [6],
        "dog female": [5, 6],
        "q2": [5, 6],
        "row 3": [3],
        "7": [7],
        "row 4 row 6": [4, 6],
        "row 2": [],
    }.items():
        assert found(page, query) == [f"row {row}" for row in rows], query
    page = opened("texts.html")
    for query, rows in {"cat": [1, 3], "male dog": [4], "categ": [2], "(b)": [2]}.items():
        assert found(page, query) == [f"row {row}" for row in rows], query


def test_the_lassos_rows_are_downloaded_and_copied_as_text(grid, opened, device):
    page = opened(permissions=["clipboard-read", "clipboard-write"], **device)
    page.click("#lasso")
    page.mouse.move(*on_screen(page, -0.1, -0.1))
    page.mouse.down()
    for corner in (0.5, -0.1), (0.5, 1.5), (-0.1, 1.5):
        page.mouse.move(*on_screen(page, *corner))
    page.mouse.up()
    rows = pd.read_csv(downloaded(page, "#download"))
    assert list(rows["note"]) == ["'=1+1", 'Café, "au lait"']
    assert rows[["id", "dim1", "dim2"]].to_numpy().tolist() == [["r0", 0, 0], ["r1", 0, 1]]
    page.click("#copy")
    page.wait_for_selector("text=2 rows copied")
    assert "1\tr0\t<b>x</b>\t'=1+1\t0.0\t0\t0" in page.evaluate("navigator.clipboard.readText()")


def test_every_row_in_one_place_can_be_reached(grid, opened):
    page = opened()
    assert "and 2 more rows" in hover_over(page, 2, 2).inner_text()
    page.mouse.click(*on_screen(page, 2, 2))
    assert "id: r12" in pinned(page)
    page.locator("#under button").last.click()
    assert "id: r26" in pinned(page)


def test_hiding_a_class_keeps_the_view_and_reset_brings_it_back(grid, opened):
    page = opened()
    before, place = colour_at(page, 0, 0), on_screen(page, 1, 1)
    page.locator("#legend button[aria-pressed]").first.click()
    assert (colour_at(page, 0, 0), on_screen(page, 1, 1)) == ((0, 0, 0, 0), place)
    page.click("#reset")
    assert colour_at(page, 0, 0) == before != (0, 0, 0, 0)


def test_the_colour_is_switched_to_a_number(grid, opened):
    page = opened()
    page.select_option("#colour", label="weight")
    (*low, _), (*high, _) = colour_at(page, 0, 0), colour_at(page, 4, 4)
    assert sum(low) + 150 < sum(high) < 480  # dark to light, and short of yellow
    assert page.locator("#legend .bar").is_visible()


def test_the_keyboard_reaches_rows_and_classes(grid, opened):
    page = opened()
    page.focus("#map")
    for key in "ArrowUp", "ArrowRight", "ArrowUp", "Enter", "+":
        page.keyboard.press(key)
    assert "id: r18" in pinned(page)
    assert (page.inner_text("#count"), page.evaluate("view.zoom")) == ("1 row selected", 1.5)
    for key in "Escape", "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    assert page.inner_text("#count") == "9 rows selected"


def test_a_phone_taps_and_pinches(grid, opened):
    page = opened(**PHONE)
    assert page.locator("#map").bounding_box()["width"] == 390
    x, y = on_screen(page, 1, 3)
    page.touchscreen.tap(x + 8, y)
    assert "id: r8" in pinned(page)
    fingers = page.context.new_cdp_session(page)
    for kind, reach in ("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", 0):
        ends = [{"x": x + side * reach, "y": y} for side in (-1, 1) if reach]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": ends})
    page.wait_for_function("() => Math.abs(view.zoom - 3) < 0.1")
    np.testing.assert_allclose(on_screen(page, 1, 3), [x, y], atol=3)
    assert "id: r8" in pinned(page)


def test_many_rows_are_painted_in_as_many_colours_as_classes(ldfa_says, opened):
    kinds = np.arange(9000) % 30
    places = np.c_[kinds % 6, kinds // 6] + np.random.default_rng(0).normal(0, 0.01, (9000, 2))
    pd.DataFrame(places, columns=["dim1", "dim2"]).assign(label=kinds).to_csv(
        "map.csv", index=False
    )
    ldfa_says("plot map.csv -o map.html")
    page = opened()
    assert len({colour_at(page, kind % 6, kind // 6) for kind in range(30)} - {(0, 0, 0, 0)}) == 30


def test_a_pin_lists_the_nearest_in_the_data_and_scores_are_explained(opened):
    values = np.random.default_rng(0).normal(size=(80, 6))
    made = ldfa.embed(values[:60], scores=True, plot="map.html")
    new = made.transform(values[[3, *range(60, 80)]], plot="new.html")
    for name, drawn, row, first in ("map.html", made, 7, 1), ("new.html", new, 3, 0):
        page = opened(name)
        page.mouse.click(*on_screen(page, *drawn.coordinates[row * first]))
        assert pinned(page)[0] == f"row {row * first + 1}"  # not the training row beneath it
        listed = [
            int(text.split("row ")[1].split()[0])
            for text in page.locator("#nearest button").all_inner_texts()
        ]
        assert listed == list(1 + cdist(values[[row]], values[:60])[0].argsort()[first : first + 8])
    assert "novelty" in opened().locator("#meanings").text_content()


def test_hover_shows_the_rows_own_image(ldfa_says, opened):
    Path("photos").mkdir()
    for number in range(8):
        Image.new("RGB", (30 + number, 20), (30 * number, 0, 0)).save(f"photos/{number}.png")
    ldfa_says("embed photos -o map.csv --method rlgs --dims 1 --plot map.html")
    box = hover_over(opened(), pd.read_csv("map.csv")["dim1"][5], 5)
    assert "file: 5.png" in box.inner_text()
    assert box.query_selector("img").evaluate("i => i.decode().then(() => i.naturalWidth)") == 35


def test_tab_reaches_every_control_in_turn(grid, opened, device):
    page = opened(**device)
    typed(page, "r13")
    controls = "input, select, button, summary, [tabindex]"
    shown = f"[...document.querySelectorAll('{controls}')].filter((e) => e.checkVisibility())"
    reached = []
    for _ in range(page.evaluate(f"{shown}.length")):
        reached.append(page.evaluate(f"{shown}.indexOf(document.activeElement)"))
        page.keyboard.press("Tab")
    assert reached == list(range(len(reached)))
    assert len(reached) > 15


def test_the_view_is_saved_with_its_title_and_legend(grid, opened, device):
    page = opened(**device)
    width = (page).locator("#map").bounding_box()["width"]
    pixels = np.asarray(Image.open(downloaded(page, "#save")).convert("RGB"), int)
    title, dots, key = pixels[:44], pixels[44:, : int(width)], pixels[44:, int(width) :]
    assert title.min() < 60
    for colour in (31, 119, 180), (255, 127, 14):
        assert (key == colour).all(axis=2).sum() > 100
        assert (abs(dots - colour).max(axis=2) < 30).sum() > 100


def test_one_press_shows_a_class_alone_and_the_selection_follows(grid, opened, device):
    page = opened(**device)
    assert typed(page, "r") == "27 rows selected"
    page.locator("#legend .alone").first.click()
    assert page.inner_text("#count") == "9 rows selected, and 18 hidden"
    assert list(pd.read_csv(downloaded(page, "#download"))["id"]) == [
        f"r{n}" for n in range(0, 27, 3)
    ]
    assert colour_at(page, 0, 1) == (0, 0, 0, 0)
    page.locator("#legend .alone").first.click()
    assert page.inner_text("#count") == "27 rows selected"
    page.locator("#legend .alone").last.click()
    page.select_option("#colour", label="weight")
    assert colour_at(page, 0, 0) == (0, 0, 0, 0) != colour_at(page, 0, 1)
    assert "Only label: y." in page.inner_text("#legend")
    page.get_by_text("Show all rows").click()
    assert page.inner_text("#count") == "27 rows selected"


KINDS = np.arange(300) % 3


def test_a_selection_says_what_sets_it_apart_and_hides_no_other_part(opened, device):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        rng.normal(size=(300, 3)) + 8 * np.eye(3)[KINDS], columns=["age", "b", "c"]
    )
    table = table.assign(
        kind=np.array(["oak", "elm", "ash"])[KINDS], soil=np.where(KINDS, "sand", "clay")
    )
    for hover in (), "all":
        ldfa.embed(table, label="kind", clusters=True, hover=hover, plot="map.html")
        page = opened(**device)
        page.get_by_label("Select the 100 rows of oak").click()
        said = " ".join(page.inner_text("#contrast").split())
        assert "oak 100% against 0%" in said
        assert "high age 100% against 0%" in said
        assert ("--hover all" in said) == (not hover)
    assert f"high age {table['age'][KINDS == 0].mean():.3g} against" in said
    assert "soil: clay 100% against 0%" in said
    page.locator("#found button").first.click()
    for part in "#legend", "#selection", "#pinned":
        box = page.locator(part).bounding_box()
        assert 80 < box["height"] <= device["viewport"]["height"] - box["y"]
        assert box["x"] + box["width"] <= device["viewport"]["width"]
    assert sorted(page.evaluate("state.captions.map(({ lines }) => lines.join(' ').slice(3))")) == [
        "high age",
        "high b",
        "high c",
    ]


def test_a_selection_of_texts_gives_its_words_and_lists_where_they_match(opened):
    rng, topics = np.random.default_rng(0), ["goal match", "dough oven", "bond fund"]
    fillers = (" ".join(f"word{n}" for n in rng.integers(40, size=30)) for _ in KINDS)
    texts = [f"{filler} the {topics[kind]}" for kind, filler in zip(KINDS, fillers, strict=True)]
    ldfa.embed(pd.DataFrame({"post": texts}), text="post", plot="map.html")
    page = opened()
    assert typed(page, "oven") == "100 rows selected"
    words = page.locator("#contrast .trait").all_inner_texts()
    assert [line.split()[:2] for line in words[:2]] == [["dough", "100%"], ["oven", "100%"]]
    assert page.locator("#found button").first.inner_text().endswith("the dough oven")


def test_training_rows_have_their_numbers_and_their_ids_only_if_asked(opened):
    rows = pd.DataFrame(np.arange(80.0)[:, None] ** [1.1, 1.2], columns=["a", "b"])
    rows.loc[3, "a"], rows.loc[7] = np.nan, rows.loc[6]
    rows["id"] = [f"case{n + 1}" for n in range(80)]
    ldfa.embed(rows, missing="drop", save="m")
    fresh = rows.loc[[20]].assign(id="fresh")
    new = ldfa.Map.load("m").transform(fresh, scores=True, plot="map.html")
    assert "case2" not in Path("map.html").read_text("utf-8")
    page = opened()
    page.mouse.click(*on_screen(page, *new.coordinates[0]))
    assert "duplicate_of: training row 21" in pinned(page)
    assert page.locator("#nearest button").first.inner_text() == "training row 21"
    assert "Faint dots are the training rows" in page.inner_text("#legend")
    ldfa.Map.load("m").transform(fresh, hover="id", plot="map.html")
    page = opened()
    for query, number in ("case7", 7), ("case8", 8), ("training row 80", 80):
        typed(page, query)
        page.keyboard.press("Enter")
        assert pinned(page) == [f"training row {number}", f"id: case{number}"]


def test_a_row_of_many_cells_shows_its_colour_and_its_neighbours_under_the_verdict(opened, device):
    table = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (60, 30)).round(4)).add_prefix("m")
    made = ldfa.embed(table, hover="all", color="m29", plot="map.html")
    page = opened(**device)
    assert page.inner_text("#verdict") == made.verdict
    assert wholly_in_sight(page.locator("#verdict"))
    shown = hover_over(page, *made.coordinates[4]).inner_text().splitlines()
    assert shown[:3] == ["row 5", f"m29: {table['m29'][4]}", f"m0: {table['m0'][4]}"]
    typed(page, "row 5")
    page.keyboard.press("Enter")
    in_sight = list(map(wholly_in_sight, page.locator("#nearest button").all()))
    assert sum(in_sight) >= (2 if device.get("is_mobile") else 8)


def test_a_hundred_names_never_cross_and_are_saved_whole(ldfa_says, opened):
    rng, kinds = np.random.default_rng(0), np.arange(2020) % 101 - 1
    places = rng.uniform(0, 100, (101, 2))[kinds] + rng.normal(0, 0.5, (2020, 2))
    places[kinds < 0] = rng.uniform(0, 100, (20, 2))
    names = [f"high count of a rather long thing {n}, low spend" if n >= 0 else "" for n in kinds]
    name = "a_map_with_a_long_name_" * 9 + ".csv"
    rows = pd.DataFrame(places, columns=["dim1", "dim2"]).assign(cluster=kinds, cluster_name=names)
    rows.to_csv(name, index=False)
    ldfa_says(f"plot {name} -o map.html")
    page = opened()
    captions = page.evaluate("state.captions")
    assert len(captions) >= 95
    lines = [Line([(end["x"], end["y"]) for end in one["line"]]) for one in captions]
    boxes = [Bbox.from_bounds(c["left"], c["top"], c["width"], c["height"]) for c in captions]
    for one, other in combinations(range(len(captions)), 2):
        assert not lines[one].intersects_path(lines[other], filled=False)
        assert not lines[one].intersects_bbox(boxes[other], filled=False)
        assert not lines[other].intersects_bbox(boxes[one], filled=False)
        assert not boxes[one].fully_overlaps(boxes[other])
    last = page.locator("#legend button[aria-pressed]").last
    assert last.inner_text() == "no cluster"
    assert "rgb(176, 176, 176)" in last.locator(".swatch").get_attribute("style")

    page.evaluate(
        """() => {
            const { prototype } = CanvasRenderingContext2D, write = prototype.fillText;
            window.written = "";
            prototype.fillText = function (text, x, y) {
                const right = x + this.measureText(text).width;
                const end = this.getTransform().transformPoint({ x: right, y: y + 12 });
                if (end.x < this.canvas.width && end.y < this.canvas.height) written += text;
                write.call(this, text, x, y);
            };
        }"""
    )
    downloaded(page, "#save")
    written = page.evaluate("written")
    assert name in written
    assert all(f"{n}: {names[n + 1]}" in written for n in range(100))


def test_images_are_marked_on_the_review_sheet_and_no_file_changes(opened, device):
    rng = np.random.default_rng(0)
    for number in range(24):
        folder = Path("photos", ["dark", "light"][number % 2])
        folder.mkdir(parents=True, exist_ok=True)
        pixels = rng.integers(90, size=(16, 16)) + 160 * (number % 2)
        Image.fromarray(pixels.astype("u1")).save(folder / f"{number}.png")
    shutil.copy("photos/dark/0.png", "photos/light/copy.png")
    ldfa.embed("photos", review="sheet.html")
    before, page = sorted(Path("photos").rglob("*")), opened("sheet.html", **device)
    assert "repeats" not in page.locator("figure").first.inner_text()
    original = page.locator('[data-file="dark/0.png"]')
    assert "dark/0.png\n16 \u00d7 16" in original.inner_text()
    page.locator('[data-file="light/copy.png"]').last.get_by_text("move").click()
    original.get_by_text("move").click()
    page.click("#download")  # It asks for the folder instead.
    assert page.inner_text("#count") == "1 marked, and 1 to move without a folder"
    page.keyboard.type("other")
    page.reload()
    marks = pd.read_csv(downloaded(page, "#download"), keep_default_na=False)
    assert marks.to_numpy().tolist() == [
        ["dark/0.png", "move", "other"],
        ["light/copy.png", "move", "dark"],
    ]
    assert sorted(Path("photos").rglob("*")) == before
