"""Fig. 14. It shows the photographs themselves, so it is for local use only."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from ldfa._io.files import PathLike
from ldfa._io.plotting import house_style, save_figure
from ldfa._suite.data.features import pooled_index
from ldfa._suite.plots.captions import add_heading
from ldfa._suite.sources import PhotoSource

_CLASSES, _EACH = 5, 7


def draw_sample_photos(
    source: PhotoSource, files: Sequence[Path], job: Mapping[str, Any], paths: Sequence[PathLike]
) -> None:
    """Draw a row of photographs for each of a few random classes."""
    index = pooled_index(source, files, job.get("pool"))
    rng = np.random.default_rng(0)
    rows = {
        label: rng.permutation([name for name in index if index[name] == label])[:_EACH]
        for label in rng.permutation(sorted(set(index.values())))[:_CLASSES]
    }
    photos = dict(source.read(files, {str(name) for names in rows.values() for name in names}))
    with house_style():
        figure = Figure(figsize=(1.2 * _EACH, 1.4 * len(rows) + 0.6))
        grid = figure.subplots(len(rows), squeeze=False)[:, 0]
        for axes, (label, names) in zip(grid, rows.items(), strict=True):
            opened = (Image.open(BytesIO(photos[name])).convert("RGB") for name in names)
            tiles = [
                ImageOps.expand(ImageOps.fit(image, (160, 160)), 3, "white") for image in opened
            ]
            axes.imshow(np.hstack([np.asarray(tile) for tile in tiles]))
            axes.set_title(label.replace("_", " "), loc="left")
            axes.set_axis_off()
        add_heading(figure, f"Fig. 14. Sample images, a class a row: {source.title}", job["note"])
        save_figure(figure, paths)
