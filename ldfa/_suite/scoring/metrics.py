"""The metrics by name, and what each one scores."""

from typing import NamedTuple

CLASSIFIERS = ("1-NN", "random forest", "naive Bayes", "AdaBoost", "LDA")


class Metric(NamedTuple):
    """How an embedding is scored.

    `of` says what `function` is given, as docs/your-method.md explains. A metric without a
    function is computed in `scores.py`.
    """

    of: str = "map"
    function: str = ""
    lower_is_better: bool = False
    is_a_time: bool = False

    @property
    def needs_test_rows(self) -> bool:
        return self.of in CLASSIFIERS


METRICS = {
    "purity": Metric("clusters"),
    "NMI": Metric("clusters", "sklearn.metrics.normalized_mutual_info_score"),
    "ARI": Metric("clusters", "sklearn.metrics.adjusted_rand_score"),
    "same class": Metric("labelled map"),
    "gaps": Metric("labelled map", "ldfa._suite.scoring.scores.gaps"),
    "recovery": Metric("labelled map"),
    "neighbours kept": Metric(),
    "trustworthiness": Metric(),
    "global order": Metric(),
    "seconds": Metric(lower_is_better=True, is_a_time=True),
    **{name: Metric(name) for name in CLASSIFIERS},
}


def axis_name(metric: str) -> str:
    return f"Accuracy, {metric}" if metric in CLASSIFIERS else metric[:1].upper() + metric[1:]
