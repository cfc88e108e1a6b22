"""Planted batch effects are removed, and planted groups are not."""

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
    made = ldfa.embed(known, label="kind", batch="site", save=tmp_path / "m.ldfa")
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
    if not (path := data_dir / f"fields/{name}.npz").exists():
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
