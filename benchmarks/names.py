"""How often a cluster's name fits most of its rows, recomputed from the input with pandas."""

import re
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import snowballstemmer
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from benchmarks import common, labelled_sets
from ldfa import embed
from ldfa._types import Array

ROWS = 1000
_WIDEST = 300  # Wider sets in `fields/` take too long.
_SPARSE = 0.2  # The metrics for amounts are tried on tables with this share of zeros.
_PURE = 0.9  # A cluster is of one class if it has this share.
_stem = cache(snowballstemmer.stemmer("english").stemWord)


class Table(NamedTuple):
    name: str
    features: pd.DataFrame  # A column named `text` is free text.
    labels: Array
    are_genes: bool = False


def _everyday(folder: Path) -> Iterator[Table]:
    for path in sorted(folder.glob("*.csv")):
        rows = pd.read_csv(path, keep_default_na=False, na_values=["", "?"])
        if "class" in rows:
            yield Table(path.stem, rows.drop(columns="class")[:ROWS], rows["class"][:ROWS])
        elif path.stem == "banking77":
            yield Table(path.stem, rows[["text"]], rows["category"])
        elif path.stem == "ravel_counts":
            yield Table(path.stem, rows.iloc[:, 1:-3], rows["Community_group"])
    if (folder / "pbmc_facs.npz").exists():
        cells = np.load(folder / "pbmc_facs.npz")
        counts = sparse.csr_array((cells["data"], cells["indices"], cells["indptr"]))[::4]
        commonest = np.argsort(counts.sum(axis=0))[-1000:]
        genes = pd.DataFrame(counts[:, commonest].toarray(), columns=cells["genes"][commonest])
        yield Table("pbmc_facs", genes.loc[:, ~genes.columns.duplicated()], cells["y"][::4], True)


def real_tables(data_dir: Path) -> Iterator[Table]:
    """Three of scikit-learn's, and any in the data folder's `fields/` and `everyday/`."""
    loaders = {"wine": load_wine, "tumours": load_breast_cancer, "digits": load_digits}
    for name, load in loaders.items():
        features, labels = load(return_X_y=True, as_frame=True)
        yield Table(name, features[:ROWS], labels[:ROWS])
    for name, (values, labels) in labelled_sets.fields(data_dir, ROWS).items():
        if values.shape[1] <= _WIDEST:
            yield Table(name, pd.DataFrame(values).add_prefix("x"), labels)
    yield from _everyday(data_dir / "everyday")


def generated_tables(n_rows: int = ROWS) -> Iterator[Table]:
    """Skewed measurements with a category, counts, and short texts, of few classes and of many."""
    for n_classes in 4, 30:
        rng = np.random.default_rng(n_classes)
        kinds = rng.integers(n_classes, size=n_rows)
        logarithms = rng.normal(size=(n_classes, 12))[kinds] + rng.normal(0, 0.4, (n_rows, 12))
        sizes = pd.DataFrame(np.exp(logarithms) * 10.0 ** rng.integers(4, size=12)).add_prefix("x")
        plans = np.where(rng.random(n_rows) < 0.8, kinds % 3, 0)
        yield Table("sizes", sizes.assign(plan=np.array(["basic", "gold", "free"])[plans]), kinds)
        shares = rng.dirichlet(np.full(60, 0.2), n_classes)[kinds]
        counts = rng.poisson(shares * rng.lognormal(5, 0.8, (n_rows, 1)))
        yield Table("counts", pd.DataFrame(counts).add_prefix("x"), kinds)
        topical = 12 * kinds[:, None] + rng.integers(12, size=(n_rows, 4))
        words = np.c_[topical, rng.integers(500, 700, (n_rows, 3))]
        texts = [" ".join(f"w{word}" for word in row) for row in words]
        yield Table("titles", pd.DataFrame({"text": texts}), kinds)


