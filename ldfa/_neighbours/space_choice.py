"""Which of the three spaces serves a metric, and which one a stored model holds."""

from typing import Any

from ldfa._neighbours.metrics import PAIRWISE
from ldfa._neighbours.pairwise_spaces import DistanceSpace, MetricSpace
from ldfa._neighbours.space import FeatureSpace, Space


def space_for(metric: str | None) -> type[Space]:
    """The kind of space for a metric. None stands for an estimator that takes no metric."""
    if metric == DistanceSpace.metric:
        return DistanceSpace
    return MetricSpace if metric in PAIRWISE else FeatureSpace


def has_features(metric: str | None) -> bool:
    """Whether rows under this metric hold features, rather than distances to other rows."""
    return space_for(metric).has_features


def space_from_fields(**fields: Any) -> Space:
    """Rebuild the space that was stored as these plain values."""
    if "projection" in fields:
        return FeatureSpace.from_fields(**fields)
    return MetricSpace(**fields) if "metric" in fields else DistanceSpace(**fields)
