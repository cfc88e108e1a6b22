"""Every estimator warns of coordinates that would mislead, and only of those."""

import warnings

import numpy as np
import pytest

from ldfa import RLGS, NoveltyWarning
from ldfa._layout.misleading import warn_of_taken_axes


def test_the_row_that_takes_an_axis_is_named_whatever_its_copies():
    layout = np.random.default_rng(0).normal(size=(200, 3))
    layout[17, 2] = 20
    with pytest.warns(UserWarning, match=r"Row 17 .* holds 6\d% .* axis 2.* Do this"):
        warn_of_taken_axes(np.tile(layout, (5, 1)), "Do this.")


def test_an_outlier_that_takes_an_axis_of_a_linear_map_is_named(digits):
    with pytest.warns(UserWarning, match="Row 100 .*outlier"):
        RLGS(3).fit(np.vstack([digits[0][:100], np.full(64, 300)]))


@pytest.mark.parametrize("change", [lambda rows: rows * 1000, lambda rows: rows + 500])
def test_rows_in_other_units_are_counted_and_the_first_is_named(make, digits, change):
    model, rows = make().fit(digits[0][:300]), digits[0][300:].copy()
    rows[[7, 20, 21]] = change(rows[[7, 20, 21]])
    with pytest.warns(UserWarning, match="3 of 200 rows are far .* such as row 7"):
        model.transform(rows)


def test_unseen_classes_are_noticed(make, digits):
    values, labels = digits
    with pytest.warns(NoveltyWarning, match="As a whole, the rows are far"):
        make().fit(values[labels < 5]).transform(values[labels >= 5])


def test_a_drift_is_noticed_whatever_outliers_the_training_rows_have():
    rng = np.random.default_rng(0)
    model = RLGS().fit(np.r_[rng.normal(size=(500, 10)), 20 * rng.normal(size=(10, 10))])
    with pytest.warns(NoveltyWarning, match="As a whole"):
        model.transform(rng.normal(size=(50, 10)) + 1)


def test_a_few_strangers_among_ordinary_rows_are_counted():
    rng = np.random.default_rng(0)
    new = np.r_[rng.normal(size=(270, 10)), rng.normal(size=(30, 10)) + 3]
    with pytest.warns(NoveltyWarning, match=r"About 3\d of 300 rows"):
        RLGS().fit(rng.normal(size=(500, 10))).transform(new)


@pytest.mark.parametrize(("kind", "width"), [("normal", 600), ("lognormal", 8), ("uniform", 2)])
def test_held_out_rows_are_quiet_in_wide_and_in_long_tailed_data(kind, width):
    draw = getattr(np.random.default_rng(0), kind)
    model = RLGS().fit(draw(size=(400, width)))
    with warnings.catch_warnings(action="error"):
        for size in [1, 5, 30, 200] * 3:
            model.transform(draw(size=(size, width)))


def test_ordinary_data_gets_no_warning(make, digits):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        make().fit(digits[0][::2]).transform(digits[0][1::2])
