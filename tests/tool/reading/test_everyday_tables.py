"""Tables from laboratories, surveys and databases are taken as they come, and unchanged."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

import ldfa
from ldfa._tool.reading import ReadOptions, read_samples

pytestmark = pytest.mark.filterwarnings("ignore::ldfa.LDFAWarning")

KINDS = np.arange(300) % 3
NOISE = np.random.default_rng(0).normal(size=(300, 12))
TABLE = pd.DataFrame(NOISE[:, :3] + 8 * np.eye(3)[KINDS], columns=[*"abc"]).round(2)


def share_alike(made, labels):
    nearest = NearestNeighbors(n_neighbors=5).fit(made.coordinates).kneighbors()[1]
    return np.mean(labels[nearest] == labels[:, None])


@pytest.mark.parametrize("apart", [0, 3])
def test_rows_that_lack_the_same_columns_make_no_group(apart):
    rows = NOISE + apart * np.random.default_rng(1).normal(size=(3, 12))[KINDS]
    lacking = np.arange(300) < 100
    rows[lacking, 6:] = np.nan
    with pytest.warns(ldfa.ReadingWarning, match=r"Filled in 600 missing cells \(100 in 6, "):
        made = ldfa.embed(rows, clusters=True)
    groups = KINDS if apart else np.zeros(300)
    assert adjusted_rand_score(groups, made.table["cluster"]) == 1
    assert share_alike(made, lacking) < 0.68  # Chance is 0.56.


def test_a_model_of_whole_rows_fills_a_missing_value_from_similar_ones(tmp_path):
    made = ldfa.embed(TABLE, label=KINDS, save=tmp_path / "m")
    assert isinstance(ldfa.load(tmp_path / "m"), ldfa.FastLDFA)
    for model in made, ldfa.Map.load(tmp_path / "m"):
        new = model.transform(TABLE[:30].assign(a=np.nan), scores=True).table
        assert list(new["vote"]) == list(map(str, KINDS[:30]))
        assert new["novelty"].max() < 1.5


def test_missing_values_may_be_refused(read):
    with pytest.raises(ValueError, match="Line 6, column 'b': the value is missing"):
        read(TABLE.assign(b=TABLE["b"].mask(TABLE.index == 4)), missing="refuse")


def test_values_beyond_a_detection_limit_are_values(read):
    cells = ["<0.5", "ND", "2.5", "< 1", ">100", "inf", "n.d.", "<LOD", *np.arange(292) / 3]
    values = read(TABLE.assign(crp=cells)).values[:8, 3]
    np.testing.assert_array_equal(values, [0.25, 0, 2.5, 0.5, 100, np.nan, 0, 0])


def test_bounds_that_name_categories_stay_categories(read):
    samples = read(TABLE.assign(savings=["<100", "<100", ">=1000"] * 100), use="all")
    assert samples.columns[3:] == ["savings=<100", "savings=>=1000"]


def test_an_accent_makes_one_category_however_it_is_stored(read):
    samples = read(TABLE.assign(drink=["caf\u00e9", "cafe\u0301", "tea"] * 100), use="all")
    assert samples.columns[3:] == ["drink=caf\u00e9", "drink=tea"]


def test_none_is_an_answer_among_words_and_missing_among_numbers(read):
    table = TABLE.assign(count=[1, "none", 3] * 100, telephone=["yes", "none", "none"] * 100)
    samples = read(table, use="telephone")
    assert samples.columns[3:] == ["count", "telephone=none", "telephone=yes"]
    np.testing.assert_array_equal(samples.values[:2, 3:], [[1, 0, 1], [np.nan, 1, 0]])


@pytest.mark.parametrize("codes", [[99], [98, 99], [77, 88, 99], [998, 999], [-7, -8, -9]])
def test_the_codes_of_a_survey_are_found_together(read, codes):
    rng = np.random.default_rng(0)
    answers = rng.integers(1, 6, (300, 8))
    missing = rng.random((300, 8)) < 0.06
    answers[missing] = rng.choice(codes, missing.sum())
    values = read(pd.DataFrame(answers).add_prefix("q")).values
    np.testing.assert_array_equal(np.isnan(values), missing)


def test_a_count_of_98_among_other_lone_counts_is_kept(read):
    counts = np.random.default_rng(0).poisson(0.5, (300, 6))
    counts[range(6), range(6)] = 98, 140, 61, 77, 350, 45
    np.testing.assert_array_equal(read(pd.DataFrame(counts).add_prefix("taxon")).values, counts)


def test_a_price_of_999_that_the_other_columns_explain_is_kept(read):
    table = TABLE.assign(price=np.where(KINDS == 2, 999, [199, 249] * 150))
    samples = read(table)
    np.testing.assert_array_equal(samples.values[:, 3], table["price"])
    assert read(table[2:3], fitted=samples.schema).values[0, 3] == 999


def test_the_label_na_is_a_class_only_if_its_rows_lie_apart():
    regions = np.array(["NA", "EU", "APAC"])[KINDS]
    assert list(ldfa.embed(TABLE, label=regions, scores=True).table["vote"]) == list(regions)
    regions = np.array(["US", "EU", "APAC"])[KINDS]
    table = ldfa.embed(TABLE, label=np.where(NOISE[:, 9] > 1, "NA", regions), scores=True).table
    assert list(table["vote"]) == list(regions)


def test_a_key_is_known_by_its_values(read):
    rng = np.random.default_rng(0)
    table = TABLE.assign(
        MRN=np.sort(rng.choice(9000, 300, replace=False)),
        SKU=rng.choice(900_000, 300, replace=False) + 100_000,
        shuffled=rng.permutation(300),
        population=np.sort(np.exp(10 + 2 * NOISE[:, 5]).astype(int)),
        salary=(500_000 + 80_000 * NOISE[:, 6]).astype(int),
    )
    assert read(table).columns == [*"abc", "population", "salary"]


def test_a_table_of_words_is_mapped_by_its_categories_but_not_its_class():
    levels = (2 * np.eye(3, 12)[KINDS].repeat(4, axis=1)[:, :12] + 0.5 * NOISE).round().clip(0, 2)
    table = pd.DataFrame(np.array(["never", "often", "always"])[levels.astype(int)]).add_prefix("q")
    made = ldfa.embed(table.assign(**{"class": np.array([*"xyz"])[NOISE[:, :3].argmax(axis=1)]}))
    assert list(made._model.schema.columns) == list(table)
    assert share_alike(made, KINDS) > 0.9


def test_one_warning_lists_what_is_left_out_and_all_takes_the_categories(read):
    table = TABLE.assign(
        id=range(300),
        day=["2024-01-31", "3 Feb 2024"] * 150,
        note=[f"seen on visit {n}" for n in range(300)],
        colour=["red", "blue"] * 150,
        smokes=["yes", "no", "no"] * 100,
    )
    with warnings.catch_warnings(record=True, action="always") as said:
        assert read(table).columns == [*"abc"]
    assert [str(warning.message) for warning in said] == [
        "Left out 5 columns: 'id' (keys); 'day' (dates); 'note' (names or free text); 'colour', "
        "'smokes' (categories, which --use all adds). --use COLUMN adds one."
    ]
    assert read(table, use="all").columns == [*"abc", "smokes", "colour=blue", "colour=red"]


def test_columns_of_one_name_are_numbered(read):
    notes = pd.DataFrame([["fine", "seen"]] * 300, columns=["Comment"] * 2)
    table = pd.concat([TABLE.set_axis([*"aba"], axis=1), notes], axis=1)
    for samples in read(table), read_samples(table, ReadOptions()):
        np.testing.assert_array_equal(samples.values, TABLE)
        assert {name: cells[0] for name, cells in samples.carried.items()} == {
            "Comment": "fine",
            "Comment.1": "seen",
        }


def test_the_decimal_mark_of_the_fit_settles_a_single_new_row(tmp_path):
    (tmp_path / "t.csv").write_text("a;weight\n1,25;1.251\n3,5;875\n")
    (tmp_path / "n.csv").write_text("a;weight\n2;1.251\n")
    fitted = read_samples(tmp_path / "t.csv", ReadOptions()).schema
    assert list(read_samples(tmp_path / "n.csv", ReadOptions(fitted=fitted)).values[0]) == [2, 1251]


@pytest.mark.parametrize(
    "scales", [[1] * 15 + [30] * 15, [1] * 40 + [1000] * 60, [0.05, 0.3, 1, 100, 800, 5000][::-1]]
)
def test_many_columns_in_a_larger_unit_hide_no_groups(scales):
    rng, narrow = np.random.default_rng(0), np.array(scales) <= 1
    centres = 6 * np.eye(3, len(scales))[:, np.argsort(np.argsort(~narrow, kind="stable"))]
    centres += 1.5 * rng.normal(size=centres.shape) * narrow
    rows = (centres - centres.mean(axis=0))[KINDS] + rng.normal(size=(300, len(scales)))
    assert share_alike(ldfa.embed(rows * scales), KINDS) > 0.95


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    size, width = draw(st.integers(30, 60)), draw(st.integers(2, 5))
    table = pd.DataFrame(rng.normal(size=(size, width)).round(2)).add_prefix("m")
    missing = rng.random(table.shape) < draw(st.sampled_from([0, 0.05, 0.2]))
    table = table.astype(str).mask(missing, draw(st.sampled_from(["", "NA", "?"])))
    others = {
        "id": [f"{n:04}" for n in rng.permutation(size)],
        "MRN": (np.arange(size) * 7 + 100_000).astype(str),
        "kind": rng.choice(["none", "Yes", "NA", "<5", "a, b", ""], size),
        "day": rng.choice(["2024-01-31", "31.12.9999", ""], size),
    }
    return table.assign(**{name: others[name] for name in others if draw(st.booleans())})


@settings(max_examples=25)
@given(
    tables(), st.sampled_from([None, "drop"]), st.sampled_from([(), "all"]), st.sampled_from(",;")
)
def test_every_row_is_traced_and_placed_again(tmp_path_factory, table, missing, use, separator):
    folder = tmp_path_factory.mktemp("table")
    source = folder / "in.csv"
    table.to_csv(source, index=False, sep=separator)
    files = {"output": folder / "out.csv", "save": folder / "m"}
    with warnings.catch_warnings(record=True, action="always") as said:
        made = ldfa.embed(source, method="rlgs", missing=missing, use=use, **files)
    written = pd.read_csv(files["output"], dtype=str, keep_default_na=False)
    if "id" in table:
        rows = pd.Index(table["id"]).get_indexer(written["id"])
    else:
        rows = np.asarray(written.get("input_row", written.index + 1), int) - 1
    if lost := len(table) - len(rows):
        reasons = [str(warning.message) for warning in said if "Left out" in str(warning.message)]
        first = min(set(range(len(table))) - set(rows)) + 2
        assert any(f" {first}" in reason for reason in reasons)
        assert table.drop(rows).isin(["", "NA", "?"]).any(axis=1).sum() == lost
    carried = [name for name in table if not name.startswith("m")]
    assert written[carried].to_numpy().tolist() == table.iloc[rows][carried].to_numpy().tolist()
    again = ldfa.Map.load(files["save"]).transform(source)
    np.testing.assert_allclose(again.coordinates, made.coordinates, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "label", "least"),
    [
        ("everyday/adult.csv", "class", 0.7),
        ("everyday/credit.csv", "class", 0.55),
        ("everyday/mushroom.csv", "class", 0.95),
        ("as-published/penguins_raw.csv", "Species", 0.97),
        ("as-published/Data_Cortex_Nuclear.xls", "class", 0.85),
        ("as-published/API_SP.POP.TOTL_DS2_en_csv_v2.csv", None, None),
        ("as-published/filtered_feature_bc_matrix", None, None),
    ],
)
def test_files_as_they_were_published_need_no_flag(data_dir, name, label, least):
    if not (data_dir / name).exists():
        pytest.skip(f"needs {name}")
    made = ldfa.embed(data_dir / name, label=label)
    assert len(np.unique(made.coordinates, axis=0)) > 250
    if label:
        assert share_alike(made, made.table[label].to_numpy()) > least
