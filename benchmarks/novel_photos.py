"""How well `score_samples` tells photographs of unseen classes from those of the fitted ones."""

from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks import common
from ldfa import FastLDFA
from ldfa._io.images import decode_colour
from ldfa._io.pretrained import DEFAULT_NETWORK, Network
from ldfa._suite.data.downloads import obtain
from ldfa._suite.sources.stand_ins import CALTECH_101
from ldfa._types import Array

CLASSES, FITTED, NEW = 10, 20, 10  # of each kind; photographs of a class


def _choose(index: dict[str, str]) -> list[Array]:
    """The names of those to fit, of more from their classes, and of some from other classes."""
    rng = np.random.default_rng(0)
    names = sorted(index)
    chosen = np.array(
        [
            rng.permutation([name for name in names if index[name] == label])[: FITTED + NEW]
            for label in rng.permutation(sorted(set(index.values())))[: 2 * CLASSES]
        ]
    )
    seen, unseen = np.split(chosen, 2)
    return [part.ravel() for part in (seen[:, :FITTED], seen[:, FITTED:], unseen[:, :NEW])]


def main(data_dir: Path) -> None:
    paths = obtain(CALTECH_101, data_dir)
    network = Network(DEFAULT_NETWORK)
    parts = _choose(CALTECH_101.index(paths))
    photos = dict(CALTECH_101.read(paths, set(np.concatenate(parts))))
    fitted, familiar, strange = (
        np.array(list(network.describe(decode_colour(photos[name], name) for name in part)))
        for part in parts
    )
    scores = FastLDFA(random_state=0).fit(fitted).score_samples(np.vstack([familiar, strange]))
    is_familiar = np.arange(len(scores)) < len(familiar)
    print(f"AUC {roc_auc_score(is_familiar, scores):.3f}, on {len(scores)} photographs")


if __name__ == "__main__":
    main(common.parse_options(__doc__, ["caltech"]).data_dir)
