"""AdaBoost that always grows all its trees."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier

from ldfa._types import Array


class BoostedTrees(ClassifierMixin, BaseEstimator):
    """SAMME (Zhu, Zou, Rosset and Hastie 2009), on trees that split on random sets of features.

    scikit-learn's stops at a tree that is perfect or no better than chance, so that the seed
    decides whether there is an ensemble at all. Until then, this grows the same trees.
    """

    def __init__(self, n_estimators: int, max_depth: int, random_state: int) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.random_state = random_state

    def fit(self, X: Array, y: Array) -> Self:
        self.classes_ = np.unique(y)
        self.estimators_, self.votes_ = [], []
        seeds = np.random.RandomState(self.random_state)
        weights = np.full(len(y), 1 / len(y))
        for _ in range(self.n_estimators):
            seed = seeds.randint(np.iinfo(np.int32).max)
            tree = DecisionTreeClassifier(
                max_depth=self.max_depth, max_features="sqrt", random_state=seed
            )
            weights = weights.clip(np.finfo(float).eps)
            wrong = tree.fit(X, y, sample_weight=weights).predict(X) != y
            error = np.average(wrong, weights=weights)
            if error == 0:  # Half a mistake keeps a perfect tree's vote finite.
                error = 0.5 / len(y)
            vote = max(np.log((1 - error) / error) + np.log(len(self.classes_) - 1), 0)
            weights = np.exp(np.log(weights) + vote * wrong)
            weights /= weights.sum()
            self.estimators_.append(tree)
            self.votes_.append(vote)
        return self

    def predict(self, X: Array) -> Array:
        ballots = (tree.predict(X)[:, None] == self.classes_ for tree in self.estimators_)
        totals = sum(vote * ballot for vote, ballot in zip(self.votes_, ballots, strict=True))
        return self.classes_[np.argmax(totals, axis=1)]
