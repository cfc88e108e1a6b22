"""Naming the rows that their scores single out: copies, outliers and suspect labels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ldfa._tool.findings.clustering import MOST_LISTED
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import Samples
from ldfa._tool.reading.samples import listed
from ldfa._tool.writing.review import Entry, Section
from ldfa._types import Array


class SingledOut(NamedTuple):
    samples: Samples
    scores: Mapping[str, Array]
    outlying: Array | None

    def sections(self) -> list[Section]:
        """Of each kind that the scores show, the rows, with the worst first."""
        names, scores, sections = self.samples.row_names, self.scores, []
        if "duplicate_of" in scores:
            copies = ((row, of) for row, of in enumerate(scores["duplicate_of"]) if of)
            here = set(names)  # A training row's image is not at hand.
            entries = [
                Entry(names[row], f"of {of}", of if of in here else "") for row, of in copies
            ]
            sections.append(Section("Duplicates, exact or near", entries))
        if self.outlying is not None:
            far, novelty = np.flatnonzero(self.outlying), scores["novelty"]
            far = far[np.argsort(-novelty[far], kind="stable")]
            entries = [Entry(names[row], f"novelty {novelty[row]:.1f}") for row in far]
            sections.append(Section("Outliers, far from their neighbours", entries))
            if len(blank := np.flatnonzero(np.isnan(novelty))):
                sections.append(
                    Section("Blank rows", [Entry(names[row], "blank") for row in blank])
                )
        if "suspect" in scores:
            suspect, votes = np.flatnonzero(scores["suspect"]), scores["vote"]
            worst = suspect[np.argsort(-scores["vote_share"][suspect], kind="stable")]
            entries = [Entry(names[n], f"voted {votes[n]}", move_to=votes[n]) for n in worst]
            sections.append(Section("Suspect labels, which most neighbours contradict", entries))
        return sections

    def report(self) -> None:
        word = self.samples.row_word
        for title, entries in self.sections():
            shown = [f"{word}{entry.name} ({entry.remark})" for entry in entries[:MOST_LISTED]]
            more = ", ..." if len(entries) > len(shown) else ""
            log.info(f"{title}: {len(entries):,}{': ' if shown else ''}{listed(shown)}{more}.")
