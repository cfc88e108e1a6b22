"""Colours and names in still pictures, and what a page holds."""

import re
from collections import Counter
from itertools import combinations
from pathlib import Path
from xml.dom import minidom

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.path import Path as Line
from PIL import Image
from scipy import sparse

import ldfa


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
    return [Counter(map(to_hex, dots)) for dots in colours]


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


def test_a_map_cannot_name_images_outside_their_folder(ldfa_says):
    Path("photos").mkdir()
    Image.new("L", (4, 4)).save("private.png")
    Path("map.csv").write_text("file,dim1,dim2\n../private.png,1.5,2\n")
    said = ldfa_says("plot map.csv -o map.html --images photos", 1)
    assert re.search("private.png.* not within photos", said)


def test_a_page_holds_no_column_that_was_not_asked_for(table, ldfa_says):
    table.assign(email="someone@example.org").to_csv("in.csv", index=False)
    line = "embed in.csv -o out.csv --label kind --method rlgs --plot map.html"
    assert "The HTML page holds id, kind." in ldfa_says(line)
    ldfa_says("plot out.csv -o again.html")
    assert "someone@" not in Path("map.html").read_text() + Path("again.html").read_text()
    ldfa_says(f"{line} --hover email")
    assert "someone@" in Path("map.html").read_text()


@pytest.mark.parametrize("key", ["Phone Number", "Email ID", "customerId"])
@pytest.mark.parametrize("beside", [[], ["id"]])
def test_a_page_holds_a_key_only_if_it_is_asked_for(table, ldfa_says, key, beside):
    rows = table[["x0", "x1", "x2", *beside]].copy()
    rows.iloc[1, :3] = rows.iloc[0, :3]
    rows.insert(0, key, [f"secret{n}" for n in range(60)])
    rows.to_csv("in.csv", index=False)
    made = ldfa.embed(rows, method="rlgs", scores=True, output="out.csv", plot="map.html")
    assert made.table["duplicate_of"][1] == "secret0"
    made.transform(rows, scores=True, plot="new.html")
    ldfa_says("plot out.csv -o again.html")
    public = rows.drop(columns=key).assign(id=[f"n{n}" for n in range(60)])
    made.transform(public, scores=True, hover="all", output="new.csv", plot="public.html")
    ldfa_says("plot new.csv -o replotted.html")
    for name in "public.html", "replotted.html":
        assert "secret" not in Path(name).read_text("utf-8")
    for name in "map.html", "new.html", "again.html":
        assert "secret" not in Path(name).read_text("utf-8")
        assert ('"r59"' in Path(name).read_text("utf-8")) == bool(beside)
    assert '"duplicate_of","kind":"classes","texts":["","1"]' in Path("map.html").read_text("utf-8")
    for flag in "id", "hover":
        made.transform(rows, plot="new.html", **{flag: key})
        assert '"secret59"' in Path("new.html").read_text("utf-8")


def test_a_control_character_in_a_label_leaves_an_svg_well_formed(table, ldfa_says):
    table.assign(kind=["a\x1bb", "c"] * 30).to_csv("in.csv", index=False)
    ldfa_says("embed in.csv -o out.csv --label kind --method rlgs --plot map.svg")
    assert minidom.parse("map.svg").documentElement.tagName == "svg"


@pytest.mark.parametrize("ids", [True, False])
def test_a_written_map_is_coloured_by_a_feature_of_its_input(table, ldfa_says, drawn, ids):
    table.loc[4, "x0"] = np.nan
    table.drop(columns=[] if ids else "id").to_csv("in.csv", index=False)
    ldfa_says("embed in.csv -o out.csv --label kind --missing drop")
    written = pd.read_csv("out.csv")
    along = written["dim1"].to_numpy()
    written.sample(frac=1, random_state=0).to_csv("sorted.csv", index=False)
    assert "--data" in ldfa_says("plot out.csv -o map.png --color x1", 1)
    ldfa_says("plot out.csv -o map.png --color x1 --data in.csv")
    ldfa_says("plot sorted.csv -o map.png --color x1 --data in.csv")
    written.drop(columns="input_row", errors="ignore")[::-1].to_csv("bare.csv", index=False)
    said = ldfa_says("plot bare.csv -o map.png --color x1 --data in.csv", 0 if ids else 1)
    assert ids or "are not the map's" in said
    for figure in drawn:
        np.testing.assert_allclose(shades_by_row(figure, along), table["x1"].drop(4))


