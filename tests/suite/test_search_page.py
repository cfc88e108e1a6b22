"""The manual's tables of the searches say what the scores on development draws say."""

import pandas as pd

from ldfa._suite.publishing.search_page import SEARCH_TABLES


def scores(values, metric="purity", **columns):
    """One set's scores, with a draw for each value."""
    usual = {"method": "LDFA", "source": "MNIST", "axes_taken": 0.0}
    draws = pd.DataFrame({"repeat": range(len(values)), "value": values, "metric": metric})
    return draws.assign(**usual | columns)


def rows(name, tables):
    joined = {target: pd.concat(parts) for target, parts in tables.items()}
    return SEARCH_TABLES[name](joined)


def test_readings_are_ranked_by_a_mean_in_which_hog_counts_once():
    plain = {"at_neighborhoods": "mutual", "at_constraint": "degree"}
    plain |= {"at_local_rank": "", "at_center_codes": "False"}
    centred, ranked = plain | {"at_center_codes": "True"}, plain | {"at_local_rank": "2"}
    tables = {f"readings_{part}": [] for part in ("purity", "accuracy", "lbp", "hog")}
    for reading, purity, hog in [(centred, 0.2, 0.5), (plain, 0.8, 0.1), (ranked, 0.4, 0.1)]:
        tables["readings_purity"] += [scores([purity] * 2, axes_taken=[0, 0.5], **reading)]
        tables["readings_accuracy"] += [scores([0.9] * 2, "1-NN", **reading)]
        tables["readings_lbp"] += [scores([0.1] * 2, **reading)]
        tables["readings_hog"] += [scores([hog] * 2, name, **reading) for name in ("1-NN", "LDA")]
    tables["readings_lbp"] += [scores([1, 1], method="LTSA", **plain)]
    found = rows("readings", tables)
    # With HOG's two scores counted apart, the centred reading would come first.
    ranking = [(row["other change"], row["mean"]) for row in found]
    assert ranking == [("", "47.5"), ("centred", "42.5"), ("rank 2", "37.5")]
    assert (found[0]["LBP"], found[0]["Fig. 13's axes taken"]) == ("10.0", "25%")


def test_a_lead_on_fresh_draws_is_paired_by_draw():
    purity = [scores([0.5, 0.6, 0.7]), scores([0.48, 0.57, 0.66], method="No networks")]
    # The leads are 2, 3 and 4 points, and t(2) = 4.30 times 1 / sqrt(3) is 2.5.
    expected = [{"LDFA minus": "No networks", "Fig. 13": "+3.0 (+0.5 to +5.5)"}]
    assert rows("fresh_leads", {"check_purity": purity}) == expected
