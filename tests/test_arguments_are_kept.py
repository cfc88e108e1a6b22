"""No entry point writes to what it is given, or minds the order of a sparse row's entries."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.neighbors import kneighbors_graph

import ldfa
from ldfa import baselines

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KINDS = np.arange(60) % 3
COUNTS = np.random.default_rng(0).poisson(1 + 12 * np.eye(3, 8)[KINDS]).astype(np.float32)
GRAPH = kneighbors_graph(COUNTS + np.random.default_rng(0).random((60, 8)), 20, mode="distance")


def frozen(values, direction=-1):
    """A copy that raises if it is written to. By default, sparse entries are listed backwards."""
    if not sparse.issparse(values):
        values = np.array(values)
        values.flags.writeable = False
        return values
    values = values.sorted_indices()
    lines = np.repeat(np.arange(len(values.indptr) - 1), np.diff(values.indptr))
    order = np.lexsort((direction * values.indices, lines))
    parts = values.data[order], values.indices[order], values.indptr
    return type(values)(tuple(map(frozen, parts)), values.shape)


def in_order(values):
    return frozen(values, 1)


FORMS = pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, sparse.csc_array])
METHODS = [ldfa.LDFA, ldfa.FastLDFA, ldfa.RLGS]
METHODS += [getattr(baselines, name) for name in baselines.__all__ if name != "UMAP"]


@pytest.mark.parametrize("kind", METHODS)
def test_an_estimator(kind):
    quick = {"n_components": 2, "n_steps": 2, "random_state": 0}
    model = kind(**{name: quick[name] for name in quick.keys() & kind().get_params()})
    for values in frozen(COUNTS), frozen(sparse.csr_matrix(COUNTS)):
        layout = model.fit_transform(values, frozen(KINDS))
        np.testing.assert_allclose(model.transform(values), layout, atol=1e-4)
        if hasattr(model, "score_samples"):
            assert model.score_samples(values).shape == (60,)


@pytest.mark.parametrize("metric", ["euclidean", "correlation", "manhattan", "precomputed"])
def test_a_start_labels_and_an_assessment(metric):
    def results(given):
        values = given(GRAPH if metric == "precomputed" else sparse.csr_matrix(COUNTS))
        start = given(COUNTS[:, :2])
        model = ldfa.FastLDFA(metric=metric, init=start, supervision=0.5, random_state=0)
        layout = given(model.fit_transform(values, given(KINDS)))
        return np.c_[layout, ldfa.assess(values, layout, metric=metric).faithfulness]

    np.testing.assert_allclose(results(frozen), results(in_order), atol=1e-4)


@FORMS
@pytest.mark.parametrize("options", [{"counts": True}, {"tfidf": True}, {"metric": "precomputed"}])
def test_a_map_of_a_matrix(form, options):
    def tables(given):
        source = GRAPH.toarray() if "metric" in options else COUNTS
        values = given(form(source))
        made = ldfa.embed(values, label=given(KINDS), scores=True, clusters=True, **options)
        return pd.concat([made.table, made.transform(values, scores=True).table])

    pd.testing.assert_frame_equal(tables(frozen), tables(in_order))


def test_a_map_of_a_table_with_gaps(tmp_path):
    table = pd.DataFrame(COUNTS).add_prefix("x").assign(kind=pd.Categorical(KINDS))
    table.loc[3, "x0"], table.loc[5, "x1"], table.loc[7, "x2"] = np.nan, np.inf, -9999
    before = table.copy()
    made = ldfa.embed(table, label="kind", scores=True, output=tmp_path / "map.csv")
    made.transform(table, label=table["kind"], plot=tmp_path / "map.html")
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize("options", [{}, {"array": "distances", "metric": "precomputed"}])
def test_a_map_of_cells(options, tmp_path):
    anndata = pytest.importorskip("anndata")

    def cells_of(given):
        cells = anndata.AnnData(given(sparse.csr_matrix(COUNTS)), obsp={"distances": given(GRAPH)})
        cells.obs["kind"], cells.var["family"] = np.array([*"abc"])[KINDS], [*"xy"] * 4
        cells.var_names = [f"gene{n}" for n in range(8)]
        cells.raw = anndata.AnnData(cells.X, var=cells.var.copy())
        return cells

    cells, expected = cells_of(frozen), cells_of(in_order)
    files = {"output": tmp_path / "map.h5ad", "plot": tmp_path / "map.html", "color": "gene1"}
    made = ldfa.embed(cells, label="kind", clusters=True, scores=True, **options, **files)
    np.testing.assert_array_equal(made.coordinates, ldfa.embed(expected, **options).coordinates)
    np.testing.assert_array_equal(made.transform(cells, **files).coordinates, made.coordinates)
    backwards = made.transform(cells[::-1, ::-1].copy()).coordinates
    np.testing.assert_allclose(backwards[::-1], made.coordinates, atol=1e-3)
    assert repr(cells) == repr(expected)
    pd.testing.assert_frame_equal(cells.obs, expected.obs)
    pd.testing.assert_frame_equal(cells.var, expected.var)
    pd.testing.assert_frame_equal(cells.raw.var, expected.raw.var)
