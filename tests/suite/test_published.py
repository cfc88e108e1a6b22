"""The published results agree with their tables, and a run is compared with them rightly."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from ldfa._suite.methods import all_parameters, default_parameters
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.set_ups import set_ups_by_claim
from ldfa._suite.publishing.agreement import (
    beside_published,
    compare_with_published,
    read_tolerances,
)
from ldfa._suite.publishing.picture_store import published_picture
from ldfa._suite.publishing.published import read_findings
from ldfa._suite.publishing.results_page import Findings, refill
from ldfa._suite.publishing.verification import (
    current_verification,
    publish_verification,
    read_verification,
)
from ldfa._suite.scoring.summary import at_chance
from ldfa._suite.scoring.tables import PUBLISHED, read_table, write_table
from ldfa._suite.scoring.verdicts import judge

ROOT = Path(__file__).parents[2]
TARGETS = read_config(ROOT / "config")["targets"]


def scores(values, chance=0.1):
    place = {"study": "main", "dataset": "mnist", "source": "MNIST", "setting": ""}
    place |= {"stands_in_for": "", "reused": "", "dimensions": "2"}
    return pd.DataFrame(
        place | {"method": method, "repeat": seed, "metric": "purity", "value": v, "chance": chance}
        for method, repeats in values.items()
        for seed, v in enumerate(repeats)
    )


def generated(name, tables, claims=None, **checks):
    config = {"claims": claims or {}, "choices": {}}
    judged = judge(config["claims"], tables, set_ups_by_claim(config))
    findings = Findings(tables, {}, judged, TARGETS, **checks)
    page = refill(f"Before\n<!-- generated: {name} -->\nstale\n<!-- end -->\nAfter", findings)
    assert page.startswith("Before\n")
    assert page.endswith("\nAfter")
    assert "stale" not in page
    return page


@pytest.fixture(scope="module")
def findings():
    return read_findings(ROOT)


def test_the_manual_agrees_with_the_published_tables(findings):
    pages = [page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md")]
    blocks = set(re.findall(r"<!-- generated: (\w+)", "".join(pages)))
    assert blocks >= {"claims", "networks", "confirmation", "audit", "verified", "rivals", "times"}
    for page in pages:
        assert refill(page, findings) == page, "run `snakemake redraw`"


def test_the_published_verdicts_follow_from_the_published_tables(findings, tmp_path):
    for name, table in findings.judged._asdict().items():
        write_table(table, tmp_path / "fresh.csv")
        fresh, stored = map(pd.read_csv, (tmp_path / "fresh.csv", ROOT / PUBLISHED / f"{name}.csv"))
        pd.testing.assert_frame_equal(fresh, stored, atol=1e-6)


def outdated_targets(findings, config):
    """Those with a run whose draw or parameters, defaults included, the config no longer gives."""
    plan, outdated = Plan(config, ["publish"]), set()
    for target, record in findings.provenance.items():
        runs = (cell.run for cell in plan.declared[target])
        now = [(run.draw, run.estimator, all_parameters(run)) for run in runs]
        then = ((r["draw"], r["estimator"], r["all_parameters"]) for r in record["settings"])
        if any(run not in now for run in then):
            outdated.add(target)
    return outdated


def test_every_published_table_is_from_todays_settings(findings):
    assert not outdated_targets(findings, read_config(ROOT / "config", "stand-ins"))


def test_a_changed_default_is_noticed(findings, monkeypatch):
    monkeypatch.setitem(default_parameters("ldfa.RLGS"), "mu", 2.0)
    assert "rlgs" in outdated_targets(findings, read_config(ROOT / "config", "stand-ins"))


def test_what_is_published_is_from_clean_commits_and_no_development_draw(findings):
    plan = Plan(read_config(ROOT / "config", "stand-ins"))
    assert findings.tables
    for target, table in findings.tables.items():
        record = findings.provenance[target]
        assert sorted(set(table["repeat"])) == record["seeds"]
        assert set(record["seeds"]) == {
            s for c in plan.declared[target] for s in plan.cell_seeds(c)
        }
        assert max(record["seeds"]) < 1000
        assert not record["commit"].endswith(("dirty", "unknown"))
        assert (ROOT / f"figures/published/{target}.png").is_file()


def test_a_table_in_the_first_layout_opens_whole_and_gains_the_new_columns(tmp_path):
    (tmp_path / "old.csv").write_text(
        "study,dataset,source,method,setting,repeat,metric,value,chance\n"
        'main,birds,CUB (stand-in for NABirds),LDFA,"depth=4, layers=8-2",3,purity,0.5,0.1\n'
        "other,mnist,MNIST,PCA,,3,purity,0.25,0.1\n"
    )
    table, stored = read_table(tmp_path / "old.csv"), pd.read_csv(tmp_path / "old.csv")
    assert table[stored.columns].to_dict() == stored.fillna("").to_dict()
    added = {"stands_in_for": ["NABirds", ""], "at_depth": ["4", ""], "at_layers": ["8-2", ""]}
    added |= {name: ["", ""] for name in ("dimensions", "tuned", "reused")}
    assert table.drop(columns=stored.columns).to_dict("list") == added


def test_every_figure_without_photographs_is_published_and_its_claims_judged(findings):
    figures = {f"fig{number:02}" for number in range(6, 24)} - {"fig14"}
    ours = {"audit", "lbp_roots", "deep_features", "peers", "peer_maps", "local_structure"}
    ours.add("confirmation")
    assert set(findings.tables) == figures | {"rlgs", "few_samples", "sheets", "rounding"} | ours
    assert len(findings.judged.claims) == 19
    costly = read_config(ROOT / "config")["too_costly"]
    targets = findings.judged.claims.set_index("claim")["targets"].str.split()
    for row in findings.judged.set_ups.itertuples():
        is_left_out = any(
            set(entry["options"]) <= set(row) and set(entry["targets"]) & set(targets[row.claim])
            for entry in costly
        )
        assert (row.conclusion == "untested") == is_left_out


def test_the_main_set_ups_conclusions_are_those_of_the_release_but_for_redefined_claims(findings):
    released = {
        "holds": [3],
        "holds in part": [4, 14, 15, 16],
        "unclear": [1, 2, 12, 17, 18],
        "fails": [5, 6, 7, 8, 9, 10, 11, 13],
    }
    expected = {f"C{n}": conclusion for conclusion, numbers in released.items() for n in numbers}
    redefined = {"C1": "fails", "C15": "holds", "C17": "negligible", "C19": "fails"}
    main = findings.judged.set_ups.query("set_up == 'main'").set_index("claim")
    assert main["conclusion"].to_dict() == expected | redefined


@pytest.mark.parametrize("claim", ["C5", "C9"])
def test_the_set_up_that_is_run_on_fresh_draws_is_the_kindest_to_the_paper(findings, claim):
    set_ups = findings.judged.set_ups.query("claim == @claim")
    kindest = set_ups.sort_values(["median", "hold"])["set_up"].iloc[-1]
    assert kindest.split("+") == read_config(ROOT / "config")["claims"][claim]["on_fresh_draws"]
    assert set(findings.tables["confirmation"]["repeat"]) == set(range(10, 20))
    assert findings.judged.claims.set_index("claim")["on_fresh_draws"][claim]


def test_the_published_checks_are_of_the_scores_that_are_published_now(findings):
    stored = read_verification(ROOT / PUBLISHED / "verify.csv")
    pd.testing.assert_frame_equal(
        stored, findings.verification.fillna({"commit": "", "processor": ""}), atol=1e-6
    )


def test_every_score_of_a_plain_run_is_published_from_the_one_whole_run(findings):
    run, plan = findings.whole_run, Plan(read_config(ROOT / "config", "stand-ins"), ["all"])
    assert run["finished"]
    assert len(run["core_seconds_by_target"]) == 18
    for target in run["core_seconds_by_target"]:
        plain = {cell.method for cell in plan.declared[target]}
        rows = [row for row in findings.provenance[target]["settings"] if row["method"] in plain]
        assert {maker["commit"] for row in rows for maker in row["made_by"]} == {run["commit"]}


def test_the_table_of_times_puts_the_longest_first_and_sums_the_shortest():
    seconds = {"fig06": 600, "fig07": 7200, "fig09": 60, "fig10": 120}
    page = generated("times", {}, whole_run={"core_seconds_by_target": seconds})
    assert "| fig07 | 120 |\n| fig06 | 10 |\n| fig09, fig10 | 3 |" in page


def test_no_rival_in_a_papers_figure_is_below_chance_or_scores_the_pixels(findings):
    purity = findings.tables["fig13"].groupby(["dataset", "method"])[["value", "chance"]].mean()
    stated = purity[purity.index.get_level_values("method").str.endswith("(stated)")]
    assert (stated["value"] > stated["chance"] + 0.05).all()
    nearest = findings.tables["fig17"].query("metric == '1-NN' and dataset in ['mnist', 'usps']")
    wide = nearest.pivot_table("value", ["dataset", "repeat"], "method")
    for method in ("t-SNE (stated)", "LLC (stated)"):
        assert (wide[method] == wide["Unreduced"]).mean() < 0.5


def test_stored_verdicts_of_an_earlier_layout_open_whole(tmp_path):
    (tmp_path / "claims.csv").write_text(
        "claim,verdict,hold,stand_ins,literal_verdict,stated_verdict,stated_literal_effect\n"
        "C2,inconclusive,0,,inconclusive,inconclusive,median +9.2 points (+5.9 to +12.5)\n"
    )
    stored = pd.read_csv(tmp_path / "claims.csv").fillna("")
    assert read_table(tmp_path / "claims.csv").to_dict() == stored.to_dict()


def test_the_results_can_be_read_in_five_minutes():
    page = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    assert len(page.replace("|", " ").split()) <= 2000


def test_no_sample_takes_an_axis_of_a_published_map_by_the_default_reading():
    for target in ("fig09", "fig10", "fig11", "fig12"):
        points = read_table(ROOT / PUBLISHED / f"{target}.points.csv").query("method == 'LDFA'")
        squares = (points[["dim1", "dim2"]] - points[["dim1", "dim2"]].mean()) ** 2
        assert (squares.max() / squares.sum()).max() < 0.25


def test_what_is_published_is_small_and_shows_no_photographs():
    files = [*(ROOT / PUBLISHED).rglob("*"), *(ROOT / "figures/published").iterdir()]
    assert sum(file.stat().st_size for file in files) < 45e6
    assert not {file.stem for file in files} & {"fig14", "frey"}
    report = (ROOT / PUBLISHED / "report.html").read_text(encoding="utf-8")
    assert len(report.encode()) < 1e6
    shown = {(ROOT / PUBLISHED / link).resolve() for link in re.findall(r'src="([^"]*)', report)}
    assert shown == {file.resolve() for file in files if file.suffix == ".png"}


def test_the_manuals_table_gives_a_claim_in_words_with_its_effect():
    table = scores({"A": [0.5, 0.6, 0.7], "B": [0.4, 0.5, 0.6], "C": [0.69, 0.8, 0.91]})
    sides = {"higher": {"method": "A"}, "lower": {"method": ["B", "C"]}}
    comparison = {"target": "fig13", "datasets": ["mnist"], "metrics": ["purity"], **sides}
    claims = {"C1": {"statement": "A is best.", "best": True, "comparisons": [comparison]}}
    row = "[C1](../figures/published/fig13.png) | not in the one set-up | fails: -20.0 (range -20.0"
    assert row in generated("claims", {"fig13": table}, claims)


def test_the_audit_gives_each_controls_change_over_all_sets_and_on_each():
    mnist = scores({"LDFA": [0.5, 0.6, 0.7], "Control": [0.52, 0.63, 0.74]})
    usps = scores({"LDFA": [0.5, 0.5, 0.5], "Control": [0.5, 0.49, 0.48]}).assign(source="USPS")
    page = generated("audit", {"audit": pd.concat([mnist, usps])})
    assert "| of | control | mean | MNIST | USPS |" in page
    # The changes are 2, 3, 4 and 0, -1, -2 points, so every seed's mean is 1.
    assert "| Control | +1.0 (+1.0 to +1.0) | +3.0 (+0.5 to +5.5) | -1.0 (-3.5 to +1.5) |" in page


def test_the_audit_keeps_the_rivals_apart_and_names_a_study_with_other_outputs():
    table = pd.concat(
        scores({"LDFA": [0.5, 0.6, 0.7], control: [0.6, 0.7, 0.8]}).assign(study=study)
        for study, control in [("many_outputs", "Ten outputs"), ("unsaid_clustering", "SAE")]
    )
    ours, rivals = (generated(name, {"audit": table}) for name in ("audit", "unsaid"))
    assert "| LDFA, purity, 30 outputs | Ten outputs | +10.0" in ours
    assert "| LDFA, purity | SAE | +10.0" in rivals
    assert "SAE" not in ours
    assert "Ten outputs" not in rivals


def verified(target, differences, outcomes, commit="0123e4"):
    rows = pd.DataFrame({"target": target, "difference": differences, "outcome": outcomes})
    return rows.assign(value=0.5 + rows["difference"], commit=commit)


def test_each_verified_score_is_counted_once():
    outcomes = ["within"] * 5 + ["outside", "not recomputed"]
    rows = verified("fig13", [0, 0, 0, 0.01, -0.01, 0.3, float("nan")], outcomes)
    assert "| fig13 | 7 | 3 | 2 | 1 | 1 |" in generated("verified", {}, verification=rows)


def test_publishing_a_verification_replaces_its_own_targets_alone(tmp_path):
    (folder := tmp_path / "published").mkdir()

    def publish(*tables):
        write_table(pd.concat(tables), tmp_path / "verify.csv")
        publish_verification(tmp_path / "verify.csv", folder)

    publish(verified("fig07", [0.3], "outside"), verified("fig13", [0.3, 0.3], "outside"))
    publish(verified("fig13", [0], "within", commit="567"))
    with pytest.raises(SystemExit, match="Commit first"):
        publish(verified("fig07", [0], "within", commit="567-dirty"))
    rows = read_verification(folder / "verify.csv")[["target", "outcome", "commit"]]
    assert rows.to_numpy().tolist() == [["fig07", "outside", "0123e4"], ["fig13", "within", "567"]]


def test_the_table_of_rivals_averages_only_the_sets_put_aside():
    table = pd.concat(
        scores({"A": values}).assign(study=study, source=study, metric=metric)
        for study, metric, values in [
            ("aside", "purity", [0.4, 0.6]),
            ("aside", "seconds", [1, 1]),
            ("aside_photos", "purity", [0.7, 0.7]),
            ("aside_photos", "seconds", [9, 9]),
            ("tuning", "purity", [1, 1]),
        ]
    )
    page = generated("rivals", {"peers": table})
    assert "| method | purity | seconds |" in page
    assert "| A | 0.600 | 3.0 |" in page  # the mean of the times is geometric


def test_only_scores_not_clearly_above_chance_are_listed():
    table = scores({"Good": [0.5, 0.51, 0.52], "Noisy": [0.05, 0.1, 0.3], "Flat": [0.1] * 3})
    listed = at_chance({"fig13": table, "peers": table.assign(metric="seconds")})
    assert listed[["target", "method"]].to_numpy().tolist() == [
        ["fig13", "Flat"],
        ["fig13", "Noisy"],
    ]


def test_the_networks_gain_is_the_mean_over_the_sets_with_its_interval():
    mnist = scores({"LDFA (literal)": [0.5, 0.6, 0.7], "No networks (literal)": [0.48, 0.56, 0.64]})
    usps = mnist.assign(source="USPS", value=0.5)
    page = generated("networks", {"audit": pd.concat([mnist, usps])})
    assert "| draws | over no networks |" in page
    assert "| LDFA (literal) | purity | 3 | +2.0 (-0.5 to +4.5) |" in page


def test_a_check_follows_a_score_that_is_published_anew(tmp_path):
    checked = scores({"A": [0.5], "B": [0.5]}).assign(target="fig07", commit="1", processor="p")
    write_table(checked, tmp_path / "verify.csv")
    write_table(scores({"A": [0.5, 0.1], "B": [0.6], "C": [0.7]}), tmp_path / "fig07.csv")
    assert list(current_verification(tmp_path)["outcome"]) == [
        "within",
        "outside",
        "not recomputed",
    ]


def test_a_published_picture_is_rewritten_only_if_it_looks_different(tmp_path):
    def store(colour, **options):
        with published_picture(tmp_path, "picture") as (pdf, png):
            pdf.touch()
            Image.new("RGB", (9, 9), colour).save(png, **options)
        return (tmp_path / "picture.png").stat().st_ino, (tmp_path / "picture.png").read_bytes()

    first = store("red")
    assert store("red", compress_level=0) == first
    assert store("blue") != first
    with pytest.raises(ValueError, match="colo"):
        store("no colour")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["picture.pdf", "picture.png"]


def test_a_run_is_compared_on_the_same_data_and_seeds_only(tmp_path):
    run = tmp_path / "results/own"
    run.mkdir(parents=True)
    (tmp_path / PUBLISHED).mkdir()
    write_table(scores({"A": [0.5, 0.6], "B": [0.4, 0.4]}), tmp_path / PUBLISHED / "fig13.csv")
    assert compare_with_published(run, tmp_path / PUBLISHED, ["fig13"]) == ""

    rounding = scores({"A": [0.5, 0.6], "B": [0.4, 0.4]}).assign(repeat=0)
    write_table(rounding, tmp_path / PUBLISHED / "rounding.csv")
    write_table(scores({"A": [0.7, 0.6, 0.9], "B": [0.4, 0.35], "C": [1]}), run / "fig13.csv")
    said = compare_with_published(run, tmp_path / PUBLISHED, ["fig13", "fig17"])
    assert "3 of 4 scores within their tolerance" in said
    assert "the furthest is -0.050, where 0.010 is allowed (B on MNIST, seed 1)" in said
    beside = pd.read_csv(run / "against-published.csv")
    assert list(beside["difference"]) == [0.2, 0, 0, -0.05]
    assert list(beside["tolerance"]) == [0.3, 0.3, 0.01, 0.01]  # Three times the gap from rounding.

    write_table(scores({"A": [0.5, 0.6]}).assign(source="Other digits"), run / "fig13.csv")
    assert "No published score" in compare_with_published(run, tmp_path / PUBLISHED, ["fig13"])
    assert not (run / "against-published.csv").exists()


def test_a_tolerance_ignores_the_spread_between_draws_and_falls_back_on_like_scores(tmp_path):
    as_drawn = scores({"A": [0.5, 0.9], "B": [0.5, 0.1]}).assign(setting="rounding=0")
    rounded = scores({"A": [0.51, 0.9], "B": [0.5, 0.13]}).assign(setting="rounding=1")
    write_table(pd.concat([as_drawn, rounded]), tmp_path / "rounding.csv")
    table = pd.concat(
        [
            scores({m: [0.1, 0.9] for m in "ABC"}),
            scores({"A": [0.1]}).assign(dimensions="9", setting="wide"),
        ]
    )
    beside = beside_published(table, table, read_tolerances(tmp_path))
    assert list(beside["tolerance"]) == [0.03, 0.03, 0.09, 0.09, 0.09, 0.09, 0.03]


def test_a_run_hears_when_its_data_are_not_the_published_ones(tmp_path):
    for folder, digest in [(tmp_path / PUBLISHED, "sha256:1"), (tmp_path / "own", "sha256:2")]:
        folder.mkdir(parents=True)
        write_table(scores({"A": [0.5]}), folder / "fig13.csv")
        (folder / "fig13.provenance.json").write_text(
            json.dumps({"data": {"mnist": {"f": digest}}})
        )
    said = compare_with_published(tmp_path / "own", tmp_path / PUBLISHED, ["fig13"])
    assert "1 of 1 scores within their tolerance, all equal" in said
    assert "checksums of mnist differ" in said


def test_a_lead_on_each_set_is_over_the_rival_with_the_best_mean():
    means = {"One": (0.5, 0.6, 0.1), "Two": (0.8, 0.5, 0.9)}
    table = pd.concat(
        scores({"FastLDFA": [ours], "A": [a], "B": [b]}).assign(study="aside", source=source)
        for source, (ours, a, b) in means.items()
    )
    page = generated("leads", {"peers": table})
    assert "| the best rival | A |\n| mean | +10.0 |\n| One | -10.0 |\n| Two | +30.0 |" in page
