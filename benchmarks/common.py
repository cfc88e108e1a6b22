"""Data, timing and printing for the benchmarks."""

import argparse
import platform
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from joblib import cpu_count

from ldfa._suite.data.downloads import obtain
from ldfa._suite.sources import PixelSource, find_source
from ldfa._types import Array

Result = TypeVar("Result")


def parse_options(description: str | None, parts: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    print(f"{platform.machine()}, {cpu_count()} cores, Python {platform.python_version()}")
    return options


def load_pixels(reference: str, data_dir: Path) -> tuple[Array, Array]:
    source = find_source(reference)
    assert isinstance(source, PixelSource)
    return source.load(obtain(source, data_dir))


def timed(action: Callable[..., Result], *arguments: Any) -> tuple[float, Result]:
    start = perf_counter()
    result = action(*arguments)
    return perf_counter() - start, result


def peak_gigabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, ru_maxrss starts at the parent's
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def in_fresh_process(action: Callable[..., Result], *arguments: Any) -> Result:
    """Run an action in a new process, so that the peak memory is that of the action alone."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(action, *arguments).result()


def stages(timings: dict[str, float]) -> str:
    return ", ".join(f"{name} {seconds:.2f} s" for name, seconds in timings.items())


def show_target(name: str, value: float, target: str, met: bool) -> None:
    print(f"  {name}: {value:.3g} (target {target}: {'met' if met else 'NOT met'})", flush=True)
