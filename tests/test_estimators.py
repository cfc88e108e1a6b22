"""What all three estimators promise, on ordinary and on hard input."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse, stats
from sklearn.base import clone
from sklearn.datasets import make_swiss_roll
from sklearn.manifold import trustworthiness
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from ldfa import LDFA, RLGS, FastLDFA
from ldfa._neighbours.index import EXACT_SEARCH_LIMIT

pytestmark = pytest.mark.filterwarnings("ignore:n_neighbors=", "ignore:The neighbourhoods form")


@parametrize_with_checks(
    [LDFA(), FastLDFA(), RLGS(), FastLDFA(metric="cosine"), FastLDFA(metric="precomputed")]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "model",
    [
        RLGS(),
        *(kind(n_neighbors=k, random_state=0) for kind in (LDFA, FastLDFA) for k in (5, 10, 12)),
    ],
    ids=repr,
)
def test_no_coordinate_sits_on_one_point(model, digits, noisy_blobs):
    for values in digits[0], noisy_blobs:
        layout = model.fit_transform(values)
        energy = (layout - layout.mean(axis=0)) ** 2
        assert (energy.max(axis=0) / energy.sum(axis=0)).max() < 0.2


def test_a_nearly_equal_row_lands_beside_its_twin(make, digits):
    model = make().fit(digits[0])
    moved = np.linalg.norm(model.transform(digits[0] + 1e-6) - model.embedding_, axis=1)
    assert moved.max() < 0.1 * np.sqrt(model.embedding_.var(axis=0).sum())


def test_equal_rows_get_equal_coordinates(make):
    rows = np.random.default_rng(0).normal(size=(30, 6))
    layout = make(n_neighbors=5).fit_transform(np.tile(rows, (10, 1)))
    np.testing.assert_array_equal(layout, np.tile(layout[:30], (10, 1)))
    assert len(np.unique(layout, axis=0)) == 30


def far_blobs():
    return np.random.default_rng(0).normal(size=(200, 2)) + np.repeat(
        [[0, 0], [100, 0]], 100, axis=0
    )


def test_distant_blobs_keep_their_structure(make):
    points = far_blobs()
    layout = make(n_neighbors=10).fit_transform(points)
    sides = np.repeat([0, 1], 100)
    assert KNeighborsClassifier(5).fit(layout, sides).score(layout, sides) == 1
    for side in (0, 1):
        part = layout[sides == side]
        assert trustworthiness(points[sides == side], part / part.std(axis=0)) > 0.85


def test_the_spectral_layout_warns_of_components():
    with pytest.warns(UserWarning, match="2 connected components.*Raise n_neighbors"):
        LDFA().fit(far_blobs())


def test_more_dimensions_than_neighbours(make, digits):
    assert np.linalg.matrix_rank(make(n_components=7, n_neighbors=5).fit_transform(digits[0])) == 7


@pytest.mark.parametrize("shape", [(3, 4), (3, 100), (10, 4), (11, 4), (12, 4), (40, 1)])
def test_few_rows_or_one_column(make, shape):
    points = np.random.default_rng(0).normal(size=shape)
    model = make(n_neighbors=10).fit(points)
    assert model.embedding_.shape == (len(points), 2)
    assert np.isfinite(model.transform(points + 0.1)).all()
    assert len(np.unique(model.embedding_.round(4), axis=0)) > 0.8 * len(points)


@pytest.mark.parametrize(
    "points", [np.ones((1, 4)), np.ones((20, 4)), np.ones((80, 60)), np.eye(2)]
)
def test_too_few_distinct_rows_states_the_bound(make, points):
    with pytest.raises(ValueError, match="at least 3 distinct rows"):
        make().fit(points)


@pytest.mark.parametrize(
    ("cell", "named"), [(np.nan, "NaN"), (-np.inf, "infinity"), ("n/a", "'n/a'")]
)
def test_the_first_bad_cell_is_named(make, cell, named):
    clean = pd.DataFrame(np.random.default_rng(0).random((30, 3)), columns=list("abc"))
    table = clean.astype(object)
    table.iloc[7, 2] = table.iloc[9, 0] = cell
    for use in make().fit, make().fit(clean).transform:
        with pytest.raises(ValueError, match=f"{named} at row 7, column 'c'"):
            use(table)
    with pytest.raises(ValueError, match=f"{named} at row 7, column 2"):
        make().fit(table.to_numpy())


def test_a_bad_cell_of_a_sparse_matrix_is_named(make):
    with pytest.raises(ValueError, match="NaN at row 4, column 4"):
        make().fit(sparse.diags_array([1, 1, 1, 1, np.nan, 1]))


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.uint8])
def test_transform_repeats_the_fit_and_ignores_the_batch(make, digits, dtype):
    values = digits[0].astype(dtype)
    model = make(n_components=3)
    fitted = model.fit_transform(values[:300])
    np.testing.assert_array_equal(model.transform(values[:300]), fitted)
    np.testing.assert_array_equal(model.transform(np.asfortranarray(values[40:47])), fitted[40:47])
    together = model.transform(values)
    np.testing.assert_array_equal(model.transform(values[[400, 333]]), together[[400, 333]])
    np.testing.assert_array_equal(model.transform(values[::-1]), together[::-1])


def test_the_same_seed_gives_the_same_output(make, digits):
    np.testing.assert_array_equal(*(make().fit_transform(digits[0]) for _ in range(2)))


@pytest.mark.parametrize(("scale", "shift"), [(2.0**-300, 0), (2.0**300, 0), (1, 2.0**40)])
def test_units_do_not_matter(make, digits, scale, shift):
    values = digits[0][:128]
    moved = make().fit_transform(values * scale + shift)
    np.testing.assert_allclose(moved, make().fit_transform(values), atol=1e-6)


def test_outliers_in_the_fit_and_in_new_rows_stay_finite(make, digits):
    model = make().fit(np.vstack([digits[0][:100], np.full(64, 1e7)]))
    assert np.isfinite(model.embedding_).all()
    assert np.isfinite(model.transform(np.full((1, 64), -1e100))).all()


def test_sparse_input_gives_what_dense_does(make, digits):
    dense = make().fit(digits[0][:200])
    compressed = make().fit(sparse.coo_matrix(digits[0][:200]))
    np.testing.assert_array_equal(compressed.embedding_, dense.embedding_)
    np.testing.assert_array_equal(
        compressed.transform(sparse.csc_array(digits[0])), dense.transform(digits[0])
    )


def test_the_input_is_neither_changed_nor_kept(make, digits):
    values = digits[0][:100].copy()
    model = make().fit(values)
    np.testing.assert_array_equal(values, digits[0][:100])
    values[:] = 0
    np.testing.assert_array_equal(model.transform(digits[0][:100]), model.embedding_)


def test_data_frames_in_and_out(make, digits):
    table = pd.DataFrame(digits[0][:80], index=range(100, 180)).add_prefix("pixel")
    model = make().set_output(transform="pandas")
    for layout in model.fit_transform(table), model.transform(table):
        assert list(layout.index) == list(table.index)
        assert list(layout.columns) == [f"{type(model).__name__.lower()}{n}" for n in (0, 1)]
    with pytest.raises(ValueError, match="feature names"):
        model.transform(table.iloc[:, ::-1])


def test_grid_search_over_a_pipeline(make, digits):
    model = make()
    grid = {f"{type(model).__name__.lower()}__n_components": [1, 10]}
    with sklearn.config_context(transform_output="pandas"):
        search = GridSearchCV(make_pipeline(model, KNeighborsClassifier(1)), grid, cv=2).fit(
            *digits
        )
    assert search.best_score_ > 0.8
    assert (
        clone(search.best_estimator_[0]).n_components
        == search.best_estimator_[0].embedding_.shape[1]
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
@pytest.mark.slow
@pytest.mark.parametrize(("kind", "most_torn"), [("LDFA", 0), ("FastLDFA", 0.02)])
def test_a_large_swiss_roll_fits_in_4_gb(kind, most_torn, tmp_path):
    count = EXACT_SEARCH_LIMIT + 500  # so that cells are used
    model = f"{kind}(n_jobs=2, random_state=0)"
    script = f"""
