"""From a config to jobs, without running Snakemake."""

import json
from math import dist
from pathlib import Path

import pytest

from ldfa._suite.methods import METHODS, build, is_installed
from ldfa._suite.planning import job_settings as jobs
from ldfa._suite.planning.announcements import core_seconds, left_out_notice, time_notice
from ldfa._suite.planning.config import from_the_command_line, read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.report_plan import report_job

CONFIG = Path(__file__).parents[2] / "config"


def plan_of(*overlays, requested=(), **changes):
    return Plan(
        read_config(CONFIG, *overlays) | {"data_dir": "no-such-folder", "extras": True} | changes,
        requested,
        CONFIG.parent,
    )


def batches_of(plan, cells):
    return {batch for cell in cells for batch in plan.jobs_of(cell, plan.cell_seeds(cell)).values()}


@pytest.mark.parametrize("name", list(filter(is_installed, METHODS)))
def test_every_known_method_can_be_built(name):
    assert build(name, {}, n_components=3, unheard_of=1).get_params().get("n_components", 3) == 3


def test_readings_that_share_a_training_are_adjacent_in_one_job():
    plan = plan_of()
    cells = {cell.method: cell for cell in plan.cells["audit"][::-1] if cell.dataset == "mnist"}
    both = [cells["Centred codes"], cells["Orthonormal axes"]]
    batch, _ = sorted(batches_of(plan, both))  # The ten seeds make two.
    tasks = jobs.embed_job(plan, batch)["tasks"]
    first, second = (
        i for i, t in enumerate(tasks) if t["key"] in {c.key for c in both} and not t["seed"]
    )
    assert len({str(task["training"]) for task in tasks[first : second + 1]}) == 1


def test_stacks_with_the_same_first_layers_are_told_to_share_them():
    shared = jobs.embed_job(plan_of(), "fig16/ldfa.mnist/0")["shared_beginnings"]
    assert [512, 256, 128] in shared
    assert [512, 128] not in shared


def test_a_target_on_request_is_planned_but_left_out_of_the_report():
    plan = plan_of("stand-ins")
    assert {cell.run.draw["features"] for cell in plan.declared["deep_features"]} == {"pretrained"}
    assert plan.data.features_job("dogs", "pretrained")["network"] == "facebook/dinov2-small"
    assert "deep_features" not in {section["name"] for section in report_job(plan)["sections"]}


def test_the_quick_run_needs_no_network():
    plan = plan_of("quick")
    batches = batches_of(
        plan, (c for t in set(plan.targets) - plan.on_request for c in plan.cells[t])
    )
    assert not [
        file for b in batches for file in jobs.embed_inputs(plan, b) if "pretrained" in file
    ]


def test_an_added_method_keeps_the_others_and_reaches_only_its_targets():
    config = read_config(CONFIG)
    before = Plan(config).declared
    config["methods"]["Isomap"] = {"estimator": "sklearn.manifold.Isomap", "add_to": ["fig18"]}
    after = Plan(config).declared
    assert {c.method for c in after["fig18"]} == {*(c.method for c in before["fig18"]), "Isomap"}
    for picture in jobs.figure_jobs(Plan(config | {"skip": []}), "fig18"):
        study = picture["target"]["studies"]["main"]
        assert study["additions"][-1] == "Isomap"
    assert all(after[name] == before[name] for name in before if name != "fig18")


def test_without_nabirds_everything_else_is_planned_and_the_rest_is_announced():
    plan = plan_of()
    assert set(plan.declared) - set(plan.targets) == {"fig18", "fig21"}
    assert {cell.dataset for cell in plan.cells["fig15"]} == {"dogs", "caltech"}
    said = "birds, and so fig14, part of fig15, fig18, fig21, part of lbp_roots. NABirds"
    assert said in left_out_notice(plan)
    assert plan.refusal("birds") in plan.files_when_named("fig15")


def test_an_archive_that_arrives_changes_no_other_run():
    without, complete = plan_of("open", skip=["birds"]), plan_of("open")
    assert set(complete.data.left_out) == {"peer_yale", "peer_mammoth"}
    before, after = (jobs.embed_job(plan, "fig15/sae/0-4")["tasks"] for plan in (without, complete))
    assert before == [task for task in after if task["run"]["draw"]["dataset"] != "birds"] != after


def test_a_skipped_set_leaves_the_claims_and_table_1_to_be_built():
    plan = plan_of("open", skip=["dogs"])
    assert {"fig15", "fig19"} & set(plan.judged_targets()) == {"fig15"}
    assert "dogs" not in [row["draw"]["dataset"] for row in plan.data.census_job()["rows"]]
    assert plan.files_when_named("fig15") == plan.target_files("fig15")


def test_the_estimate_is_the_published_time_of_the_same_runs():
    plan = plan_of()
    settings = json.loads((CONFIG.parent / "results/published/fig17.provenance.json").read_text())
    together = [row for row in settings["settings"] if row["method"] == "LDFA, all rows together"]
    published = sum(sum(maker["seconds"]) for row in together for maker in row["made_by"])
    estimate = sum(core_seconds(plan, f"fig17/ldfa-all-rows-together/{s}") for s in ("0-4", "5-9"))
    assert estimate == pytest.approx(published, abs=10)


def test_a_long_run_gets_an_estimate_and_a_short_one_gets_none():
    plan = plan_of()
    assert "hours on 2 cores" in time_notice(plan, batches_of(plan, plan.cells["fig07"]), 2)
    assert time_notice(plan, ["fig17/lle/0-4"], 2) == ""


