"""Tables that could be misread without anyone noticing."""

import bz2
import gzip
import io
import lzma
import tarfile
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest

from ldfa._tool.reading import ReadOptions, read_samples

VALUES = np.random.default_rng(0).normal(5, 1, (150, 3)).round(2)  # more than the sampled lines
TABLE = pd.DataFrame(VALUES, columns=list("abc")).assign(kind=["cat", "dog"] * 75)
TABLE.insert(0, "name", [f"S{n}" for n in range(150)])
CLEAN = TABLE.to_csv(index=False)
NUMBERS = TABLE[list("abc")]
YEARS = NUMBERS.set_axis([1990, 2000, 2010], axis=1)


@pytest.fixture
def read(tmp_path):
    def reader(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            samples = read_samples(tmp_path / name, ReadOptions(**options))
        return samples, " ".join(str(warning.message) for warning in said)

    return reader


def as_numpy_saves(**options):
    text = io.StringIO()
    np.savetxt(text, VALUES, **options)
    return text.getvalue()


def row(name, values, kind=""):
    return ",".join([name, *(f"{value:.2f}" for value in values), kind]) + "\n"


def with_line(number, line):
    lines = CLEAN.splitlines(keepends=True)
    return "".join([*lines[: number - 1], line, *lines[number - 1 :]])


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


READABLE = {
    "t.csv.gz": gzip.compress(CLEAN.encode()),
    "t.csv.BZ2": bz2.compress(CLEAN.encode()),
    "t.csv.xz": lzma.compress(CLEAN.encode()),
    "excel.txt": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "savetxt": as_numpy_saves(),
    "savetxt with names": as_numpy_saves(header="a b c"),
    "aligned": as_numpy_saves(fmt="%10.2f"),
    "R, tabs": NUMBERS.rename(index=str).to_csv(sep="\t", index_label=False, quoting=2),
    "R, spaces": NUMBERS.set_index(TABLE["name"]).to_csv(sep=" ", index_label=False),
    "notes left off": CLEAN.replace("kind", "kind,notes").replace("dog\n", "dog,redo\n", 1),
    "a huge cell": CLEAN.replace("S1,", "long " * 40_000 + ",", 1),
    "a cell of two lines": CLEAN.replace("S1,", '"one,\ntwo",', 1),
    "wavelengths": NUMBERS.set_axis([400, 410, 425], axis=1).to_csv(index=False),
    "falling wavenumbers": NUMBERS.set_axis([900.5, 850.2, 700], axis=1).to_csv(),
    "a late blank line": with_line(130, "\n,,,,\n"),
    "Excel on Windows": CLEAN.replace("S1,", "Müller,").encode("cp1252"),
    "percent": TABLE.assign(a=TABLE["a"].astype(str) + " %").to_csv(index=False),
    "currency": TABLE.assign(b="$" + TABLE["b"].astype(str)).to_csv(index=False),
    "euros": NUMBERS.map(lambda v: f"{v} €".replace(".", ",")).to_csv(index=False, sep=";"),
    "a joined unit": TABLE.assign(c=TABLE["c"].astype(str) + "kg").to_csv(index=False),
    "a row of units": with_line(2, ",cm,kg,%,\n"),
    "a footnote": CLEAN + "\nSource: our survey of 2024\n",
    "the header again": with_line(140, "name,a,b,c,kind\n"),
    "years beside names": YEARS.assign(place=TABLE["name"]).to_csv(index=False),
    "telephones": TABLE.assign(tel=[f"+44 20 7946 {n:04}" for n in range(150)]).to_csv(index=False),
    "three places": NUMBERS.to_csv(index=False, sep=";", decimal=",", float_format="%.3f"),
    "a count of the rows": NUMBERS.assign(obs=[*range(100), *range(50)]).to_csv(index=False),
    "notes beside it": CLEAN.replace("\n", ",,,\n").replace("cat,,,", "cat,,Mean,5.1", 1),
    "finder.zip": zipped({"t.csv": CLEAN, "__MACOSX/._t.csv": "x"}),
    "decimal commas": TABLE.to_csv(index=False, sep=";", decimal=","),
}


@pytest.mark.parametrize("name", READABLE)
def test_an_ordinary_file_is_read(read, name):
    np.testing.assert_array_equal(read(READABLE[name], name)[0].values, VALUES)


def test_a_clean_file_with_its_other_columns_declared_gets_no_warning(read):
    assert read(CLEAN, label="kind", id=["name"])[1] == ""


def test_quotation_marks_within_a_tab_separated_cell_are_kept(read):
    text = TABLE.to_csv(index=False, sep="\t").replace("S1\t", '"Big" 5" pot\t')
    assert read(text)[0].carried["name"][1] == '"Big" 5" pot'


@pytest.mark.parametrize("line", [2, 60, 152])
@pytest.mark.parametrize(
    "summary",
    [
        row("Average", VALUES.mean(axis=0)),
        row("GRAND TOTAL:", VALUES.sum(axis=0), "cat"),
        row("Mittelwert", VALUES.mean(axis=0)),
        row("Max", VALUES.max(axis=0)),
        row("Mean of all", VALUES.mean(axis=0)),
        row("", VALUES.std(axis=0), "Std. dev"),
        row("", VALUES.sum(axis=0)),
        row("", np.median(VALUES, axis=0)),
        row("x", VALUES.sum(axis=0), "cat"),
    ],
)
def test_a_summary_row_is_left_out_by_line(read, summary, line):
    samples, said = read(with_line(line, summary))
    np.testing.assert_array_equal(samples.values, VALUES)
    assert list(samples.carried["name"]) == list(TABLE["name"])
    assert f"Left out line {line}," in said


def test_subtotals_are_left_out(read):
    text = with_line(52, row("Cats total", VALUES[:50].sum(axis=0)))
    samples, said = read(text + row("Dogs total", VALUES[50:].sum(axis=0)))
    np.testing.assert_array_equal(samples.values, VALUES)
    assert "lines 52, 153" in said


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("S7,", "Max,").replace("S8,", "Total Recall,"),
        CLEAN.replace("S80,", "Somme,"),
        CLEAN.replace("dog", "average"),
        CLEAN.replace("dog", "Average", 1),
        CLEAN.replace("dog", "SD", 2),
        CLEAN.replace("dog", "", 3),
    ],
    ids=["names", "a department", "a class", "a rare class", "a state", "no label"],
)
def test_samples_that_only_resemble_summaries_are_kept(read, text):
    np.testing.assert_array_equal(read(text)[0].values, VALUES)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("order", [1, -1])
