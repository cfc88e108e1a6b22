"""A cluster's name fits it, and tells it from the others."""

import numpy as np
import pandas as pd
import pytest

import ldfa
from ldfa._tool.findings.naming import describe
from ldfa._tool.reading import ReadOptions, read_samples

KINDS = np.arange(300) % 3
NOISE = np.random.default_rng(0).normal(size=(300, 60))


def records(data, clusters=KINDS, **options):
    samples = read_samples(data, ReadOptions(**options))
    found = describe(samples, samples.values, "euclidean", clusters, NOISE, samples.row_names)
    return pd.DataFrame(found)


def test_two_segments_of_women_are_told_apart():
    kinds = np.arange(300) % 6
    table = pd.DataFrame({"age": 40 + 8 * NOISE[:, 0] + 12 * (kinds == 1) - 12 * (kinds == 0)})
    found = records(table.assign(sex=np.where(kinds < 2, "f", "m")), kinds.clip(max=2), use="sex")
    assert list(found["cluster_name"]) == ["sex=f, low age", "sex=f, high age", "sex=m"]
    assert found["features"][0].startswith("sex=f (100% against 20%); low age (")


def test_features_without_names_give_way_to_the_labels():
    labels = np.where(KINDS == 2, np.arange(300) % 7, np.where(np.arange(300) % 15 == 1, 1, 0))
    labels = np.array(["cat", "dog", *"vwxyz"])[labels]
    names = records(NOISE + 5 * np.eye(3, 60)[KINDS], label=labels)["cluster_name"]
    assert list(names) == ["mostly cat", "mostly cat, some dog", "mixed"]


def test_a_gene_that_is_high_everywhere_names_nothing():
    anndata = pytest.importorskip("anndata")
    levels = np.c_[4 + (KINDS == 0) + NOISE[:, 0] / 10, (NOISE[:, 1:4] > -0.5) * np.eye(3)[KINDS]]
    cells = anndata.AnnData(levels, var=pd.DataFrame(index=["RPL13", "CD3D", "CD79A", "NKG7"]))
    assert list(records(cells)["cluster_name"]) == ["CD3D", "CD79A", "NKG7"]


def posts(*topics):
    rng = np.random.default_rng(0)
    asides = (", ".join(f"aside{n}" for n in rng.integers(150, size=3)) for _ in KINDS)
    texts = [f"it is {rng.choice(topics[k])}, {a}" for k, a in zip(KINDS, asides, strict=True)]
    return pd.DataFrame({"post": texts})


def test_a_words_forms_are_merged_a_pair_is_kept_and_a_cluster_of_nothing_is_mixed():
    table = posts(["the oven", "the oven", "two ovens"], ["a credit card"], ["not"])
    found = records(table, text="post")
    assert [name.split(", ")[0] for name in found["cluster_name"]] == [
        "oven",
        "credit card",
        "mixed",
    ]
    assert "ovens" not in found["cluster_name"][0]
    assert found["features"][0].startswith("oven (100% against 0%)")


def test_only_function_words_and_the_users_own_are_dropped(tmp_path):
    table = posts(["about the top of it"], ["a refund, regards"], ["the parcel, thanks"])
    (tmp_path / "stop.txt").write_text("Thanks\n")
    made = ldfa.embed(table, text="post", stop_words=["regards", tmp_path / "stop.txt"])
    words = {word for word in made._model.schema.words if not word.startswith("aside")}
    assert words == {"top", "refund", "parcel"}
    found = records(table, text="post", stop_words="regards,thanks")
    assert list(found["cluster_name"]) == ["top", "refund", "parcel"]


def test_a_topic_of_several_words_is_named_by_them_and_a_grab_bag_is_mixed():
    table = posts(["goal", "match", "team"], ["oven"], [f"topic{n}" for n in range(12)])
    sport, _, grab_bag = records(table, text="post")["cluster_name"]
    assert set(sport.split(" or ")) < {"goal", "match", "team"}
    assert " or " in sport
    assert grab_bag.startswith("mixed")
    labelled = records(table.assign(queue=np.array([*"abc"])[KINDS]), text="post", label="queue")
    assert labelled["cluster_name"][2] == "mostly c"


def test_words_that_are_common_elsewhere_too_do_not_add_up_to_a_name():
    others = ["oven"] * 4 + ["oven, card", "oven, fee"]
    table = posts(["card", "card", "fee", "fee", "not"], others, others)
    assert records(table, KINDS.clip(max=1), text="post")["cluster_name"][0].startswith("mixed")


def test_a_names_phrases_fit_most_rows_all_at_once():
    """Each of the two columns is high in 60% of the cluster, but both are in only 20%."""
    fifths = np.arange(300) // 3 % 5
    table = pd.DataFrame({"a": fifths < 3, "b": fifths >= 2}) * 10.0 * (KINDS == 0)[:, None]
    name = records(table + NOISE[:, :2] / 100 - (KINDS == 0)[:, None])["cluster_name"][0]
    assert name in ("high a", "high b")


def test_clusters_of_one_word_show_the_word_that_differs():
    table = posts(["card", "card", "card, stolen"], ["card", "card", "card, expired"], ["oven"])
    names = records(table, text="post")["cluster_name"]
    assert list(names) == ["card, some stolen", "card, some expired", "oven"]


def test_clusters_that_nothing_tells_apart_are_named_by_a_row_but_by_no_private_id():
    table = pd.DataFrame({"x": 1.5 * (KINDS == 2), "phone_number": np.arange(300) + 5550000})
    with pytest.warns(match="phone_number"):
        found = records(table)
    first_rows = [int(ids.split(";")[0]) - 5550000 + 1 for ids in found["typical_rows"][:2]]
    assert list(found["cluster_name"][:2]) == [f"low x, like row {row}" for row in first_rows]


def test_a_word_counts_however_late_in_a_text_it_comes():
    table = posts(["oven"], ["card"], ["goal"])
    table.loc[:9, "post"] = "it is " * 1000 + table["post"][:10]
    assert records(table, text="post")["features"][0].startswith("oven (100% against 0%)")


def test_figures_are_counted_on_every_row_of_a_large_table():
    rng, kinds = np.random.default_rng(0), np.arange(30_000) % 2
    table = pd.DataFrame({"x": rng.normal(9 * kinds, 3), "y": rng.normal(size=len(kinds))})
    samples = read_samples(table, ReadOptions())
    found = describe(samples, samples.values, "euclidean", kinds, samples.values, samples.row_names)
    outside, inside = table["x"].groupby(kinds).mean()
    assert found[1]["features"] == f"high x ({inside:.4g} against {outside:.4g})"
