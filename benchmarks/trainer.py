"""LDFA's speed against plain autograd, its memory, and its growth with the samples."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import common
from ldfa import LDFA
from ldfa._neighbours.index import self_and_nearest
from ldfa._networks.autoencoders import Recipe
from ldfa._networks.stack import into_unit_cube
from ldfa._types import Array

MNIST_LAYERS = {"hidden_layers": (300, 200, 150)}


def _samples(reference: str, count: int, data_dir: Path) -> Array:
    images = common.load_pixels(reference, data_dir)[0]
    rows = np.random.default_rng(1000).permutation(len(images))[:count]
    return images[rows].reshape(len(rows), -1).astype(np.float32) / 255


def _fit(values: Array, settings: dict[str, Any]) -> tuple[float, LDFA, float]:
    # Neighbourhoods of one size, so that autograd can train them in batches.
    model = LDFA(neighborhoods="nearest", out_of_sample=False, random_state=0, **settings)
    model.fit(values[: max(model.n_neighbors, model.n_components) + 2])  # loads the kernels
    return *common.timed(model.fit, values), common.peak_gigabytes()


def _matrix_product_gigaflops() -> float:
    square = np.ones((3000, 3000), np.float32)
    return 2 * 3000**3 / min(common.timed(np.matmul, square, square)[0] for _ in range(5)) / 1e9


def _against_autograd(
    values: Array, settings: dict[str, Any], in_full: bool
) -> tuple[float, float]:
    """The speed-up and peak memory. Unless `in_full`, autograd's time is scaled from a trial."""
    from benchmarks.autograd import versions

    seconds, model, peak = common.in_fresh_process(_fit, values, settings)
    widths = (values.shape[1], *model.hidden_layers, model.n_components)
    n_points = model.n_neighbors + 1
    weights = sum(a * b for a, b in pairwise(widths))
    print(f"\n{'-'.join(map(str, widths))}: {len(values):,} networks on {n_points} points")
    print(f"  fit {seconds:.2f} s, peak {peak:.2f} GB: {common.stages(model.timings_)}")
    n_steps = model._open_choices().n_steps
    operations = 10 * n_points * weights * 2 * n_steps * len(values)
    print(f"  {operations / model.timings_['networks'] / 1e9:.0f} GFLOP/s, at five products a step")

    inputs = into_unit_cube(values - 0.5)
    indices = self_and_nearest(values, n_points - 1).indices
    recipe = Recipe(widths, n_steps, model.learning_rate, model.contraction_, 1.0, 0)
    trial = indices[:32]
    candidates = versions([2, 8, 32])
    times = {n: run(inputs, trial, recipe) * len(values) / 32 for n, run in candidates.items()}
    print(f"  autograd, scaled from 32 networks: {common.stages(times)}")
    best = min(times, key=lambda name: times[name])
    if in_full:
        times[best] = candidates[best](inputs, indices, recipe)
        print(f"  autograd {best}, all networks: {times[best]:.1f} s")
    print(f"  speed-up: {times[best] / seconds:.1f}", flush=True)
    return times[best] / seconds, peak


def speed(data_dir: Path) -> None:
    print(f"Large float32 matrix product: {_matrix_product_gigaflops():.0f} GFLOP/s")
    digits = _samples("digits.MNIST", 1000, data_dir)
    speed_up, peak = _against_autograd(digits, MNIST_LAYERS, in_full=True)
    common.show_target("speed-up", speed_up, "at least 5, goal 8", speed_up >= 5)
    common.show_target("peak GB", peak, "under 1.5", peak < 1.5)
    _against_autograd(_samples("faces.UMIST", 360, data_dir), {}, in_full=False)
    _against_autograd(digits[:700], {"n_components": 64, "hidden_layers": (512, 256, 128)}, False)
    # The 59 liveliest pixels have the shape of an LBP histogram, and need no photo set.
    narrow = digits[:, np.argsort(digits.var(axis=0))[-59:]]
    _against_autograd(narrow, {"n_neighbors": 300, "hidden_layers": (30, 10)}, in_full=False)


def _show_fit(title: str, count: int, settings: dict[str, Any], data_dir: Path) -> float:
    values = _samples("digits.MNIST", count, data_dir)
    seconds, model, peak = common.in_fresh_process(_fit, values, settings)
    print(f"\n{title}, {count:,} digits: {seconds:.1f} s, peak {peak:.2f} GB")
    print(f"  {common.stages(model.timings_)}", flush=True)
    return seconds


def scaling(data_dir: Path) -> None:
    small, large = (
        _show_fit("784-300-200-150-2", n, MNIST_LAYERS, data_dir) for n in (1000, 10000)
    )
    common.show_target("ten times the samples", large / small, "at most 13", large / small <= 13)
    _show_fit("784-64", 12850, {"n_components": 64}, data_dir)


if __name__ == "__main__":
    parts = {"speed": speed, "scaling": scaling}
    options = common.parse_options(__doc__, list(parts))
    for part in options.only:
        parts[part](options.data_dir)
