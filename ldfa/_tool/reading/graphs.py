"""Turning a graph or matrix of similarities into the distances that a fit takes."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse, stats

from ldfa._tool.reading.samples import ReadOptions, Samples

_SAMPLED_LINKS = 5000
_CLEAR_TREND = 0.1
_MOSTLY = 0.6  # A dense matrix is a graph if this share of it is zeros.


def _holds_similarities(graph: Any) -> bool:
    """Close rows share more neighbours, so their links are the heavy ones among similarities."""
    if graph.shape[0] != graph.shape[1]:
        return False
    if graph.diagonal().min() > 0.5 * graph.max():
        return True
    if not sparse.issparse(graph) and np.mean(graph == 0) < _MOSTLY:
        return False
    links, linked = sparse.coo_array(graph), sparse.csr_array(graph != 0, dtype=float)
    chosen = np.random.default_rng(0).permutation(links.nnz)[:_SAMPLED_LINKS]
    chosen = chosen[(links.row != links.col)[chosen]]
    ends, weights = (linked[links.row[chosen]], linked[links.col[chosen]]), links.data[chosen]
    shared = ends[0].multiply(ends[1]).sum(axis=1)
    overlap = shared / (ends[0].sum(axis=1) + ends[1].sum(axis=1) - shared).clip(1)
    varied = len(chosen) and np.ptp(weights) and np.ptp(overlap)
    return bool(varied and stats.spearmanr(weights, overlap)[0] > _CLEAR_TREND)


def _distances(similarities: Any, top: float, training: bool) -> Any:
    """Among the `training` rows, the diagonal is each row's link to itself."""
    if not sparse.issparse(similarities) and np.mean(similarities == 0) < _MOSTLY:
        distances = np.sqrt((top - similarities.astype(float)).clip(0))
        if training:
            np.fill_diagonal(distances, 0)
        return distances
    links = sparse.coo_array(similarities, dtype=float)
    kept = (links.data > 0) & ((links.row != links.col) | (not training))
    # The fit weighs a link by a Gaussian of its length. The 1 keeps linked rows from being equal.
    lengths = np.sqrt(1 - np.log(links.data[kept] / top).clip(max=0))
    return sparse.csr_array((lengths, (links.row[kept], links.col[kept])), links.shape)


def as_distances(samples: Samples, options: ReadOptions) -> Samples:
    if options.fitted:
        top = options.fitted.top_similarity
    elif options.graph == "similarities" or (
        not options.graph
        and (
            "connectivities" in (samples.schema.array or "") or _holds_similarities(samples.values)
        )
    ):
        top = float(samples.values.max())
        samples.notes.append("Read them as similarities. If they are not, pass --graph distances.")
    else:
        top = None
    if not top:
        return samples
    values = _distances(samples.values, top, not options.fitted)
    columns = None if sparse.issparse(values) else samples.columns
    return replace(
        samples, values=values, columns=columns, schema=replace(samples.schema, top_similarity=top)
    )
