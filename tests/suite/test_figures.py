"""A figure can be read alone, and its axes fit its scores."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ldfa._suite.methods import all_parameters
from ldfa._suite.planning import job_settings as jobs
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.plots.figures import draw_target
from ldfa._suite.records import Run
from ldfa._suite.scoring.settings import label
from ldfa._suite.scoring.tables import read_table, write_table

PLAN = Plan(read_config(Path(__file__).parents[2] / "config") | {"extras": True})


@pytest.fixture
def drawn(monkeypatch, tmp_path):
    """Draws a target from made-up scores of 0.8 to 0.9, and returns the figure and the scores."""
    figures, rng = [], np.random.default_rng(0)
    monkeypatch.setattr("ldfa._suite.plots.figures.save_figure", lambda f, _: figures.append(f))

    def draw(target, picture=0, chance=0.1):
        rows = (
            cell["place"]
            | {
                "dimensions": all_parameters(Run(**cell["run"])).get("n_components", ""),
                "tuned": label(cell["tuned"]),
            }
            | {"repeat": seed, "metric": metric, "value": rng.uniform(0.8, 0.9)}
            for cell in jobs.table_job(PLAN, target)["cells"]
            for seed in cell["seeds"]
            for metric in cell["metrics"]
        )
        write_table(pd.DataFrame(rows).assign(chance=chance), tmp_path / "scores.csv")
        scores = read_table(tmp_path / "scores.csv")
        draw_target(jobs.figure_jobs(PLAN, target)[picture]["target"], "", [scores], [])
        return figures[-1], scores

    return draw


def words_on(figure):
    return " ".join(" ".join(text.get_text() for text in figure.texts).split())


def test_a_comparison_names_its_divider_tuned_settings_and_unusual_dimensions(drawn):
    figure = drawn("fig13", picture=1)[0]
    names = {tick.get_text() for tick in figure.axes[0].get_yticklabels()}
    assert {"SAE (30-D)", "t-SNE †", "LDFA", "LDFA (literal)"} <= names
    assert "paper compares the methods above the divider" in words_on(figure)
    assert "t-SNE, perplexity=5" in words_on(figure)


def test_the_first_picture_is_the_papers_experiment_with_each_methods_quartiles(drawn):
    figure, scores = drawn("fig17")
    names = [tick.get_text() for tick in figure.axes[0].get_yticklabels()]
    papers = ["LLC (stated)", "t-SNE (stated)", "SAE", "SCAE", "LDFA"]
    assert names == [*papers, "LDFA (literal)", "PCA", "LLE (default)"]
    assert figure.axes[0].lines[-1].get_ydata()[0] == len(papers) - 0.5  # the divider
    assert "†" not in words_on(figure)
    by_method = scores.query("dataset == 'mnist' and metric == '1-NN'").groupby("method")["value"]
    boxes = [box.get_path().get_extents() for box in figure.axes[0].patches]
    for name, box in zip(names, sorted(boxes, key=lambda box: box.y0), strict=True):
        np.testing.assert_allclose(box.intervalx, by_method.get_group(name).quantile([0.25, 0.75]))


def test_panels_of_one_data_set_are_titled_by_classifier_and_share_a_scale(drawn):
    figure = drawn("fig22")[0]
    assert [axes.get_title() for axes in figure.axes[:2]] == ["1-NN", "Random forest"]
    assert len({axes.get_xlim() for axes in figure.axes}) == 1
    assert "Stanford Dogs" in figure.get_suptitle()
    assert "unreduced" not in words_on(figure).lower()


def test_an_axis_of_uneven_settings_says_so(drawn):
    labels = [axes.get_xlabel() for axes in drawn("fig08")[0].axes[:2]]
    assert labels == ["Neighbours, k", "Neighbours, k (not to scale)"]


def test_axes_fit_the_scores_and_share_a_scale_and_far_chance_is_marked_at_the_edge(drawn):
    panels = drawn("fig13")[0].axes
    ((low, high),) = {axes.get_xlim() for axes in panels}
    assert 0.78 < low < 0.8 < 0.9 < high < 0.92
    assert [text.get_text() for text in panels[0].texts] == ["← chance 0.10"]

    near = drawn("fig13", chance=0.78)[0].axes[0]
    assert near.get_xlim()[0] < 0.78
    assert not near.texts


@pytest.mark.parametrize("target", ["fig07", "rlgs"])
def test_the_caption_the_legend_and_the_panels_do_not_overlap(drawn, target):
    figure = drawn(target, picture=-1)[0]
    figure.draw_without_rendering()
    caption, legend = (part[-1].get_window_extent() for part in (figure.texts, figure.legends))
    assert caption.x1 < figure.bbox.x1
    assert not any(axes.get_legend() for axes in figure.axes)
    assert caption.y1 < legend.y0 < legend.y1 < min(axes.get_tightbbox().y0 for axes in figure.axes)


def test_the_audit_draws_paired_intervals_and_says_which_control_had_fewer_draws(drawn):
    figure, scores = drawn("audit")
    assert "Ten times the steps ran on 3 draws." in words_on(figure)
    by_method = scores.query("study == 'clustering' and dataset == 'mnist'").set_index("method")[
        "value"
    ]
    expected = stats.ttest_rel(
        by_method["Untrained networks"], by_method["LDFA"]
    ).confidence_interval()
    first_interval = figure.axes[0].collections[1].get_segments()[0][:, 0]
    np.testing.assert_allclose(first_interval, 100 * np.array(expected), atol=1e-5)


def test_the_titles_of_bare_maps_fit_a_journals_column(monkeypatch):
    figures, folder = [], Path(__file__).parents[2] / "results/published"
    monkeypatch.setattr("ldfa._suite.plots.figures.save_figure", lambda f, _: figures.append(f))
    target = jobs.figure_jobs(PLAN, "fig12")[1]["target"] | {"column_width": 3.5}
    draw_target(target, "", [read_table(folder / f"fig12{k}.csv") for k in ("", ".points")], [])
    figures[0].draw_without_rendering()
    left, right = (axes.title.get_window_extent() for axes in figures[0].axes[:2])
    assert 0 < left.x0 < left.x1 < right.x0 < right.x1 < figures[0].bbox.x1


def test_one_stray_point_does_not_flatten_a_map(monkeypatch):
    figures, folder = [], Path(__file__).parents[2] / "results/published"
    monkeypatch.setattr("ldfa._suite.plots.figures.save_figure", lambda f, _: figures.append(f))
    scores, points = (read_table(folder / f"fig11{k}.csv") for k in ("", ".points"))
    points[["dim1", "dim2"]] = np.random.default_rng(0).random((len(points), 2))
    points.loc[points.index[points["method"] == "PCA"][0], "dim1"] = 1000
    draw_target(jobs.figure_jobs(PLAN, "fig11")[0]["target"], "", [scores, points], [])
    zoomed, whole = figures[0].axes[:2]
    assert np.prod(zoomed.get_gridspec().get_geometry()) == len(figures[0].axes) == 6
    assert -0.1 < zoomed.get_xlim()[0] < 0.01 < 0.99 < zoomed.get_xlim()[1] < 1.1
    assert (zoomed.get_xlabel(), whole.get_xlabel()) == ("1 far point not shown", "")