import resource, numpy
resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9,) * 2)
from sklearn.datasets import make_swiss_roll
from ldfa import LDFA, FastLDFA
points, position = make_swiss_roll({count}, random_state=0)
numpy.save(r"{tmp_path}/out.npy", numpy.c_[{model}.fit_transform(points), position])
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    layout, position = np.hsplit(np.load(tmp_path / "out.npy"), [2])
    beside = KNeighborsClassifier(2).fit(layout, np.zeros(len(layout))).kneighbors(layout)[1][:, 1]
    assert stats.spearmanr(position, position[beside])[0] > 0.95
    # A torn roll passes that, but has true neighbours on opposite sides of its tears.
    true = NearestNeighbors(n_neighbors=5).fit(make_swiss_roll(count, random_state=0)[0])
    gaps = np.linalg.norm(layout[true.kneighbors()[1]] - layout[:, None], axis=2)
    assert np.mean(gaps > 0.1 * np.ptp(layout, axis=0).max()) <= most_torn


@pytest.mark.slow
def test_importing_and_fitting_load_neither_torch_nor_matplotlib():
    script = """
import sys
import ldfa, numpy
from ldfa import LDFA, RLGS, FastLDFA, load, save
assert ldfa.baselines.PCA
LDFA(device="auto").fit(numpy.random.default_rng(0).random((30, 4)))
assert not {"torch", "matplotlib", "snakemake"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
