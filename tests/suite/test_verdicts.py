"""A claim's conclusion, what it depends on, the correction and the cautions."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ldfa._suite.planning.set_ups import set_ups_by_claim
from ldfa._suite.scoring.comparisons import paired_outcome
from ldfa._suite.scoring.conclusions import holm
from ldfa._suite.scoring.verdicts import judge
from ldfa._suite.scoring.wording import conclusion_in_words, effect_in_words, open_questions

LITERAL, STATED = "LDFA (literal)", {"t-SNE": "t-SNE (stated)"}
CHOICES = {
    "reading": {
        "options": {
            "best": {"in_words": "our best reading"},
            "literal": {"in_words": "the literal reading", "methods": {"LDFA": LITERAL}},
        }
    },
    "rivals": {
        "options": {
            "stated": {"in_words": "stated rivals", "methods": STATED},
            "tuned": {"in_words": "tuned rivals"},
        }
    },
}
WOBBLE = np.array([-1, 0, 1]) / 10_000
LDFA, WORSE, LEVEL, BETTER = 0.5 + WOBBLE, 0.4, 0.5, 0.6


def scores(values, dataset="d", chance=0.1, dimensions=None, stands_in_for=""):
    place = {"study": "main", "dataset": dataset, "source": dataset, "setting": ""}
    return pd.DataFrame(
        place
        | {"method": method, "repeat": seed, "metric": "purity", "value": value, "chance": chance}
        | {"dimensions": (dimensions or {}).get(method, "2"), "stands_in_for": stands_in_for}
        for method, repeats in values.items()
        for seed, value in enumerate(np.broadcast_to(repeats, 3))
    )


def judged(table, rivals=("PCA",), margin=0.0, **claim):
    spec = {"target": "t", "datasets": list(table["dataset"].unique()), "metrics": ["purity"]}
    spec |= {"higher": {"method": "LDFA"}, "lower": {"method": list(rivals)}, "margin": margin}
    claims = {"C": {"statement": "LDFA wins.", "comparisons": [spec]} | claim}
    config = {"claims": claims, "choices": CHOICES, "targets": {"t": {"studies": {}}}}
    return judge(claims, {"t": table}, set_ups_by_claim(config)).claims.iloc[0]


@pytest.mark.parametrize(
    ("rivals", "conclusion", "strict"),
    [
        ([WORSE, WORSE], "holds", "supported"),
        ([WORSE, WORSE, BETTER], "holds in part", "contradicted"),
        ([WORSE, WORSE, LEVEL], "holds in part", "inconclusive"),
        ([WORSE, BETTER], "unclear", "contradicted"),
        ([WORSE, LEVEL], "unclear", "inconclusive"),
        ([WORSE, BETTER, BETTER], "fails", "contradicted"),
        ([LEVEL, LEVEL, BETTER], "fails", "contradicted"),
    ],
)
def test_the_rule_for_a_conclusion(rivals, conclusion, strict):
    named = {f"rival {place}": value for place, value in enumerate(rivals)}
    row = judged(scores({"LDFA": LDFA} | named), named)
    assert (row.conclusion, row.verdict) == (conclusion, strict)


def test_a_claim_to_be_best_is_lost_to_one_rival_in_a_panel_and_measured_against_it():
    panels = {"x": BETTER, "y": 0.7, "z": WORSE}
    table = pd.concat(
        scores({"LDFA": LDFA, "A": 0.1, "B": 0.2, "C": strongest}, name)
        for name, strongest in panels.items()
    )
    assert judged(table, "ABC").conclusion == "holds in part"
    best = judged(table, "ABC", best=True)
    assert (best.conclusion, best.effect) == ("fails", "-10.0 (range -20.0 to +10.0)")
    assert best.in_words == "1 of 3 panels hold, 2 reversed"


@pytest.mark.parametrize(
    ("values", "depends_on", "left_open"),
    [
        ({LITERAL: LDFA, "t-SNE": WORSE}, "", ""),
        ({LITERAL: 0.3 + WOBBLE, "t-SNE": WORSE}, "the literal reading (fails)", ""),
        ({"t-SNE": LEVEL}, "tuned rivals (unclear)", "the literal reading"),
        ({}, "", "tuned rivals; the literal reading"),
    ],
)
def test_a_claim_depends_on_the_choices_that_change_it(values, depends_on, left_open):
    row = judged(scores({"LDFA": LDFA, "t-SNE (stated)": WORSE} | values), ["t-SNE"])
    assert (row.conclusion, row.depends_on, row.left_open) == ("holds", depends_on, left_open)
    assert len(open_questions([row])) == len(list(filter(None, left_open.split("; "))))


def test_a_choice_that_touches_none_of_a_claims_methods_is_not_left_open():
    assert judged(scores({"LDFA": LDFA, LITERAL: LDFA, "PCA": WORSE})).left_open == ""


@pytest.mark.parametrize(("spread", "conclusion"), [(20, "negligible"), (200, "unclear")])
def test_an_effect_is_negligible_only_if_its_whole_interval_is(spread, conclusion):
    row = judged(scores({"LDFA": 0.5 + spread * WOBBLE, "PCA": LEVEL}), negligible_below=0.01)
    assert row.conclusion == conclusion
    # With a standard deviation of 0.2 points and t(2) = 4.30, the interval ends at 0.497.
    assert ("no gain is above 0.5 points" in effect_in_words(row)) == (conclusion == "negligible")


def test_an_effect_is_shown_with_the_margin_that_it_must_exceed():
    row = judged(scores({"LDFA": LDFA, "PCA": 0.47}), margin=0.05)
    assert effect_in_words(row) == "+3.0 (range +3.0 to +3.0); must exceed 5 points"


def test_a_claim_on_stand_ins_is_no_conclusion_on_the_paper():
    row = judged(scores({"LDFA": LDFA, "PCA": BETTER}, stands_in_for="NABirds"))
    assert row.conclusion == "not tested on the paper's data"
    assert conclusion_in_words(row) == "not tested on the paper's data; on stand-ins: fails"


def test_holms_correction_on_a_worked_example():
    adjusted = holm(pd.Series([0.04, np.nan, 0.01, 0.03, 0.005]))
    np.testing.assert_allclose(adjusted, [0.06, np.nan, 0.03, 0.06, 0.02])


def test_the_p_value_is_scipys_at_the_margin():
    differences = pd.Series(np.random.default_rng(0).normal(0.1, 0.1, 10))
    expected = stats.ttest_1samp(differences, 0.05).pvalue
    assert paired_outcome(differences, 0.05)["p"] == pytest.approx(expected)


def test_a_lone_weak_reversal_contradicts_but_does_not_survive_the_correction():
    ties = {f"tie {number}": 0.5 + WOBBLE for number in range(5)}
    table = scores({"LDFA": 0.5, "PCA": 0.5003 + WOBBLE} | ties)  # t(2) = 5.2, so p = 0.035
    row = judged(table, rivals=["PCA", *ties])
    assert (row.verdict, row.corrected_verdict) == ("contradicted", "inconclusive")
    assert (row.conclusion, judged(table).conclusion) == ("unclear", "fails")


def test_scores_near_chance_and_unequal_dimensions_are_pointed_out():
    values = {"LDFA": LDFA, "PCA": 0.49}
    assert judged(scores(values)).cautions == ""
    assert judged(scores(values, chance=0.47)).cautions == "scores near chance in 1 of 1"
    assert (
        judged(scores(values, dimensions={"PCA": "30"})).cautions == "unequal dimensions in 1 of 1"
    )
