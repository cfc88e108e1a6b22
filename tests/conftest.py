import gc
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from sklearn.datasets import load_digits, make_swiss_roll

from ldfa import LDFA, RLGS, FastLDFA
from ldfa._suite.data.downloads import obtain
from ldfa._suite.data.draws import make_draw
from ldfa._suite.sources import find_source
from ldfa._tool.cli.main import main

gc.set_threshold(50_000)  # Or the libraries' millions of objects are scanned again and again.
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def digits():
    values, labels = load_digits(return_X_y=True)
    return values[:500], labels[:500]


@pytest.fixture(scope="session")
def swiss_roll():
    """The points, and each one's position along the roll."""
    return make_swiss_roll(1000, random_state=0)


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("LDFA_DATA_DIR"):
        pytest.skip("needs the real data: make test DATA_DIR=...")
    return Path(os.environ["LDFA_DATA_DIR"]).resolve()


@pytest.fixture(scope="session")
def real_draw(data_dir):
    def draw(reference, seed, **spec):
        source = find_source(reference)
        return make_draw(*source.load(obtain(source, data_dir)), spec, seed)

    return draw


@pytest.fixture(params=[LDFA, FastLDFA, RLGS])
def make(request):
    """Builds the estimator, seeded. RLGS has neither a seed nor a neighbour count."""

    def build(**settings):
        if request.param is RLGS:
            settings.pop("n_neighbors", None)
            return RLGS(**settings)
        return request.param(**{"random_state": 0} | settings)

    return build


@pytest.fixture(scope="session")
def noisy_blobs():
    """Three faint clusters in 128 dimensions, where many rows are nobody's neighbour."""
    rng = np.random.default_rng(0)
    return 0.35 * rng.normal(size=(3, 128))[np.arange(600) % 3] + rng.normal(size=(600, 128))


@pytest.fixture
def ldfa_says(capsys):
    """Runs a command line, checks its exit status, and returns its messages."""

    def run(line, status=0):
        capsys.readouterr()
        code, said = main(line.split()), capsys.readouterr().err
        assert code == status, said
        return said

    return run


def pytest_collection_modifyitems(items):
    for item in items:
        if "data_dir" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)
