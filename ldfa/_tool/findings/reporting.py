"""Naming the rows that their scores single out: copies, outliers and suspect labels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ldfa._tool.findings.clustering import MOST_LISTED
from ldfa._tool.findings.outliers import OUTLYING
from ldfa._tool.preparing.options import log
from ldfa._tool.reading import Samples
from ldfa._tool.writing.review import Entry, Section
from ldfa._types import Array


class SingledOut(NamedTuple):
    """A map's doubtful rows, for the command's report and for the review sheet."""

    samples: Samples
    scores: Mapping[str, Array]
    remoteness: Array | None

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
        if self.remoteness is not None:
            novelty, alone = scores["novelty"], np.isinf(self.remoteness)
            far = np.flatnonzero((self.remoteness > OUTLYING) & ~alone)
            far = far[np.argsort(-novelty[far], kind="stable")]
            entries = [Entry(names[row], f"novelty {novelty[row]:.1f}") for row in far]
            sections.append(Section("Outliers, over twice as far out as is usual", entries))
            entries = [Entry(name, "alone") for name in names[alone]]
            entries += [Entry(name, "blank") for name in names[np.isnan(novelty)]]
            if entries:
                sections.append(Section("Rows with no true neighbour", entries))
        if "suspect" in scores:
            votes, shares = scores["vote"], scores["vote_share"]
            suspect = np.flatnonzero(scores["suspect"])
            entries = [
                Entry(names[row], f"{shares[row]:.0%} vote {votes[row]}", move_to=votes[row])
                for row in suspect[np.argsort(-shares[suspect], kind="stable")]
            ]
            sections.append(Section("Outvoted labels, marked as suspect", entries))
        return sections

    def report(self) -> None:
        word = self.samples.row_word
        for title, entries in self.sections():
            shown = [f"{word}{entry.name} ({entry.remark})" for entry in entries[:MOST_LISTED]]
            if len(entries) > len(shown):
                shown.append(f"and {len(entries) - len(shown):,} more")
            examples = f": {', '.join(shown)}" if shown else ""
            log.info(f"{title}: {len(entries):,}{examples}.")
