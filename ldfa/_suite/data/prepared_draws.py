"""Filling the gaps in a draw and standardising it, as the everyday tool would.

Only a user's data set needs this, or one whose config asks for `standardize`. So the plan names
this function to those runs alone, and no other job imports it or depends on the tool.
"""

import json
from pathlib import Path

import numpy as np

from ldfa._suite.data.draws import Draw
from ldfa._tool.preparing.preparation import Choices, Preparation


def prepare(draw: Draw, standardize: bool, facts_file: str) -> Draw:
    """Fit the preparation on the training rows alone, and apply it to all."""
    n_indicators = json.loads(Path(facts_file).read_text()).get("n_indicators", 0)
    has_gaps = bool(np.isnan(draw.values).any())
    choices = Choices(standardize=standardize)
    preparation = Preparation.fit(draw.values[draw.train], choices, has_gaps, n_indicators)
    return draw._replace(values=preparation.apply(draw.values))
