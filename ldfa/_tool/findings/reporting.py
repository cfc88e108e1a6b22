"""Naming the rows that their scores single out: copies, outliers and suspect labels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ldfa._tool.findings.clustering import MOST_LISTED
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import Samples
from ldfa._tool.writing.review import Entry, Section
from ldfa._types import Array


class SingledOut(NamedTuple):
    """A map's doubtful rows, for the command's report and for the review sheet."""

    samples: Samples
    scores: Mapping[str, Array]
    outlying: Array | None

    def sections(self) -> list[Section]:
        """A list of rows for each kind of doubt, with the worst first."""
        names, scores = self.samples.row_names, self.scores
        sections = []
        if "duplicate_of" in scores:
            here = set(names)  # A training row's image is not at hand.
            entries = [
                Entry(name, f"repeats {original}", original if original in here else "")
                for name, original in zip(names, scores["duplicate_of"], strict=True)
                if original
            ]
            sections.append(Section("Duplicates, exact or near", entries))
        if self.outlying is not None:
            novelty = scores["novelty"]
            far = np.flatnonzero(self.outlying)
            far = far[np.argsort(-novelty[far], kind="stable")]
            entries = [Entry(names[row], f"novelty {novelty[row]:.1f}") for row in far]
            sections.append(Section("Outliers, far from their neighbours", entries))
            blank = [Entry(name, "blank") for name in names[np.isnan(novelty)]]
            if blank:
                sections.append(Section("Blank rows", blank))
        if "suspect" in scores:
            votes = scores["vote"]
            suspect = np.flatnonzero(scores["suspect"])
            worst = suspect[np.argsort(-scores["vote_share"][suspect], kind="stable")]
            entries = [
                Entry(names[n], f"looks like class {votes[n]}", move_to=votes[n]) for n in worst
            ]
            sections.append(Section("Suspect labels, which most neighbours contradict", entries))
        return sections

    def report(self) -> None:
        word = self.samples.row_word
        for title, entries in self.sections():
            shown = [f"{word}{entry.name} ({entry.remark})" for entry in entries[:MOST_LISTED]]
            if len(entries) > len(shown):
                shown.append(f"and {len(entries) - len(shown):,} more")
            examples = f": {', '.join(shown)}" if shown else ""
            log.info(f"{title}: {len(entries):,}{examples}.")