def test_a_point_that_may_separate_thousands_is_refused_by_column(read, separator, order):
    counts = [f"{count:,}".replace(",", ".") for count in range(10, 3000, 5)][::order]
    text = f"n{separator}x\n" + "".join(f"{count}{separator}3\n" for count in counts)
    with pytest.raises(ValueError, match=r"column 'n'.* can be read two ways"):
        read(text)
    assert list(read(text, decimal="comma")[0].values[::order, 0]) == list(range(10, 3000, 5))


def test_one_column_of_commas_does_not_multiply_the_others(read):
    with pytest.raises(ValueError, match=r"column 'a': '2\.514' can be read two ways"):
        read('a,b\n2.514,"3,12"\n7.783,"4,1"\n')
    samples, said = read("a;b\n1.250;3,5\n875;4\n")
    assert list(samples.values[:, 0]) == [1250, 875]
    assert "'1.250' in column 'a' with a decimal comma" in said
    assert list(read("a,b\n2.514,3\n7.780,4\n")[0].values[:, 0]) == [2.514, 7.78]


@pytest.mark.parametrize(
    ("cells", "warning", "when_used"),
    [
        (["5.1kg", "400g"], "categories", None),
        (["02139", "94305"], "codes that begin with 0", [2139, 94305]),
        (["True", "FALSE"], "categories", [1, 0]),
        (["yes", "no"], "categories", [1, 0]),
        (["20240131", "19991201"], "dates", [20240131, 19991201]),
    ],
)
def test_a_column_that_is_no_plain_measurement_is_left_out_with_its_reason(
    read, cells, warning, when_used
):
    text = NUMBERS.assign(odd=cells * 75).to_csv(index=False)
    samples, said = read(text)
    assert samples.columns == list("abc")
    assert "Left out 1 column: 'odd'" in said
    assert warning in said
    if when_used:
        used = read(text, use=["odd"])[0]
        assert list(used.values[:2, 3]) == when_used
        np.testing.assert_array_equal(read(text, fitted=used.schema)[0].values, used.values)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary file"),
        (b"SQLite format 3\0", "binary file"),
        (with_line(140, "S,1,2,5,3,cat\n"), "Line 140 has 6 cells"),
        (with_line(140, "S,0.1x,2,3,cat\n"), "Line 140, column 'a'"),
        (with_line(9, "S,x,2,3,cat\n").replace("S1,", '"one\ntwo",', 1), "Line 10, column 'a'"),
        (CLEAN.replace("S5,", '"S5,').replace("S9,", '"S9,'), "quotation marks from line 7"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_true_cause(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_a_tar_archive_is_refused_and_not_misread(read, tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN)
    with tarfile.open(tmp_path / "t.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "t.csv", "t.csv")
    with pytest.raises(ValueError, match="binary file"):
        read((tmp_path / "t.tar.gz").read_bytes(), "t.tar.gz")


def test_a_cut_archive_is_named(read):
    with pytest.raises(ValueError, match=r"Cannot read .*t\.csv\.gz"):
        read(READABLE["t.csv.gz"][:200], "t.csv.gz")


def test_an_array_too_large_to_load_is_refused_from_its_header(read):
    header = io.BytesIO()
    described = {"descr": "<f8", "fortran_order": False, "shape": (10**7, 10**6)}
    np.lib.format.write_array_header_1_0(header, described)
    with pytest.raises(MemoryError, match=r"big\.npy would take 80,000\.0 GB"):
        read(header.getvalue(), "big.npy")


def test_a_block_of_statistics_below_the_table_is_left_out_unless_it_is_asked_for(read):
    text = CLEAN + row("Mean", VALUES.mean(axis=0)) + row("SD", [9, 9, 9])
    np.testing.assert_array_equal(read(text)[0].values, VALUES)
    assert len(read(text, keep_summaries=True)[0].values) == 152


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["(1.5)", "2", "3.5-"], [-1.5, 2, -3.5]),
        (["-$1,200.50", "($3.00)", "0"], [-1200.5, -3, 0]),
        (["500", "1,018", "12,34,567"], [500, 1018, 1234567]),
        (["45,000", "52,300", "9,125"], [45000, 52300, 9125]),
        (["<NA>", "—", "4"], [np.nan, np.nan, 4]),
        (["#DIV/0!", "#NV", "4"], [np.nan, np.nan, 4]),
    ],
)
def test_numbers_as_accountants_and_spreadsheets_write_them(read, cells, numbers):
    text = pd.DataFrame({"a": [3, 1, 2], "b": cells}).to_csv(index=False)
    np.testing.assert_array_equal(read(text, missing="impute")[0].values[:, 1], numbers)


