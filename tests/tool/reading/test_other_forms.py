"""Polars and Arrow tables, and masked arrays, are read as their pandas and NumPy likes are."""

import numpy as np
import pandas as pd
import pytest
import sklearn

import ldfa

pl, pa = map(pytest.importorskip, ("polars", "pyarrow"))
pytestmark = pytest.mark.filterwarnings("ignore::ldfa.ReadingWarning")

RNG = np.random.default_rng(0)
KINDS = np.arange(60) % 3
ROWS = 6 * np.eye(4)[KINDS] + RNG.normal(size=(60, 4))
NUMBERS = dict(zip("abcd", ROWS.T.tolist(), strict=True))
TREES = [None, *np.array(["oak", "ash", "elm"])[KINDS[1:]].tolist()]
CELLS = NUMBERS | {
    "kind": TREES,
    "count": [None, *RNG.integers(20, size=59).tolist()],
    "vector": RNG.normal(size=(60, 2)).tolist(),
    "tags": [["old", "tall"][: kind + 1] for kind in KINDS],
}
MASK = RNG.random(ROWS.shape) < 0.1
MASKED = np.ma.array(np.where(MASK, 50 * RNG.normal(size=ROWS.shape), ROWS), mask=MASK)
TABLES = pytest.mark.parametrize("table", [pl.DataFrame, pa.table, pa.record_batch])


def embed(data, **keywords):
    return ldfa.embed(data, method="rlgs", **keywords)


@TABLES
def test_a_table_is_mapped_and_placed_as_a_dataframe_is(table):
    ids = [None, *range(2**60, 2**60 + 59)]
    frame = pd.DataFrame(CELLS).assign(id=pd.Series(ids, dtype=object))
    wanted, made = (embed(data, label="kind") for data in (frame, table(CELLS | {"id": ids})))
    np.testing.assert_array_equal(made.coordinates, wanted.coordinates)
    assert list(made.table) == ["kind", "tags", "id", "dim1", "dim2"]
    assert list(made.table["id"][1:]) == ids[1:]
    placed = wanted.transform(table(dict(reversed(CELLS.items()))))
    np.testing.assert_array_equal(placed.coordinates, wanted.transform(frame).coordinates)


@pytest.mark.parametrize(
    "column",
    [
        pl.Series,
        pa.array,
        lambda cells: pa.chunked_array([cells[:9], cells[9:]]).dictionary_encode(),
        lambda cells: np.ma.masked_equal([cell or "fir" for cell in cells], "fir"),
    ],
)
def test_a_column_gives_labels_and_colours_and_its_gap_is_no_class(column):
    for data in ROWS, pl.DataFrame(NUMBERS):
        made = embed(data, label=column(TREES))
        assert list(made._samples.labels) == ["", *TREES[1:]]
    assert list(made._pictures(column(TREES))[0].colouring.cells) == ["", *TREES[1:]]


def test_a_polars_column_keeps_its_name_and_the_order_of_its_categories():
    order = ["oak", "elm", "ash"]
    trees = pl.Series("tree", TREES, pl.Enum(order))
    made = embed(ROWS, label=trees)
    assert list(made.table) == ["tree", "dim1", "dim2"]
    assert made._pictures(trees)[0].colouring.order == order


def test_a_column_gives_batches():
    pytest.importorskip("harmonypy")
    sites = ["north", "south"] * 30
    wanted = embed(pd.DataFrame(NUMBERS), batch=sites).coordinates
    for column in pl.Series, pa.array:
        made = embed(pl.DataFrame(NUMBERS), batch=column(sites))
        np.testing.assert_array_equal(made.coordinates, wanted)


@pytest.mark.parametrize("table", [pl.DataFrame, pa.table])
def test_estimators_know_a_tables_columns_and_give_a_table_back(make, table, tmp_path):
    model = make().set_output(transform="polars").fit(table(NUMBERS))
    assert list(model.feature_names_in_) == [*"abcd"]
    ldfa.save(model, tmp_path / "m")
    placed = ldfa.load(tmp_path / "m").transform(table(NUMBERS))
    assert placed.columns == list(model.get_feature_names_out())
    np.testing.assert_array_equal(placed.to_numpy(), model.embedding_)
    with pytest.raises(ValueError, match="same order"):
        model.transform(table(dict(reversed(NUMBERS.items()))))
    for name, cause in ("count", "NaN at row 0"), ("kind", "the text 'ash' at row 1"):
        with pytest.raises(ValueError, match=f"{cause}, column '{name}'"):
            make().fit(table(NUMBERS | {name: CELLS[name]}))


@TABLES
def test_assess_takes_tables(table):
    found = ldfa.assess(table(NUMBERS), table({name: NUMBERS[name] for name in "ab"}))
    assert found.trustworthiness == ldfa.assess(ROWS, ROWS[:, :2]).trustworthiness


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_map_is_the_same_whatever_scikit_learn_is_set_to_give(library):
    frame = pd.DataFrame(CELLS)

    def mapped():
        made = embed(frame, label="kind", standardize=True, scores=True, clusters=True)
        return pd.concat([made.table, made.transform(frame[:9], scores=True).table])

    wanted = mapped()
    with sklearn.config_context(transform_output=library):
        pd.testing.assert_frame_equal(mapped(), wanted)


def test_a_masked_cell_is_a_gap():
    wanted = embed(np.where(MASK, np.nan, ROWS))
    forms = [MASKED, pd.DataFrame({"vector": list(MASKED)})]
    forms.append(pytest.importorskip("anndata").AnnData(MASKED))
    for data in forms:
        np.testing.assert_allclose(embed(data).coordinates, wanted.coordinates, atol=1e-6)
    np.testing.assert_array_equal(
        wanted.transform(MASKED).coordinates, wanted.transform(MASKED.filled(np.nan)).coordinates
    )


def test_estimators_and_assess_refuse_a_masked_cell_by_its_place(make):
    row, column = np.argwhere(MASK)[0]
    model = make().fit(np.ma.array(ROWS, mask=False))
    for use in make().fit, model.transform, lambda values: ldfa.assess(values, ROWS):
        with pytest.raises(ValueError, match=f"row {row}, column {column}"):
            use(MASKED.astype(int))
    with pytest.raises(ValueError, match="coordinates contains NaN"):
        ldfa.assess(ROWS, MASKED)


def test_a_masked_label_does_not_supervise():
    hidden = MASK[:, 0]
    masked, unlabelled = (
        ldfa.FastLDFA(supervision=1, random_state=0).fit_transform(ROWS, labels)
        for labels in (np.ma.array(KINDS + hidden, mask=hidden), np.where(hidden, -1, KINDS))
    )
    np.testing.assert_array_equal(masked, unlabelled)
