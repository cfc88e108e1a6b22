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
    assert found["features"][0].startswith("sex=f (100% against 20%, effect ")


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
    assert found["features"][0].startswith("oven (100% against 0%, effect ")


def test_only_function_words_and_the_users_own_are_dropped(tmp_path):
    table = posts(["about the top of it"], ["a refund, regards"], ["the parcel, thanks"])
    (tmp_path / "stop.txt").write_text("Thanks\n")
    made = ldfa.embed(table, text="post", stop_words=["regards", tmp_path / "stop.txt"])
    words = {word for word in made._model.schema.words if not word.startswith("aside")}
    assert words == {"top", "refund", "parcel"}
    found = records(table, text="post", stop_words="regards,thanks")
    assert list(found["cluster_name"]) == ["top", "refund", "parcel"]
