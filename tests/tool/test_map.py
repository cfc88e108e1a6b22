"""`ldfa.embed` and `ldfa.Map`, from Python."""

import logging
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.preprocessing import StandardScaler

import ldfa
from ldfa._neighbours.index import NeighbourIndex
from ldfa._tool.cli.main import main

DIMS = ["dim1", "dim2"]


@pytest.fixture
def wines():
    frame = load_wine(as_frame=True).frame.rename(columns={"target": "grower"})
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.fixture
def mixed(wines):
    cellar = pd.Categorical(["north", "south"] * 89)
    mixed = wines.assign(cellar=cellar, bottled=pd.date_range("2020-01-01", periods=178))
    mixed.loc[::20, "ash"] = None
    return mixed.rename(index=lambda row: 1000 + 7 * row).rename_axis("barrel")


MIXED = {"label": "grower", "use": "cellar", "id": "bottled", "missing": "impute"}


def test_it_is_the_estimator_on_scaled_columns(wines):
    made = ldfa.embed(wines, label="grower", standardize=True, seed=3)
    values = StandardScaler().fit_transform(wines.drop(columns="grower"))
    np.testing.assert_array_equal(
        made.table[DIMS], ldfa.FastLDFA(random_state=3).fit_transform(values)
    )
    trustworthiness = ldfa.assess(values, made.coordinates).trustworthiness
    assert f"{trustworthiness:.2f} for trustworthiness" in made.verdict


@pytest.mark.filterwarnings("ignore::ldfa.ReadingWarning")
def test_a_mixed_frame_gives_what_its_file_does_keeps_its_types_and_is_left_alone(mixed, tmp_path):
    pytest.importorskip("pyarrow")
    before = mixed.copy()
    table = ldfa.embed(mixed, standardize=True, scores=True, **MIXED).table
    pd.testing.assert_frame_equal(mixed, before)
    assert list(table["barrel"]) == list(mixed.index)  # carried, and so no feature
    assert table[["cellar", "bottled"]].dtypes.equals(mixed[["cellar", "bottled"]].dtypes)
    mixed.to_csv(tmp_path / "in.csv")
    flags = "--label grower --use cellar --id bottled --id barrel --missing impute --standardize"
    files = str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.parquet")
    assert main(["embed", *files, "--scores", *flags.split()]) == 0
    written = pd.read_parquet(tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(
        *(t.drop(columns=["cellar", "bottled"]) for t in (table, written))
    )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, np.ndarray.tolist])
def test_an_array_takes_its_classes_beside_it(digits, form):
    values, labels = digits[0][::2], digits[1][::2]
    made = ldfa.embed(form(values), label=labels, scores=True)
    assert list(made.table["label"]) == list(labels)
    with warnings.catch_warnings(action="error"):
        new = made.transform(form(digits[0][1::2]), scores=True)
    assert np.mean(new.table["vote"] == digits[1][1::2].astype(str)) > 0.8


def test_an_anndata_is_mapped_and_written_without_being_changed(digits, tmp_path):
    anndata = pytest.importorskip("anndata")
    cells = anndata.AnnData(np.log1p(digits[0][:100]))
    cells.obs["kind"] = digits[1][:100]
    made = ldfa.embed(cells, label="kind", scores=True, output=tmp_path / "out.h5ad")
    assert (list(cells.obs), list(cells.obsm)) == (["kind"], [])
    written = anndata.read_h5ad(tmp_path / "out.h5ad")
    np.testing.assert_array_equal(written.obsm["X_ldfa"], made.coordinates)
    np.testing.assert_allclose(
        np.sort(made.plot(color="20").axes[0].collections[1].get_array()), np.sort(cells.X[:, 20])
    )


