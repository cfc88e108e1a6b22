"""Turning a graph or matrix of similarities into the distances that a fit takes."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse, stats

from ldfa._tool.reading.samples import ReadOptions, Samples

_SAMPLED_LINKS = 5000
_CLEAR_TREND = 0.1  # This is a rank correlation.
_MOSTLY = 0.6  # A dense matrix is a graph if this share of it is zeros.


def _is_a_graph(matrix: Any) -> bool:
    return sparse.issparse(matrix) or np.mean(matrix == 0) >= _MOSTLY


def _holds_similarities(graph: Any) -> bool:
    """Whether its diagonal is large, or its heavy links join the rows that share neighbours."""
    if graph.shape[0] != graph.shape[1]:
        return False
    if graph.diagonal().min() > 0.5 * graph.max():
        return True
    if not _is_a_graph(graph):
        return False
    links = sparse.coo_array(graph)
    chosen = np.random.default_rng(0).permutation(links.nnz)[:_SAMPLED_LINKS]
    chosen = chosen[(links.row != links.col)[chosen]]
    neighbours = sparse.csr_array(graph != 0, dtype=float)
    at_start, at_end = neighbours[links.row[chosen]], neighbours[links.col[chosen]]
    shared = at_start.multiply(at_end).sum(axis=1)
    overlap = shared / (at_start.sum(axis=1) + at_end.sum(axis=1) - shared).clip(1)
    weights = links.data[chosen]
    if not len(chosen) or np.ptp(weights) == 0 or np.ptp(overlap) == 0:
        return False
    return bool(stats.spearmanr(weights, overlap)[0] > _CLEAR_TREND)


def _distances(similarities: Any, top: float, training: bool) -> Any:
    """Convert similarities of at most `top`. Among `training` rows, the diagonal is no link."""
    if not _is_a_graph(similarities):
        distances = np.sqrt((top - similarities.astype(float)).clip(0))
        if training:
            np.fill_diagonal(distances, 0)
        return distances
    links = sparse.coo_array(similarities, dtype=float)
    kept = links.data > 0
    if training:
        kept &= links.row != links.col
    # The fit weighs a link by a Gaussian of its length. The 1 keeps linked rows from being equal.
    lengths = np.sqrt(1 - np.log(links.data[kept] / top).clip(max=0))
    return sparse.csr_array((lengths, (links.row[kept], links.col[kept])), links.shape)


def _are_similarities(samples: Samples, options: ReadOptions) -> bool:
    if options.graph:
        return options.graph == "similarities"
    return "connectivities" in (samples.schema.array or "") or _holds_similarities(samples.values)


def as_distances(samples: Samples, options: ReadOptions) -> Samples:
    """Convert the values if they are similarities, as --graph, the model or a guess says."""
    top = options.fitted.top_similarity if options.fitted else None
    if not options.fitted and _are_similarities(samples, options):
        top = float(samples.values.max())
        samples.notes.append("Read them as similarities. If they are not, pass --graph distances.")
    if not top:
        return samples
    values = _distances(samples.values, top, training=not options.fitted)
    columns = None if sparse.issparse(values) else samples.columns
    schema = replace(samples.schema, top_similarity=top)
    return replace(samples, values=values, columns=columns, schema=schema)
