"""The benchmarks still run, at sizes where their times mean nothing."""

import importlib
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_digits

pytestmark = pytest.mark.slow


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    monkeypatch.setattr("benchmarks.common.in_fresh_process", lambda work, *given: work(*given))
    return lambda name: importlib.import_module(f"benchmarks.{name}")


def test_the_large_fit(benchmark, monkeypatch):
    large = benchmark("large")
    monkeypatch.setattr(large, "WARMING_ROWS", 50)
    assert min(large._at_size(200).values()) > 0


def test_the_wide_pca(benchmark):
    assert min(benchmark("wide_pca")._reduce(700, 600, 550)) > 0


def test_the_reading_of_tables(benchmark, monkeypatch, capsys):
    monkeypatch.setattr(reading := benchmark("reading"), "ROWS", 50)
    reading.main()
    assert capsys.readouterr().out.count("time over pandas'") == 3


def test_the_race(benchmark):
    rows = load_digits(return_X_y=True)
    assert benchmark("large")._fit("FastLDFA", lambda: rows)["purity"] > 0.8


def test_wins_and_losses_are_counted_against_the_best_rival(benchmark, capsys):
    rivals = benchmark("rivals")
    places = pd.MultiIndex.from_product(
        [["FastLDFA", *rivals.RIVALS], list("abc")], names=["method", "set"]
    )
    table = pd.DataFrame(0.5, places, rivals.METRICS)
    table.loc["PaCMAP", "purity"] = [0.9, 0.4, 0.501]
    rivals.show(table)
    assert "against PaCMAP: 1 wins, 1 losses" in capsys.readouterr().out


def test_the_calibration_of_the_warning(benchmark):
    values, labels = load_digits(n_class=3, return_X_y=True)
    said = benchmark("calibration").new_rows({"digits": (values, labels)}).groupby("case")["said"]
    assert said.mean()["ordinary"] < 0.1 < 0.9 < said.mean()["an unseen class, distinct"]


def test_the_novel_photographs_are_of_other_classes_and_none_is_used_twice(benchmark):
    index = {f"{label}/{number}": str(label) for label in range(25) for number in range(35)}
    parts = benchmark("novel_photos")._choose(index)
    fitted, familiar, strange = ({index[name] for name in part} for part in parts)
    assert fitted == familiar
    assert len(fitted) == len(strange - fitted) == 10
    assert [len(part) for part in parts] == [200, 100, 100]
    assert len(set().union(*parts)) == 400
