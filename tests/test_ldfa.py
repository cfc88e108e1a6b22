import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from ldfa import LDFA
from ldfa._layout.misleading import largest_shares
from ldfa._suite.scoring.embedding import embed
from ldfa._suite.scoring.scores import Scorer


@pytest.mark.parametrize("units", [1, 1e-9, 1e12])
@pytest.mark.parametrize("hidden_layers", [(), (48, 24)])
def test_the_networks_learn_whatever_the_units(digits, hidden_layers, units):
    values = digits[0][:200] * units - 5 * units
    found = LDFA(hidden_layers=hidden_layers, random_state=0).fit(values).diagnostics_
    assert found["relative_error"].mean() < 0.8
    assert (found["loss_after"] < found["loss_before"]).all()
    assert np.median(found["code_spread"][:, 1]) > 0.1


def test_the_networks_learn_in_tiny_neighbourhoods(swiss_roll):
    assert LDFA(random_state=0).fit(swiss_roll[0]).diagnostics_["relative_error"].mean() < 0.2


def test_the_literal_reading_gives_one_row_an_axis_and_says_so(noisy_blobs):
    def shares(**reading):
        squares = LDFA(random_state=0, **reading).fit_transform(noisy_blobs) ** 2
        return squares / squares.sum(axis=0)

    with pytest.warns(UserWarning, match="Use constraint='degree'") as said:
        literal = shares(neighborhoods="nearest", constraint="orthonormal")
    assert literal.max() > 0.9
    assert f"Row {literal.max(axis=1).argmax()} " in str(said[0].message)
    assert shares().max() < 0.05


def test_the_default_keeps_its_axes_on_real_digits(real_draw):
    draws = [real_draw("digits.USPS", s, classes=10, per_class=100) for s in range(1000, 1006)]
    default, literal = (
        max(
            largest_shares(LDFA(random_state=0, **reading).fit_transform(d.values))[0].max()
            for d in draws
        )
        for reading in ({}, {"neighborhoods": "nearest", "constraint": "orthonormal"})
    )
    assert default < 0.25 < literal


@pytest.mark.parametrize("rule", ["mutual", "adopted", "union"])
def test_unequal_neighbourhoods_train_alike_in_both_trainers(digits, rule):
    fused, reference = (
        LDFA(neighborhoods=rule, hidden_layers=(8,), n_steps=4, trainer=trainer, random_state=0)
        .fit(digits[0][:80])
        .transform(digits[0][:100])
        for trainer in ("fused", "torch")
    )
    np.testing.assert_allclose(fused, reference, atol=1e-3 * np.abs(fused).max())


def test_anchoring_shifts_each_map_by_its_miss_at_its_own_sample(digits):
    train, new = digits[0][:200], digits[0][200:] + 0.01 * np.arange(64) ** 0.5
    anchored, plain = (LDFA(anchor_map=a, random_state=0).fit(train) for a in (True, False))
    owners = KNeighborsClassifier(1).fit(train, range(200)).predict(new)
    misses = plain.embedding_ - plain.transform(train + 1e-9)
    size = np.abs(plain.embedding_).max()
    assert np.abs(misses).max() > 0.01 * size
    expected = plain.transform(new) + misses[owners]
    np.testing.assert_allclose(anchored.transform(new), expected, atol=1e-5 * size)


def test_untrained_networks_do_no_better_than_the_mean(digits):
    assert LDFA(n_steps=0, random_state=0).fit(digits[0]).diagnostics_["relative_error"].min() > 0.9


@pytest.mark.parametrize(
    ("reference", "classes", "per_class", "hidden_layers"),
    [
        ("digits.MNIST", 10, 15, (300, 200, 150)),
        ("digits.USPS", 10, 15, (300, 250, 200, 150)),
        ("faces.OLIVETTI", 40, 5, ()),
        ("faces.UMIST", 8, 18, ()),
    ],
)
def test_the_papers_structures_learn(real_draw, reference, classes, per_class, hidden_layers):
    values = real_draw(reference, 1000, classes=classes, per_class=per_class).values
    model = LDFA(hidden_layers=hidden_layers, out_of_sample=False, random_state=0).fit(values)
    assert model.diagnostics_["relative_error"].mean() < 0.8


def test_held_out_usps_digits_are_recognised(real_draw):
    spec, accuracies = {"classes": 10, "per_class": 100, "train_per_class": 70}, []
    for seed in range(1000, 1005):
        model = LDFA(30, hidden_layers=(64,), random_state=seed)
        embedded = embed(model, real_draw("digits.USPS", seed, **spec))
        accuracies.append(Scorer(embedded, embedded, seed).measure("1-NN")["value"])
    assert np.mean(accuracies) >= 0.8


def test_the_map_is_trained_and_places_new_digits(digits):
    values, labels = digits
    model = LDFA(20, hidden_layers=(40,), random_state=0).fit(values[::2])
    assert model.diagnostics_["map_relative_error"].mean() < 0.1
    placed = model.transform(values[1::2])
    classifier = KNeighborsClassifier(1).fit(model.embedding_, labels[::2])
    assert classifier.score(placed, labels[1::2]) > 0.85
    assert classifier.kneighbors(placed)[0].min() > 0  # a network's output, not a neighbour's copy


def test_the_rank_cap_lets_dimensions_outnumber_neighbours(digits):
    model = LDFA(7, n_neighbors=5, constraint="orthonormal", random_state=0).fit(digits[0])
    assert model.local_rank_ == 3
    np.testing.assert_allclose(model.embedding_.T @ model.embedding_, np.eye(7), atol=1e-8)


@pytest.mark.parametrize("settings", [{"local_rank": 6}, {"local_rank": 5, "center_codes": True}])
def test_a_rank_that_zeroes_the_alignment_is_refused(digits, settings):
    with pytest.raises(ValueError, match=r"local_rank=\d with n_neighbors=5"):
        LDFA(7, n_neighbors=5, **settings).fit(digits[0])


def test_networks_that_would_not_fit_are_refused_with_the_ways_out(digits):
    with pytest.raises(MemoryError, match=r"20,0\d\d\.\d GB.*out_of_sample=False"):
        LDFA(hidden_layers=(100_000, 100_000)).fit(digits[0])


def test_without_the_map_no_weights_are_kept_and_new_rows_are_refused(digits):
    model = LDFA(out_of_sample=False, random_state=0).fit(digits[0][:100])
    np.testing.assert_array_equal(
        model.embedding_, LDFA(random_state=0).fit_transform(digits[0][:100])
    )
    assert model._maps is None
    with pytest.raises(ValueError, match="out_of_sample=True"):
        model.transform(digits[0][100:])


@pytest.mark.parametrize(
    "settings",
    [
        {"n_neighbors": 1},
        {"hidden_layers": 5},
        {"hidden_layers": (4, 0)},
        {"n_steps": -1},
        {"learning_rate": np.nan},
        {"local_rank": "full"},
        {"device": "gpu"},
        {"neighborhoods": "all"},
        {"constraint": None},
        {"n_jobs": 0},
        {"trainer": "fused", "penalty": "printed"},
    ],
)
def test_a_bad_parameter_is_named(digits, settings):
    with pytest.raises((TypeError, ValueError), match=next(iter(settings))):
        LDFA(**settings).fit(digits[0])


def test_progress_is_shown_only_when_asked_for(digits, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    LDFA().fit(digits[0][:50])
    assert capsys.readouterr().err == ""
    LDFA(verbose=True).fit(digits[0][:50])
    assert "Training local networks" in capsys.readouterr().err
