"""Each rule, against its definition written with sets."""

import numpy as np
import pytest
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from ldfa._neighbours.index import self_and_nearest
from ldfa._neighbours.neighbourhoods import RULES, choose_neighbourhoods, connected_parts

POINTS = np.random.default_rng(0).normal(size=(80, 20))


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_gives_the_members_that_it_describes(rule):
    distances = cdist(POINTS, POINTS)
    rank = distances.argsort(axis=1).argsort(axis=1)
    tree = csgraph.minimum_spanning_tree(distances).toarray() > 0
    belongs = {
        "nearest": rank <= 6,
        "adopted": (rank <= 6) | (rank.T <= 3),
        "union": (rank <= 6) | (rank.T <= 6),
        "mutual": (np.maximum(rank, rank.T) <= 6) | (np.minimum(rank, rank.T) <= 2) | tree | tree.T,
    }[rule]
    rows = [
        row for group in choose_neighbourhoods(self_and_nearest(POINTS, 6), rule) for row in group
    ]
    assert sorted(row[0] for row in rows) == list(range(80))
    for row in rows:
        assert sorted(row) == list(np.flatnonzero(belongs[row[0]]))


def test_mutual_neighbourhoods_keep_together_what_the_nearest_do():
    # The three stragglers choose the crowd, and none of the crowd chooses them.
    points = np.r_[POINTS[:30], POINTS[30:33] / 100 + 5]
    assert len(connected_parts(choose_neighbourhoods(self_and_nearest(points, 6), "mutual"))) == 1
