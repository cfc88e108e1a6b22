import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse
from scipy.io import savemat
from sklearn.neighbors import KNeighborsClassifier

import ldfa
from ldfa._tool.cli.main import main

DIMS = ["dim1", "dim2"]


@pytest.fixture
def table(digits):
    rows = pd.DataFrame(digits[0][:150]).add_prefix("p")
    rows.insert(0, "id", [f"{n:04}" for n in range(150)])
    rows["digit"] = digits[1][:150]
    rows.to_csv("in.csv", index=False)
    return rows


def run(line):
    assert main(line.split()) == 0


def coordinates(path):
    return pd.read_csv(path, dtype=str)[DIMS].to_numpy(float)  # older pandas rounds the last digit


@pytest.mark.parametrize(
    ("method", "model"),
    [
        ("fast", ldfa.FastLDFA(random_state=4)),
        ("ldfa", ldfa.LDFA(random_state=4)),
        ("rlgs", ldfa.RLGS()),
    ],
)
def test_embed_and_transform_give_what_the_library_does(table, digits, method, model):
    run(f"embed in.csv -o out.csv --method {method} --label digit --seed 4 --save m --plot map.png")
    written = pd.read_csv("out.csv", dtype=str)
    assert list(written.columns) == ["id", "digit", *DIMS]
    assert list(written["id"]) == list(table["id"])
    np.testing.assert_allclose(
        coordinates("out.csv"), model.fit_transform(digits[0][:150]), atol=1e-9
    )
    assert Image.open("map.png").size == (1350, 975)

    new = pd.DataFrame(digits[0][140:170]).add_prefix("p")
    new.iloc[:, ::-1].to_csv("new.tsv", sep="\t", index=False)
    run("transform m new.tsv -o new.csv --plot new.pdf")
    np.testing.assert_allclose(coordinates("new.csv"), model.transform(new.to_numpy()), atol=1e-9)
    np.testing.assert_array_equal(coordinates("new.csv"), ldfa.load("m").transform(new))


def test_standardising_is_chosen_and_kept_with_the_model(table, capsys):
    table.assign(p9=table["p9"] * 1e4).to_csv("in.csv", index=False)
    run("embed in.csv -o out.csv --method rlgs")
    said = capsys.readouterr().err
    assert "standardised the columns (--no-standardize)" in said
    assert "'digit' (named like the classes" in said
    run("embed in.csv -o out.csv --method rlgs --standardize --save m")
    run("transform m in.csv -o again.csv")
    np.testing.assert_allclose(coordinates("again.csv"), coordinates("out.csv"), atol=1e-12)


def test_array_files_give_what_the_table_does(table, digits):
    values, labels = digits[0][:150], digits[1][:150]
    np.save("a.npy", values.reshape(-1, 8, 8))
    np.savez("b.npz", x=values, y=labels)
    savemat("c.mat", {"fea": values.T, "y": labels.astype(float)})
    sparse.save_npz("d.npz", sparse.csr_array(values))
    run("embed in.csv -o table.csv --label digit --save m")
    for source in "a.npy", "b.npz --label y", "c.mat --label y --transpose", "d.npz":
        for command in "embed", "transform m":
            run(f"{command} {source} -o out.csv")
            np.testing.assert_array_equal(coordinates("out.csv"), coordinates("table.csv"))
            if "--label" in source:
                assert list(pd.read_csv("out.csv", dtype=str)["y"]) == list(map(str, labels))


def write_stripes(folder, count, seed):
    rng = np.random.default_rng(seed)
    for label, kind in (("across", "png"), ("down", "JPG")):
        (folder / label).mkdir(parents=True)
        for number in range(count):
            rows, columns = np.indices(rng.integers(38, 42, 2))
            wave = np.sin(
                25 * (rows / rows.max() if label == "across" else columns / columns.max())
            )
            pixels = (128 + 100 * wave + rng.normal(0, 5, wave.shape)).astype(np.uint8)
            Image.fromarray(pixels if label == "across" else pixels // 16 * 16).convert("RGB").save(
                folder / label / f"{number}.{kind}"
            )
    (folder / "notes.txt").touch()


@pytest.mark.parametrize("features", ["pixels", "lbp", "hog"])
def test_a_folder_of_images(tmp_path, features, capsys):
    write_stripes(tmp_path / "old", 12, 0)
    write_stripes(tmp_path / "new", 3, 1)
    run(f"embed old -o old.csv --features {features} --save m")
    assert "notes.txt" in capsys.readouterr().err
    run("transform m new -o new.csv")
    old, new = pd.read_csv("old.csv"), pd.read_csv("new.csv")
    assert list(old["file"][:12]) == [f"across/{number}.png" for number in range(12)]
    assert KNeighborsClassifier(1).fit(old[DIMS], old["label"]).score(new[DIMS], new["label"]) == 1


