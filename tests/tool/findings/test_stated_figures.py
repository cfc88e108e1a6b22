"""Every figure that `embed` prints or writes of its input is what pandas computes from it."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

import ldfa

ROWS = 200
FIGURES = re.compile(r"(.+) \((\S+?)(%?) against (\S+?)%?\)")


def with_labels(table, kinds, rng):
    labels = np.where(rng.random(ROWS) < 0.7, kinds, rng.integers(4, size=ROWS))
    labels = pd.Series(np.array(["ash", "elm", "fir", "oak"])[labels])
    ids = [f"r{row}" for row in range(ROWS)]
    sites = rng.choice(["north", "south", "west"], ROWS)
    return table.assign(id=ids, site=sites, kind=labels.mask(rng.random(ROWS) < 0.1))


def mixed_table(rng):
    """Numbers in any units, long tails, a flag, and common and rare categories, all with gaps."""
    kinds = rng.integers(4, size=ROWS)
    numbers = 2.5 * rng.normal(size=(4, 12))[kinds] + rng.normal(size=(ROWS, 12))
    numbers[:, :3] = np.exp(numbers[:, :3] / 2)
    table = pd.DataFrame(numbers * 10.0 ** rng.integers(-2, 5, 12)).add_prefix("x")
    table["flag"] = 1.0 * (rng.random(ROWS) < np.array([0.02, 0.5, 0.9, 0.98])[kinds])
    for name, choices in ("plan", ["gold", "basic", "basic", "basic"]), ("town", [*"abcd"]):
        picked = np.where(rng.random(ROWS) < 0.9, kinds, rng.integers(4, size=ROWS))
        table[name] = np.array(choices)[picked]
    gaps = rng.random(table.shape) < rng.choice([0, 0.06], table.shape[1])
    return with_labels(table.mask(gaps), kinds, rng)


def counts_table(rng):
    kinds = rng.integers(4, size=ROWS)
    shares = rng.dirichlet(np.full(14, 0.4), 4)[kinds]
    counts = rng.poisson(shares * rng.lognormal(6, 1, (ROWS, 1)))
    return with_labels(pd.DataFrame(counts).add_prefix("x"), kinds, rng)


def text_table(rng):
    kinds = rng.integers(4, size=ROWS)
    words = [rng.integers(2 + 3 * kind, size=3) + 20 * kind for kind in kinds]
    texts = [", ".join(f"w{n}" for n in [*row, *rng.integers(100, 130, 2)]) for row in words]
    return with_labels(pd.DataFrame({"post": texts}), kinds, rng)


def cells_of(phrase, table):
    """The numbers whose mean a phrase gives. A missing cell stays missing."""
    if phrase.startswith(("high ", "low ")):
        return table[phrase.split()[1]]
    if "=" in phrase:
        column, category = phrase.split("=")
        return (table[column] == category).astype(float).where(table[column].notna())
    if phrase.removeprefix("mostly ") in set(table["kind"]):
        return (table["kind"] == phrase.removeprefix("mostly ")).astype(float)
    return table["post"].str.contains(rf"\b{phrase}\b").astype(float)


def fits(phrase, table, inside):
    cells = cells_of(phrase, table)
    if phrase.startswith("low "):
        return cells[inside] < cells[~inside].mean()
    return cells[inside] > (cells[~inside].mean() if phrase.startswith("high ") else 0)


def check_name(name, table, inside):
    fitting = pd.Series(True, table.index[inside])
    for part in name.split(", "):
        if part.startswith("like "):
            assert part.removeprefix("like ") in set(table["id"][inside])
        elif part.startswith("some "):
            assert fits(part.removeprefix("some "), table, inside).mean() > 0.1
        elif part != "mixed":
            fitting &= np.any([fits(one, table, inside) for one in part.split(" or ")], axis=0)
    assert fitting.mean() > 0.5, name


def check_record(record, table, inside):
    assert record.size == inside.sum()
    assert set(record.typical_rows.split("; ")) <= set(table["id"][inside])
    labels = table["kind"][inside].value_counts()
    assert labels[record.label] == labels.max()
    assert record.label_share == pytest.approx(labels.max() / inside.sum(), abs=5.01e-4)
    for trait in filter(None, record.features.split("; ")):
        phrase, mean, percent, other_mean = FIGURES.fullmatch(trait).groups()
        cells = cells_of(phrase, table) * (100 if percent else 1)
        rounding = {"abs": 0.501} if percent else {"rel": 5.01e-4}
        true = [cells[inside].mean(), cells[~inside].mean()]
        assert [float(mean), float(other_mean)] == pytest.approx(true, **rounding), trait
        assert (true[0] < true[1]) == phrase.startswith("low "), trait


def check_opening(said, table):
    opening = said[: said.index("Clusters")].replace(",", "")
    features = table.drop(columns=["id", "site", "kind"])
    assert f"Read {len(table)} rows" in opening
    assert len(set(re.findall(r"\w+", opening)) & set(features)) <= 10
    for name, count in re.findall(r"(\w+) \((\d+) categories", opening):
        assert int(count) == table[name].nunique()
    for count, name in re.findall(r"(\d+) in '(\w+)'", opening):
        assert int(count) == table[name].isna().sum()
    for count in re.findall(r"(\d+) missing cells", opening):
        assert int(count) == features.isna().sum().sum()
    for total in re.findall(r"counts to (\d+)", opening):
        assert int(total) == pytest.approx(features.sum(axis=1).median(), abs=0.5)
    for count in re.findall(r"(\d+) batches", opening):
        assert int(count) == table["site"].nunique()


CASES = [
    (mixed_table, "--use all"),
    (mixed_table, "--use all --standardize --scale-flags --tame-tails"),
    (mixed_table, "--use all --no-standardize"),
    (mixed_table, "--use all --missing drop"),
    (mixed_table, "--use all --metric manhattan"),
    (mixed_table, "--use all --metric cosine --supervision 0.5"),
    (mixed_table, "--use all --batch site"),
    (counts_table, "--counts"),
    (counts_table, "--tfidf"),
    (counts_table, "--metric braycurtis"),
    (counts_table, "--metric jaccard"),
    (text_table, "--text post"),
]


@pytest.mark.parametrize("seed", range(len(CASES)), ids=[flags for _, flags in CASES])
def test_every_figure_is_the_tables(seed, ldfa_says, tmp_path, monkeypatch):
    make, flags = CASES[seed]
    if "--batch" in flags:
        pytest.importorskip("harmonypy")
    monkeypatch.chdir(tmp_path)
    make(np.random.default_rng(seed)).to_csv("in.csv", index=False)
    said = ldfa_says(f"embed in.csv -o map.csv --id site --label kind --resolution 2 {flags}")
    table, written = pd.read_csv("in.csv"), pd.read_csv("map.csv")
    check_opening(said, table)

    table = table.merge(written[["id", "cluster", "cluster_name"]]).query("cluster >= 0")
    records = pd.read_csv("map.clusters.csv", keep_default_na=False)
    assert len(records) == records["cluster_name"].nunique() == table["cluster"].nunique()
    assert records["features"].str.contains("against").mean() > 0.5
    for record in records.itertuples():
        inside = table["cluster"] == record.cluster
        assert set(table["cluster_name"][inside]) == {record.cluster_name}
        check_name(record.cluster_name, table, inside)
        check_record(record, table, inside)
    printed = re.findall(r"(?m)^ +(\d+): (.+) \((\d+) rows", said)
    listed = records[["cluster", "cluster_name", "size"]].astype(str)[: max(2, len(printed))]
    assert printed == list(listed.itertuples(index=False, name=None))


def test_the_mixing_of_batches_is_a_count_of_neighbours(caplog):
    pytest.importorskip("harmonypy")
    caplog.set_level("INFO", "ldfa")
    sites = np.arange(ROWS) % 2
    rows = np.random.default_rng(0).normal(size=(ROWS, 6)) + sites[:, None]
    corrected = ldfa.embed(rows, batch=sites)._model.corrector.corrected
    printed = re.search(r"mix to (\S+), from (\S+)", caplog.text).groups()
    for figure, points in zip(printed, (corrected, rows), strict=True):
        nearest = NearestNeighbors(n_neighbors=20).fit(points).kneighbors()[1]
        foreign = np.mean(sites[nearest] != sites[:, None])
        assert float(figure) == pytest.approx(foreign / 0.5, abs=0.006)


@pytest.mark.parametrize("shared", [0, 1])
def test_it_says_that_no_class_is_in_two_batches_only_if_none_is(shared):
    pytest.importorskip("harmonypy")
    sites, kinds = np.arange(60) % 2, np.arange(60) % 4
    kinds[0] += shared
    with warnings.catch_warnings(record=True, action="always") as said:
        ldfa.embed(np.random.default_rng(0).normal(size=(60, 4)), batch=sites, label=kinds)
    told = any("No class of 'label' is in two batches" in str(note.message) for note in said)
    assert told == (pd.Series(sites).groupby(kinds).nunique().max() == 1)
