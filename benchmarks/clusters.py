"""The adjusted mutual information of `--clusters` with known classes, beside two rivals'."""

import random
import warnings
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_mutual_info_score
from umap import UMAP

from benchmarks import common
from benchmarks.class_sets import PUT_ASIDE, ClassSet, class_sets
from ldfa import embed
from ldfa._checks.data import as_matrix
from ldfa._types import Array

TARGET_SETS = [
    *("Olivetti", "UMist", "COIL20", "Isolet", "Yale", "cattle", "mouse_bladder", "banking77")
]


def leiden_as_in_scanpy(values: Any) -> Array:
    """Leiden at resolution 1, on UMAP's graph of 15 neighbours on 50 principal components."""
    if values.shape[1] > 50:
        values = PCA(50, svd_solver="arpack", random_state=0).fit_transform(values)
    links = sparse.coo_array(UMAP(transform_mode="graph", random_state=0).fit(values).graph_)
    graph = igraph.Graph(links.shape[0], np.c_[links.row, links.col].tolist())
    random.seed(0)
    found = graph.community_leiden("modularity", links.data.tolist(), n_iterations=-1)
    return np.array(found.membership)


def hdbscan_as_in_bertopic(values: Any) -> Array:
    """HDBSCAN on five axes of UMAP by cosine. The rows that it leaves out are one cluster."""
    axes = UMAP(n_components=5, min_dist=0, metric="cosine", random_state=0).fit_transform(values)
    # Unlike the package that BERTopic calls, scikit-learn counts a row among its own neighbours.
    return HDBSCAN(min_cluster_size=10, min_samples=11, copy=True).fit_predict(axes)


def _scores(given: ClassSet) -> dict[str, Any]:
    made = embed(given.data, clusters=True, quiet=True, **given.keywords)
    ours = made.table["cluster"].to_numpy()
    placed = ours >= 0
    # The rivals get the features as `embed` prepared them.
    values = as_matrix(made._model.prepare(made._samples.only(placed))[1])
    found = {
        "--clusters": ours[placed],
        "Leiden": leiden_as_in_scanpy(values),
        "HDBSCAN": hdbscan_as_in_bertopic(values),
    }
    return {
        "classes": "many" if given.has_many_classes else "few",
        "sets": "put aside" if given.name in PUT_ASIDE else "development",
        **{way: adjusted_mutual_info_score(given.labels[placed], found[way]) for way in found},
    }


def main(data_dir: Path) -> None:
    warnings.simplefilter("ignore")
    by_set = {given.name: _scores(given) for given in class_sets(data_dir)}
    table = pd.DataFrame.from_dict(by_set, "index").sort_values(["sets", "classes"])
    print(table.round(3).to_string())
    by_kind = table.groupby(["sets", "classes"])
    print(by_kind.mean().assign(count=by_kind.size()).round(3).to_string())
    if set(TARGET_SETS) <= set(table.index):
        mean = table["--clusters"][TARGET_SETS].mean()
        common.show_target(f"mean of {', '.join(TARGET_SETS)}", mean, "at least 0.68", mean >= 0.68)
    for kind, means in table.groupby("classes").mean(numeric_only=True).iterrows():
        lead = means["--clusters"] - means[["Leiden", "HDBSCAN"]].max()
        common.show_target(f"lead with {kind} classes", lead, "over 0", lead > 0)


if __name__ == "__main__":
    main(common.parse_options(__doc__, ["all"]).data_dir)