def test_the_names_of_clusters_are_drawn(table, ldfa_says, drawn):
    ldfa_says("embed in.csv -o out.csv --clusters --plot map.png")
    ldfa_says("plot out.csv -o map.png")
    for figure in drawn:
        names = {text.get_text()[3:] for text in figure.axes[0].texts} - {""}
        assert names == {"high x0", "high x1", "high x2"}


def test_several_colours_give_panels_and_a_clipped_bar_says_so(table, ldfa_says, drawn):
    pd.concat([table] * 3).assign(price=[*range(179), 6300]).to_csv("in.csv", index=False)
    ldfa_says("embed in.csv -o out.csv --plot map.png --color kind --color price")
    classes, prices = drawn[0].axes
    assert (classes.get_title(), prices.get_title()) == ("kind", "price")
    assert [text.get_text() for text in classes.get_legend().texts] == [*"abc"]
    assert prices.child_axes[0].get_title("left") == "up to 6,300"


def test_a_plot_takes_values_and_axes_and_keeps_the_order_of_a_category(table):
    order = ["c", "a", "b"]
    made = ldfa.embed(table.astype({"kind": pd.CategoricalDtype(order)}), label="kind")
    assert [text.get_text() for text in made.plot().legends[0].texts] == order
    left, right = Figure().subplots(1, 2)
    assert made.plot(color=table["x1"] * 2, ax=right) is right.figure
    np.testing.assert_allclose(np.sort(right.collections[-1].get_array()), np.sort(table["x1"] * 2))
    made.plot(color=pd.Categorical(table["kind"], order[::-1]), ax=left)
    assert [text.get_text() for text in left.get_legend().texts] == order[::-1]
    with pytest.raises(ValueError, match="color has 3 values, and the map has 60 rows"):
        made.plot(color=np.arange(3))


def test_genes_beside_an_array_of_counts_are_shown_normalised(ldfa_says, drawn):
    counts = sparse.csr_array(
        np.random.default_rng(0).poisson(4, (60, 30)) * np.arange(1, 61)[:, None]
    )
    parts = {name: getattr(counts, name) for name in ("data", "indices", "indptr", "shape")}
    np.savez("in.npz", **parts, genes=[f"G{n}" for n in range(30)])
    ldfa_says("embed in.npz -o out.csv --plot map.png --color g7")
    totals = counts.sum(axis=1)
    levels = np.log1p(counts.toarray()[:, 7] / totals * 10_000)
    along = pd.read_csv("out.csv")["dim1"].to_numpy()
    np.testing.assert_allclose(shades_by_row(drawn[0], along), levels, atol=1e-3)


LINEAGE = "k__Bacteria;p__Firmicutes;c__Bacilli;o__Lactobacillales;f__Lactobacillaceae;s__"


def test_a_table_of_counts_is_drawn_as_written_and_named_by_what_differs():
    rng, taxa = np.random.default_rng(0), ["iners", "crispatus", "gasseri"]
    counts = rng.poisson(np.tile(20 + 900 * np.eye(3), (30, 1)))
    rows = pd.DataFrame(counts, columns=[LINEAGE + taxon for taxon in taxa])
    rows["age"] = rng.integers(18, 80, 90)
    made = ldfa.embed(rows, metric="braycurtis", clusters=True)
    shades = shades_by_row(made.plot(color="age"), made.coordinates[:, 0])
    assert sorted(shades) == sorted(rows["age"])
    figure = made.plot()
    for texts in figure.axes[0].texts, figure.legends[0].texts:
        firsts = (re.match(r"\d: high\s.*?s__(\w+)", t.get_text(), re.DOTALL) for t in texts)
        assert {first[1] for first in firsts if first} == set(taxa)