@pytest.mark.filterwarnings("ignore::ldfa.ReadingWarning")
@pytest.mark.parametrize("method", ["fast", "ldfa", "rlgs"])
def test_a_loaded_map_places_rows_as_the_fresh_one_and_as_the_command_do(mixed, method, tmp_path):
    made = ldfa.embed(mixed[:140], method=method, standardize=True, **MIXED)
    model = tmp_path / "model.ldfa"
    made.save(model)
    new = mixed[140:][mixed.columns[::-1]]
    fresh = made.transform(new, scores=True).table
    loaded = ldfa.Map.load(model).transform(new, scores=True).table
    pd.testing.assert_frame_equal(fresh, loaded)
    assert np.mean(fresh["vote"] == fresh["grower"].astype(str)) > 0.85
    new.to_csv(tmp_path / "new.csv")
    assert (
        main(["transform", *map(str, (model, tmp_path / "new.csv", "-o", tmp_path / "o.csv"))]) == 0
    )
    np.testing.assert_allclose(pd.read_csv(tmp_path / "o.csv")[DIMS], fresh[DIMS], rtol=1e-6)
    pd.testing.assert_frame_equal(ldfa.Map.load(model).table, made.table[["grower", *DIMS]])
    assert type(ldfa.load(model)[-1]) is type(made.estimator)


def test_a_plot_is_coloured_by_the_label_a_feature_or_a_score(wines):
    made = ldfa.embed(wines, label="grower", standardize=True, scores=True)
    assert [text.get_text() for text in made.plot().legends[0].get_texts()] == ["0", "1", "2"]
    for name, expected in {"Alcohol": wines["alcohol"], "novelty": made.table["novelty"]}.items():
        dots = made.plot(color=name).axes[0].collections[1]
        np.testing.assert_allclose(np.sort(dots.get_array()), np.sort(expected), atol=1e-3)
    with pytest.raises(ValueError, match="no column named 'shade'"):
        made.plot(color="shade")


def test_in_a_notebook_it_shows_its_picture_and_verdict_and_users_text_stays_text(wines):
    made = ldfa.embed(wines.assign(grower="<script>"), label="grower", standardize=True)
    page = made._repr_html_()
    assert made.verdict.replace("'", "&#x27;") in page
    assert "data:image/png;base64,iVBOR" in page
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_it_prints_nothing_logs_its_notes_and_its_warnings_have_classes(wines, capsys, caplog):
    with caplog.at_level(logging.INFO, "ldfa"), pytest.warns(ldfa.LDFAWarning) as caught:
        ldfa.embed(wines.assign(note="text"), label="grower").transform(wines * 100)
    kinds = {ldfa.ReadingWarning, ldfa.NoveltyWarning}
    assert {warning.category for warning in caught} == kinds
    assert "Read 178 rows" in caplog.text
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lable": "grower"}, "lable"),
        ({"method": "umap"}, "method must be one of"),
        ({"missing": "fill"}, "missing must be one of"),
        ({"sheet": "one"}, "is a DataFrame"),
        ({"label": [1, 2]}, "Length of values"),
    ],
)
def test_a_bad_option_is_named(wines, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        ldfa.embed(wines, **options)


@pytest.mark.parametrize(
    ("keyword", "nearest"), [("lable", "label"), ("n_components", "dims"), ("cluster", "clusters")]
)
def test_an_unknown_keyword_is_answered_with_the_nearest(keyword, nearest):
    with pytest.raises(TypeError, match=f"no keyword '{keyword}'. Did you mean '{nearest}'"):
        ldfa.embed("absent.csv", **{keyword: 1})


def test_the_findings_make_no_search_among_the_rows_but_the_fits(monkeypatch, tmp_path):
    searches, query = [], NeighbourIndex.query

    def counted(index, rows, *others):
        searches.append(len(rows))
        return query(index, rows, *others)

    monkeypatch.setattr(NeighbourIndex, "query", counted)
    rows, kinds = np.random.default_rng(0).normal(size=(400, 6)), np.arange(400) % 2
    rows[:, 0] += 9 * kinds
    made = ldfa.embed(rows, label=kinds, clusters=True, scores=True, plot=tmp_path / "map.html")
    assert searches == [400]
    made.transform(rows[:77] + 0.1)
    assert searches.count(77) == 1
