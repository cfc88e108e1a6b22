"""Clusters that were planted are found and named, and none are found in noise."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_mutual_info_score

import ldfa

pytest.importorskip("igraph")

KINDS = np.repeat([0, 1, 2], [150, 100, 70])
NAMES = ["high age", "low spend", "high visits, high returns"]


@pytest.fixture
def customers():
    columns = ["age", "spend", "visits", "returns", "tenure", "basket"]
    planted = np.array([[7, 0, 0, 0, 0, 0], [0, -7, 0, 0, 0, 0], [0, 0, 8, 6, 0, 0]])
    rows = pd.DataFrame(
        planted[KINDS] + np.random.default_rng(0).normal(size=(320, 6)), None, columns
    )
    return rows.assign(id=[f"c{n}" for n in range(320)])


@pytest.mark.parametrize("method", ["fast", "rlgs"])
def test_planted_clusters_are_named_by_their_columns(customers, method, tmp_path):
    made = ldfa.embed(customers, id="id", clusters=True, method=method, output=tmp_path / "m.csv")
    assert list(made.table["cluster"]) == list(KINDS)
    assert list(made.table["cluster_name"]) == [NAMES[kind] for kind in KINDS]
    beside = pd.read_csv(tmp_path / "m.clusters.csv")
    pd.testing.assert_frame_equal(beside, made.clusters)
    assert list(beside["size"]) == [150, 100, 70]
    assert f"high age ({customers['age'][:150].mean():.4g} against" in beside["features"][0]
    assert [KINDS[int(ids.split(";")[0][1:])] for ids in beside["typical_rows"]] == [0, 1, 2]


def test_a_saved_map_keeps_its_clusters_and_assigns_new_rows(customers, tmp_path):
    made = ldfa.embed(customers[::2], id="id", clusters=True, save=tmp_path / "m.ldfa")
    loaded = ldfa.Map.load(tmp_path / "m.ldfa")
    pd.testing.assert_frame_equal(loaded.table, made.table[list(loaded.table)])
    assert list(loaded.transform(customers).table["cluster_name"]) == [NAMES[k] for k in KINDS]


def test_clusters_that_touch_are_kept():
    values, growers = load_wine(return_X_y=True)
    assert (
        adjusted_mutual_info_score(growers, ldfa.embed(values, clusters=True).table["cluster"])
        > 0.7
    )


@pytest.mark.parametrize("shape", [(40, 3), (1500, 2), (600, 30)])
def test_noise_is_one_group_unless_more_are_asked_for(shape, caplog):
    caplog.set_level("INFO", "ldfa")
    noise = np.random.default_rng(0).normal(size=shape)
    assert set(ldfa.embed(noise, clusters=True).table["cluster_name"]) == {"all rows"}
    assert "Clusters: none" in caplog.text
    assert len(ldfa.embed(noise, resolution=1.5).clusters) > 2


def test_distances_alone_are_clustered(customers):
    distances = cdist(*[customers.drop(columns="id")] * 2)
    made = ldfa.embed(distances, metric="precomputed", clusters=True, scores=True)
    assert list(made.table["cluster"]) == list(KINDS)
    new = made.transform(distances[[0, 200, 300, 0]], scores=True).table
    assert (list(new["cluster"]), list(new["duplicate_of"])) == ([0, 1, 2, 0], ["", "", "", "1"])


def test_texts_are_named_by_their_words_and_an_empty_one_has_no_cluster():
    rng, topics = np.random.default_rng(0), ["goal match team", "dough flour oven", "bond fund tax"]
    filler = [f"word{n}" for n in range(40)]
    texts = [" ".join([topics[kind], *rng.choice(filler, 4)]) for kind in KINDS]
    table = ldfa.embed(pd.DataFrame({"post": [*texts, ""]}), text="post", clusters=True).table
    words = [" ".join(sorted(name.split(", "))) for name in table["cluster_name"][:-1]]
    assert np.mean(words == np.array(topics)[KINDS]) > 0.95
    assert list(table.iloc[-1][["cluster", "cluster_name"]]) == [-1, ""]


@pytest.mark.parametrize("array", ["X", "X_pca"])
def test_cells_are_named_by_markers_and_written_for_scanpy(array, tmp_path):
    anndata, rng = pytest.importorskip("anndata"), np.random.default_rng(0)
    counts = rng.poisson(1 + 25 * np.eye(3, 40)[KINDS]).astype(np.float32)
    cells = anndata.AnnData(
        sparse.csr_matrix(counts),
        obsm={"X_pca": np.sqrt(counts[:, :5]) + rng.normal(0, 0.3, (320, 5))},
    )
    cells.var["gene_symbols"] = [f"G{n}" for n in range(40)]
    if array == "X_pca":
        cells.obsp["distances"] = sparse.eye(320, format="csr")
    ldfa.embed(cells, array=array, clusters=True, output=tmp_path / "m.h5ad")
    written = anndata.read_h5ad(tmp_path / "m.h5ad")
    assert list(written.obs["ldfa_cluster"].cat.categories) == ["0", "1", "2"]
    assert list(written.obs["ldfa_cluster_name"]) == [f"G{kind}" for kind in KINDS]
    keys = written.uns["neighbors" if array == "X" else "ldfa"]
    links, distances = (written.obsp[keys[f"{n}_key"]] for n in ("connectivities", "distances"))
    assert abs(links - links.T).max() == 0
    assert np.equal(*(KINDS[ends] for ends in links.nonzero())).mean() > 0.98
    if array == "X_pca":
        assert written.obsp["distances"].nnz == 320
        true = cdist(*[cells.obsm["X_pca"]] * 2)
        np.testing.assert_allclose(
            distances[distances.nonzero()].A1, true[distances.nonzero()], rtol=0.02
        )


def test_a_label_named_cluster_is_kept_beside_ours(customers):
    made = ldfa.embed(customers.assign(cluster=[*"ab"] * 160), label="cluster", clusters=True)
    assert set(made.table["input_cluster"]) == {"a", "b"}
    assert [text.get_text() for text in made.plot().legends[0].texts] == ["a", "b"]


def test_a_cluster_is_named_by_the_category_that_it_has(customers):
    rows = customers[:250].assign(plan=np.array(["basic", "gold"])[KINDS[:250]])
    names = ldfa.embed(rows, id="id", use="plan", clusters=True).clusters["cluster_name"]
    assert set(names[1].split(", ")) == {"plan=gold", "low age", "low spend"}
