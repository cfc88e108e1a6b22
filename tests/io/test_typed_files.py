"""Parquet files and workbooks, whose types are believed."""

import datetime
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

import ldfa
from ldfa._io.readers import ReadOptions, read_samples

openpyxl, _, _ = map(pytest.importorskip, ("openpyxl", "pyarrow", "python_calamine"))
pytestmark = pytest.mark.filterwarnings("ignore::ldfa.LDFAWarning")

VALUES = np.random.default_rng(0).normal(size=(30, 3)).round(3)
TABLE = pd.DataFrame(VALUES, columns=list("abc"))


def read(path, **options):
    return read_samples(path, ReadOptions(**options))


@pytest.fixture
def saved(tmp_path):
    def save(table, change=lambda sheet: None):
        table.to_excel(path := tmp_path / "t.xlsx", index=False)
        change((book := openpyxl.load_workbook(path)).active)
        book.save(path)
        return path

    return save


def test_digits_that_are_typed_as_text_are_no_measurement(tmp_path):
    table = TABLE.assign(zip=["02139", "94305"] * 15, leiden=pd.Categorical([*"123"] * 10))
    table.to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").columns == list("abc")
    assert read(tmp_path / "t.parquet", use="zip").columns[3:] == ["zip=02139", "zip=94305"]


@pytest.mark.parametrize("kind", ["float32", "int8"])
def test_vectors_may_be_whole_numbers_or_absent(tmp_path, kind):
    vectors = (10 * VALUES).astype(kind)
    pd.DataFrame({"v": [None, *vectors[1:]]}).to_parquet(tmp_path / "t.parquet")
    np.testing.assert_array_equal(read(tmp_path / "t.parquet", missing="drop").values, vectors[1:])


def test_a_folder_of_parts_is_one_table(tmp_path):
    TABLE.assign(part=np.repeat([1, 2], 15)).to_parquet(tmp_path / "t", partition_cols=["part"])
    np.testing.assert_array_equal(read(tmp_path / "t").values, VALUES)


def test_true_numbers_stay_so_beside_numbers_typed_with_a_comma(saved):
    mixed = [1.251, "2,5"] * 15
    samples = read(saved(TABLE.assign(d=[1.251, 3] * 15, typed="1,5", mixed=mixed)))
    np.testing.assert_array_equal(samples.values[:2, 3:], [[1.251, 1.5, 1.251], [3, 1.5, 2.5]])


def test_merged_labels_leading_zeros_and_dates_are_carried(saved, tmp_path):
    def change(sheet):
        sheet.merge_cells("D2:D16")
        sheet["XFD1"].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
        sheet["I2"], sheet["J2"] = "Mean", 0.1
        for cell in sheet["E"][1:]:
            cell.number_format = "00000"

    kinds, day = np.repeat(["oak", "elm"], 15), datetime.date(2024, 1, 31)
    path = saved(TABLE.assign(kind=kinds, id=range(30), day=day), change)
    ldfa.embed(path, method="rlgs", label="kind", output=tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [row[0] for row in rows[1:]] == list(kinds)
    assert rows[0] == ("kind", "id", "day", "dim1", "dim2")
    assert rows[2][1:3] == ("00001", datetime.datetime(2024, 1, 31))


def test_hidden_rows_are_read_and_said(saved):
    path = saved(TABLE, lambda sheet: sheet.row_dimensions.group(2, 5, hidden=True))
    with pytest.warns(ldfa.ReadingWarning, match="4 hidden rows"):
        assert len(read(path).values) == 30


@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>"])
def test_formulas_that_were_never_computed_are_no_feature(saved, tmp_path, stored):
    path = saved(TABLE.assign(ratio=[f"=A{n}/B{n}" for n in range(2, 32)]))
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "new.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", stored, old.read(name)))
    with pytest.warns(ldfa.ReadingWarning, match="30 formulas, from D2 on"):
        assert read(tmp_path / "new.xlsx").columns == list("abc")


def test_dates_lists_and_slashes_can_be_written_beside_cells(tmp_path):
    anndata = pytest.importorskip("anndata")
    table = TABLE.assign(day=pd.date_range("2024", periods=30), **{"in/out": [["x"]] * 30})
    ldfa.embed(table, method="rlgs", output=tmp_path / "out.h5ad")
    assert list(anndata.read_h5ad(tmp_path / "out.h5ad").obs.iloc[1]) == [
        "2024-01-02 00:00:00",
        "['x']",
    ]


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("penguins_raw.csv", {"label": "Species", "missing": "impute"}, 0.97),
        ("Data_Cortex_Nuclear.xls", {"label": "class", "missing": "impute"}, 0.85),
        ("API_SP.POP.TOTL_DS2_en_csv_v2.csv", {"missing": "impute"}, None),
        ("filtered_feature_bc_matrix", {}, None),
    ],
)
def test_files_as_they_were_published(data_dir, name, options, least):
    if not (path := data_dir / "as-published" / name).exists():
        pytest.skip(f"needs {name}")
    made = ldfa.embed(path, **options)
    assert len(np.unique(made.coordinates, axis=0)) > 250
    if least:
        labels = made.table[options["label"]].to_numpy()
        nearest = NearestNeighbors(n_neighbors=10).fit(made.coordinates).kneighbors()[1]
        assert np.mean(labels[nearest] == labels[:, None]) > least
