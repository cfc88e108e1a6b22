"""Clusters that were planted are found and named, and none are found in noise."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import loadmat
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import adjusted_mutual_info_score

import ldfa
from ldfa._tool.findings.communities import RESOLUTION, communities, cut_where_thin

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
    found = ldfa.embed(values, clusters=True).table["cluster"]
    assert adjusted_mutual_info_score(growers, found) > 0.7
    assert found.nunique() == 3


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("normal", (40, 3)),
        ("normal", (1500, 2)),
        ("exponential", (600, 10)),
        ("lognormal", (500, 80)),
        ("poisson", (800, 3)),
    ],
)
def test_noise_is_one_cluster_unless_more_are_asked_for(kind, shape, caplog):
    caplog.set_level("INFO", "ldfa")
    noise = getattr(np.random.default_rng(0), kind)(size=shape)
    made = ldfa.embed(noise, clusters=True)
    assert set(made.table["cluster_name"]) == {"all rows"}
    assert "Clusters: none" in caplog.text
    assert "no clear gap was found" in made.verdict
    cut = ldfa.embed(noise, resolution=1.5)
    assert len(cut.clusters) > 2
    assert set(cut.clusters["group"]) == {0}


@pytest.mark.parametrize("metric", ["cosine", "correlation", "manhattan", "braycurtis"])
@pytest.mark.parametrize("kind", ["exponential", "poisson"])
def test_noise_is_one_cluster_under_any_metric(metric, kind):
    noise = 1.0 + getattr(np.random.default_rng(0), kind)(2, size=(500, 7))
    assert ldfa.embed(noise, metric=metric, clusters=True).table["cluster"].max() == 0


def test_the_steps_of_a_count_are_no_gaps_by_manhattan():
    rng = np.random.default_rng(0)
    rows = np.c_[rng.normal(size=(600, 3)), rng.poisson(1, 600).clip(0, 4)]
    assert ldfa.embed(rows, metric="manhattan", clusters=True).table["cluster"].max() == 0


@pytest.mark.parametrize("width", [24, 110])
def test_noise_in_two_batches_is_one_cluster(width):
    rng, batches = np.random.default_rng(0), np.arange(600) % 2
    rows = rng.exponential(size=(600, width)) + np.outer(batches, rng.random(width))
    assert ldfa.embed(rows, batch=batches, clusters=True).table["cluster"].max() == 0


def test_groups_that_filling_may_have_made_are_not_counted():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(1000, 6))
    rows[rng.random(1000) < 0.95, 2:] = np.nan
    with pytest.warns(ldfa.ReadingWarning, match="Filled in"):
        made = ldfa.embed(rows, missing="impute", clusters=True)
    assert "groups are apart" not in made.verdict
    assert set(made.clusters["group"]) == {0}


@pytest.mark.parametrize("metric", ["jaccard", "cosine"])
def test_baskets_that_share_no_item_are_in_no_cluster(metric):
    rng, baskets = np.random.default_rng(0), np.zeros((153, 72))
    for row in range(150):
        baskets[row, 20 * (row % 3) + rng.choice(20, 5, replace=False)] = 1
    baskets[150:, 60:] = np.kron(np.eye(3), np.ones(4))
    made = ldfa.embed(baskets, metric=metric, clusters=True)
    assert list(made.table["cluster"] < 0) == [False] * 150 + [True] * 3
    assert made.clusters["size"].sum() == 150


def test_rare_mixes_of_categories_are_no_clusters_beside_a_large_one():
    rng, kinds = np.random.default_rng(0), np.arange(900) % 3
    answers = np.where(rng.random((4, 900)) < 0.9, kinds, rng.integers(3, size=(4, 900))).T
    rows = pd.DataFrame(np.array([*"abc"])[answers], columns=[*"pqrs"])
    rows[["x", "y", "z"]] = rng.normal(size=(900, 3))
    found = ldfa.embed(rows, use=[*"pqrs"], clusters=True).table["cluster"]
    assert np.mean(found < 3) > 0.95


def test_labels_play_no_part_in_the_clusters(digits):
    values, _ = digits
    random_labels = np.random.default_rng(0).integers(3, size=len(values))
    plain = ldfa.embed(values, clusters=True)
    supervised = ldfa.embed(values, clusters=True, label=random_labels, supervision=1)
    assert list(supervised.table["cluster"]) == list(plain.table["cluster"])
    assert "supervised by" in supervised._title


def test_forty_people_are_told_apart_and_so_are_ten_digits_by_one_rule(data_dir):
    faces = loadmat(data_dir / "olivetti/olivettifaces.mat")["faces"].T
    sets = (faces, np.arange(400) // 10, 0.7), (*load_digits(return_X_y=True), 0.85)
    for values, labels, least in sets:
        found = ldfa.embed(values, clusters=True).table["cluster"]
        assert adjusted_mutual_info_score(labels, found) > least


def test_short_questions_on_twenty_topics_are_no_noise(data_dir):
    questions = pd.read_csv(data_dir / "everyday/banking77.csv")[:800]
    made = ldfa.embed(questions, text="text", label="category", clusters=True)
    assert adjusted_mutual_info_score(questions["category"], made.table["cluster"]) > 0.6
    assert "no groups are counted" in made.verdict


def test_a_few_questions_on_each_of_77_topics_are_no_noise(data_dir):
    questions = pd.read_csv(data_dir / "everyday/banking77.csv")[::7]
    made = ldfa.embed(questions, text="text", label="category", clusters=True)
    assert adjusted_mutual_info_score(questions["category"], made.table["cluster"]) > 0.35


def test_a_thin_cut_is_kept_and_a_thick_one_is_not():
    """Forty cliques of eight are joined in a ring, of which one resolution joins several."""
    cliques = np.arange(320) // 8
    links = 1.0 * (cliques[:, None] == cliques) - np.eye(320)
    links[np.arange(0, 320, 8), np.arange(-1, 319, 8)] = 1
    ring = sparse.csr_array(np.maximum(links, links.T) / 7)
    assert communities(ring, RESOLUTION, 0).max() < 20
    assert adjusted_mutual_info_score(cliques, cut_where_thin(ring, RESOLUTION, 0)) == 1
    one_clique = sparse.csr_array((1 - np.eye(100)) / 99)
    assert cut_where_thin(one_clique, RESOLUTION, 0).max() == 0


def test_a_higher_resolution_gives_more_clusters_and_a_lower_fewer(digits):
    counts = [len(ldfa.embed(digits[0], resolution=r).clusters) for r in (0.03, 0.3, 3)]
    assert counts[0] < counts[1] < counts[2]


def test_the_number_of_clusters_has_no_cliff_at_the_usual_resolution():
    cloud = np.random.default_rng(0).normal(size=(1000, 5))
    counts = [len(ldfa.embed(cloud, resolution=r).clusters) for r in (0.3, 0.301, 0.6, 2)]
    assert counts[0] == counts[1] <= counts[2] < counts[3]


@pytest.mark.parametrize(("count", "size"), [(10, 10), (20, 8), (50, 20)])
def test_groups_smaller_than_a_neighbourhood_are_found(count, size):
    rng, kinds = np.random.default_rng(0), np.arange(count * size) % count
    rows = 5 * rng.normal(size=(count, 20))[kinds] + rng.normal(size=(len(kinds), 20))
    made = ldfa.embed(rows, clusters=True)
    assert adjusted_mutual_info_score(kinds, made.table["cluster"]) == pytest.approx(1)
    assert sorted(made.clusters["group"]) == list(range(count))
    assert f"{count} groups are apart in the data, with {size} rows each." in made.verdict


def test_a_rare_group_beside_a_large_cloud_is_apart():
    rows = np.random.default_rng(0).normal(size=(1525, 10))
    rows[1500:] += 5
    assert "2 groups are apart in the data, with 1,500 and 25 rows." in ldfa.embed(rows).verdict


def test_the_clusters_along_a_sheet_share_a_group(swiss_roll):
    rows = np.r_[swiss_roll[0], np.random.default_rng(0).normal(60, 1, (60, 3))]
    made, plain = (ldfa.embed(rows, standardize=False, clusters=asked) for asked in (True, False))
    groups = made.clusters["group"].to_numpy()
    assert list(groups[made.table["cluster"]]) == [0] * 1000 + [1] * 60
    assert made.verdict.split(". ")[0] == plain.verdict.split(". ")[0]


def test_the_steps_of_a_count_make_no_cluster():
    rng, kinds = np.random.default_rng(0), np.arange(900) % 3
    rows = np.c_[rng.normal(size=(900, 2)) + 8 * np.eye(3, 2)[kinds], 2 * rng.poisson(1, 900)]
    found = ldfa.embed(rows, clusters=True, standardize=False).table["cluster"]
    assert adjusted_mutual_info_score(kinds, found) > 0.95


def test_cutting_a_graph_as_a_large_one_finds_the_classes_as_well(monkeypatch):
    values, labels = load_digits(return_X_y=True)
    usual = ldfa.embed(values, clusters=True).table["cluster"]
    monkeypatch.setattr("ldfa._tool.findings.communities.COARSEST", 400)
    gathered = ldfa.embed(values, clusters=True).table["cluster"]
    matches = [adjusted_mutual_info_score(labels, found) for found in (usual, gathered)]
    assert matches[1] > matches[0] - 0.05 > 0.7


def test_the_windows_of_a_slow_signal_are_one_group():
    """Their links tie so closely that a search without a tolerance never ends."""
    times = np.arange(1011)
    windows = np.lib.stride_tricks.sliding_window_view(np.sin(times / 400) + times / 300, 12)
    made = ldfa.embed(windows.round(5), clusters=True)
    assert set(made.clusters["group"]) == {0}
    assert np.count_nonzero(np.diff(made.table["cluster"])) == len(made.clusters) - 1


def test_one_seed_gives_one_partition(digits):
    first, second = (ldfa.embed(digits[0], resolution=1).table["cluster"] for _ in range(2))
    assert list(first) == list(second)


def test_distances_alone_are_clustered(customers):
    distances = cdist(*[customers.drop(columns="id")] * 2)
    made = ldfa.embed(distances, metric="precomputed", clusters=True, scores=True)
    assert list(made.table["cluster"]) == list(KINDS)
    new = made.transform(distances[[0, 200, 300, 0]], scores=True).table
    assert list(new["cluster"]) == [0, 1, 2, 0]
    assert list(new["duplicate_of"]) == [f"training row {row}" for row in (1, 201, 301, 1)]


def test_texts_are_named_by_their_words_and_an_empty_one_has_no_cluster():
    rng, topics = np.random.default_rng(0), ["goal match team", "dough flour oven", "bond fund tax"]
    filler = [f"word{n}" for n in range(40)]
    texts = [" ".join([topics[kind], *rng.choice(filler, 4)]) for kind in KINDS]
    table = ldfa.embed(pd.DataFrame({"post": [*texts, ""]}), text="post", clusters=True).table
    names = table["cluster_name"][:-1]
    assert (
        np.mean([name[:8] in topics[kind] for name, kind in zip(names, KINDS, strict=True)]) > 0.95
    )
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
