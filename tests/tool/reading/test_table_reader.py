"""Tables as people and spreadsheets save them."""

import numpy as np
import pytest

from ldfa._tool.cli.commands import keywords
from ldfa._tool.cli.main import build_parser
from ldfa._tool.reading import ReadOptions, read_samples

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLEAN = "id,width,mass,kind\n007,1.5,1200.25,a\n008,-2.25,3,b\n009,0.125,4e-2,a\n"
VALUES = [[1.5, 1200.25], [-2.25, 3], [0.125, 0.04]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def reader(text, *flags, encoding="utf-8", fitted=None):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        parsed = build_parser().parse_args(["embed", str(path), "-o", "x", *flags])
        options = {name: v for name, v in keywords(parsed).items() if hasattr(ReadOptions, name)}
        return read_samples(path, ReadOptions(**options, fitted=fitted))

    return reader


VARIANTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": "\n".join(
        f'"{line}"' for line in EUROPEAN.replace(";", '","').split()
    ),
    "thousands": EUROPEAN.replace("1200", "1.200"),
    "thousands with spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "quoted thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "minus sign": CLEAN.replace("-2.25", "\u22122.25"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Survey of 2024, second wave\n\n" + CLEAN,
    "padded title": "Survey;;;\nExported;2024-01-05;;\n;;;\n" + EUROPEAN,
    "year as title": "2024\n" + CLEAN,
    "separator hint": "sep=;\n" + EUROPEAN,
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "spaces": CLEAN.replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_a_variant_reads_as_the_clean_file(read, text):
    samples = read(text, "--label", "KIND")
    np.testing.assert_array_equal(samples.values, VALUES)
    assert samples.columns == ["width", "mass"]
    assert list(samples.carried["id"]) == ["007", "008", "009"]
    assert list(samples.labels) == ["a", "b", "a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("-2.25", "2.2x"), "Line 3, column 'width': '2.2x' is not a plain number"),
        ("a,b\n1,5%\n2,6%\n3,8%\n4,1.5%\n5,0.4\n", "'0.4' is not a number of %"),
        ("a;b\n1.234;5\n2.345;6\n", "'1.234' can be read two ways.*--decimal"),
        ("a\tb\n1,234\t5\n2\t6\n", "'1,234' can be read two ways"),
        ("a;b\n1,5;5\n2.5;6\n", "'1,5' does not have a decimal point"),
        (CLEAN.replace("-2.25", "-2,25"), "Line 3 has 5 cells"),
        ("x\n1,5\n2,5\n3,25\n", "Line 1 has too few cells"),
        ("name,400,410\nfirst,1.5,2\nsecond,3,4\n", "--header yes or no"),
        (CLEAN.replace(",b", ',"b'), "quotation marks from line 3"),
        ("a,b\n", "no rows"),
        ("", "is empty"),
        ("a,b\nx,y\n", "No column holds numbers or categories"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_row_of_totals_is_no_sample(read):
    with pytest.warns(UserWarning, match="Left out line 5, as totals"):
        np.testing.assert_array_equal(read(CLEAN + "Total,-0.625,1203.29,\n").values, VALUES)


def test_flags_settle_what_is_unclear(read):
    assert read("a;b\n1.234;5\n", "--decimal", "comma").values[0, 0] == 1234
    assert read("a;b\n1.234;5\n", "--decimal", "point").values[0, 0] == 1.234
    assert read("name,400,410\nfirst,1.5,2\n", "--header", "yes").columns == ["400", "410"]
    assert read(CLEAN, "--use", "id", "--id", "mass").columns == ["id", "width"]
    cyrillic = CLEAN.replace("mass", "масса")
    assert read(cyrillic, "--encoding", "cp1251", encoding="cp1251").columns[1] == "масса"
    assert read(CLEAN, "--encoding", "utf-16", encoding="utf-16").columns == ["width", "mass"]


def test_another_column_shows_the_decimal_mark(read):
    np.testing.assert_array_equal(read("a;b\n1,234;0,5\n").values, [[1.234, 0.5]])
    np.testing.assert_array_equal(read('a,b\n"1,234",0.5\n').values, [[1234, 0.5]])


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n3,4\n",
        "1.5,2,cat\n3,4,cat\n",
        "0,1\n1.5,2\n3,4\n",
        ",0,1\n0,1.5,2\n1,3,4\n",
        ",a,b\n0,1.5,2\n1,3,4\n",
    ],
)
def test_headers_that_are_absent_or_numeric(read, text):
    np.testing.assert_array_equal(read(text).values, [[1.5, 2], [3, 4]])


def test_dates_and_codes_are_carried_and_every_column_is_reported(read):
    with pytest.warns(UserWarning, match=r"'day' \(dates\); 'code', 'well' .*; 'patient_id'"):
        samples = read("day,code,well,x,patient_id\n01.02.2024,1_2,A1,3,17\n2024-02-02,3_4,B2,4,18")
    assert samples.columns == ["x"]
    assert "Features: x." in " ".join(samples.notes)


def test_new_rows_are_matched_by_name(read):
    fitted = read(CLEAN).schema
    np.testing.assert_array_equal(
        read("extra;MASS;Width\n9;2,5;1\n", fitted=fitted).values, [[1, 2.5]]
    )
    with pytest.raises(ValueError, match="lacks columns that the model needs: mass"):
        read("width,weight\n1,2\n", fitted=fitted)
