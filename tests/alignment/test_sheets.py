"""LDFA's defaults unroll a sheet, and leave the maps of classes as they were."""

import numpy as np
import pytest
from sklearn.datasets import make_s_curve, make_swiss_roll
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from ldfa import LDFA, load, save


def roll(n_samples, seed, noise=0.0):
    """scikit-learn's points, with their lengths along the spiral and their heights."""
    points, angles = make_swiss_roll(n_samples, noise=noise, random_state=seed)
    return points, np.column_stack([angles**2, points[:, 1]])


def worse_r_squared(embedding, truth):
    fitted = LinearRegression().fit(embedding, truth).predict(embedding)
    return r2_score(truth, fitted, multioutput="raw_values").min()


@pytest.mark.slow
def test_four_of_five_rolls_are_unrolled():
    scores = [
        worse_r_squared(LDFA(out_of_sample=False, random_state=seed).fit_transform(points), truth)
        for seed in range(3000, 3005)
        for points, truth in [roll(1500, seed)]
    ]
    assert np.sum(np.array(scores) > 0.9) >= 4


@pytest.mark.parametrize("settings", [{}, {"hidden_layers": (8,)}])
def test_new_rows_land_at_their_place_on_the_sheet_after_saving_too(settings, tmp_path):
    points, along = make_s_curve(600, random_state=0)
    truth = np.column_stack([along, points[:, 1]])
    model = LDFA(random_state=0, **settings).fit(points[:500])
    save(model, tmp_path / "model.ldfa")
    to_truth = LinearRegression().fit(model.embedding_, truth[:500])
    placed = load(tmp_path / "model.ldfa").transform(points[500:])
    assert r2_score(truth[500:], to_truth.predict(placed), multioutput="raw_values").min() > 0.95


def test_noise_on_every_pixel_does_not_hide_a_sheet(real_draw):
    draw = real_draw("sheets.SPOT", 1000, rows=200, noise=0.25)
    assert worse_r_squared(LDFA(random_state=0).fit_transform(draw.values), draw.labels) > 0.9


def test_a_sheet_is_found_beside_a_few_distant_rows():
    points, truth = roll(1500, 0)
    stray = 200 + np.random.default_rng(0).normal(size=(30, 3))
    with pytest.warns(UserWarning, match="2 connected components"):
        embedding = LDFA(out_of_sample=False, random_state=0).fit_transform(np.r_[points, stray])
    assert worse_r_squared(embedding[:1500], truth) > 0.9


def test_classes_are_no_sheet_and_keep_their_map(digits, noisy_blobs):
    for values in digits[0], noisy_blobs:
        model = LDFA(random_state=0).fit(values)
        named = LDFA(neighborhoods="mutual", center_codes=False, n_steps=30, random_state=0)
        assert not model.is_sheet_
        np.testing.assert_array_equal(model.embedding_, named.fit_transform(values))


@pytest.mark.parametrize(
    ("source", "classes", "per_class"),
    [("digits.USPS", 10, 100), ("faces.OLIVETTI", 40, 5), ("faces.UMIST", 20, 18)],
)
def test_the_papers_data_are_no_sheets(real_draw, source, classes, per_class):
    values = real_draw(source, 1000, classes=classes, per_class=per_class).values
    assert not LDFA(n_steps=0, out_of_sample=False).fit(values).is_sheet_


def test_a_named_neighbourhood_rule_skips_the_test_and_other_named_values_hold():
    points = make_s_curve(400, random_state=0)[0]
    assert not LDFA(neighborhoods="nearest").fit(points).is_sheet_
    untrained = LDFA(n_steps=0, random_state=0).fit(points)
    assert untrained.is_sheet_
    assert np.median(untrained.diagnostics_["relative_error"]) > 0.5
