"""Planted batch effects are removed, and planted groups are not."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import ldfa

pytest.importorskip("harmonypy")

DIMS = ["dim1", "dim2"]


def readings(shift):
    """Four sites, of which only the first has the fourth kind."""
    rng, sites = np.random.default_rng(0), np.repeat(range(4), 200)
    kinds = np.where(sites == 0, rng.integers(4, size=800), rng.integers(3, size=800))
    shifts = shift * np.eye(4, 12, 4)[sites]
    rows = pd.DataFrame(8 * np.eye(4, 12)[kinds] + shifts + rng.normal(size=(800, 12)))
    return rows.add_prefix("x").assign(site=sites + 1, kind=kinds)


def shares_alike(table, column):
    nearest = NearestNeighbors(n_neighbors=10).fit(table[DIMS]).kneighbors()[1]
    return (table[column].to_numpy()[nearest] == table[[column]].to_numpy()).mean(axis=1)


@pytest.mark.parametrize("shift", [4, 15])
def test_batches_mix_and_a_group_of_one_batch_stays(shift, caplog):
    caplog.set_level("INFO", "ldfa")
    rows = readings(shift)
    assert shares_alike(ldfa.embed(rows, label="kind", id="site").table, "site").mean() > 0.9
    table = ldfa.embed(rows, label="kind", batch="site").table
    assert shares_alike(table, "site")[rows["kind"] < 3].mean() < 0.35
    assert pd.Series(shares_alike(table, "kind")).groupby(rows["kind"]).mean().min() > 0.95
    assert float(caplog.text.split("now mix to ")[1][:4]) > 0.85


@pytest.mark.parametrize("shift", [4, 15])
def test_new_rows_are_placed_from_known_and_unseen_batches(shift, tmp_path):
    rows = readings(shift)
    known = rows[:600:2]
    made = ldfa.embed(
        known, label="kind", batch="site", standardize=False, save=tmp_path / "m.ldfa"
    )
    loaded = ldfa.Map.load(tmp_path / "m.ldfa")
    np.testing.assert_array_equal(loaded.transform(known).coordinates, made.coordinates)
    classifier = KNeighborsClassifier().fit(made.coordinates, known["kind"])
    for new in rows[1:600:2], rows[600:], rows[600:].drop(columns="site"):
        placed = loaded.transform(new, scores=True)
        assert classifier.score(placed.coordinates, new["kind"]) > 0.97
        assert placed.table["novelty"].median() < 1.2


def test_batches_may_be_a_vector_beside_an_array():
    rows = readings(4)
    made = ldfa.embed(rows.filter(like="x").to_numpy(), batch=rows["site"].to_numpy())
    assert shares_alike(made.table, "batch").mean() < 0.45


@pytest.mark.parametrize("column", ["x0", "same"])
def test_a_column_that_names_no_batches_is_refused(column):
    with pytest.raises(ValueError, match="two or more batches"):
        ldfa.embed(readings(0).assign(same="a"), batch=column)


@pytest.mark.parametrize("name", ["cell_lines", "mixology"])
def test_real_batches_mix_on_the_map(data_dir, name):
    path = data_dir / f"fields/{name}.npz"
    if not path.exists():
        pytest.skip("needs the development sets")
    table = ldfa.embed(path, array="X", label="y", batch="batch").table
    alike = table.groupby(["y", "batch"]).transform("size") / table.groupby("y").transform("size")
    assert 1 - shares_alike(table, "batch").mean() > 0.8 * (1 - alike.mean())
    assert shares_alike(table, "y").mean() > 0.95


def test_a_shift_too_large_for_harmony_is_taken_off_first():
    rng, (kinds, sites) = np.random.default_rng(0), np.divmod(np.arange(900) % 9, 3)
    directions = rng.normal(size=(3, 30))
    values = 7 * np.eye(3, 30)[kinds] + 4 * directions[sites] + rng.normal(size=(900, 30))
    table = ldfa.embed(values, label=kinds, batch=sites, standardize=False).table
    assert shares_alike(table, "batch").mean() < 0.4
    assert shares_alike(table, "label").mean() > 0.95


@pytest.mark.parametrize(
    ("size", "width"), [(10, 2), (12, 3000), (24, 200), (30, 30), (51, 60), (200, 2), (2000, 1000)]
)
def test_batches_mix_and_kinds_stay_at_any_shape(size, width):
    rng, kinds, runs = np.random.default_rng(0), np.arange(size) % 2, np.arange(size) // 2 % 2
    along, across = np.linalg.qr(rng.normal(size=(width, 2)))[0].T * (8 + 2 * width**0.5)
    rows = (
        1.5 * np.outer(kinds, along) + np.outer(runs, across) / 2 + rng.normal(size=(size, width))
    )
    corrector = ldfa.embed(rows, batch=runs, standardize=False)._model.corrector
    rows, corrected = corrector.points_, corrector.corrected

    def apart(points, groups):
        return np.linalg.norm(points[groups == 0].mean(axis=0) - points[groups == 1].mean(axis=0))

    assert apart(corrected, kinds) > 0.85 * apart(rows, kinds)
    assert apart(corrected, runs) < 0.5 * apart(rows, runs)


def test_two_kinds_of_batch_are_both_corrected():
    rows = readings(6).assign(run=np.arange(800) % 2)
    rows["x11"] += 6 * rows["run"]
    made = ldfa.embed(rows, label="kind", batch=["site", "run"])
    assert shares_alike(made.table, "run").mean() < 0.6
    assert shares_alike(made.table, "site")[rows["kind"] < 3].mean() < 0.35
    np.testing.assert_array_equal(made.transform(rows).coordinates, made.coordinates)


def test_a_new_batch_of_an_unseen_kind_is_not_moved_onto_the_known_ones():
    made = ldfa.embed(readings(4), label="kind", batch="site")
    strangers = readings(0)[:200].query("kind == 0").assign(site=9, x0=0, x10=9)
    with pytest.warns(ldfa.NoveltyWarning):
        placed = made.transform(strangers, scores=True)
    assert "unusually far" in placed.verdict
    assert np.mean(placed.table["vote"] == "") > 0.9


def test_a_state_that_only_some_batches_have_is_kept():
    rows = readings(0).query("kind < 3")
    active = ((rows["kind"] == 0) & (rows["site"] > 2)).to_numpy()
    rows = rows.assign(x11=rows["x11"] + 6 * active)
    table = ldfa.embed(rows, label="kind", batch="site").table.assign(active=active)
    assert shares_alike(table, "active")[active].mean() > 0.9


def test_harmony_keeps_to_the_limit_on_threads(monkeypatch):
    harmonypy = pytest.importorskip("harmonypy")
    run = Mock(wraps=harmonypy.run_harmony)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setattr(harmonypy, "run_harmony", run)
    ldfa.embed(readings(4)[::4], label="kind", batch="site")
    assert {call.kwargs["ncores"] for call in run.call_args_list} == {1}
