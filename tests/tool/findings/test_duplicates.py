"""Planted copies are found and named, and rows that are merely close are not."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageEnhance
from scipy import ndimage

import ldfa


@pytest.mark.parametrize("width", [2, 6, 80])
def test_exact_and_near_copies_name_the_earliest_row(width, caplog):
    caplog.set_level("INFO", "ldfa")
    rng = np.random.default_rng(0)
    values = rng.normal(size=(400, width))
    values[[100, 200]], values[300] = values[5], values[7] + rng.normal(0, 1e-4, width)
    values[50] += 12
    rows = pd.DataFrame(values).add_prefix("x").assign(id=[f"r{n}" for n in range(400)])
    table = ldfa.embed(rows, id="id", scores=True, tame_tails=False).table
    found = table["duplicate_of"][table["duplicate_of"] != ""].to_dict()
    assert found == {100: "r5", 200: "r5", 300: "r7"}
    assert (
        "Duplicates, exact or near: 3: r100 (repeats r5), r200 (repeats r5), r300 (repeats r7)."
        in caplog.text
    )
    assert "r50 (novelty" in caplog.text


def test_a_copy_has_the_gaps_of_its_original():
    rows = np.random.default_rng(0).normal(size=(200, 8))
    rows[9, 0] = np.nan
    rows[[50, 60, 70]] = rows[[5, 9, 5]]
    rows[70, :4] = np.nan
    with pytest.warns(ldfa.ReadingWarning, match="Filled in"):
        found = ldfa.embed(rows, scores=True).table["duplicate_of"]
    assert found[found != ""].to_dict() == {50: "6", 60: "10"}


@pytest.mark.parametrize("size", [3, 8])
def test_the_rows_of_a_rare_class_are_no_copies(size):
    rows = np.random.default_rng(0).normal(size=(500 + size, 30))
    rows[500:] += 5
    assert set(ldfa.embed(rows, scores=True).table["duplicate_of"]) == {""}


def test_the_photographs_of_one_person_are_seldom_copies(real_draw):
    faces = real_draw("faces.OLIVETTI", 1000, classes=40, per_class=5).values
    assert (ldfa.embed(faces, scores=True).table["duplicate_of"] != "").sum() <= 2


def test_a_new_row_names_the_training_row_that_it_repeats(tmp_path):
    values = np.random.default_rng(0).normal(size=(400, 20))
    values[300], values[301], values[303] = values[4], values[9] + 1e-4, values[302]
    rows = pd.DataFrame(values).add_prefix("x").assign(id=[f"r{n}" for n in range(400)])
    ldfa.embed(rows[:300], id="id", save=tmp_path / "m")
    new = ldfa.Map.load(tmp_path / "m").transform(rows[300:], id="id", scores=True)
    assert list(new.table["duplicate_of"]) == ["training r4", "training r9", "", "r302", *[""] * 96]


def test_a_text_is_no_copy_of_its_denial():
    rng, words = np.random.default_rng(0), [f"word{n}" for n in range(60)]
    texts = [" ".join(rng.choice(words, 8)) for _ in range(100)]
    praise, denial = (f"I would {word}recommend word1 word2 to a friend" for word in ("", "not "))
    made = ldfa.embed(pd.DataFrame({"post": [*texts, praise, denial]}), text="post", scores=True)
    assert set(made.table["duplicate_of"]) == {""}
    made = ldfa.embed(pd.DataFrame({"post": [*texts, praise]}), text="post")
    new = made.transform(pd.DataFrame({"post": [denial, praise]}), scores=True)
    assert list(new.table["duplicate_of"]) == ["", "training row 101"]


def test_texts_that_differ_only_in_rare_words_are_no_copies():
    rng, words = np.random.default_rng(0), [f"word{n}" for n in range(60)]
    texts = [" ".join(rng.choice(words, 8)) for _ in range(100)]
    texts += [texts[3].upper() + "!", "word1 by the quayside", "xylophones and word1"]
    table = ldfa.embed(pd.DataFrame({"post": texts}), text="post", scores=True).table
    assert table["duplicate_of"][table["duplicate_of"] != ""].to_dict() == {100: "4"}


def test_edited_copies_of_pictures_are_found_and_shown(tmp_path):
    rng, folder = np.random.default_rng(0), tmp_path / "photos"
    folder.mkdir()
    fields = ndimage.gaussian_filter(rng.normal(size=(60, 120, 160)), (0, 8, 8))
    pictures = [Image.fromarray((110 + 1000 * wave).clip(0, 255).astype("u1")) for wave in fields]
    copies = [
        pictures[0],
        pictures[1].resize((80, 60)),
        ImageEnhance.Brightness(pictures[2]).enhance(1.4),
        pictures[3].crop((4, 3, 156, 117)),
    ]
    for number, picture in enumerate([*pictures, *copies]):
        picture.save(folder / f"{number}<.jpg", quality=90 - number)
    table = ldfa.embed(folder, review=tmp_path / "sheet.html").table
    assert list(table["duplicate_of"]) == [""] * 60 + [f"{number}<.jpg" for number in range(4)]
    sheet = (tmp_path / "sheet.html").read_text()
    assert any(">62&lt;.jpg" in part and ">2&lt;.jpg" in part for part in sheet.split("<figure>"))
    assert sheet.count("<img") >= 8

    later = tmp_path / "later"
    later.mkdir()
    for number in range(60, 64):
        (folder / f"{number}<.jpg").rename(later / f"{number}.jpg")
    new = ldfa.embed(folder).transform(later, scores=True).table
    assert list(new["duplicate_of"]) == [f"training {number}<.jpg" for number in range(4)]


def test_a_review_is_refused_for_a_table(tmp_path):
    with pytest.raises(ValueError, match="for a folder of images"):
        ldfa.embed(np.eye(30), review=tmp_path / "sheet.html")
    assert not list(tmp_path.iterdir())
