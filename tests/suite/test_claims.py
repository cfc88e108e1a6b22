"""Verdicts, on tables with known answers."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from ldfa._suite.methods import all_parameters
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.set_ups import Variant, set_ups_by_claim
from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.settings import label, swept_columns
from ldfa._suite.scoring.verdicts import judge

CONFIG = Path(__file__).parents[2] / "config"
CLAIMS = yaml.safe_load((CONFIG / "claims.yaml").read_text())["claims"]
PLAN = Plan(read_config(CONFIG) | {"extras": True, "too_costly": []})
SET_UPS = set_ups_by_claim(PLAN.config)
DIGITS = ("mnist", "usps")


def ldfa_leads(cell, metric):
    return cell.method == "LDFA"


def leads_except(*exceptions):
    return lambda cell, metric: (
        (cell.method == "LDFA") * (-1 if (cell.dataset, metric) in exceptions else 1)
    )


# For each claim, a world in which the paper is right: how far a cell is above the rest.
PAPERS_WORLD = {
    "C1": lambda c, _: c.setting["depth"] in ((4, 5) if c.dataset in DIGITS else (1,)),
    "C2": lambda c, _: label(c.setting) == "n_neighbors=10",
    "C3": lambda c, _: label(c.setting) == "n_neighbors=10",
    "C4": lambda c, _: {"t-SNE": 2, "LDFA": 1}.get(c.method, 0),
    "C5": ldfa_leads,
    "C6": lambda c, _: c.method == ("SAE" if c.dataset in DIGITS else "SCAE"),
    "C7": ldfa_leads,
    "C8": ldfa_leads,
    "C9": leads_except(("usps", "naive Bayes"), ("umist", "naive Bayes")),
    "C10": leads_except(("dogs", "random forest")),
    "C11": leads_except(("dogs", "AdaBoost"), ("dogs", "LDA")),
    "C12": lambda c, _: c.method == "RLGS",
    "C13": lambda c, _: label(c.setting) == "n_neighbors=2",
    "C14": lambda c, _: label(c.setting) == "layers=512-256-128-64",
    "C15": ldfa_leads,
    "C16": ldfa_leads,
    "C17": ldfa_leads,
    "C18": ldfa_leads,
    "C19": ldfa_leads,
}


def original(cell):
    return replace(cell, variant=Variant(cell.variant.method.partition(" (")[0]))


def tables_for(claim, lead, repeats=5, noise=0.0):
    """A large effect of the repeat is shared by all, so only a paired test sees the lead.

    A substitute leads as the method that it replaces does.
    """
    rng = np.random.default_rng(0)
    return {
        target: pd.DataFrame(
            {"study": cell.study, "dataset": cell.dataset, "method": cell.method}
            | swept_columns(cell.setting)
            | {"setting": label(cell.setting), "stands_in_for": ""}
            | {"source": cell.dataset, "repeat": repeat, "metric": metric}
            | {"value": repeat + 0.1 * lead(original(cell), metric) + rng.normal(0, noise)}
            for cell in PLAN.declared[target]
            for metric in cell.metrics
            for repeat in range(repeats)
        )
        for target in {comparison["target"] for comparison in CLAIMS[claim]["comparisons"]}
    }


def judged(claim, tables):
    return judge({claim: CLAIMS[claim]}, tables, SET_UPS).claims.iloc[0]


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_claim_is_supported_in_the_papers_world_and_contradicted_in_its_mirror(claim):
    right = judged(claim, tables_for(claim, PAPERS_WORLD[claim], noise=0.001))
    assert (right.verdict, right.hold) == ("supported", right.comparisons)
    assert (right.conclusion, right.depends_on) == ("holds", "")
    assert right.left_open == ""
    assert right.holds_when.startswith(("in all", "in both", "in the one"))

    def mirror(cell, metric):
        return (
            label(cell.setting) == "mu=1" if claim == "C13" else -PAPERS_WORLD[claim](cell, metric)
        )

    assert judged(claim, tables_for(claim, mirror, noise=0.001)).verdict == "contradicted"


def test_a_tie_is_inconclusive_and_the_count_is_shown():
    row = judged("C5", tables_for("C5", lambda cell, _: cell.method in ("LDFA", "t-SNE")))
    assert (row.verdict, row.hold, row.comparisons) == ("inconclusive", 10, 12)


def test_a_drop_that_is_not_sharp_contradicts():
    assert (
        judged("C2", tables_for("C2", lambda c, m: 0.2 * PAPERS_WORLD["C2"](c, m))).verdict
        == "contradicted"
    )


def test_too_few_repeats_or_missing_results_leave_a_claim_untested():
    assert judged("C5", tables_for("C5", ldfa_leads, repeats=2)).verdict == "untested"
    assert judged("C5", {}).verdict == "untested"
    table = tables_for("C5", ldfa_leads)["fig13"]
    assert judged("C5", {"fig13": table[table["method"] != "LLC (stated)"]}).verdict == "untested"


@pytest.mark.parametrize(
    ("missing", "shown"),
    [
        ([], "3 of 3 panels hold"),
        (["birds"], "2 of 2 panels hold, others untested"),
        (["birds", "dogs", "caltech"], ""),
    ],
)
def test_the_count_is_of_what_was_tested(missing, shown):
    table = tables_for("C7", ldfa_leads)["fig15"]
    assert judged("C7", {"fig15": table[~table["dataset"].isin(missing)]}).in_words == shown


def test_the_claim_on_little_data_is_judged_in_equal_dimensions():
    widths = {}
    for cell in PLAN.declared["few_samples"]:
        place = cell.study, cell.dataset
        widths.setdefault(place, set()).add(all_parameters(cell.run)["n_components"])
    assert {len(found) for found in widths.values()} == {1}


@pytest.mark.parametrize("target", ["local_structure", "few_samples"])
def test_no_rival_has_two_sigmoid_units_straight_on_the_pixels(target):
    depths = {}
    for cell in PLAN.declared[target]:
        parameters = all_parameters(cell.run)
        if parameters.get("n_components") == 2 and "hidden_layers" in parameters:
            depths[cell.method, cell.dataset] = len(parameters["hidden_layers"]) + 1
    for method in ("SAE", "SCAE", "SAE (plain descent)", "SCAE (plain descent)"):
        assert [depths[method, data] for data in ("mnist", "olivetti", "umist")] == [4, 5, 5]
    assert depths["LDFA", "olivetti"] == 1


def test_a_verdict_on_a_stand_in_names_it():
    table = tables_for("C7", ldfa_leads)["fig15"].replace({"source": {"dogs": "My stand-in"}})
    table.loc[table["dataset"] == "birds", "stands_in_for"] = "NABirds"
    assert judged("C7", {"fig15": table}).stand_ins == "birds"


def test_the_interval_is_scipys():
    a, b = np.random.default_rng(0).random((2, 10))
    found = paired_outcome(pd.Series(a - b), 0)
    np.testing.assert_allclose(
        [found["low"], found["high"]], stats.ttest_rel(a, b).confidence_interval()
    )


def test_c11_says_whether_it_hinges_on_a_classifier_that_the_paper_may_not_have_used():
    said = judged("C11", tables_for("C11", ldfa_leads)).note
    assert "The conclusion stands without any one of 1-NN, random forest, naive Bayes." in said
    said = judged("C11", tables_for("C11", leads_except(("birds", "naive Bayes")))).note
    assert "Without naive Bayes: holds." in said
    assert "Without 1-NN" not in said
