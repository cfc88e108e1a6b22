"""`score_samples`, on every estimator."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from ldfa import FastLDFA, load, save


def by_definition(train, new):
    search = NearestNeighbors(n_neighbors=5).fit(train)
    return -search.kneighbors(new)[0].mean(axis=1) / np.median(search.kneighbors()[0].mean(axis=1))


def test_the_score_is_the_distance_to_the_nearest_training_rows(make, digits, tmp_path):
    values, labels = digits
    train, new = values[::2][labels[::2] < 7], values[1::2]
    model = make().fit(train)
    scores = model.score_samples(new)
    np.testing.assert_allclose(scores, by_definition(train, new), rtol=0.02)
    assert roc_auc_score(labels[1::2] < 7, scores) > 0.9
    save(model, tmp_path / "m")
    for copy in load(tmp_path / "m"), pickle.loads(pickle.dumps(model)):
        np.testing.assert_allclose(copy.score_samples(new[:1]), scores[:1])


def test_a_change_that_the_principal_axes_cannot_see_is_noticed(make, digits):
    model, rows = make().fit(digits[0][:300]), digits[0][:3].copy()
    rows[1, 0] = 1000  # the corner is blank in every training row
    assert model.score_samples(rows)[1] < -30
    with pytest.warns(UserWarning, match="1 of 3 rows are far"):
        model.transform(rows)


@pytest.mark.parametrize("stays_sparse", [False, True])
def test_held_out_rows_are_ordinary_even_where_the_axes_overfit(monkeypatch, stays_sparse):
    if stays_sparse:
        monkeypatch.setattr("ldfa._neighbours.projection._MOST_DENSIFIED_ENTRIES", 0)
    rows = sparse.random_array((140, 3000), density=0.05, random_state=0, format="csr")
    scores = FastLDFA(random_state=0).fit(rows[:80]).score_samples(rows[80:])
    np.testing.assert_allclose(scores, by_definition(rows[:80], rows[80:]), rtol=0.04)


@pytest.mark.parametrize("name", ["ldfa", "fast", "rlgs"])
def test_released_models_score_rows(name):
    folder = Path(__file__).parents[1] / "models"
    model, rows = load(folder / f"v1-{name}.ldfa"), pd.read_csv(folder / "rows.csv").iloc[:, 1:]
    assert model.score_samples(rows + 100).max() < model.score_samples(rows).min()
