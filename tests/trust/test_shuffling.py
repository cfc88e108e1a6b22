import numpy as np
import pytest
from sklearn.decomposition import PCA

from ldfa._trust import shuffling
from ldfa._trust.assessment import Judge


@pytest.mark.parametrize(("lead", "is_noise"), [(1.05, True), (1.2, False)])
def test_large_data_must_keep_clearly_more_neighbours_than_its_shuffles(
    monkeypatch, lead, is_noise
):
    values = np.random.default_rng(0).normal(size=(120, 10))
    shuffled = Judge(values, values[:, :2]).scores()
    monkeypatch.setattr(shuffling, "SAMPLED_ROWS", 100)
    monkeypatch.setattr(shuffling, "_scores_of_a_fit", lambda *_: shuffled)
    real = shuffled._replace(neighbors_kept=lead * shuffled.neighbors_kept)
    found = shuffling.as_good_when_shuffled(PCA(2), values, real, "euclidean", 0)
    assert (found is not None) == is_noise
