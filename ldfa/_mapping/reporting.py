"""Naming the rows that their scores single out."""

from collections.abc import Mapping

import numpy as np

from ldfa._io.readers import Samples
from ldfa._io.readers.samples import listed
from ldfa._mapping.options import log
from ldfa._types import Array


def report_rows(samples: Samples, scores: Mapping[str, Array]) -> None:
    if "suspect" in scores:
        suspect = np.flatnonzero(scores["suspect"])
        worst = suspect[np.argsort(-scores["vote_share"][suspect], kind="stable")]
        which = f": rows {listed([str(row + 1) for row in worst], 12)}" if len(worst) else ""
        log.info(f"Suspect labels, which most neighbours contradict: {len(worst):,}{which}.")
