"""What earlier releases stored and computed, today."""

import pickle
import pickletools
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.base import clone

from ldfa import LDFA, RLGS, FastLDFA, Map, load, save
from ldfa._tool.cli.main import main

FIXTURES = Path(__file__).parent / "models"
ROWS = pd.read_csv(FIXTURES / "rows.csv").iloc[:, 1:]
LITERAL = {"neighborhoods": "nearest", "constraint": "orthonormal", "anchor_map": False}

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def released(name):
    return pickle.loads((FIXTURES / f"v1-{name}.pickle").read_bytes())


def assert_places_as_released(model, file):
    expected = pd.read_csv(FIXTURES / file)[["dim1", "dim2"]]
    np.testing.assert_allclose(model.transform(ROWS), expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", ["ldfa", "fast", "rlgs"])
def test_released_models_give_what_they_gave_and_can_be_stored_again(name, tmp_path):
    stored = {f"v1-{name}.csv": load(FIXTURES / f"v1-{name}.ldfa")}
    for file, model in (stored | {f"v1-{name}-pickle.csv": released(name)}).items():
        save(model, tmp_path / "again")
        for copy in model, load(tmp_path / "again"), pickle.loads(pickle.dumps(model)):
            assert_places_as_released(copy, file)


@pytest.mark.parametrize(
    "name",
    [*(f"v{n}-{kind}" for n in (2, 3, 4) for kind in ("ldfa", "fast", "rlgs")), "v4-manhattan"],
)
def test_models_of_later_formats_give_what_they_gave(name):
    stored = FIXTURES / name
    for model in load(f"{stored}.ldfa"), pickle.loads(stored.with_suffix(".pickle").read_bytes()):
        with warnings.catch_warnings(action="ignore"):  # Some were fitted without column names.
            assert_places_as_released(model, f"{stored.name}.csv")


def test_a_manhattan_model_of_format_4_is_still_searched_exactly():
    rows = np.random.default_rng(0).normal(size=(2700, 60))
    state = FastLDFA(metric="manhattan", random_state=0).fit(rows[:2500]).__getstate__()
    del state["_space"]["is_exact"]
    model = FastLDFA.__new__(FastLDFA)
    model.__setstate__(state | {"_ldfa_state_version": 4})
    nearest = np.argsort(cdist(rows[2500:], rows[:2500], "cityblock"), axis=1)[:, :20]
    found = model._space.search(rows[2500:], 20, 1).found.indices
    np.testing.assert_array_equal(np.sort(found, axis=1), np.sort(nearest, axis=1))


@pytest.mark.parametrize("name", ["v3-clusters", "v3-batches", "v4-batches", "v5-manhattan"])
def test_a_stored_map_keeps_its_places_and_clusters(name, tmp_path):
    if "batches" in name:
        pytest.importorskip("harmonypy")
    Map.load(FIXTURES / f"{name}.ldfa").save(tmp_path / "again")
    then, described = (pd.read_csv(FIXTURES / f"{name}{end}.csv") for end in ("", ".clusters"))
    for made in map(Map.load, (FIXTURES / f"{name}.ldfa", tmp_path / "again")):
        pd.testing.assert_frame_equal(made.clusters.round(3), described)
        now = made.transform(FIXTURES / "sites.csv", scores=True).table
        kept = ["dim1", "dim2", "cluster", "cluster_name", "novelty"]
        pd.testing.assert_frame_equal(now[kept], then[kept], rtol=1e-4)
        assert list(made.table["cluster"]) == list(then["cluster"][:90])


@pytest.mark.parametrize(
    ("name", "new"),
    [
        ("cosine", ROWS),
        ("networks", ROWS),
        ("cells", ROWS),
        ("precomputed", cdist(ROWS, ROWS[:30])),
        ("wide", np.hstack([ROWS**power for power in range(1, 21)])),
    ],
)
def test_every_kind_of_stored_fast_ldfa_places_and_scores_rows_as_it_did(name, new, tmp_path):
    stored = FIXTURES / f"v2-{name}"
    expected = pd.read_csv(f"{stored}.csv").to_numpy()
    for model in load(f"{stored}.ldfa"), pickle.loads(stored.with_suffix(".pickle").read_bytes()):
        save(model, tmp_path / "again")
        for copy in model, load(tmp_path / "again"):
            found = np.column_stack([copy.transform(new), copy.score_samples(new)])
            np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5)
            assert copy.diagnostics_.keys() == (
                {"relative_error"} if name != "precomputed" else set()
            )


@pytest.mark.parametrize(
    ("name", "new"), [("table", "mixed.csv"), ("text", "mixed.csv"), ("images", "images")]
)
def test_the_commands_stored_models_read_place_and_vote_as_they_did(name, new, tmp_path):
    files = FIXTURES / f"v2-{name}.ldfa", FIXTURES / new, "-o", tmp_path / "map.csv"
    assert main(["transform", *map(str, files), "--scores", "--plot", str(tmp_path / "m.png")]) == 0
    now, then = map(pd.read_csv, (tmp_path / "map.csv", FIXTURES / f"v2-{name}.csv"))
    pd.testing.assert_frame_equal(now.drop(columns="duplicate_of"), then, rtol=1e-4, atol=1e-5)


def test_a_stored_ldfa_keeps_its_reading_when_fitted_again():
    assert_places_as_released(clone(load(FIXTURES / "v2-ldfa.ldfa")).fit(ROWS[:30]), "v2-ldfa.csv")


def test_a_released_ldfa_says_that_it_is_the_literal_reading():
    for model in released("ldfa"), load(FIXTURES / "v1-ldfa.ldfa"):
        assert clone(model).get_params().items() >= LITERAL.items()


def test_a_parameter_added_later_takes_its_default():
    class Later(RLGS):
        def __init__(self, n_components=2, *, added=7):
            self.n_components, self.added = n_components, added

    model = Later.__new__(Later)
    model.__setstate__(released("rlgs").__getstate__())
    assert model.added == 7
    assert_places_as_released(model, "v1-rlgs-pickle.csv")


@pytest.mark.parametrize("kind", [LDFA, FastLDFA, RLGS])
def test_a_pickle_names_no_private_class_but_the_estimator(kind):
    model = kind().fit(ROWS)
    texts = {
        text for _, text, _ in pickletools.genops(pickle.dumps(model)) if isinstance(text, str)
    }
    assert {text for text in texts if text.startswith("ldfa")} == {kind.__module__}


def test_a_pickle_from_a_later_release_says_to_upgrade():
    with pytest.raises(ValueError, match=r"format version 99.*Upgrade"):
        RLGS().__setstate__(RLGS().__getstate__() | {"_ldfa_state_version": 99})


def test_seeded_fits_of_ldfa_and_rlgs_are_the_first_releases():
    literal = LDFA(hidden_layers=(3,), random_state=0, **LITERAL)
    assert_places_as_released(literal.fit(ROWS[:30]), "v1-ldfa-pickle.csv")
    assert_places_as_released(RLGS().fit(ROWS[:30]), "v1-rlgs-pickle.csv")


def test_a_seeded_fit_of_fast_ldfa_is_the_stored_one():
    stored = pd.read_csv(FIXTURES / "fast-seeded.csv")
    # Another processor's rounding can turn the layout a little, but not change its shape.
    fitted = FastLDFA(random_state=0).fit_transform(ROWS[:30])
    np.testing.assert_allclose(pdist(fitted), pdist(stored), atol=0.02)
