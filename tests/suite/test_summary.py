"""The tables that a paper prints."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ldfa._suite.publishing.latex import latex_tables
from ldfa._suite.scoring.summary import summary_table

WOBBLE = np.array([-0.01, 0, 0.02])
AWKWARD = r"[1] my_PCA & 100% #2 $x$ \input{secret} ~^ <a|b>"


def scores(means, metric="purity"):
    blank = dict.fromkeys(("setting", "dimensions", "tuned", "reused"), "")
    return pd.DataFrame(
        blank
        | {"study": "main", "dataset": f"d{number}", "source": f"Set {number}", "method": method}
        | {"metric": metric, "repeat": seed, "value": mean + wobble}
        for method, by_set in means.items()
        for number, mean in enumerate(by_set)
        for seed, wobble in enumerate(WOBBLE)
    )


def test_means_intervals_ranks_and_friedmans_test_on_a_worked_example():
    means = {"A": [0.9, 0.8, 0.7, 0.5], "B": [0.8, 0.7, 0.6, 0.6], "C": [0.1, 0.2, 0.3, 0.4]}
    summary = summary_table(scores(means), []).set_index(["method", "dataset"])
    interval = stats.ttest_1samp(0.9 + WOBBLE, 0).confidence_interval()
    np.testing.assert_allclose(list(summary.loc[("A", "d0"), ["low", "high"]]), interval)
    assert list(summary.index[summary["best"]]) == [
        ("A", "d0"),
        ("A", "d1"),
        ("A", "d2"),
        ("B", "d3"),
    ]
    assert summary.groupby("method")["mean_rank"].first().tolist() == [1.25, 1.75, 3]
    # The statistic is 12 * 4 / (3 * 4) * (0.75^2 + 0.25^2 + 1^2) = 6.5, on two degrees of freedom.
    assert summary["p"].iloc[0] == pytest.approx(np.exp(-6.5 / 2))


def test_a_loss_ranks_the_other_way_and_two_methods_get_wilcoxons_test():
    table = scores({"A": [1, 2, 3, 4, 5], "B": [2, 4, 6, 8, 10]}, "seconds")
    first = summary_table(table, ["seconds"]).iloc[0]
    assert list(first[["method", "best", "mean_rank", "test"]]) == ["A", True, 1, "Wilcoxon"]
    assert first["p"] == pytest.approx(2 / 2**5)


def test_one_data_set_and_one_draw_have_no_ranks_and_no_intervals():
    text = latex_tables(
        "T", summary_table(scores({"A": [0.5], "B": [0.4]}).query("repeat == 1"), [])
    )
    assert r"{A} & $\mathbf{0.500}$ \\" in text
    assert not any(word in text for word in ("rank", "nan", "test", r"\pm"))


def test_a_users_name_stays_text():
    text = latex_tables(
        "50% & more", summary_table(scores({AWKWARD: [0.5, 0.6], "B": [0.4, 0.7]}), [])
    )
    escaped = (
        r"{[1] my\_PCA \& 100\% \#2 \$x\$ \textbackslash{}input\{secret\} "
        r"\textasciitilde{}\textasciicircum{} \textless{}a\textbar{}b\textgreater{}}"
    )
    assert rf"{escaped} & $\mathbf{{0.503}} \pm 0.038$ & $0.603 \pm 0.038$ & 1.50 \\" in text
    assert r"\caption{50\% \& more." in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_the_table(tmp_path):
    table = scores({AWKWARD: [0.5, 0.6], "*B": [0.4, 0.7]}).assign(tuned="k=1", reused="published")
    body = latex_tables(AWKWARD, summary_table(table, []))
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{start}\n{body}\\end{{document}}")
    run = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout.decode()


def test_a_score_read_from_a_table_ties_with_the_same_score_computed_afresh():
    values = [47 / 60, 52 / 60, 55 / 60]
    stored = [float(f"{value:.6g}") for value in values]
    rows = (
        {"study": "main", "metric": "1-NN", "method": method, "setting": "", "value": value}
        | {"dataset": data, "source": data, "dimensions": "2", "tuned": "", "reused": ""}
        for data in "ab"
        for method, scores in {"Fresh": values, "Reused": stored, "Poor": [0.1] * 3}.items()
        for value in scores
    )
    ranks = summary_table(pd.DataFrame(rows), []).groupby("method")["mean_rank"].mean()
    assert ranks.to_dict() == {"Fresh": 1.5, "Reused": 1.5, "Poor": 3}
