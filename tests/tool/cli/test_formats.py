"""Parquet, workbooks and AnnData give what the same numbers give as CSV."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

openpyxl, anndata, _ = map(pytest.importorskip, ("openpyxl", "anndata", "pyarrow"))

DIMS = ["dim1", "dim2"]
QUICK = "--method rlgs --label kind"


@pytest.fixture
def table(ldfa_says):
    rng = np.random.default_rng(0)
    # Eighths, such as 1.125, are what text would leave in doubt.
    rows = pd.DataFrame(rng.integers(8, 80, (60, 4)) / 8, columns=list("abcd"))
    rows.insert(0, "id", [f"{n:03}" for n in range(60)])
    rows["kind"] = ["=1+1", "a|b", "Größe"] * 20
    rows.to_csv("in.csv", index=False)
    ldfa_says(f"embed in.csv -o expected.csv {QUICK} --save m")
    return rows


def assert_as_expected(points):
    np.testing.assert_allclose(np.asarray(points), pd.read_csv("expected.csv")[DIMS], atol=1e-12)


def annotated(table, form=np.asarray):
    data = anndata.AnnData(form(table[list("abcd")].to_numpy()), table.set_index("id")[["kind"]])
    data.var_names, data.uns["note"] = list("abcd"), "mine"
    return data


@pytest.mark.parametrize("source", ["in.csv", "in.parquet", "in.XLSX", "in.h5ad"])
def test_every_format_to_every_other(table, ldfa_says, source):
    table.to_parquet("in.parquet")
    table.to_excel("in.xlsx", index=False)
    book = openpyxl.load_workbook("in.xlsx")
    for cell in book.active["F"]:
        cell.data_type = "s"
    book.save("in.XLSX")
    annotated(table, sparse.csr_matrix).write_h5ad("in.h5ad")
    for output, read in ("out.parquet", pd.read_parquet), ("out.xlsx", pd.read_excel):
        ldfa_says(f"embed {source} -o {output} {QUICK}")
        written = read(output, **({"dtype": {"id": str}} if "xlsx" in output else {}))
        assert written[["id", "kind"]].values.tolist() == table[["id", "kind"]].values.tolist()
        assert_as_expected(written[DIMS])
    assert "position" not in ldfa_says(f"transform m {source} -o out.h5ad")
    assert_as_expected(anndata.read_h5ad("out.h5ad").obsm["X_ldfa"])
    for output in "out.parquet", "out.xlsx", "out.h5ad":
        ldfa_says(f"plot {output} -o map.svg --color kind")
        assert "Größe" in Path("map.svg").read_text("utf-8")


def test_a_workbook_with_a_title_margins_a_total_and_other_sheets(table, ldfa_says):
    total = table[list("abcd")].sum().to_frame().T.assign(id="Total")
    with pd.ExcelWriter("in.xlsx") as book:
        pd.DataFrame({"About": ["Nothing here"]}).to_excel(book, sheet_name="Notes")
        rows = pd.concat([table.assign(kind="x"), total])
        rows.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"]["B1"] = "Harvest, 2024"
    assert "'Data', and not Notes. --sheet" in ldfa_says(f"embed in.xlsx -o out.csv {QUICK}")
    said = ldfa_says(f"embed in.xlsx -o out.csv --sheet data {QUICK}")
    assert "title on line 1" in said
    assert "Left out line 65, as totals" in said
    assert_as_expected(pd.read_csv("out.csv")[DIMS])


def test_parquet_keeps_types_and_may_hold_a_vector_in_each_cell(table, ldfa_says):
    rows = pd.DataFrame({"vector": list(table[list("abcd")].to_numpy()), "kind": "7"})
    rows = rows.assign(user_id=2**60 + np.arange(60), day=pd.date_range("2024", periods=60))
    rows.to_parquet("in.parquet")
    ldfa_says(f"embed in.parquet -o out.parquet {QUICK}")
    written = pd.read_parquet("out.parquet")
    assert_as_expected(written[DIMS])
    pd.testing.assert_frame_equal(written.iloc[:, :3], pd.read_parquet("in.parquet").iloc[:, 1:])


def test_an_annotated_file_comes_back_whole_and_genes_are_matched_by_name(table, ldfa_says):
    annotated(table).write_h5ad("in.h5ad")
    annotated(table)[:, ::-1].copy().write_h5ad("turned.h5ad")
    annotated(table)[:, :3].copy().write_h5ad("fewer.h5ad")
    ldfa_says(f"embed in.h5ad -o out.h5ad {QUICK} --scores --save m")
    written = anndata.read_h5ad("out.h5ad")
    assert written.uns["note"] == "mine"
    assert np.array_equal(written.X, table[list("abcd")])
    assert {"kind", "ldfa_faithfulness", "ldfa_vote"} <= set(written.obs)
    ldfa_says("transform m turned.h5ad -o out.csv")
    assert_as_expected(pd.read_csv("out.csv")[DIMS])
    assert "lacks genes that the model needs: d" in ldfa_says("transform m fewer.h5ad -o o.csv", 1)


@pytest.mark.parametrize("name", ["in.xlsx", "in.parquet", "in.h5ad"])
def test_a_damaged_file_is_named(ldfa_says, name):
    Path(name).write_text("a,b\n1,2\n")
    assert f"{name} is not a whole" in ldfa_says(f"embed {name} -o out.csv", 1)


@pytest.mark.parametrize(
    ("package", "flags"),
    [
        ("openpyxl", "-o out.xlsx"),
        ("pyarrow", "-o out.parquet"),
        ("anndata", "-o out.h5ad"),
        ("harmonypy", "-o out.csv --batch id"),
    ],
)
def test_a_missing_extra_gives_its_install_command_first(ldfa_says, monkeypatch, package, flags):
    monkeypatch.setitem(sys.modules, package, None)
    assert f"pip install {package}" in ldfa_says(f"embed absent.csv {flags}", 1)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("de.tsv", "--decimal comma"),
        ("square.npy", "--transpose"),
        ("two.xlsx", "--sheet second"),
        ("ru.csv", "--encoding cp1251"),
        ("two.npz", "--array second"),
    ],
)
def test_transform_reads_as_the_fit_did(ldfa_says, name, flags):
    values = np.random.default_rng(0).integers(1000, 9000, (20, 20))
    rows = pd.DataFrame(values[:, :3], columns=["ширина", "b", "c"])
    rows.assign(c=rows["c"] / 1000).to_csv("de.tsv", sep="\t", index=False, float_format="%.3f")
    rows.to_csv("ru.csv", index=False, encoding="cp1251")
    with pd.ExcelWriter("two.xlsx") as book:
        (rows + 500).to_excel(book, sheet_name="first", index=False)
        rows.to_excel(book, sheet_name="second", index=False)
    np.save("square.npy", values)
    np.savez("two.npz", first=values + 500, second=values)
    ldfa_says(f"embed {name} -o expected.csv --method rlgs --save m {flags}")
    ldfa_says(f"transform m {name} -o out.csv")
    assert_as_expected(pd.read_csv("out.csv")[DIMS])


def test_signs_alone_are_carried_as_they_are_and_an_apostrophe_is_said(table, ldfa_says):
    table.assign(genotype=["+/+", "+/-", "-/-"] * 20).to_csv("in.csv", index=False)
    assert "such as '=1+1' were given an apostrophe" in ldfa_says(
        f"embed in.csv -o out.csv {QUICK}"
    )
    assert list(pd.read_csv("out.csv")["genotype"][:3]) == ["+/+", "+/-", "-/-"]
