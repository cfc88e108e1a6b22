"""Free text, in any script, and rows with nothing in them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

import ldfa

pytestmark = pytest.mark.filterwarnings("ignore::ldfa.ReadingWarning")

TOPICS = np.arange(120) % 3
VOCABULARIES = {
    "Chinese": (
        "",
        "河流 山谷 森林 湖泊 草原",
        "面条 米饭 饺子 豆腐 茶叶",
        "火车 车站 飞机 轮船 公路",
    ),
    "Japanese": (
        "の",
        "さくら もみじ すみれ つばき あやめ",
        "ラーメン カレー パン ケーキ スープ",
        "電車 地下鉄 空港 道路 切符",
    ),
    "Thai": ("", "แมว หมา ช้าง เสือ ปลา", "ข้าว แกง ขนม น้ำชา ไข่", "รถไฟ ถนน เรือ สนามบิน ตั๋ว"),
    "Hindi": (" ", "माता पिता बेटी बेटा दादी", "रोटी दाल चाय मीठा आलू", "नीला पीला काला हरा भूरा"),
    "English": (
        " it is the ",
        "oak elm ash fir yew",
        "cod eel ray pike carp",
        "red tan blue pink grey",
    ),
}


def texts(language):
    rng, (gap, *topics) = np.random.default_rng(0), VOCABULARIES[language]
    return [gap.join(rng.choice(topics[topic].split(), 5)) for topic in TOPICS]


def agreement(points):
    nearest = NearestNeighbors(n_neighbors=5).fit(points).kneighbors(return_distance=False)
    return np.mean(TOPICS[nearest] == TOPICS[:, None])


@pytest.mark.parametrize("language", VOCABULARIES)
def test_text_maps_by_topic(language):
    made = ldfa.embed(pd.DataFrame({"note": texts(language)}), text="note")
    assert agreement(made.coordinates) > 0.95
    assert not {"it", "the"} & set(made._model.schema.words)


def test_empty_texts_neither_move_nor_outvote_the_rest_and_never_look_familiar():
    table = pd.DataFrame({"note": texts("English"), "topic": TOPICS.astype(str)})
    padded = pd.concat([table, pd.DataFrame({"note": ["?", "", "it"] * 4, "topic": "none"})])
    plain, made = (
        ldfa.embed(rows.reset_index(drop=True), text="note", label="topic", scores=True)
        for rows in (table, padded)
    )
    pd.testing.assert_frame_equal(made.table[:120], plain.table, check_dtype=False)
    foreign = made.transform(pd.DataFrame({"note": ["Der Hund läuft"]}), scores=True)
    for rows in made.table[120:], foreign.table:
        assert rows["novelty"].isna().all()
        assert set(rows["vote"]) == {""}
        assert (rows[["dim1", "dim2"]] < plain.coordinates.min(axis=0)).all(axis=None)


def test_zeros_and_gaps_are_blank_among_measurements_but_not_among_flags():
    rng = np.random.default_rng(0)
    new = np.r_[np.zeros((1, 30)), np.where(np.arange(30) < 2, 1.0, np.nan)[None]]
    for values, blank in (
        (rng.normal(size=(80, 30)), [True, True]),
        (rng.integers(2, size=(80, 30)), [False, True]),
    ):
        made = ldfa.embed(values, method="rlgs", missing="impute")
        assert list(made.transform(new, scores=True).table["novelty"].isna()) == blank


@pytest.mark.slow
@pytest.mark.xdist_group("network")
def test_a_sentence_network_joins_titles_that_share_no_word(data_dir, tmp_path):
    subjects = (
        "salmon trout herring tuna mackerel sardine haddock halibut",
        "violin cello trumpet flute oboe clarinet trombone harp",
        "Paris Berlin Madrid Rome Vienna Lisbon Warsaw Prague",
    )
    table = pd.DataFrame({"title": " ".join(subjects).split(), "topic": np.repeat([*"abc"], 8)})
    ldfa.embed(
        table, text="title", label="topic", features="pretrained", neighbors=6, save=tmp_path / "m"
    )
    new = ldfa.Map.load(tmp_path / "m").transform(
        pd.DataFrame({"title": ["cod", "viola"]}), scores=True
    )
    assert list(new.table["vote"]) == ["a", "b"]


def test_a_folder_of_text_files_has_its_subfolders_as_labels(ldfa_says):
    rng, topics = np.random.default_rng(0), {"sport": "goal match team", "food": "dough flour oven"}
    for topic, words in topics.items():
        Path("posts", topic).mkdir(parents=True)
        for number in range(15):
            text = " ".join([words, *(f"word{n}" for n in rng.integers(12, size=3))])
            Path("posts", topic, f"{number}.txt").write_text(text, "utf-16" if number else "utf-8")
    ldfa_says("embed posts -o out.csv --scores --save m")
    ldfa_says("transform m posts -o new.csv")
    written = pd.read_csv("out.csv")
    assert list(written["file"][1:3]) == ["food/1.txt", "food/2.txt"]
    assert list(written["vote"]) == list(written["label"]) == ["food"] * 15 + ["sport"] * 15
    np.testing.assert_allclose(pd.read_csv("new.csv")["dim1"], written["dim1"])
