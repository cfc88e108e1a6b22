"""What preparation chooses by itself, judged by how well classes stay together."""

import numpy as np
import pytest
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.stats import skew, zscore
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from ldfa._tool.preparing.preparation import Choices, Preparation

RNG = np.random.default_rng(0)
CLASSES = np.arange(300) % 3
BLOBS = RNG.normal(size=(300, 4)) + 6 * np.eye(4)[CLASSES]
DIGITS = datasets.load_digits(return_X_y=True)
PEAKS = np.exp(-np.square(np.arange(200) - np.array([[40], [44], [48]])) / 50)[CLASSES]
SETS = {
    "wine": datasets.load_wine(return_X_y=True),
    "tumours": datasets.load_breast_cancer(return_X_y=True),
    "iris": datasets.load_iris(return_X_y=True),
    "digits": DIGITS,
    "components": (PCA(50).fit_transform(DIGITS[0]), DIGITS[1]),
    "spectra": (PEAKS + gaussian_filter1d(RNG.normal(0, 0.1, (300, 200)), 2), CLASSES),
    "mostly large columns": (np.c_[BLOBS, RNG.normal(5e4, 1e4, (300, 5))], CLASSES),
}


def prepared(values, **choices):
    return Preparation.fit(values, Choices(**choices)).apply(values)


def same_class(values, labels):
    nearest = NearestNeighbors(n_neighbors=10).fit(values).kneighbors(return_distance=False)
    return np.mean(labels[nearest] == labels[:, None])


@pytest.mark.parametrize("name", SETS)
def test_it_comes_near_the_better_of_raw_and_standardised(name):
    values, labels = SETS[name]
    scaled = (values - values.mean(axis=0)) / values.std(axis=0).clip(1e-9)
    best = max(same_class(values, labels), same_class(scaled, labels))
    assert same_class(prepared(values), labels) > best - 0.02


def test_flags_bring_back_the_numbers_as_given_and_plain_scaling():
    values = np.c_[SETS["tumours"][0], np.arange(569) < 9]
    assert prepared(values, standardize=False) is values
    plain = prepared(values, standardize=True, tame_tails=False, scale_flags=True)
    np.testing.assert_allclose(plain, zscore(values), atol=1e-9)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_flag_weighs_one_however_rare_and_however_coded(form):
    flags = np.c_[np.arange(300) < 3, 7 * (np.arange(300) % 2)]
    scaled = sparse.csr_array(prepared(form(np.c_[BLOBS, flags]), standardize=True)).toarray()
    np.testing.assert_allclose(np.ptp(scaled[:, 4:], axis=0), 1)


def test_a_skewed_amount_is_logged_and_one_wild_cell_squeezes_no_other():
    amounts, incomes = RNG.lognormal(5, 1.5, 300), np.r_[666_666, RNG.normal(5e4, 1e4, 299)]
    scaled = prepared(np.c_[BLOBS, amounts, incomes])
    assert abs(skew(scaled[:, 4])) < 1
    assert scaled[1:, 5].std() > 0.85
    np.testing.assert_array_equal(scaled[:, 5].argsort(), incomes.argsort())


def test_amounts_in_one_unit_are_logged_alike():
    sizes = RNG.lognormal(10, 2, (300, 1)) * RNG.uniform(0.8, 1.2, (300, 6))
    large = sizes.min(axis=1) > np.median(sizes)
    logged = prepared(sizes)[large].ravel()
    assert np.corrcoef(logged, np.log(sizes[large]).ravel())[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_counts_are_scaled_to_the_median_total_and_logged(form):
    counts = RNG.poisson(3, (50, 30)) * RNG.integers(1, 9, (50, 1))
    totals = counts.sum(axis=1, keepdims=True)
    found = sparse.csr_array(prepared(form(counts), counts=True)).toarray()
    np.testing.assert_allclose(found, np.log1p(counts / totals * np.median(totals)))
