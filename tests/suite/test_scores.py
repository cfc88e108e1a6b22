"""A score is of the map that a run's seed gave, by the measure or the classifier that it names."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.manifold import trustworthiness
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import NearestNeighbors
from sklearn.random_projection import GaussianRandomProjection

from ldfa._suite.data.draws import Draw
from ldfa._suite.records import Run
from ldfa._suite.scoring.classifiers import CLASSIFIERS, fit_classifier
from ldfa._suite.scoring.runs import embed_run
from ldfa._suite.scoring.scores import Scorer

LABELS = np.arange(120) % 3


def random_draw(width, seed):
    values = np.random.default_rng(seed).normal(size=(120, width))
    return Draw(values, LABELS, np.arange(120) < 60)


def score(name, draw, embedded):
    return Scorer(draw, embedded, 0).measure(name)["value"]


def test_a_method_is_seeded_by_its_repeat():
    draw = random_draw(5, 0)
    run = Run({}, "sklearn.random_projection.GaussianRandomProjection", {"n_components": 2})
    expected = GaussianRandomProjection(2, random_state=7).fit_transform(draw.values)
    np.testing.assert_allclose(embed_run(run, draw, 7, 1)[1].values, expected, rtol=1e-5)


@pytest.mark.parametrize("name", ["purity", "NMI", "same class", "1-NN", "LDA"])
def test_classes_are_looked_for_in_the_map_and_not_in_the_features(name):
    noise = random_draw(2, 0)
    classes = noise._replace(values=noise.values + 100 * LABELS[:, None])
    assert score(name, noise, classes) == pytest.approx(1)
    assert score(name, classes, noise) < 0.55


def test_neighbours_kept_and_trustworthiness_are_scikit_learns():
    draw = random_draw(4, 0)
    embedded = draw._replace(values=draw.values[:, :2])
    in_data, on_map = (
        NearestNeighbors(n_neighbors=10).fit(part.values).kneighbors_graph()
        for part in (draw, embedded)
    )
    kept = in_data.multiply(on_map).sum() / on_map.sum()
    trusted = trustworthiness(draw.values, embedded.values, n_neighbors=10)
    assert score("neighbours kept", draw, embedded) == pytest.approx(kept)
    assert score("trustworthiness", draw, embedded) == pytest.approx(trusted)


def test_1_nn_gives_each_test_row_the_class_of_its_nearest_training_row():
    values, labels, train = random_draw(2, 0)
    nearest = cdist(values[~train], values[train]).argmin(axis=1)
    draw = Draw(values, np.r_[labels[train], labels[train][nearest]], train)
    assert score("1-NN", draw, draw) == 1


@pytest.mark.parametrize(
    ("name", "parameter"), [("naive Bayes", "var_smoothing"), ("LDA", "shrinkage")]
)
def test_a_classifier_is_tuned_as_scikit_learns_search_does_it(digits, name, parameter):
    values, labels = digits[0][:100], digits[1][:100]
    place_in_class = np.array([np.sum(labels[:row] == labels[row]) for row in range(100)])
    quarter = PredefinedSplit(np.where(place_in_class % 4 == 2, 0, -1))
    make, settings = CLASSIFIERS[name]
    search = GridSearchCV(make(settings[0], 1.0, 0), {parameter: settings}, cv=quarter)
    expected = search.fit(values, labels).best_estimator_
    found = fit_classifier(name, values, labels, 0)
    assert found.get_params() == expected.get_params()
    np.testing.assert_allclose(found.predict_proba(digits[0]), expected.predict_proba(digits[0]))
