"""Folders as people keep them: with strays, and with files that were damaged in copying."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import ldfa
from ldfa._tool.reading import ReadOptions, is_part_of, read_samples

pytestmark = pytest.mark.filterwarnings("ignore::ldfa.ReadingWarning")


def fill(folder, n_images=0, n_texts=0, text_name="note{}.txt"):
    rng = np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(n_images):
        Image.fromarray(rng.integers(255, size=(20, 24), dtype="u1")).save(folder / f"{number}.jpg")
    for number in range(n_texts):
        words = rng.choice(["oak", "elm", "ash", "fir", "yew"], 9)
        (folder / text_name.format(number)).write_text(" ".join(words))
    return folder


def files_read(folder, **options):
    return read_samples(folder, ReadOptions(**options)).carried["file"]


@pytest.mark.parametrize("features", [None, "lbp"])
def test_damaged_images_are_named_and_the_rest_read_as_without_them(tmp_path, features):
    fill(tmp_path / "a", 4), fill(tmp_path / "b", 3)
    wanted = read_samples(tmp_path, ReadOptions(features=features))
    whole = (tmp_path / "a/0.jpg").read_bytes()
    (tmp_path / "0.jpg").write_bytes(whole[:-60])
    (tmp_path / "a/1b.png").touch()
    (tmp_path / "b/9.jpg").symlink_to("gone.jpg")
    with pytest.warns(ldfa.ReadingWarning, match="cannot be read") as caught:
        found = read_samples(tmp_path, ReadOptions(features=features))
    assert all(name in str(caught[0].message) for name in ("0.jpg", "a/1b.png", "b/9.jpg"))
    assert (found.carried, found.schema) == (wanted.carried, wanted.schema)
    np.testing.assert_array_equal(found.values, wanted.values)
    np.testing.assert_array_equal(found.sketches, wanted.sketches)


def test_a_binary_text_is_named_and_skipped(tmp_path):
    (fill(tmp_path, n_texts=5) / "note1.txt").write_bytes(bytes(range(200)))
    with pytest.warns(ldfa.ReadingWarning, match="cannot be read: note1.txt"):
        assert list(files_read(tmp_path)) == [f"note{number}.txt" for number in (0, 2, 3, 4)]


def test_a_folder_that_is_mostly_unreadable_is_refused(tmp_path):
    for name in "a.jpg", "b.jpg":
        (fill(tmp_path, 1) / name).write_text("<html>")
    with pytest.raises(ValueError, match=r"Most of .*b\.jpg: it is in no known format"):
        files_read(tmp_path)


@pytest.mark.parametrize(
    ("content", "options", "suffix"),
    [
        ((1, 12), {}, ".txt"),
        ((12, 2), {}, ".jpg"),
        ((6, 7, "{}.txt"), {}, ".jpg"),  # a caption for each, and one more
        ((4, 12), {"text": "text"}, ".txt"),
        ((12, 6), {"features": "words"}, ".txt"),
        ((4, 12), {"features": "pixels"}, ".jpg"),
    ],
)
def test_strays_do_not_decide_what_a_folder_holds(tmp_path, content, options, suffix):
    names = files_read(fill(tmp_path, *content), **options)
    assert {Path(name).suffix for name in names} == {suffix}


def test_a_mixed_folder_is_refused_with_both_flags_unless_a_model_decides(tmp_path):
    with pytest.raises(ValueError, match=r"texts \(12\) and images \(4\).*--text.*--features"):
        files_read(fill(tmp_path, 4, 12))
    for options, n_rows in ({"text": "text"}, 12), ({"features": "pixels"}, 4):
        made = ldfa.embed(tmp_path, method="rlgs", **options)
        assert len(made.transform(tmp_path).table) == n_rows
    assert is_part_of(tmp_path / "map.png", tmp_path)


def test_a_chart_and_notes_do_not_hide_a_parquet_table(tmp_path):
    pytest.importorskip("pyarrow")
    pd.DataFrame(np.eye(5)).add_prefix("m").to_parquet(fill(tmp_path, 1, 2) / "part.parquet")
    assert read_samples(tmp_path, ReadOptions()).values.shape == (5, 5)
