"""No route writes over an input, no old result passes for a new one, and no flag is dropped."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import ldfa

TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=[*"abc"])


def test_a_map_never_replaces_the_table_or_the_model_that_it_came_from():
    TABLE.to_csv("t.csv", index=False)
    made = ldfa.embed("t.csv", method="rlgs", save="m.csv")
    before = {name: Path(name).read_bytes() for name in ("t.csv", "m.csv")}
    loaded = ldfa.Map.load("m.csv")
    for write in (
        lambda: made.write("t.csv"),
        lambda: made.save("t.csv"),
        lambda: made.transform(TABLE, output="t.csv"),
        lambda: loaded.write("m.csv"),
        lambda: loaded.transform("t.csv").write("./t.csv"),
        lambda: ldfa.embed(TABLE, init="m.csv", output="m.csv"),
    ):
        with pytest.raises(ValueError, match="would overwrite"):
            write()
    assert before == {name: Path(name).read_bytes() for name in before}


@pytest.mark.parametrize("plot", ["photos/3.png", "photos/map.png"])
def test_a_plot_is_never_put_among_the_photographs(ldfa_says, plot):
    Path("photos").mkdir()
    for number, pixels in enumerate(np.random.default_rng(0).integers(256, size=(25, 8, 8))):
        Image.fromarray(pixels.astype("u1")).save(f"photos/{number}.png")
    assert "input's own files" in ldfa_says(f"embed photos -o o.csv --plot {plot}", 1)
    ldfa_says("embed photos -o photos/map.csv --method rlgs")
    assert "input's own files" in ldfa_says(f"plot photos/map.csv -o {plot} --images photos", 1)


def test_the_clusters_of_a_replaced_map_go_with_it():
    ldfa.embed(TABLE, method="rlgs", clusters=True, output="o.csv")
    ldfa.embed(TABLE, method="rlgs", output="o.tsv")
    assert Path("o.clusters.csv").exists()
    ldfa.embed(TABLE, method="rlgs", output="o.csv")
    assert not Path("o.clusters.csv").exists()


def test_an_earlier_maps_columns_are_marked_as_input():
    anndata = pytest.importorskip("anndata")
    ldfa.embed(anndata.AnnData(TABLE.to_numpy()), clusters=True, output="first.h5ad")
    second = ldfa.embed("first.h5ad", method="rlgs", output="second.h5ad")
    names = list(anndata.read_h5ad("second.h5ad").obs)
    assert names == ["input_ldfa_cluster", "input_ldfa_cluster_name"]
    assert not second.plot().legends


def test_an_outlier_is_named_by_its_row_in_the_input(ldfa_says):
    table = TABLE.copy()
    table.loc[:4, "a"], table.loc[30] = np.nan, 9
    table.to_csv("t.csv", index=False)
    assert ": row 31 (novelty" in ldfa_says("embed t.csv -o o.csv --scores --missing drop")
    assert list(pd.read_csv("o.csv")["input_row"]) == list(range(6, 41))


@pytest.mark.parametrize("flags", ["--label a --label b", "--counts --no-counts", "-o p.csv"])
def test_a_second_value_for_a_flag_is_refused(ldfa_says, capsys, flags):
    with pytest.raises(SystemExit):
        ldfa_says(f"embed t.csv -o o.csv {flags}")
    assert "takes one value" in capsys.readouterr().err


def test_the_model_of_another_table_is_refused_as_a_start(ldfa_says):
    np.save("three.npy", TABLE)
    np.save("two.npy", TABLE[["a", "b"]])
    ldfa_says("embed three.npy -o o.csv --save m")
    said = ldfa_says("embed two.npy -o o.csv --init m", 1)
    assert "--init needs a map of the same kind of data. The model was fitted on 3 features" in said
