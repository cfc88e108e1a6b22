"""Running a method on a draw."""

from typing import Any

import numpy as np

from ldfa._suite.data.draws import Draw


def embed(model: Any, draw: Draw, fits_test_rows: bool = False, **options: Any) -> Draw:
    """Fit on the training rows alone, and place the others afterwards.

    With `fits_test_rows`, all are embedded together, though never with their labels.
    `options` go to the fit.
    """
    if fits_test_rows:
        together = model.fit_transform(draw.values, **options)
        return draw._replace(values=np.asarray(together, np.float32))
    fitted = np.asarray(model.fit_transform(draw.values[draw.train], **options))
    coordinates = np.empty((len(draw.values), fitted.shape[1]), np.float32)
    coordinates[draw.train] = fitted
    if not draw.train.all():
        coordinates[~draw.train] = model.transform(draw.values[~draw.train])
    return draw._replace(values=coordinates)
