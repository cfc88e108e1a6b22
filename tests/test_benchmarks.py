"""The benchmarks still run, at sizes where their times mean nothing."""

import importlib
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from PIL import Image
from sklearn.datasets import load_digits

from ldfa._suite.sources.photos import CALTECH_256

pytestmark = pytest.mark.slow


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    return lambda name: importlib.import_module(f"benchmarks.{name}")


def test_placing_one_row_is_timed_apart_from_the_fit(benchmark, monkeypatch):
    large = benchmark("large")
    monkeypatch.setattr(large, "WARMING_ROWS", 50)
    found = large._at_size(1000)
    assert 0 < found["one row ms"] / 1000 < found["fit s"]


def test_the_time_of_a_whole_map_includes_its_fit(benchmark):
    rows = benchmark("large").clusters(200)
    found = benchmark("whole_map")._whole(lambda: (rows, None), warming=50)
    assert 0 < found["of which the fit"] < found["seconds"]


@pytest.mark.parametrize("path", ["sparse-jaccard", "labels", "transform"])
def test_more_rows_take_more_memory_on_a_path(benchmark, path):
    every_path = benchmark("every_path")
    counts, topics = every_path.word_counts(400)
    way = every_path.PATHS[path]
    every_path.our_figures(way, counts[:, :40], topics, 30)
    few, many = (every_path.our_figures(way, counts[:, :40], topics, n)[1] for n in (30, 300))
    assert 0 < few < many < 100


def test_the_peak_memory_is_in_gigabytes(benchmark):
    peak = benchmark("wide_pca")._reduce(700, 600, 550)[1]
    assert psutil.Process().memory_info().rss / 2 < peak * 1e9 < psutil.virtual_memory().total


def test_the_findings_are_right_on_generated_data(benchmark):
    cases = benchmark("calibration").generated(1, ("plain",), 2, None)
    rates = cases.groupby("case")["right"].mean()
    assert len(rates) == 4
    assert rates.min() >= 0.8


def test_a_names_fit_is_recomputed_from_the_table(benchmark):
    names = benchmark("names")
    rows = pd.DataFrame({"x": [9, 9, 0, 9, 1, 1], "plan": [*"abaaab"]})
    labels, inside = pd.Series([*"ppqrrr"]), pd.Series(np.arange(6) < 4)
    shares = {"high x": 0.75, "high x, plan=a, some q": 0.5, "low x": 0.25, "p or q": 0.75}
    assert {name: names.share_fitted(name, rows, labels, inside) for name in shares} == shares
    found = pd.DataFrame(names.judged(next(names.generated_tables(120))))
    assert found["share"].min() > 0.5


def test_the_reading_of_tables(benchmark, monkeypatch, capsys):
    reading = benchmark("reading")
    monkeypatch.setattr(reading, "ROWS", 50)
    reading.main()
    assert capsys.readouterr().out.count("time over pandas'") == 3


def test_the_race(benchmark):
    rows = load_digits(return_X_y=True)
    assert benchmark("large").fit_and_score("FastLDFA", lambda: rows)["purity"] > 0.8


def test_wins_and_losses_are_counted_against_the_best_rival(benchmark, capsys):
    rivals = benchmark("rivals")
    places = pd.MultiIndex.from_product(
        [["FastLDFA", *rivals.RIVALS], list("abc")], names=["method", "set"]
    )
    table = pd.DataFrame(0.5, places, rivals.METRICS)
    table.loc["PaCMAP", "purity"] = [0.9, 0.4, 0.501]
    rivals.show(table)
    assert "against PaCMAP: 1 wins, 1 losses" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore::ldfa.LDFAWarning")
def test_what_is_said_of_doubtful_rows(benchmark):
    doubtful = benchmark("doubtful_rows")
    sets = {"digits": load_digits(n_class=3, return_X_y=True)}
    sums = (
        doubtful.counts(sets, ("euclidean", "jaccard", "gaps"))
        .groupby("case")[["held", "of"]]
        .sum()
    )
    rates = sums["held"] / sums["of"]
    assert rates["'unusually far' is said of ordinary rows"] < 0.2
    assert rates["'unusually far' is said of an unseen class"] > 0.8
    assert rates["a planted wrong label is suspect"] > 0.8


def test_the_novel_photographs_are_of_other_classes_and_none_is_used_twice(benchmark):
    index = {f"{label}/{number}": str(label) for label in range(25) for number in range(35)}
    parts = benchmark("novel_photos")._choose(index)
    fitted, familiar, strange = ({index[name] for name in part} for part in parts)
    assert fitted == familiar
    assert len(fitted) == len(strange - fitted) == 10
    assert [len(part) for part in parts] == [200, 100, 100]
    assert len(set().union(*parts)) == 400


def test_the_larger_photo_set_is_read_as_caltech_256(benchmark, monkeypatch, tmp_path):
    full_size = benchmark("full_size")
    monkeypatch.setattr(full_size, "CLASSES", 5)
    monkeypatch.setattr(full_size, "PER_CLASS", 3)
    rng = np.random.default_rng(0)
    for label, count in {"ant": 4, "bee": 3, "rare": 2}.items():
        folder = tmp_path / "small/top" / label
        folder.mkdir(parents=True)
        for number in range(count):
            Image.fromarray(rng.integers(256, size=(8, 9), dtype="u1")).save(
                folder / f"{number}.jpg"
            )
    small = shutil.make_archive(tmp_path / "caltech-101", "gztar", tmp_path / "small", "top")
    paths = [full_size.write_archive([Path(small)], tmp_path / "data")]
    index = CALTECH_256.index(paths)
    assert list(Counter(index.values()).values()) == [3] * 5
    assert len({content for _, content in CALTECH_256.read(paths, set(index))}) == 15
