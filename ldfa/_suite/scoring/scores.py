"""The scores of an embedding, each beside what a method would score that has learnt nothing."""

from functools import cache, cached_property

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import accuracy_score, adjusted_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from ldfa._faithfulness.assessment import Judge
from ldfa._layout.misleading import TAKEN_SHARE, largest_shares
from ldfa._suite.data.draws import Draw
from ldfa._suite.loading import load_object
from ldfa._suite.scoring.classifiers import fit_classifier
from ldfa._suite.scoring.metrics import METRICS, Metric
from ldfa._types import Array


def cluster_purity(labels: Array, clusters: Array) -> float:
    """The share of samples in their cluster's majority class."""
    return float(contingency_matrix(labels, clusters).max(axis=0).sum() / len(labels))


def recovery(values: Array, truth: Array) -> float:
    """The R squared of the true coordinate that an affine function of the map predicts worst."""
    values, truth = (part - part.mean(axis=0, dtype=np.float64) for part in (values, truth))
    missed = truth - values @ np.linalg.lstsq(values, truth)[0]
    return float(np.min(1 - missed.var(axis=0) / truth.var(axis=0)))


def gaps(values: Array, labels: Array) -> float:
    """How well the islands that HDBSCAN finds on a map match the classes."""
    islands = HDBSCAN(max(10, len(values) // 100), copy=True).fit_predict(values)
    return float(adjusted_mutual_info_score(labels, islands))


def _k_means(values: Array, count: int, seed: int) -> Array:
    return KMeans(count, n_init=10, random_state=seed).fit_predict(values)


def purity(values: Array, labels: Array, seed: int) -> float:
    """The purity of k-means on these coordinates, with a cluster for each class."""
    return cluster_purity(labels, _k_means(values, len(np.unique(labels)), seed))


def _random_cloud(size: int, seed: int) -> Array:
    return np.random.default_rng(seed).standard_normal((size, 2))


@cache
def _random_clusters(size: int, count: int, seed: int) -> Array:
    return _k_means(_random_cloud(size, seed), count, seed)


class Scorer:
    """Scores one embedding of a draw. Metrics share its clusters and its neighbours."""

    def __init__(
        self, draw: Draw, embedded: Draw, seed: int, seconds: float = 0, n_jobs: int = 1
    ) -> None:
        self.features = draw.values
        self.map, self.labels, self.train = embedded
        self.seed = seed
        self.seconds = seconds
        self.n_jobs = n_jobs

    def measure(self, name: str, metric: Metric | None = None) -> dict[str, float]:
        """The score, chance, and the share of the axes that a single training row takes."""
        metric = metric or METRICS[name]
        function = load_object(metric.function, "metric") if metric.function else None
        if metric.needs_test_rows:
            predicted, commonest = self._predictions(metric.of)
            function = function or accuracy_score
            truth = self.labels[~self.train]
            value, chance = function(truth, predicted), function(truth, commonest)
        elif metric.of == "clusters":
            function = function or cluster_purity
            unrelated = _random_clusters(len(self.map), len(self._class_sizes), self.seed)
            value = function(self.labels, self._clusters)
            chance = function(np.sort(self.labels), unrelated)
        elif function and metric.of == "labelled map":
            value = function(self.map, self.labels)
            chance = function(_random_cloud(len(self.map), self.seed), self.labels)
        elif function:
            value = function(self.features, self.map)
            chance = function(self.features, _random_cloud(len(self.map), self.seed))
        else:
            value, chance = self._built_in(name)
        taken = np.mean(largest_shares(self.map[self.train])[0] > TAKEN_SHARE)
        return {"value": float(value), "chance": float(chance), "axes_taken": float(taken)}

    @cached_property
    def _class_sizes(self) -> Array:
        return np.unique(self.labels, return_counts=True)[1]

    @cached_property
    def _clusters(self) -> Array:
        return _k_means(self.map, len(self._class_sizes), self.seed)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.features, self.map, seed=self.seed, n_jobs=self.n_jobs)

    def _predictions(self, classifier: str) -> tuple[Array, Array]:
        """The test rows' classes by the classifier, and by always naming the largest."""
        # Trees ignore differences below a fixed size, so all methods get one overall scale.
        spread = np.sqrt(self.map[self.train].var(axis=0, dtype=np.float64).mean())
        values = self.map / (spread or 1)
        model = fit_classifier(classifier, values[self.train], self.labels[self.train], self.seed)
        predicted = model.predict(values[~self.train])
        commonest = np.unique(self.labels)[self._class_sizes.argmax()]
        return predicted, np.full(len(predicted), commonest)

    def _built_in(self, name: str) -> tuple[float, float]:
        """The score and chance of a metric that has no function."""
        others = len(self.map) - 1
        if name == "seconds":
            return self.seconds, 0.0
        if name == "recovery":
            return recovery(self.map, self.labels), self.map.shape[1] / others
        judge = self._judge
        if name == "same class":
            same = np.mean(self.labels[judge.shown] == self.labels[judge.rows, None])
            return float(same), self._class_sizes @ (self._class_sizes - 1) / (others + 1) / others
        found = judge.scores()
        return {
            "neighbours kept": (found.neighbors_kept, judge.count / others),
            "trustworthiness": (found.trustworthiness, 0.5),
            "global order": (found.global_order, 0.0),
        }[name]
