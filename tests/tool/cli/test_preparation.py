"""Missing values, categories, counts and metrics, against doing the same by hand."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import zscore
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.impute import KNNImputer
from sklearn.metrics import pairwise_distances

import ldfa

DIMS = ["dim1", "dim2"]


def coordinates(path="out.csv"):
    return pd.read_csv(path)[DIMS].to_numpy()


def assert_rlgs_of(values, path="out.csv"):
    np.testing.assert_allclose(coordinates(path), ldfa.RLGS().fit_transform(values), atol=1e-8)


@pytest.fixture
def wines():
    return load_wine(as_frame=True).data.iloc[::3, :5].reset_index(drop=True)


@pytest.fixture
def incomplete(wines):
    wines.loc[[3, 9], "ash"] = wines.loc[9, "alcohol"] = np.nan
    return wines


@pytest.mark.parametrize("blank", ["", "NA", "?"])
def test_missing_cells_are_counted_dropped_or_filled(incomplete, ldfa_says, blank):
    incomplete.to_csv("in.csv", index_label="id", na_rep=blank)
    said = ldfa_says("embed in.csv -o out.csv --missing refuse", 1)
    assert "Line 5, column 'ash'" in said
    assert "3 missing cells (2 in 'ash', 1 in 'alcohol'), in 2 of 60 rows" in said
    assert "lines 5, 11" in ldfa_says("embed in.csv -o out.csv --method rlgs --missing drop")
    assert list(pd.read_csv("out.csv")["id"]) == list(incomplete.dropna().index)
    assert_rlgs_of(zscore(incomplete.dropna()))
    ldfa_says("embed in.csv -o out.csv --method rlgs --save m")
    filled = ldfa.load("m")[0].transform(incomplete)
    assert_rlgs_of(zscore(filled))
    by_hand = (
        KNNImputer(n_neighbors=2).fit_transform(incomplete / incomplete.std())[3, 2]
        * incomplete.std()["ash"]
    )
    assert filled[3, 2] == pytest.approx(by_hand, rel=0.05)


def test_the_model_fills_missing_values_from_the_training_rows(incomplete, ldfa_says):
    incomplete.to_csv("in.csv", index=False)
    incomplete[9:10].to_csv("one.csv", index=False)
    np.save("one.npy", incomplete[9:10])
    ldfa_says("embed in.csv -o out.csv --method rlgs --missing impute --standardize --save m")
    for source in "one.csv", "one.npy":
        assert "Filled in 2" in ldfa_says(f"transform m {source} -o new.csv")
        np.testing.assert_allclose(coordinates("new.csv"), coordinates()[9:10])
    np.testing.assert_allclose(ldfa.load("m").transform(incomplete), coordinates(), atol=1e-12)
    ldfa_says("embed in.csv -o out.csv --method rlgs --missing drop --save m")
    assert "Left out 2 of 60" in ldfa_says("transform m in.csv -o new.csv")
    assert "Filled in 3" in ldfa_says("transform m in.csv -o new.csv --missing impute")


def test_a_footnote_is_not_imputed_into_a_sample(wines, ldfa_says):
    Path("in.csv").write_text(wines.to_csv(index_label="id") + "Source: our cellar\n")
    assert "no values at all" in ldfa_says("embed in.csv -o out.csv --method rlgs --missing impute")
    assert_rlgs_of(zscore(wines))


def test_categories_are_one_hot_unscaled_and_kept_with_the_model(wines, ldfa_says):
    table = wines.assign(soil=["Clay", "clay ", "none", "sand"] * 15, oaked=[True, False] * 30)
    table.to_csv("in.csv", index=False)
    ldfa_says("embed in.csv -o out.csv --method rlgs --use soil --use oaked --standardize --save m")
    soils = pd.get_dummies(table["soil"].str.strip().str.lower(), dtype=float)
    assert_rlgs_of(np.c_[zscore(wines), table["oaked"], soils])
    table[2:4].assign(soil=["NONE", "chalk"]).iloc[:, ::-1].to_csv("new.csv", index=False)
    said = ldfa_says("transform m new.csv -o placed.csv")
    assert "has not seen" in said
    assert "chalk" in said
    np.testing.assert_allclose(coordinates("placed.csv")[0], coordinates()[2])


def test_counts_are_weighted_by_the_training_rows(digits, ldfa_says):
    counts = sparse.csr_array(digits[0][:80])
    sparse.save_npz("in.npz", counts)
    sparse.save_npz("few.npz", counts[:3])
    ldfa_says("embed in.npz -o out.csv --method rlgs --tfidf --save m")
    assert_rlgs_of(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    ldfa_says("transform m few.npz -o new.csv")
    np.testing.assert_allclose(coordinates("new.csv"), coordinates()[:3])


@pytest.mark.parametrize("separator", ",;\t")
def test_free_text_whatever_separators_it_holds(ldfa_says, separator):
    rng = np.random.default_rng(0)
    words = ["oak,", "plum;", "dry", "sweet|", '"red"', "white", "12", "3.5", "old\nvine"]
    notes = [" ".join(rng.choice(words, 12)) for _ in range(50)]
    pd.DataFrame({"note": notes, "by": "us"}).to_csv("in.csv", sep=separator, index=False)
    ldfa_says("embed in.csv -o out.csv --method rlgs --text note --save m")
    assert_rlgs_of(TfidfVectorizer(sublinear_tf=True).fit_transform(notes))
    pd.DataFrame({"Note": notes[:2]}).to_csv("new.csv", sep=separator, index=False)
    ldfa_says("transform m new.csv -o placed.csv")
    np.testing.assert_allclose(coordinates("placed.csv"), coordinates()[:2])


@pytest.mark.parametrize("metric", ["cosine", "precomputed"])
def test_the_metric_is_kept_with_the_model(digits, ldfa_says, metric):
    values = digits[0][:130]
    values = pairwise_distances(values, values[:100]) if metric == "precomputed" else values
    np.savez("in.npz", x=values[:100], y=digits[1][:100])
    np.save("new.npy", values[100:])
    ldfa_says(f"embed in.npz -o out.csv --metric {metric} --label y --scores --save m")
    ldfa_says("transform m new.npy -o new.csv --scores")
    model = ldfa.FastLDFA(metric=metric, random_state=0).fit(values[:100])
    np.testing.assert_allclose(coordinates("new.csv"), model.transform(values[100:]), atol=1e-9)
    assert np.mean(pd.read_csv("new.csv")["vote"] == digits[1][100:130]) > 0.8
