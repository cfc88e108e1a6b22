"""Parquet files and workbooks, whose types are believed."""

import datetime
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import ldfa
from ldfa._tool.reading import ReadOptions, read_samples
from ldfa._tool.reading.table import FRAME_FORMATS

openpyxl, _, _ = map(pytest.importorskip, ("openpyxl", "pyarrow", "python_calamine"))
pytestmark = pytest.mark.filterwarnings("ignore::ldfa.LDFAWarning")

VALUES = np.random.default_rng(0).normal(size=(30, 3)).round(3)
TABLE = pd.DataFrame(VALUES, columns=list("abc"))


def read(path, **options):
    return read_samples(path, ReadOptions(**options))


@pytest.fixture
def saved(tmp_path):
    def save(table, change=lambda sheet: None):
        path = tmp_path / "t.xlsx"
        table.to_excel(path, index=False)
        book = openpyxl.load_workbook(path)
        change(book.active)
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


def test_one_line_adds_a_format_that_holds_a_table(tmp_path, monkeypatch):
    monkeypatch.setitem(FRAME_FORMATS, ".feather", pd.read_feather)
    TABLE.assign(kind=["oak", "elm"] * 15).to_feather(tmp_path / "t.feather")
    samples = read(tmp_path / "t.feather", label="kind")
    np.testing.assert_array_equal(samples.values, VALUES)
    assert list(samples.labels) == ["oak", "elm"] * 15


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


def test_parts_keep_their_order_their_partitions_text_and_every_column(tmp_path):
    for number in range(10):
        folder = tmp_path / "t" / f"site=0{number // 5}7"
        folder.mkdir(parents=True, exist_ok=True)
        part = TABLE[3 * number : 3 * number + 3].assign(note="late" if number else None)
        part = part.assign(weight=part["a"] + 1) if number else part
        part.to_parquet(folder / f"part.{5 + number}.parquet", index=False)
    (tmp_path / "t/README.txt").write_text("Ten parts.")
    samples = read(tmp_path / "t", label="site")
    np.testing.assert_array_equal(samples.values[:, :3], VALUES)
    assert samples.columns == [*"abc", "weight"]
    assert list(samples.labels) == ["007"] * 15 + ["017"] * 15
    (tmp_path / "t/_delta_log").mkdir()
    with pytest.raises(ValueError, match="Delta table"):
        read(tmp_path / "t")


def test_a_date_with_no_end_is_carried(saved, tmp_path):
    arrow, end = pytest.importorskip("pyarrow"), datetime.datetime(9999, 12, 31)
    sheet = saved(TABLE.assign(until=pd.Series([end] * 30, dtype=object)))
    ldfa.embed(sheet, method="rlgs", output=tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].value == end
    table = arrow.table({"until": arrow.array([end] * 30), "a": VALUES[:, 0]})
    pytest.importorskip("pyarrow.parquet").write_table(
        table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=True, store_schema=False
    )
    assert read(tmp_path / "t.parquet").carried["until"][0] == "9999-12-31 00:00:00"


def rewritten(path, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_stem("new"), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()))
    return path.with_stem("new")


def test_a_strict_workbook_with_formulas_that_came_to_zero_is_read(saved):
    def as_excel_saves(text):
        text = re.sub(r"<v ?/>|<v></v>", "<v>0</v>", text).replace(' fullCalcOnLoad="1"', "")
        text = re.sub(r"<fill><patternFill ?/></fill>", "<fill/>", text)
        for usual in "spreadsheetml/2006/main", "officeDocument/2006/relationships":
            strict = usual.replace("/2006", "")
            text = text.replace(
                f"schemas.openxmlformats.org/{usual}", f"purl.oclc.org/ooxml/{strict}"
            )
        return text

    path = rewritten(saved(TABLE.assign(owed=["=A2-A2", 3, 5] * 10)), as_excel_saves)
    assert list(read(path).values[:3, 3]) == [0, 3, 5]


def test_labels_merged_down_a_column_of_an_open_document(tmp_path):
    def text(words, more=""):
        start = f'<table:table-cell office:value-type="string"{more}>'
        return f"{start}<text:p>{words}</text:p></table:table-cell>"

    spans = [text(kind, ' table:number-rows-spanned="15"') for kind in ("oak", "elm")]
    rows = [text("a") + text("kind")] + [
        f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        + ("<table:covered-table-cell/>" if row % 15 else spans[row // 15])
        for row, value in enumerate(VALUES[:, 0])
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        file.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="trees">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert list(read(tmp_path / "t.ods", label="kind").labels) == ["oak"] * 15 + ["elm"] * 15
