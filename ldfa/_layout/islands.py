"""Narrows the widest gaps of a layout, so that a far group leaves the others room."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from ldfa._layout import measures
from ldfa._types import Array

# Its unit is the points' spacing times the root of their number. Packed, they would span 0.56.
WIDEST_GAP = 0.8
_CELLS_A_GAP = 6
_MOST_CELLS, _MOST_MOVES = 1000, 60


def drawn_together(layout: Array) -> Array:
    """The layout with its islands moved inwards, each whole, until no gap is too wide.

    Two islands that come close enough move as one from then on, so none runs into another.
    """
    gap = WIDEST_GAP * measures.spacing(layout) * np.sqrt(len(layout))
    corners = np.floor(layout * (_CELLS_A_GAP / gap))
    keys = corners @ (np.ptp(corners) + 1.0) ** np.arange(layout.shape[1])
    _, first, cell_of = np.unique(keys, return_index=True, return_inverse=True)
    if not 1 < len(first) <= _MOST_CELLS:
        return layout
    cells = layout[first]  # One point stands for each square of a grid.
    for _ in range(_MOST_MOVES):
        lengths = cdist(cells, cells)
        count, islands = connected_components(lengths <= gap, directed=False)
        if count == 1:
            break
        sums = np.array([np.bincount(islands, axis) for axis in cells.T]).T
        centres = (sums / np.bincount(islands)[:, None] - cells.mean(axis=0))[islands]
        apart = islands[:, None] != islands
        room = (lengths[apart] - 0.9 * gap) / (cdist(centres, centres)[apart] + gap)
        cells = cells - min(1, room.min()) * centres
    return layout + (cells - layout[first])[cell_of]
