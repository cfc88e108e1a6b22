"""Labels shape the map only when asked to, and never what is said of the data."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import ldfa
from ldfa import FastLDFA

KINDS = np.arange(600) % 3
ROWS = np.random.default_rng(0).normal(size=(600, 10)) + 1.8 * np.eye(3, 10)[KINDS]


def share_alike(points, labels):
    nearest = NearestNeighbors(n_neighbors=10).fit(points).kneighbors()[1]
    return np.mean(labels[nearest] == labels[:, None])


def test_labels_are_ignored_by_default_and_draw_their_rows_together_when_asked():
    plain = FastLDFA(random_state=0).fit_transform(ROWS)
    np.testing.assert_array_equal(FastLDFA(random_state=0).fit_transform(ROWS, KINDS), plain)
    half, full = (
        FastLDFA(supervision=s, random_state=0).fit_transform(ROWS, KINDS) for s in (0.5, 1)
    )
    assert share_alike(plain, KINDS) + 0.15 < share_alike(half, KINDS) < share_alike(full, KINDS)


@pytest.mark.parametrize("nothing", [-1, None, np.nan, ""])
def test_unlabelled_rows_take_part_as_usual(nothing):
    known = np.arange(600) < 400
    labels = np.where(known, KINDS.astype(object), nothing)
    points = FastLDFA(supervision=1, random_state=0).fit_transform(ROWS, labels)
    classifier = KNeighborsClassifier(10).fit(points[known], KINDS[known])
    assert classifier.score(points[~known], KINDS[~known]) > 0.7


def test_shuffled_labels_part_on_the_map_and_fool_no_finding():
    shuffled = np.random.default_rng(1).permutation(KINDS)
    plain, made = (
        ldfa.embed(ROWS, label=shuffled, supervision=s, clusters=True, scores=True) for s in (0, 1)
    )
    assert share_alike(made.coordinates, shuffled) > 0.7
    assert int(re.search(r"120 of them hidden, (\d+)%", made.verdict)[1]) < 45
    findings = ["cluster", "vote", "vote_share", "suspect", "novelty"]
    pd.testing.assert_frame_equal(made.table[findings], plain.table[findings])
    true = ldfa.embed(ROWS, label=KINDS, supervision=1).verdict
    assert int(re.search(r"hidden, (\d+)%", true)[1]) > 70


def test_no_figure_is_given_if_the_start_may_have_seen_the_hidden_labels(tmp_path):
    rows, labels = ROWS[:150], KINDS[:150]
    first = ldfa.embed(rows, label=labels, supervision=1, save=tmp_path / "m")
    second = ldfa.embed(rows, label=labels, supervision=1, init=first)
    assert "hidden" in first.verdict
    for made in second, first.transform(ROWS[150:200]), ldfa.Map.load(tmp_path / "m"):
        assert "The labels shaped this map" in made.verdict
        assert "hidden" not in made.verdict


def test_spellings_that_are_read_as_one_supervise_as_one():
    rows, clean = ROWS[:150], np.array(["cat", "dog", "fox"])[KINDS[:150]]
    typed = np.where(np.arange(150) % 5 == 4, np.char.title(clean), clean)
    with pytest.warns(ldfa.ReadingWarning, match="labels as one"):
        made = ldfa.embed(rows, label=typed, supervision=1)
    expected = ldfa.embed(rows, label=clean, supervision=1)
    np.testing.assert_array_equal(made.coordinates, expected.coordinates)


def test_labels_need_only_turn_into_an_array():
    class Labels:
        def __array__(self, dtype=None, copy=None):
            return KINDS[:60]

        def __array_function__(self, *arguments):
            return NotImplemented

    model = FastLDFA(supervision=1, random_state=0)
    expected = model.fit_transform(ROWS[:60], KINDS[:60])
    np.testing.assert_array_equal(model.fit_transform(ROWS[:60], Labels()), expected)


@pytest.mark.parametrize(
    ("strength", "labels", "cause"),
    [(1, None, "a label for each"), (2, KINDS, "from 0 to 1"), (1, ROWS[:, 0], "needs classes")],
)
def test_what_cannot_supervise_is_refused(strength, labels, cause):
    with pytest.raises(ValueError, match=cause):
        FastLDFA(supervision=strength).fit(ROWS, labels)
