"""Votes on labels, suspect labels and outliers."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import ldfa

RNG = np.random.default_rng


def test_shares_are_those_of_a_classifier_on_the_labelled_rows():
    points, labels = RNG(0).random((300, 6)), RNG(1).choice(["a", "b", "c", ""], 300)
    queries, known = RNG(2).uniform(0.2, 0.8, (50, 6)), labels != ""
    classifier = KNeighborsClassifier(10).fit(points[known], labels[known])
    expected = classifier.predict_proba(queries)
    table = ldfa.embed(points, label=labels).transform(queries, scores=True).table
    np.testing.assert_allclose(table["vote_share"], expected.max(axis=1))
    chosen = classifier.classes_.searchsorted(table["vote"])
    np.testing.assert_allclose(table["vote_share"], expected[np.arange(50), chosen])


def test_a_row_does_not_vote_for_itself():
    table = ldfa.embed(RNG(0).random((40, 3)), label=["a", *"b" * 39], scores=True).table
    assert list(table.loc[0, ["vote", "vote_share"]]) == ["b", 1]


def test_a_rare_class_is_not_blamed_for_overlapping_a_large_one():
    rare, rows = RNG(0).random(2000) < 0.04, RNG(1).normal(size=(2000, 10))
    rows[rare, :4] += 1.2
    assert ldfa.embed(rows, label=rare, scores=True).table["suspect"][rare].mean() < 0.35


def test_outliers_are_judged_by_their_own_surroundings(caplog):
    caplog.set_level("INFO", "ldfa")
    loose = np.arange(1000)[:, None] % 10 == 0
    rows = RNG(0).normal(size=(1000, 10)) * np.where(loose, 3, 1) + 12 * loose
    rows[1, :5] -= 6
    ldfa.embed(rows, scores=True, standardize=False)
    assert "Outliers, far from their neighbours: 1: row 2 (" in caplog.text


def test_a_blank_row_has_no_novelty_and_is_listed_apart(caplog):
    caplog.set_level("INFO", "ldfa")
    rows = RNG(0).random((200, 30))
    rows[6] = 0
    with pytest.warns(ldfa.ReadingWarning, match="Set aside 1 row"):
        table = ldfa.embed(rows, scores=True).table
    assert list(np.flatnonzero(table["novelty"].isna())) == [6]
    assert "Outliers, far from their neighbours: 0." in caplog.text
    assert "Blank rows: 1: row 7" in caplog.text