def _set_ups(table: Table) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Each way to map the table that suits it: a name, the features, and `embed`'s keywords."""
    rng, features = np.random.default_rng(0), table.features
    yield "default", features, {}
    yield "resolution 3", features, {"resolution": 3}
    yield "supervision", features, {"label": table.labels, "supervision": 0.5}
    yield "batches", features, {"batch": rng.integers(2, size=len(features))}
    if "text" in features:
        return
    numbers = features.select_dtypes("number")
    are_amounts = numbers.shape == features.shape and numbers.to_numpy().min() >= 0
    for metric in "cosine", "correlation", "manhattan":
        yield metric, features, {"metric": metric}
    if are_amounts and np.mean(numbers == 0) > _SPARSE:
        for metric in "jaccard", "braycurtis":
            yield metric, features, {"metric": metric}
    if not table.are_genes:
        yield "gaps filled", features.mask(rng.random(features.shape) < 0.1), {}


def _stemmed(text: str) -> str:
    return " ".join(["", *map(_stem, re.findall(r"\w+", text.lower())), ""])


def _fits(phrase: str, rows: pd.DataFrame, labels: pd.Series, inside: pd.Series) -> pd.Series:
    """Which of the rows a phrase is true of, as the manual defines it."""
    word, _, rest = phrase.partition(" ")
    column, _, category = phrase.partition("=")
    if word in ("high", "low") and rest in rows:
        cells = rows[rest].replace({"yes": 1, "no": 0}).astype(float)
        return cells > cells[~inside].mean() if word == "high" else cells < cells[~inside].mean()
    if category and column in rows:
        return rows[column].str.lower() == category
    if phrase in rows:
        return rows[phrase] > 0
    if "text" in rows and word != "mostly" and phrase not in set(labels):
        return rows["text"].str.contains(_stemmed(phrase), regex=False)
    return labels == phrase.removeprefix("mostly ")


def share_fitted(name: str, rows: pd.DataFrame, labels: pd.Series, inside: pd.Series) -> float:
    """The share of a cluster that its whole name fits. A comma means "and"."""
    fitting = inside.copy()
    for part in name.split(", "):
        if not part.startswith(("some ", "like ")):
            either = part.split(" or ")
            fitting &= np.any([_fits(one, rows, labels, inside) for one in either], axis=0)
    return fitting.sum() / inside.sum()


def judged(table: Table) -> Iterator[dict[str, Any]]:
    """A record of each cluster in each set-up."""
    for set_up, features, keywords in _set_ups(table):
        data = features
        if table.are_genes:
            from anndata import AnnData

            data = AnnData(features.astype(np.float32).rename(index=str))
        elif "text" in features:
            keywords |= {"text": "text"}
            features = features.assign(text=features["text"].map(_stemmed))
        else:
            keywords |= {"use": "all"}
        with warnings.catch_warnings(action="ignore"):
            made = embed(data, clusters=True, **keywords).table
        kept = (made["cluster"] >= 0).to_numpy()
        rows, labels = features[kept], pd.Series(np.asarray(table.labels, str))[kept]
        for cluster, name in made[kept].groupby("cluster")["cluster_name"].first().items():
            inside = pd.Series(made["cluster"].to_numpy()[kept] == cluster, rows.index)
            is_named = not name.startswith(("mixed", "all rows"))
            share = share_fitted(name, rows, labels, inside) if is_named else np.nan
            purity = labels[inside].value_counts(normalize=True).max()
            record = {"set": table.name, "set-up": set_up, "name": name}
            yield record | {"share": share, "purity": purity}


def show(found: pd.DataFrame) -> None:
    found = found[found["name"] != "all rows"]
    fit = (found["share"] > 0.5).where(found["share"].notna()).astype(float)
    found = found.assign(mixed=found["share"].isna(), fit=fit)
    found["needlessly"] = found["mixed"] & (found["purity"] > _PURE)
    columns = {
        "clusters": ("name", "size"),
        "mixed": ("mixed", "mean"),
        "mixed but of one class": ("needlessly", "mean"),
        "names that fit": ("fit", "mean"),
        "rows fitted": ("share", "mean"),
    }
    print(found.groupby("set-up", sort=False).agg(**columns).round(3).to_string())
    if (fit == 0).any():
        print(found[fit == 0].to_string())
    name = f"share of {fit.count():,} names that fit most of their rows"
    common.show_target(name, fit.mean(), "at least 0.95", fit.mean() >= 0.95)


if __name__ == "__main__":
    options = common.parse_options(__doc__, ["real", "generated"])
    for part in options.only:
        tables = real_tables(options.data_dir) if part == "real" else generated_tables()
        print(f"{part.capitalize()} tables")
        show(pd.DataFrame([record for table in tables for record in judged(table)]))
