"""Changing the test rows changes nothing that was fitted, unless the set-up says that it may.

Each test runs a cell of the plan as the workflow does, from the feature files to the scores. It
does so twice, the second time with most of the test rows replaced by large random numbers.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from ldfa._suite.data.draws import draw_rows, load_draw, read_draw, write_draw
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.job_settings import embed_job
from ldfa._suite.planning.plan import Plan
from ldfa._suite.scoring import scores
from ldfa._suite.scoring.classifiers import CLASSIFIERS, fit_classifier
from ldfa._suite.scoring.stored_runs import run_batch

CONFIG = Path(__file__).parents[2] / "config"
KEPT = 3  # test rows that stay as they are, to show that the map for new rows does too

# The methods rightly warn that the changed rows are far from the others.
pytestmark = pytest.mark.filterwarnings("ignore::ldfa._warnings.LDFAWarning")


def small_plan():
    config = read_config(CONFIG, "quick") | {"extras": True}
    for dataset in ("mnist", "usps", "olivetti", "umist", "birds"):
        config["datasets"][dataset]["classes"] = 5
    config["datasets"]["umist"]["standardize"] = True
    return Plan(config | {"too_costly": []})


def may_see_test_rows(cell):
    return cell.run.fits_test_rows or cell.run.draw.get("pca_on_all_rows", False)


def cells_with_test_rows(plan):
    cells = (cell for cells in plan.declared.values() for cell in cells)
    return [cell for cell in cells if "train_per_class" in cell.run.draw]


def a_cell_for_each_method():
    """The first that runs each estimator, in each of its ways to place new rows."""
    first = {}
    for cell in cells_with_test_rows(PLAN):
        if not may_see_test_rows(cell):
            first.setdefault((cell.run.estimator, cell.run.parameters.get("placement")), cell)
    return list(first.values())


def cell_of(target, dataset, method):
    return next(c for c in PLAN.declared[target] if (c.dataset, c.method) == (dataset, method))


PLAN = small_plan()
SEED = PLAN.config["first_seed"]


class Fitted(NamedTuple):
    training_rows: np.ndarray  # where the method put them
    kept_rows: np.ndarray
    changed_rows: np.ndarray
    answers: dict  # each classifier's, to the same random points


@cache
def job_of(batch):
    return embed_job(PLAN, batch)


def write_inputs(cell, task, values, labels):
    """What the rules before `embed` leave on disk."""
    draw = cell.run.draw
    features = PLAN.data.feature_files(cell.dataset, draw["features"])
    for file in (*features, *task["inputs"], task["receipt"]):
        Path(file).parent.mkdir(parents=True, exist_ok=True)
    np.save(features[0], values)
    np.save(features[1], labels)
    Path(features[2]).write_text("{}")
    Path(task["receipt"]).write_text("{}")
    if "pca" in draw:
        write_draw(read_draw(features, draw, SEED), *task["inputs"])


def run_cell(cell, values, labels, classifiers, folder):
    job = job_of(PLAN.jobs_of(cell, [SEED])[SEED])
    task = next(task for task in job["tasks"] if task["key"] == cell.key)
    task = task | {"metrics": {name: task["metrics"][name] for name in classifiers}}
    answers = {}

    def fit_and_question(name, values, *others):
        classifier = fit_classifier(name, values, *others)
        points = np.random.default_rng(0).normal(size=(500, values.shape[1]))
        answers[name] = classifier.predict(points).tolist()
        return classifier

    folder.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(scores, "fit_classifier", fit_and_question)
        write_inputs(cell, task, values, labels)
        run_batch(job | {"tasks": [task]}, 1, "scores.json")
    (stored,) = (folder / job["store"]).glob("*.npz")
    coordinates, _, train = load_draw(stored)
    assert list(answers) == list(classifiers)
    return Fitted(coordinates[train], *np.split(coordinates[~train], [KEPT]), answers)


@pytest.fixture
def before_and_after(digits, tmp_path):
    def run(cell, classifiers=("1-NN",), with_gaps=False):
        rng, labels = np.random.default_rng(0), digits[1]
        values = digits[0] + rng.random(digits[0].shape)
        if with_gaps:
            values[rng.random(values.shape) < 0.1] = np.nan
        rows, train = draw_rows(labels, cell.run.draw, SEED)
        changed, replaced = values.copy(), rows[~train][KEPT:]
        changed[replaced] = rng.uniform(-50, 100, (len(replaced), values.shape[1]))
        before = run_cell(cell, values, labels, classifiers, tmp_path / "before")
        after = run_cell(cell, changed, labels, classifiers, tmp_path / "after")
        assert not np.array_equal(before.changed_rows, after.changed_rows)
        return before, after

    return run


def assert_fitted_alike(before, after):
    np.testing.assert_array_equal(before.training_rows, after.training_rows)
    size = np.abs(before.kept_rows).max()
    np.testing.assert_allclose(before.kept_rows, after.kept_rows, rtol=0, atol=1e-4 * size)
    assert before.answers == after.answers


def test_scaling_and_the_filling_of_gaps(before_and_after):
    before, after = before_and_after(cell_of("fig17", "umist", "Unreduced"), with_gaps=True)
    np.testing.assert_allclose(before.training_rows.std(axis=0), 1, rtol=1e-4)
    assert_fitted_alike(before, after)


def test_the_pca_of_hog(before_and_after):
    before, after = before_and_after(cell_of("fig21", "birds", "Unreduced"))
    assert before.training_rows.shape[1] == PLAN.config["hog_components"]
    assert_fitted_alike(before, after)


@pytest.mark.parametrize("cell", a_cell_for_each_method(), ids=lambda cell: cell.method)
def test_each_method(before_and_after, cell):
    assert_fitted_alike(*before_and_after(cell))


def test_each_classifier(before_and_after):
    before, after = before_and_after(cell_of("fig18", "birds", "PCA"), CLASSIFIERS)
    assert all(len(set(answers)) > 1 for answers in before.answers.values())
    assert_fitted_alike(before, after)


@pytest.mark.parametrize("together", [True, False], ids=["all rows together", "PCA on all rows"])
def test_a_set_up_that_says_so_does_fit_its_test_rows(before_and_after, together):
    cells = filter(may_see_test_rows, cells_with_test_rows(PLAN))
    before, after = before_and_after(next(c for c in cells if c.run.fits_test_rows == together))
    assert not np.allclose(before.training_rows, after.training_rows, rtol=0.01)


def test_no_run_of_the_main_set_up_says_so_and_the_others_do_in_their_names():
    assert not any(map(may_see_test_rows, cells_with_test_rows(Plan(read_config(CONFIG)))))
    for cell in cells_with_test_rows(PLAN):
        assert may_see_test_rows(cell) == ("all rows" in cell.method)