def test_labels_stay_text(table, tmp_path):
    labels = ["=1+1", "$a_{$", "_hidden", "<b>", "-5"]
    table.assign(digit=labels * 30, dim1="x").to_csv("in.csv", index=False)
    run("embed in.csv -o out.csv --label digit --plot map.svg --method rlgs")
    written = pd.read_csv("out.csv", dtype=str)
    assert list(written["digit"][:5]) == ["'=1+1", *labels[1:]]
    assert list(written.columns) == ["id", "digit", "input_dim1", *DIMS]
    drawn = (tmp_path / "map.svg").read_text()
    assert all(text in drawn for text in ("=1+1", "$a_{$", "_hidden", "&lt;b&gt;"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("embed absent.csv -o out.csv", "absent.csv"),
        ("embed in.csv -o out.csv --label colour", "no column named 'colour'"),
        ("embed in.csv -o in.csv", "would overwrite"),
        ("embed in.csv -o out.csv --save out.csv", "would overwrite"),
        ("embed in.csv -o out.csv --save nowhere/m", "no folder nowhere"),
        ("embed in.csv -o out.csv --plot map.doc", "--plot must end in"),
        ("embed in.csv -o map.feather", ".feather files are not written"),
        ("transform m in.csv -o map.XLS", ".XLS files are not written"),
        ("compare in.csv --label digit -o r --methods sklearn.Nothing", "no estimator"),
        ("embed in.csv -o out.csv --dims 200", "at least 201 distinct rows"),
        ("embed in.csv -o out.csv --features hog", "for a folder of images"),
        ("embed objects.npy -o out.csv", "Python objects"),
        ("embed two.npz -o out.csv", "--array"),
        ("embed broken -o out.csv", "broken/a.png"),
        ("transform in.csv in.csv -o out.csv", "not an ldfa model"),
        ("compare in.csv -o results --metric precomputed", "cannot use --metric precomputed"),
        ("embed in.csv -o out.csv --metric cosine --method rlgs", "needs FastLDFA"),
        ("embed in.csv -o out.csv --metric precomputed", "must be square"),
        ("embed in.csv -o out.csv --metric precomputed --tfidf", "leave out --tfidf"),
        ("embed in.csv -o out.csv --color shade", "no column named 'shade'"),
        ("embed in.csv -o out.csv --sheet one", "--sheet is for a workbook"),
        ("embed broken -o out.csv --features hogg", "no features and no folder named 'hogg'"),
        ("plot in.csv -o map.png", "no column dim1"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(table, tmp_path, capsys, line, cause):
    np.save("objects.npy", np.array([{}]))
    np.savez("two.npz", a=np.eye(3), b=np.eye(3))
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/a.png").write_text("x")
    (tmp_path / "out.csv").write_text("precious")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}
    assert main(line.split()) == 1
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("ldfa: error: ")
    assert cause in last
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()} == before


def test_compare_writes_maps_boxes_and_the_table(table, tmp_path, capsys):
    run("compare in.csv --label digit -o results --repeats 2 --methods fastldfa,LDFA,PCA,Unreduced")
    scores = pd.read_csv("results/scores.csv")
    assert len(scores) == 4 * 2 * 5
    assert (scores["value"] > scores["chance"]).all()
    assert {"maps.png", "scores.png", "summary.csv"} <= {
        p.name for p in (tmp_path / "results").iterdir()
    }
    assert "FastLDFA" in capsys.readouterr().out


@pytest.mark.slow
def test_compare_takes_any_importable_transformer(table, capsys):
    methods = "pca,sklearn.manifold.Isomap,sklearn.manifold.SpectralEmbedding"
    run(f"compare in.csv --label digit -o results --repeats 1 --methods {methods}")
    scores = pd.read_csv("results/scores.csv").set_index(["method", "metric"])["value"]
    assert scores["sklearn.manifold.Isomap", "1-NN"] > 0.5
    assert {"purity", "1-NN"} & set(scores["sklearn.manifold.SpectralEmbedding"].index) == {
        "purity"
    }
    assert "SpectralEmbedding cannot place new rows" in capsys.readouterr().err


def test_characters_that_the_font_lacks_get_one_warning(table, capsys):
    table.assign(digit=["\u732b", "\u72ac", "\u9ce5"] * 50).to_csv("in.csv", index=False)
    run("embed in.csv -o out.csv --label digit --id id --method rlgs --plot map.png")
    said = capsys.readouterr().err.splitlines()
    assert ["font lacks" in line for line in said if line.startswith("Warning")] == [True]


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_request_to_stop_leaves_no_file(table, tmp_path, monkeypatch, stop):
    number = getattr(signal, stop)
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("run under nohup")
    monkeypatch.setattr(ldfa.RLGS, "fit", lambda *_: signal.raise_signal(number))
    assert main(["embed", "in.csv", "-o", "out.csv", "--method", "rlgs"]) == 130
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ldfa", "embed", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--method" in shown.stdout
    assert "numpy" not in shown.stderr
