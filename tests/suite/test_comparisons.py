"""Which scores a comparison pairs, and what it makes of their differences."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ldfa._suite.scoring.comparisons import compare, paired_outcome
from ldfa._suite.scoring.conclusions import holm
from ldfa._suite.scoring.settings import label, swept_columns

LUCK = {0: 0.0, 1: 0.3, 2: 0.1, 3: 0.2}  # what each repeat's draw adds to every score


def scores(method, mean_by_k, repeats=LUCK):
    place = {"study": "main", "dataset": "d", "source": "d", "stands_in_for": "", "metric": "m"}
    return [
        place
        | {"method": method, "setting": label({"k": k}), **swept_columns({"k": k})}
        | {"repeat": repeat, "value": mean + LUCK[repeat]}
        for k, mean in mean_by_k.items()
        for repeat in repeats
    ]


def compared(rows, **options):
    spec = {"target": "t", "datasets": ["d"], "metrics": ["m"]} | options
    spec |= {"higher": {"method": "A"}, "lower": {"method": "B"}}
    return compare({"C": {"comparisons": [spec]}}, {"t": pd.DataFrame(rows)})


@pytest.mark.parametrize(
    ("standard_errors", "outcome"),
    [(2.3, "holds"), (2.2, "unclear"), (-2.2, "unclear"), (-2.3, "reversed")],
)
def test_a_difference_counts_only_if_its_whole_interval_is_past_the_margin(
    standard_errors, outcome
):
    """For ten repeats, the tables of Student's t give 2.262."""
    noise = stats.zscore(np.arange(10), ddof=1) / 100
    differences = 0.05 + noise + standard_errors * stats.sem(noise)
    assert paired_outcome(differences, 0.05)["outcome"] == outcome


def test_scores_are_paired_by_their_repeat_whatever_their_order():
    found = compared(scores("A", {5: 0.5}) + scores("B", {5: 0.4}, repeats=[3, 1, 2])).iloc[0]
    assert (found["repeats"], found["low"], found["high"]) == pytest.approx((3, 0.1, 0.1))


@pytest.mark.parametrize(
    ("options", "differences"),
    [
        ({}, [0.4 - 0.1, 0.4 - 0.25]),
        ({"matched": True}, [0.2 - 0.1, 0.6 - 0.25]),
        ({"statistic": "range"}, [(0.6 - 0.2) - (0.25 - 0.1)]),
    ],
    ids=["the mean over settings", "matched settings", "ranges"],
)
def test_the_ways_to_compare_two_sweeps(options, differences):
    rows = scores("A", {5: 0.2, 10: 0.6}) + scores("B", {5: 0.1, 10: 0.25})
    assert list(compared(rows, **options)["difference"]) == pytest.approx(differences)


def test_a_corrected_p_value_is_at_most_one():
    assert list(holm(pd.Series([0.6, 0.1, 0.7]))) == pytest.approx([1, 0.3, 1])
