"""Which cells are missing, and which columns can be no feature, is told by how they behave."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ldfa
from ldfa._tool.preparing.blanks import blank_rows, with_rule_for_blanks

pytestmark = pytest.mark.filterwarnings("ignore::ldfa.LDFAWarning")

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(50, 5, (300, 3)).round(2), columns=[*"abc"])
SOME = RNG.random(300) < 0.1
LEVELS = RNG.integers(1, 6, 300)
GAINS = np.where(RNG.random(300) < 0.3, RNG.lognormal(8, 1, 300).round(), 0)
SODIUM = RNG.normal(140, 3, 300).round(1)
GLUCOSE = RNG.uniform(70, 300, 300).round()
CRP = RNG.lognormal(1, 1, 300).round(1)


def gaps_where_some(values):
    return np.where(SOME, np.nan, values)


def nd_where_some(values):
    return np.where(SOME, "ND", values.astype(str))


@pytest.mark.parametrize(
    ("values", "code"), [(SODIUM, -200), (SODIUM, 1234), (GAINS, -9), (LEVELS, -8), (CRP, -1)]
)
def test_any_repeated_value_far_from_its_column_is_a_code(read, values, code):
    samples = read(TABLE.assign(x=np.where(SOME, code, values)))
    np.testing.assert_array_equal(samples.values[:, 3], gaps_where_some(values))


@pytest.mark.parametrize(
    "values",
    [
        GAINS,
        np.where(SOME, 99999, GAINS),
        np.minimum(GLUCOSE, 200),
        np.where(SOME, 0, SODIUM),
        ((GAINS - GAINS.mean()) / GAINS.std()).round(2),
        LEVELS - 2,
        2**LEVELS,
    ],
    ids=["mostly zero", "top-coded", "capped", "none at all", "standardised", "signed", "doubling"],
)
def test_a_real_value_that_is_repeated_at_the_end_of_its_column_is_kept(read, values):
    np.testing.assert_array_equal(read(TABLE.assign(x=values)).values[:, 3], values)


def test_the_code_of_one_column_is_real_where_it_lies_among_the_values(read):
    table = TABLE.assign(q=np.where(SOME, 99, LEVELS), r=np.where(SOME[::-1], 99, LEVELS))
    weights = 7 * np.arange(300) % 60 + 40
    values = read(table.assign(weight=weights)).values
    np.testing.assert_array_equal(values[:, 3], gaps_where_some(LEVELS))
    np.testing.assert_array_equal(values[:, 5], weights)


def test_a_far_level_that_nothing_explains_is_refused_with_a_flag_for_each_reading(read):
    table = TABLE.assign(months=np.where(SOME, 360, 12 * LEVELS))
    with pytest.raises(ValueError, match=r"360 in 'months'.*--fill-value 360.*--fill-value none"):
        read(table)
    np.testing.assert_array_equal(read(table, fill_value="none").values, table)
    assert list(np.isnan(read(table, fill_value="360").values[:, 3])) == list(SOME)


def test_a_stored_model_knows_its_codes_in_one_row_and_finds_new_ones_in_several(read, tmp_path):
    ldfa.embed(TABLE.assign(a=TABLE["a"].mask(SOME, -200)), method="rlgs", save=tmp_path / "m")
    fitted = ldfa.Map.load(tmp_path / "m")._model.wanted
    assert np.isnan(read(TABLE[:1].assign(b=-200), fitted=fitted).values[0, 1])
    assert read(TABLE[:1].assign(b=-300), fitted=fitted).values[0, 1] == -300
    assert np.isnan(read(TABLE[:5].assign(b=-300), fitted=fitted).values[:, 1]).all()
    earlier_release = replace(fitted, flags={})
    assert np.isnan(read(TABLE[:1].assign(b=-200), fitted=earlier_release).values[0, 1])


def test_nd_is_zero_where_a_column_comes_down_to_nothing_and_a_gap_where_it_cannot(read):
    table = TABLE.assign(sodium=nd_where_some(SODIUM), crp=nd_where_some(CRP))
    expected = np.c_[TABLE, gaps_where_some(SODIUM), np.where(SOME, 0, CRP)]
    samples = read(table)
    np.testing.assert_array_equal(samples.values, expected)
    alone = read(table[SOME][:1], fitted=samples.schema)
    np.testing.assert_array_equal(alone.values, expected[SOME][:1])


def test_an_nd_that_may_be_either_follows_the_other_columns_or_else_a_flag(read):
    table = TABLE.assign(glucose=nd_where_some(GLUCOSE))
    with pytest.raises(ValueError, match=r"in 'glucose'.*--fill-value ND.*--fill-value none"):
        read(table)
    gaps, zeros = gaps_where_some(GLUCOSE), np.where(SOME, 0, GLUCOSE)
    for samples, expected in (
        (read(table, fill_value="ND"), gaps),
        (read(table, fill_value="none"), zeros),
        (read(table.assign(sodium=nd_where_some(SODIUM))), gaps),
        (read(table.assign(crp=nd_where_some(CRP))), zeros),
    ):
        np.testing.assert_array_equal(samples.values[:, 3], expected)


@pytest.mark.parametrize("amounts", [1, LEVELS[:, None], CRP[:, None] + 0.1])
def test_empty_cells_in_a_table_without_zeros_are_refused_until_they_are_explained(read, amounts):
    present = np.random.default_rng(1).random((300, 20)) < 0.5
    counts = pd.DataFrame(present * amounts).add_prefix("species").round(1)
    table = counts.mask(counts == 0)
    with pytest.raises(ValueError, match=r"absent, pass --missing zero.*--missing impute"):
        read(table)
    samples = read(table, missing="zero")
    np.testing.assert_array_equal(samples.values, counts)
    np.testing.assert_array_equal(read(table[:1], fitted=samples.schema).values, counts[:1])
    np.testing.assert_array_equal(read(table, missing="impute").values, table)


def test_many_gaps_among_measurements_are_gaps(read):
    table = TABLE.mask(np.arange(300)[:, None] % 3 == np.arange(3))
    np.testing.assert_array_equal(read(table).values, table)


def test_an_empty_category_counts_as_one_missing_cell(read):
    towns = np.where(SOME, "", [f"town {n % 20}" for n in range(300)])
    samples = with_rule_for_blanks(read(TABLE.assign(town=towns), use="town"), by_direction=False)
    assert not blank_rows(samples, samples.schema).any()


def test_long_keys_are_copied_digit_for_digit_and_large_amounts_are_features(read):
    keys = {
        "objid": [str((int(level) << 58) + 7 * n) for n, level in enumerate(LEVELS)],
        "barcode": [str(4_006_381_333_931 + 10**level) for level in LEVELS.tolist()],
        "parent": np.where(SOME, "", "1237648720693755918"),
    }
    samples = read(TABLE.assign(**keys, output=(1e11 * (1 + CRP)).astype(int)))
    assert samples.columns == [*"abc", "output"]
    for name, cells in keys.items():
        assert list(samples.carried[name]) == list(cells)


def test_a_free_form_column_is_copied_and_named_once(read):
    heights = [f"about {n}" if n % 4 == 0 else str(7 * n) for n in range(300)]
    with pytest.warns(ldfa.ReadingWarning, match=r"'height', 'lot' \(numbers mixed with text"):
        samples = read(TABLE.assign(height=heights, lot=heights[::-1]))
    assert (samples.columns, list(samples.carried["height"])) == ([*"abc"], heights)


def test_stray_words_are_refused_together_and_may_be_named_as_missing(read):
    table = TABLE.assign(a=TABLE["a"].mask(TABLE.index == 3, "lost"), c=TABLE["c"].mask(SOME, "x"))
    with pytest.raises(ValueError, match=r"Line 5, column 'a': 'lost'.* column 'c': 'x'"):
        read(table)
    expected = table.apply(pd.to_numeric, errors="coerce")
    np.testing.assert_array_equal(read(table, fill_value=["lost", "x"]).values, expected)
