"""What every kind of space promises, against distances computed by SciPy."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ldfa import FastLDFA
from ldfa._neighbours.space_choice import space_for

ROWS = np.random.default_rng(0).random((50, 4))


@pytest.mark.parametrize(
    ("metric", "in_scipy"),
    [("euclidean", "euclidean"), ("manhattan", "cityblock"), ("precomputed", "chebyshev")],
)
def test_each_kind_finds_the_nearest_in_its_unit(metric, in_scipy):
    kind = space_for(metric)
    distances = cdist(ROWS, ROWS[:40], in_scipy)
    values = ROWS if kind.has_features else distances
    space = FastLDFA(metric=metric, random_state=0).fit(values[:40])._space
    assert type(space) is kind

    matches = space.search(values[40:], 3, 1)
    lengths = space.unit * np.sqrt(matches.found.squared_distances)
    np.testing.assert_allclose(lengths, np.sort(distances[40:])[:, :3], rtol=1e-4)
    chosen = np.arange(0, 40, 4)
    nearest = space.nearest_among(matches, chosen, 1).indices[:, 0]
    np.testing.assert_array_equal(nearest, chosen[distances[40:, chosen].argmin(axis=1)])