def test_a_long_title_is_whole_in_every_kind_of_figure(table):
    name = "measurements-" * 12 + "taken.csv"
    table.to_csv(name, index=False)
    made = ldfa.embed(name, label="kind", method="rlgs")
    given = Figure(figsize=(9, 6), layout="constrained").subplots(1, 2)
    for figure in made.plot(), made.plot(["kind", "x0"]), made.plot(["kind", "x0"], given):
        figure.draw_without_rendering()
        title = next(iter(figure.texts), figure.axes[0].title)
        assert name in title.get_text().replace("\n", "")
        assert all(figure.bbox.contains(*corner) for corner in title.get_window_extent().corners())


def test_many_clusters_have_a_whole_legend_and_lines_that_never_cross(ldfa_says, drawn):
    rng, kinds = np.random.default_rng(0), np.arange(1420) % 71 - 1
    places = rng.uniform(0, 100, (71, 2))[kinds] + rng.normal(0, 0.7, (1420, 2))
    places[kinds < 0] = rng.uniform(0, 100, (20, 2))
    names = [f"high count of thing {n}, low spend" if n >= 0 else "" for n in kinds]
    rows = pd.DataFrame(places, columns=["dim1", "dim2"]).assign(cluster=kinds, cluster_name=names)
    rows.to_csv("map.csv", index=False)
    ldfa_says("plot map.csv -o map.png")
    figure = drawn[0]
    figure.draw_without_rendering()
    legend, axes = figure.legends[0], figure.axes[0]
    wanted = [*(f"{n}: {names[n + 1]}" for n in range(70)), "no cluster"]
    assert [text.get_text() for text in legend.texts] == wanted
    assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().corners())
    assert counts_by_colour(figure)[0] == {"#b0b0b0": 20}
    assert sum(bool(text.get_text()) for text in axes.texts) >= 68
    lines = [Line([line.xy, line.xyann]) for line in axes.texts if not line.get_text()]
    assert len(lines) > 30
    assert not any(one.intersects_path(other, False) for one, other in combinations(lines, 2))


def shapes(count):
    """Clouds, arcs that curve round a smaller cluster, and clusters in two parts."""
    rng, across, parts = np.random.default_rng(count), int(np.ceil(count**0.5)), []
    for number in range(count):
        centre, size = (
            10.0 * np.array(divmod(number - (number % 4 == 1), across)),
            rng.integers(60, 300),
        )
        points = rng.normal(0, 0.4, (size, 2))
        if number % 4 == 0:
            angles = rng.uniform(0, 1.5 * np.pi, size)
            points = points / 2 + 3.5 * np.c_[np.cos(angles), np.sin(angles)]
        elif number % 4 == 2:
            points += np.where(np.arange(size)[:, None] % 3, 3, -3)
        parts.append(pd.DataFrame(centre + points, columns=["dim1", "dim2"]).assign(cluster=number))
    return pd.concat(parts).assign(
        cluster_name=lambda t: "high age, low spend" + t["cluster"].map(str)
    )


@pytest.mark.parametrize("count", [3, 12, 40])
def test_each_name_points_at_its_own_cluster_and_covers_no_other(ldfa_says, drawn, count):
    rows = shapes(count)
    rows.to_csv("map.csv", index=False)
    ldfa_says("plot map.csv -o map.png")
    drawn[0].draw_without_rendering()
    axes, clusters = drawn[0].axes[0], rows["cluster"].to_numpy()
    pixels = axes.transData.transform(rows[["dim1", "dim2"]])
    names = [text for text in axes.texts if text.get_text()]
    ends = {tuple(line.xyann): line.xy for line in axes.texts if not line.get_text()}
    assert len(names) == count
    for name in names:
        number, words = name.get_text().split(": ")
        assert words.endswith(f"spend{number}")
        box = name.get_window_extent()
        members = clusters == int(number)
        covered = ((pixels > box.min) & (pixels < box.max)).all(axis=1)
        assert not covered[~members].any()
        assert covered[members].mean() < 0.3
        assert box.count_overlaps([other.get_window_extent() for other in names]) == 1
        end = ends.get(tuple(name.get_position()))
        target = pixels.clip(box.min, box.max) if end is None else axes.transData.transform(end)
        assert members[np.linalg.norm(pixels - target, axis=1).argmin()]
