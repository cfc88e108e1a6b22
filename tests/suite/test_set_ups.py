"""Set-ups follow from the declared choices, and a claim's conditions from its set-ups."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from snakemake.utils import update_config

from ldfa._suite.data.draws import make_draw
from ldfa._suite.paper_rivals.interpolated import InterpolatedTSNE
from ldfa._suite.planning import job_settings as jobs
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.set_ups import set_ups_by_claim
from ldfa._suite.plots.choices import draw_choices, option_effect
from ldfa._suite.scoring.conditions import Option, fewest_conditions
from ldfa._suite.scoring.verdicts import judge
from ldfa._suite.scoring.wording import claims_by_robustness

CONFIG = Path(__file__).parents[2] / "config"
PLAN = Plan(read_config(CONFIG, "open") | {"extras": True, "too_costly": []})
SET_UPS = set_ups_by_claim(PLAN.config)


def judged(score, claim="C9", plan=PLAN, target="fig17"):
    """The claim on a table with the plan's own rows, in which `score` is given a method's name."""
    table = pd.DataFrame(
        {"study": cell.study, "dataset": cell.dataset, "source": cell.dataset, "setting": ""}
        | {"method": cell.method, "metric": metric, "repeat": seed, "stands_in_for": ""}
        | {"value": score(cell.method) + seed / 10}
        for cell in plan.declared[target]
        for metric in cell.metrics
        for seed in range(3)
    )
    claims = {claim: plan.config["claims"][claim]}
    return judge(claims, {target: table}, set_ups_by_claim(plan.config))


def only_two_weakened_rivals_lose(method):
    if method.startswith("LDFA"):
        return 0.5
    is_weak = any(word in method for word in ("plain descent", "interpolated", "LLC"))
    return 0.4 if is_weak else 0.6


def test_a_claim_that_needs_two_choices_changed_together_is_found_to():
    found = judged(only_two_weakened_rivals_lose)
    row = found.claims.iloc[0]
    assert (row.conclusion, row.depends_on) == ("fails", "")
    assert row.holds_when == (
        "with SAE and SCAE by plain descent, and t-SNE's test rows interpolated (4 of 24 set-ups)"
    )
    holding = found.set_ups.query("conclusion == 'holds'")
    assert set(holding["autoencoders"] + holding["test_rows"]) == {"plain_descentinterpolated"}
    assert list(claims_by_robustness(found)) == ["Turns on a choice"]


@pytest.mark.parametrize(
    ("leaders", "holds_when", "group"),
    [
        ("LDFA", "in all 24 set-ups", "Holds"),
        ("LLC", "in none of 24 set-ups", "Fails"),
        ("LDFA (literal)", "with the literal reading (12 of 24 set-ups)", "Turns"),
        ("nobody", "in none of 24 set-ups", "Shown in no"),
    ],
)
def test_holds_when_names_no_more_than_it_must(leaders, holds_when, group):
    found = judged(lambda method: 0.1 * method.startswith(leaders))
    assert found.claims["holds_when"][0] == holds_when
    assert next(iter(claims_by_robustness(found))).startswith(group)


def test_a_set_up_that_costs_too_much_is_not_run_and_is_named():
    costly = [{"targets": ["fig17"], "options": ["literal", "together"]}]
    plan = Plan(read_config(CONFIG) | {"extras": True, "too_costly": costly})
    lost = {c.method for c in PLAN.declared["fig17"]} - {c.method for c in plan.declared["fig17"]}
    assert lost == {"LDFA (literal), all rows together"}
    row = judged(lambda method: 0.1 * method.startswith("LDFA"), plan=plan).claims.iloc[0]
    assert row.holds_when == "in all 20 set-ups; 4 more not run"
    assert row.left_open == "the literal reading, and all rows together"


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["wanted", "other", "not run"]), min_size=12, max_size=12))
def test_the_conditions_pick_out_exactly_the_wanted_set_ups_and_none_can_be_shortened(kinds):
    sizes = {"a": 2, "b": 2, "c": 3}
    every = product(
        *([Option(c, f"{c}{i}", "", not i) for i in range(n)] for c, n in sizes.items())
    )
    kind_of = dict(zip(every, kinds, strict=True))
    wanted, others = ([s for s in kind_of if kind_of[s] == kind] for kind in ("wanted", "other"))
    conditions = list(map(set, fewest_conditions(wanted, others)))
    assert [s for s in wanted + others if any(c <= set(s) for c in conditions)] == wanted
    for condition in conditions:
        for option in condition:
            assert any(condition - {option} <= set(s) for s in others)


def test_each_claim_is_judged_in_every_combination_of_the_choices_that_bear_on_it():
    table = judge(PLAN.config["claims"], {}, SET_UPS).set_ups
    options = ["reading", "rivals", "autoencoders", "test_rows", "lbp", "hog_pca"]
    assert set(table.columns[-6:]) == set(options)
    assert not table.duplicated(["claim", *options]).any()
    counts = table.groupby("claim", sort=False).size()
    assert list(counts) == [2, 2, 2, 8, 8, 2, 16, 8, 24, 48, 48, 1, 1, 4, 4, 4, 2, 4, 4]
    assert set(table.query("claim == 'C8'")["test_rows"]) == {"own_model", "together"}
    assert set(table.query("claim == 'C11'")["lbp"]) == {""}


def test_set_ups_share_their_runs_and_each_variant_is_run_as_its_name_says():
    cells = PLAN.declared["fig20"] + PLAN.declared["fig23"]
    assert len(cells) == len({cell.key for cell in cells}) == 2 * (52 + 6)
    for cell in cells:
        assert cell.run.fits_test_rows == ("all rows together" in cell.method)
        assert ("square_root" in cell.run.draw) == ("square roots" in cell.method)
        assert ("pca_on_all_rows" in cell.run.draw) == ("PCA on all rows" in cell.method)


def test_a_users_method_is_crossed_with_features_and_test_rows_in_a_few_jobs():
    sides = {"higher": {"method": "Mine"}, "lower": {"method": "LDFA"}}
    comparison = {"target": "fig19", "datasets": ["dogs"], "metrics": ["1-NN"], **sides}
    mine = {
        "extras": True,
        "methods": {"Mine": {"estimator": "sklearn.manifold.Isomap", "add_to": ["fig13", "fig19"]}},
        "own_claims": {"M1": {"statement": "Mine wins.", "comparisons": [comparison]}},
    }
    update_config(config := read_config(CONFIG) | {"too_costly": []}, mine)
    plan = Plan(config)
    found = judged(lambda m: 0.5 + 0.1 * (m == "Mine, square roots"), "M1", plan, "fig19")
    assert found.claims["holds_when"][0] == (
        "with test rows placed by each method, and square roots of LBP (2 of 8 set-ups)"
    )
    cells = [cell for cell in plan.cells["fig13"] if cell.method == "Mine"]
    assert len({job for c in cells for job in plan.jobs_of(c, plan.cell_seeds(c)).values()}) == 2


def test_a_mistyped_option_is_refused_by_name():
    costly = [{"targets": ["fig17"], "options": ["togther"]}]
    with pytest.raises(ValueError, match="'togther'"):
        Plan(read_config(CONFIG) | {"too_costly": costly})


def test_the_pca_of_hog_on_all_rows_is_that_of_the_whole_draw():
    values, labels = np.random.default_rng(0).random((40, 30)), np.arange(40) % 4
    spec = {"classes": 4, "per_class": 8, "train_per_class": 5}
    rows = make_draw(values, labels, spec, 0)
    reduced = make_draw(values, labels, spec | {"pca": 3, "pca_on_all_rows": True}, 0)
    left, sizes, _ = np.linalg.svd(rows.values - rows.values.mean(axis=0))
    np.testing.assert_allclose(abs(reduced.values), abs(left[:, :3] * sizes[:3]), atol=1e-4)
    assert list(reduced.train) == list(rows.train)


def test_the_interpolated_tsne_puts_a_mix_of_three_rows_at_that_mix_of_their_places():
    rows = np.random.default_rng(0).random((30, 8))
    rows[1:3] = rows[0] + 0.05 * np.eye(8)[:2]
    model, mix = InterpolatedTSNE(perplexity=5, max_iter=250).fit(rows), np.array([[0.5, 0.3, 0.2]])
    reach = np.ptp(model.embedding_[:3])
    np.testing.assert_allclose(
        model.transform(mix @ rows[:3]), mix @ model.embedding_[:3], atol=1e-3 * reach
    )


def test_the_curve_rises_and_marks_each_set_ups_options_below_it(monkeypatch):
    figures = []
    monkeypatch.setattr("ldfa._suite.plots.choices.save_figure", lambda f, _: figures.append(f))
    found = judged(only_two_weakened_rivals_lose)
    draw_choices(found.claims, found.set_ups, jobs.choices_figure_job(PLAN.config), [])
    curve, options = figures[0].axes[:2]
    assert list(curve.collections[1].get_offsets()[:, 1]) == [-10] * 20 + [10] * 4
    names = (tick.get_text() for tick in options.get_yticklabels())
    marked = {
        n: set(c.get_offsets()[:, 0]) for n, c in zip(names, options.collections, strict=True)
    }
    both = marked["SAE and SCAE by plain descent"] & marked["t-SNE's test rows interpolated"]
    assert both == {20, 21, 22, 23}
    choices = ["reading", "rivals", "autoencoders", "test_rows"]
    assert option_effect(found.set_ups, choices, "test_rows", "interpolated") == 10
    assert option_effect(found.set_ups, choices, "reading", "literal") == 0
