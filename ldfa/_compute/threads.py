"""Threads over chunks of work. Chunks never depend on the thread count, so nor do results."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController
from tqdm.auto import tqdm

Item = TypeVar("Item")

_STAGE: ContextVar[str | None] = ContextVar("stage", default=None)
_SECONDS_UNSHOWN = 0.5  # A stage has many short steps, whose bars would only flicker.


def chunks(n_items: int, size: int) -> list[slice]:
    size = max(1, size)
    return [slice(start, min(start + size, n_items)) for start in range(0, n_items, size)]


def thread_count(n_jobs: int | None) -> int:
    """What `n_jobs` stands for. "All cores" means no more than OMP_NUM_THREADS allows."""
    count = effective_n_jobs(n_jobs)
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    if n_jobs is not None and n_jobs < 0 and allowed.isdecimal():
        return max(1, min(count, int(allowed)))
    return count


@cache
def _pools(per_thread: bool) -> list[Any]:
    """The loaded libraries that keep a limit for each thread, or those with one for the process."""

    def is_per_thread(pool: Any) -> bool:
        layer = getattr(pool, "threading_layer", "openmp")
        return layer == "openmp" or pool.internal_api == "mkl"

    # Finding them takes milliseconds, too long to repeat for every stage.
    return [p for p in ThreadpoolController().lib_controllers if is_per_thread(p) == per_thread]


class _BlasLimits:
    """BLAS has one limit for the whole process, so calls that overlap must share it."""

    def __init__(self) -> None:
        self.renew_lock()
        self._requests: list[int] = []
        self._limits_before: list[int] = []

    def renew_lock(self) -> None:
        self._lock = threading.Lock()

    @contextmanager
    def at_most(self, count: int) -> Iterator[None]:
        with self._lock:
            if not self._requests:
                self._limits_before = [pool.num_threads for pool in _pools(per_thread=False)]
            self._requests.append(count)
            self._apply()
        try:
            yield
        finally:
            with self._lock:
                self._requests.remove(count)
                self._apply()

    def _apply(self) -> None:
        for pool, before in zip(_pools(per_thread=False), self._limits_before, strict=True):
            # threadpoolctl 3.8 heeds only the first thread to set a limit, not the last to leave.
            set_limit = getattr(pool, "_real_set_num_threads", pool.set_num_threads)
            set_limit(min([before, *self._requests]))


_BLAS = _BlasLimits()
if hasattr(os, "register_at_fork"):  # another thread may hold the lock when a process forks
    os.register_at_fork(after_in_child=_BLAS.renew_lock)


@contextmanager
def library_threads(n_jobs: int | None) -> Iterator[None]:
    """Hold BLAS and OpenMP to `n_jobs` threads, or to the caller's own limit if that is lower."""
    count = thread_count(n_jobs)
    with ExitStack() as restoring:
        for pool in _pools(per_thread=True):
            restoring.callback(pool.set_num_threads, pool.num_threads)
            pool.set_num_threads(min(pool.num_threads, count))
        restoring.enter_context(_BLAS.at_most(count))
        yield


def progress_bar(total: int | None, title: str | None, delay: float = 0) -> Any:
    """A bar on standard error. It is silent if it has no title, or if that is not a terminal."""
    silent = True if title is None else None  # None lets tqdm ask whether it is.
    return tqdm(total=total, desc=title, disable=silent, leave=False, delay=delay)


@contextmanager
def showing_progress(title: str, verbose: bool) -> Iterator[None]:
    """If `verbose`, any long `for_each` within shows a bar with this title."""
    token = _STAGE.set(title if verbose else None)
    try:
        yield
    finally:
        _STAGE.reset(token)


def for_each(
    work: Callable[[Item], None],
    items: Sequence[Item],
    n_jobs: int | None,
    progress: str | None = None,
) -> None:
    """Call `work` on every item from a pool of threads, with a bar titled `progress`."""
    delay = 0 if progress else _SECONDS_UNSHOWN
    with (
        library_threads(1),
        ThreadPoolExecutor(thread_count(n_jobs)) as pool,
        progress_bar(len(items), progress or _STAGE.get(), delay) as bar,
    ):
        for _ in pool.map(work, items):
            bar.update()


def for_each_chunk(
    work: Callable[[slice], None], n_items: int, chunk_size: int, n_jobs: int | None
) -> None:
    for_each(work, chunks(n_items, chunk_size), n_jobs)