def test_the_default_run_is_the_papers_methods_in_few_jobs():
    plan = plan_of("open", extras=False)
    built = [target for target in plan.targets if target not in plan.on_request]
    assert set(built) == {f"fig{number:02}" for number in range(6, 24) if number != 14} | {"rlgs"}
    assert set(plan.judged_targets()) < set(built)
    methods = {target: {cell.method for cell in plan.cells[target]} for target in built}
    assert methods["fig06"] == methods["fig07"] == methods["fig08"] == {"LDFA"}
    assert methods["fig16"] == {"SAE", "LDFA"}
    stated = {f"{name} (stated)" for name in ("LTSA", "LLC", "t-SNE")}
    others = {"PCA", "LLE (default)", "SAE", "SCAE", "LDFA", "LDFA (literal)"}
    assert methods["fig13"] == methods["fig23"] == stated | others
    assert len(batches_of(plan, (cell for target in built for cell in plan.cells[target]))) < 400


@pytest.mark.parametrize(
    ("asked", "target", "method"),
    [
        ("audit", "audit", "No networks"),
        ("figures/paper/fig13.extended.png", "fig13", "UMAP"),
        ("publish", "fig07", "LDFA (literal)"),
    ],
)
def test_an_extra_is_built_when_it_is_named(asked, target, method):
    plan = plan_of(requested=[asked], extras=False)
    assert target not in plan.on_request
    assert method in {cell.method for cell in plan.cells[target]}


def test_all_rows_are_together_for_every_method_alike_and_in_no_other_picture():
    plan = plan_of()
    runs = {cell.method: cell.run for cell in plan.cells["fig17"]}
    for picture in jobs.figure_jobs(plan, "fig17"):
        study, together = picture["target"]["studies"]["main"], "together" in picture["paths"][0]
        assert {runs[m].fits_test_rows for m in study["methods"] + study["additions"]} == {together}


def test_the_papers_figures_run_their_rivals_as_stated_and_tuned_for_two_pictures():
    plan = plan_of("open")
    for number in [*range(9, 14), 15, *range(17, 24)]:
        target = f"fig{number:02}"
        methods = {cell.method for cell in plan.cells[target]}
        assert {"t-SNE", "t-SNE (stated)", "LLC", "LLC (stated)"} <= methods
        assert ("LTSA" in methods) == ("LTSA (stated)" in methods)
        assert f"figures/open/{target}.extended.png" in plan.target_files(target)


def test_the_pretrained_networks_are_pinned_and_named():
    plan = plan_of("open")
    cells = [*plan.cells["peers"], *plan.cells["peers_tuning"]]
    described = {c.dataset: plan.data.description(c.run.draw) for c in cells}
    networks = {
        n: d["features"]["network"] for n, d in described.items() if d["features"].get("network")
    }
    assert networks["dogs"]["name"] == "facebook/dinov2-small"
    assert networks["peer_verbs"]["name"] == "sentence-transformers/all-MiniLM-L6-v2"
    assert {len(network["revision"]) for network in networks.values()} == {40}
    assert "mnist" not in networks


@pytest.mark.parametrize("batch_by", ["method", "dataset"])
@pytest.mark.parametrize("asked", ["fig13", "results/quick/fig13.csv"])
def test_a_target_runs_nothing_that_only_others_need(batch_by, asked):
    plan = plan_of("quick", requested=[asked], batch_by=batch_by)
    batches = batches_of(plan, plan.cells["fig13"])
    run = {task["key"] for batch in batches for task in jobs.embed_job(plan, batch)["tasks"]}
    assert run == {cell.key for cell in plan.cells["fig13"]}


def test_the_command_lines_nested_numbers_are_numbers_but_its_names_stay_text():
    given = {
        "datasets": {"mine": {"per_class": "14", "standardize": "true", "read": {"label": "2020"}}},
        "methods": {"M": {"parameters": {"ridge": "1e-3", "layers": ["8", "2"], "init": "pca"}}},
        "skip": "dogs,birds",
    }
    assert from_the_command_line(given) == {
        "datasets": {"mine": {"per_class": 14, "standardize": True, "read": {"label": "2020"}}},
        "methods": {"M": {"parameters": {"ridge": 0.001, "layers": [8, 2], "init": "pca"}}},
        "skip": ["dogs", "birds"],
    }


def test_users_methods_get_colours_unlike_any_other_whatever_their_names():
    config = read_config(CONFIG)
    names = ["LDFA (mine)", "LDFA (other)", "Mine"]
    config["methods"] |= {name: {"like": "LDFA", "add_to": ["fig13"]} for name in names}
    colours = jobs.figure_jobs(Plan(config), "fig13")[0]["target"]["colours"]
    rgb = {name: list(bytes.fromhex(colour[1:])) for name, colour in colours.items()}
    assert min(dist(rgb[a], rgb[b]) for a in names for b in rgb if a != b) > 70


def test_our_own_search_starts_from_the_defaults_and_feeds_the_figures():
    plan = plan_of("search")
    tried = [cell for cell in plan.cells["search_purity"] if cell.method == "t-SNE"]
    assert {cell.setting["perplexity"] for cell in tried} == {2, 3, 5, 10, 20, 30, 50}
    assert plan.seeds("search_purity") == [1000, 1001]
    assert not any(
        cell.run.searched_as for t in plan.cells if "search" in t for cell in plan.cells[t]
    )
    (cell, *_) = (cell for cell in plan.cells["fig13"] if cell.method == "t-SNE")
    assert jobs.winners_file(plan) in jobs.embed_inputs(plan, min(batches_of(plan, [cell])))


def test_a_job_is_the_same_whatever_is_asked_for_beside_it():
    alone, both = plan_of(requested=["fig12"]), plan_of(requested=["fig12", "fig17"])
    for describe in (jobs.embed_job, jobs.embed_inputs, jobs.compiled_parts):
        assert describe(alone, "fig12/ldfa/0") == describe(both, "fig12/ldfa/0")
