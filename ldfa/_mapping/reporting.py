"""Naming the rows that their scores single out: copies, outliers and suspect labels."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ldfa._findings import duplicates
from ldfa._io import images
from ldfa._io.maps.review import Entry, Section
from ldfa._io.readers import Samples
from ldfa._io.readers.samples import listed
from ldfa._mapping.options import log
from ldfa._types import Array

_MOST_LISTED = 12
_LEAST_NOVELTY = 1.5


def duplicate_column(samples: Samples, values: Any, row_names: Array) -> Array:
    """The name of the earlier row that each repeats."""
    pairs = duplicates.close_pairs(values)
    if text := samples.schema.text:
        pairs = duplicates.with_like_texts(pairs, np.asarray(samples.carried[text], object))
    if samples.image_folder:
        files = (samples.image_folder / name for name in samples.carried["file"])
        grey = (images.decode_grey(file.read_bytes(), str(file)) for file in files)
        pairs = np.r_[pairs, duplicates.same_pictures(grey)]
    originals = duplicates.originals(pairs, len(row_names))
    return np.where(originals < 0, "", row_names[originals])


def _outliers(novelty: Array) -> Array:
    logs = np.log(novelty[novelty > 0] if novelty.any() else [1])
    deviations = 1 + stats.norm.isf(0.5 / (len(logs) + 1))  # one more than chance would reach
    limit = np.exp(np.median(logs) + deviations * stats.median_abs_deviation(logs, scale="normal"))
    rows = np.flatnonzero(novelty > max(limit, _LEAST_NOVELTY))
    return rows[np.argsort(-novelty[rows], kind="stable")]


class SingledOut(NamedTuple):
    samples: Samples
    scores: Mapping[str, Array]

    def sections(self) -> list[Section]:
        """Of each kind that the scores show, the rows, with the worst first."""
        names, scores, sections = self.samples.row_names, self.scores, []
        if "duplicate_of" in scores:
            copies = ((row, of) for row, of in enumerate(scores["duplicate_of"]) if of)
            entries = [Entry(names[row], f"of {of}", of) for row, of in copies]
            sections.append(Section("Duplicates, exact or near", entries))
        if "novelty" in scores:
            far = _outliers(novelty := scores["novelty"])
            entries = [Entry(names[row], f"novelty {novelty[row]:.1f}") for row in far]
            sections.append(Section("Outliers, far from their neighbours", entries))
        if "suspect" in scores:
            suspect = np.flatnonzero(scores["suspect"])
            worst = suspect[np.argsort(-scores["vote_share"][suspect], kind="stable")]
            entries = [Entry(names[row], f"voted {scores['vote'][row]}") for row in worst]
            sections.append(Section("Suspect labels, which most neighbours contradict", entries))
        return sections

    def report(self) -> None:
        word = self.samples.row_word
        for title, entries in self.sections():
            shown = [f"{word}{entry.name} ({entry.remark})" for entry in entries[:_MOST_LISTED]]
            more = ", ..." if len(entries) > len(shown) else ""
            log.info(f"{title}: {len(entries):,}{': ' if shown else ''}{listed(shown)}{more}.")
