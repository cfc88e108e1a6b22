"""Rows with no true neighbour, and what is said of new rows."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import ldfa

RNG = np.random.default_rng
KINDS = np.arange(153) % 3


def baskets(width):
    """Three kinds of shopper take 5 of their `width` items. The last three rows share none."""
    rng, rows = RNG(0), np.zeros((153, 3 * width + 6))
    for row in range(150):
        rows[row, width * KINDS[row] + rng.choice(width, 5, replace=False)] = 1
    rows[150:, -6:] = np.kron(np.eye(3), [1, 1])
    return rows


@pytest.mark.parametrize(
    ("metric", "width", "form"),
    [
        ("jaccard", 12, np.asarray),
        ("braycurtis", 12, sparse.csr_array),
        ("cosine", 12, np.asarray),
        ("cosine", 25, sparse.csr_array),
        ("precomputed", 12, None),
    ],
)
def test_a_row_that_shares_nothing_gets_no_vote_and_is_listed(metric, width, form, caplog):
    caplog.set_level("INFO", "ldfa")
    rows = baskets(width)

    def given(some, training):
        return form(some) if form else cdist(some, training, "jaccard")

    table = ldfa.embed(given(rows, rows), label=KINDS, metric=metric, scores=True).table
    assert list(np.flatnonzero(table["vote"] == "")) == [150, 151, 152]
    assert "no true neighbour: 3: row 151 (alone), row 152 (alone), row 153" in caplog.text

    known = rows[:140]
    made = ldfa.embed(given(known, known), label=KINDS[:140], metric=metric, clusters=True)
    with warnings.catch_warnings(action="ignore"):
        new = made.transform(given(rows[140:], known), scores=True)
    assert list(np.flatnonzero(new.table["cluster"] == -1)) == [10, 11, 12]
    assert set(new.table["vote"][10:]) == set(new.table["cluster_name"][10:]) == {""}
    assert "no true neighbour for 3 of the 13." in new.verdict


def test_unknown_words_count_against_a_text_unless_it_is_a_training_row():
    rng = RNG(0)
    texts = [" ".join(f"topic{kind}word{n}" for n in rng.choice(12, 4, False)) for kind in KINDS]
    texts[0] += " lone rare singular uncommon unique"
    posts = pd.DataFrame({"post": texts, "topic": KINDS})
    made = ldfa.embed(posts, text="post", label="topic")
    endings = "", " with which it is 12345", " parsnips", " roast parsnips with fresh beetroot"
    new = pd.DataFrame({"post": [texts[0], *(texts[1] + ending for ending in endings)]})
    table = made.transform(new, scores=True).table
    assert list(table["vote"]) == ["0", "1", "1", "1", ""]
    assert table["novelty"][1] == table["novelty"][2] < table["novelty"][3] < table["novelty"][4]


@pytest.mark.filterwarnings("ignore::ldfa.LDFAWarning")
def test_an_unknown_category_counts_against_a_row():
    answers = pd.DataFrame(RNG(0).choice(list("abc"), (200, 6))).add_prefix("q")
    made = ldfa.embed(answers, use="all", label=np.arange(200) % 2)
    assert "unusually far" not in made.transform(answers[:40]).verdict
    assert "unusually far" in made.transform(answers[:40].assign(q0="z", q1="z")).verdict
    strangers = made.transform(answers[:40].assign(q0="z", q1="z", q2="z"), scores=True)
    assert set(strangers.table["vote"]) == {""}
    assert "no true neighbour for 40 of the 40." in strangers.verdict


def test_the_verdict_on_ordinary_rows_gives_their_novelty_and_promises_nothing():
    rows = RNG(0).normal(size=(260, 8))
    new = ldfa.embed(rows[:200]).transform(rows[200:], scores=True)
    assert f"median novelty is {new.table['novelty'].median():.2f}," in new.verdict
    assert "belong" not in new.verdict


@pytest.mark.filterwarnings("ignore::ldfa.NoveltyWarning")
def test_a_far_row_is_an_outlier_whatever_rows_come_with_it(caplog):
    caplog.set_level("INFO", "ldfa")
    rows = RNG(0).normal(size=(220, 8))
    made = ldfa.embed(rows[:200], tame_tails=False)
    for count in 1, 20:
        made.transform(rows[-count:] + 9, scores=True)
        assert f"as is usual: {count}: row" in caplog.text


@pytest.mark.filterwarnings("ignore::ldfa.ReadingWarning")
def test_a_far_row_keeps_its_number_when_a_blank_one_is_set_aside():
    rows = RNG(0).normal(size=(220, 12))
    rows[201], rows[205] = 0, 90
    with pytest.warns(ldfa.NoveltyWarning, match=r"row 5 \(counting from 0"):
        new = ldfa.embed(rows[:200], tame_tails=False).transform(rows[200:])
    assert "no true neighbour for 1 of the 20." in new.verdict