def test_new_rows_in_another_unit_are_refused(read):
    fitted = read("a,b\n1,5 kg\n2,6 kg\n")[0].schema
    with pytest.raises(ValueError, match="'b' is in lb, and the model's in kg"):
        read("a,b\n1,5 lb\n", fitted=fitted)


def test_letters_from_windows_are_kept(read):
    assert read(READABLE["Excel on Windows"])[0].carried["name"][1] == "Müller"


def test_a_file_of_lines_is_one_column_of_text(read):
    lines = ["the cat, and the dog", "the cat; a hen", "a dog, a hen, a cat"]
    samples = read("\n".join(["text", *lines]), "lines.txt", text="text")[0]
    assert list(samples.carried["text"]) == lines


@pytest.mark.parametrize("index_label", ["gene", False])
def test_features_may_be_in_the_rows(read, index_label):
    turned = NUMBERS.set_index(TABLE["name"]).T.to_csv(sep="\t", index_label=index_label)
    samples = read(turned, transpose=True)[0]
    np.testing.assert_array_equal(samples.values, VALUES)
    assert (samples.columns, list(samples.carried["id"])) == (list("abc"), list(TABLE["name"]))


@pytest.mark.parametrize("fill", [-999, 9999, -99.9, 9.96921e36, -200, -1, 555])
def test_a_fill_value_is_missing_here_and_in_later_rows(read, fill):
    missing = np.random.default_rng(1).random(VALUES.shape) < 0.2
    missing[:, 0] = False
    text = NUMBERS.mask(missing, fill).to_csv(index=False)
    samples, said = read(text)
    np.testing.assert_array_equal(np.isnan(samples.values), missing)
    assert "--fill-value none" in said
    later = read(f"a,b,c\n{fill},5,5\n", fitted=samples.schema)[0]
    np.testing.assert_array_equal(later.values, [[np.nan, 5, 5]])
    assert not np.isnan(read(text, fill_value="none")[0].values).any()


def test_a_measurement_of_999_is_kept_and_any_number_may_be_named_as_missing(read):
    text = NUMBERS.assign(price=np.linspace(10, 999, 150)).to_csv(index=False)
    assert read(text)[0].values[-1, 3] == 999
    assert np.isnan(read(text, fill_value=10)[0].values[0, 3])


def test_na_is_no_class_and_a_long_label_widens_no_other(read):
    text = TABLE.assign(kind=["NA", "none", "x" * 9000] * 50).to_csv(index=False)
    labels = read(text, label="kind")[0].labels
    assert list(labels[:2]) == ["", "none"]
    assert labels.nbytes < 9000
