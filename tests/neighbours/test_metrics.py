"""Each distance against SciPy's matrix of it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import ldfa
from ldfa import FastLDFA
from ldfa._neighbours import metric_index, metrics

METRICS = ["manhattan", "correlation", "jaccard", "braycurtis"]
KINDS = np.arange(200) % 4
RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.gamma(0.3, 4, (4, 40))[KINDS] + 0.2) * RNG.uniform(0.9, 1.1, (200, 40))


def matrix(rows, metric, others=COUNTS):
    pair = (rows != 0, others != 0) if metric == "jaccard" else (rows, others)
    return cdist(*pair, "cityblock" if metric == "manhattan" else metric)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", METRICS)
def test_a_map_is_as_good_as_that_of_the_matrix_and_is_kept(metric, form, tmp_path):
    distances = matrix(COUNTS, metric)
    model = FastLDFA(metric=metric, random_state=0).fit(form(COUNTS))
    theirs = FastLDFA(metric="precomputed", random_state=0).fit_transform(distances)
    ours, usual = (
        ldfa.assess(distances, m, metric="precomputed") for m in (model.embedding_, theirs)
    )
    assert ours.neighbors_kept > usual.neighbors_kept - 0.04
    direct = ldfa.assess(form(COUNTS), model.embedding_, metric=metric)
    assert direct.trustworthiness == pytest.approx(ours.trustworthiness, abs=1e-3)
    assert direct.global_order == pytest.approx(ours.global_order, abs=1e-3)
    ldfa.save(model, tmp_path / "m")
    for copy in ldfa.load(tmp_path / "m"), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(copy.transform(COUNTS[5:9]), model.embedding_[5:9])
        np.testing.assert_allclose(
            copy.transform(form(COUNTS[:3] + 1)), model.transform(COUNTS[:3] + 1)
        )


@pytest.mark.parametrize("metric", ["manhattan", "jaccard", "braycurtis"])
def test_a_new_rows_novelty_follows_its_five_nearest(metric):
    new = RNG.poisson(1, (6, 40)).astype(float)
    scores = FastLDFA(metric=metric).fit(COUNTS).score_samples(new)
    nearest = np.sort(matrix(new, metric), axis=1)[:, :5].mean(axis=1)
    np.testing.assert_allclose(scores / nearest, scores[0] / nearest[0], rtol=0.02)


@pytest.mark.parametrize("metric", METRICS)
def test_clusters_are_named_by_their_columns_and_new_rows_join_them(metric, tmp_path):
    table = pd.DataFrame(COUNTS).add_prefix("taxon")
    labels = np.where(np.arange(200) < 40, KINDS.astype(str), "")
    made = ldfa.embed(
        table, label=labels, metric=metric, clusters=True, scores=True, save=tmp_path / "m"
    )
    assert adjusted_rand_score(KINDS, made.table["cluster"]) > 0.9
    assert np.mean(made.table["vote"] == KINDS.astype(str)) > 0.9
    assert made.clusters["cluster_name"].str.contains("taxon").all()
    again = ldfa.Map.load(tmp_path / "m").transform(table[:20] * 1.001, scores=True)
    assert list(again.table["cluster"]) == list(made.table["cluster"][:20])


def amounts(n_rows, mostly_zero):
    """Counts of 300 things, whose chances vary smoothly along four hidden axes."""
    rng = np.random.default_rng(0)
    chances = np.exp(rng.normal(size=(n_rows, 4)) @ rng.normal(0, 0.7, (4, 300)))
    return rng.poisson(chances / chances.sum(axis=1, keepdims=True) * (25 if mostly_zero else 300))


@pytest.mark.parametrize("mostly_zero", [False, True])
@pytest.mark.parametrize("metric", metrics.PAIRWISE)
def test_the_index_finds_nine_in_ten_neighbours_at_their_true_distances(metric, mostly_zero):
    values = amounts(2600, mostly_zero)
    samples = metrics.comparable(values[:2500], metric)
    assert sparse.issparse(samples) == mostly_zero
    index = metric_index.MetricIndex(samples, metric, 1, 1)
    new = metrics.comparable(values[2500:], metric, like=samples)
    of_samples = matrix(values[:100], metric, values[:2500])
    np.fill_diagonal(of_samples, np.inf)
    for found, true in [
        (index.nearest_others(samples, 20, 1).of(slice(100)), of_samples),
        (index.query(new, 20, 1), matrix(values[2500:], metric, values[:2500])),
    ]:
        apart = np.take_along_axis(true, found.indices, axis=1)
        np.testing.assert_allclose(np.sqrt(found.squared_distances), apart, atol=1e-6)
        assert np.diff(np.sort(found.indices)).all()
        assert np.mean(apart <= np.sort(true)[:, [19]]) > 0.9


@pytest.mark.parametrize("mostly_zero", [False, True])
def test_an_indexed_row_is_placed_alike_alone_in_a_batch_and_once_stored(mostly_zero, monkeypatch):
    monkeypatch.setattr(metric_index, "ALL_PAIRS_LIMIT", 100)
    known, new = np.split(amounts(640, mostly_zero), [600])
    model = FastLDFA(metric="braycurtis", n_neighbors=30, n_jobs=2, random_state=0).fit(known)
    copy = pickle.loads(pickle.dumps(model)).set_params(n_jobs=1)
    alone = np.vstack([copy.transform(sparse.csr_array(row[None])) for row in new])
    np.testing.assert_array_equal(alone, model.transform(new))
    np.testing.assert_array_equal(copy.transform(known), model.embedding_)


def test_single_precision_does_not_overflow_in_a_sum():
    values = COUNTS.astype(np.float32)
    large = values * np.float32(3e38 / values.max())
    scores = [FastLDFA(metric="manhattan").fit(v[5:]).score_samples(v[:5]) for v in (values, large)]
    np.testing.assert_allclose(*scores, rtol=1e-4)


def test_a_large_map_is_assessed_without_its_matrix(monkeypatch):
    plane = COUNTS[:, :2] + RNG.random((200, 2))
    exact = ldfa.assess(COUNTS, plane, metric="braycurtis")
    monkeypatch.setattr("ldfa._faithfulness.assessment.EXACT_SCORES_LIMIT", 199)
    sampled = ldfa.assess(COUNTS, plane, metric="braycurtis")
    np.testing.assert_allclose(sampled.neighbors_kept_by_row, exact.neighbors_kept_by_row)


def test_what_a_distance_cannot_take_is_refused():
    with pytest.raises(ValueError, match=r"is for amounts, and row 0, column \d+ .* holds -1"):
        ldfa.embed(COUNTS - 1, metric="braycurtis", counts=False)


def test_vaginal_communities_lie_apart_and_are_named_by_their_taxa(data_dir):
    path = data_dir / "everyday/ravel_counts.csv"
    if not path.exists():
        pytest.skip("needs the everyday tables")
    made = ldfa.embed(path, metric="braycurtis", label="Community_group", clusters=True)
    assert made.clusters["label_share"] @ made.clusters["size"] > 0.85 * len(made.table)
    for species in "iners", "crispatus":
        assert made.clusters["cluster_name"].str.contains(f"high Lactobacillus {species}").any()
    assert not made.clusters["cluster_name"].str.contains("Nugent|pH").any()
