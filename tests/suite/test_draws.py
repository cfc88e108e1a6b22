"""What a draw holds: which classes, in what order, and at what scale."""

import numpy as np
import pytest
from scipy import stats

from ldfa._suite.data.draws import Draw, draw_rows, make_draw, rounded_otherwise

LABELS = np.repeat(np.arange(10), 30)
SPEC = {"classes": 4, "per_class": 20, "train_per_class": 15}


def test_every_class_is_as_likely_to_be_drawn():
    drawn = [np.unique(LABELS[draw_rows(LABELS, SPEC, seed)[0]]) for seed in range(100)]
    assert stats.chisquare(np.bincount(np.ravel(drawn), minlength=10)).pvalue > 0.01


def test_a_rows_place_says_nothing_of_its_class():
    labels = LABELS[draw_rows(LABELS, SPEC | {"classes": 10}, 0)[0]]
    assert np.mean(labels[1:] == labels[:-1]) == pytest.approx(0.1, abs=0.06)


def test_images_become_rows_from_0_to_1_and_keep_their_labels():
    images = np.broadcast_to(25 * LABELS[:, None, None], (300, 2, 3)).astype(np.uint8)
    draw = make_draw(images, LABELS, SPEC, 0)
    np.testing.assert_allclose(draw.values, np.outer(draw.labels, np.full(6, 25 / 255)), rtol=1e-6)


def test_other_rounding_moves_each_value_by_about_a_millionth_of_itself():
    values = np.random.default_rng(0).uniform(1, 1000, (300, 20)).astype(np.float32)
    draw = Draw(values, LABELS, np.ones(300, bool))
    same, first, second = (rounded_otherwise(draw, rounding).values for rounding in range(3))
    np.testing.assert_array_equal(same, values)
    assert np.std(first / values - 1) == pytest.approx(1e-6, rel=0.1)
    assert not np.array_equal(first, second)
