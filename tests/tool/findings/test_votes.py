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
    assert "Outliers, over twice as far out as is usual: 1: row 2 (" in caplog.text


def test_a_blank_row_has_no_novelty_and_is_listed_apart(caplog):
    caplog.set_level("INFO", "ldfa")
    rows = RNG(0).random((200, 30))
    rows[6] = 0
    with pytest.warns(ldfa.ReadingWarning, match="Set aside 1 row"):
        table = ldfa.embed(rows, scores=True).table
    assert list(np.flatnonzero(table["novelty"].isna())) == [6]
    assert "Outliers, over twice as far out as is usual: 0." in caplog.text
    assert "Rows with no true neighbour: 1: row 7 (blank)" in caplog.text


def test_no_row_is_blamed_for_a_class_that_the_features_do_not_predict(caplog):
    caplog.set_level("INFO", "ldfa")
    kinds = np.arange(400) % 4
    rows = RNG(0).normal(size=(400, 4)) + 8 * np.eye(4)[kinds.clip(1)]
    labels = np.array(["paid", "defaulted", "cat", "dog"])[kinds]
    labels[2] = "dog"
    table = ldfa.embed(rows, label=labels, scores=True).table
    assert list(np.flatnonzero(table["suspect"])) == [2]
    assert "The features don't predict 'defaulted', 'paid':" in caplog.text
    assert "row 3 (100% vote cat)" in caplog.text


@pytest.mark.parametrize(("names", "apart"), [("012", False), ("012", True), ("abc", False)])
def test_na_is_no_label_however_common(names, apart):
    kinds = np.arange(300) % 3
    rows, truth = RNG(0).normal(size=(300, 4)) + 9 * np.eye(4)[kinds], np.array([*names])[kinds]
    unknown = RNG(1).random(300) < 0.85
    rows[:, 3] += 5 * apart * unknown
    labels = np.where(unknown, "NA", truth)
    assert list(ldfa.embed(rows, label=labels, scores=True).table["vote"]) == list(truth)


def test_na_is_a_class_of_names_if_its_rows_lie_apart():
    kinds = np.arange(150) % 3
    labels = np.array(["EU", "NA", "AS"])[kinds]
    made = ldfa.embed(
        RNG(0).normal(size=(150, 3)) + 9 * np.eye(3)[kinds], label=labels, scores=True
    )
    assert list(made.table["vote"]) == list(labels)
