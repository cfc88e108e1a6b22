"""Refusing work that would not fit in memory, before it starts."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIPS = Path("/proc/self/cgroup")
# For cgroup versions 2 and 1: the controller, and the names of the limit and of what is in use.
_CGROUP_LAYOUTS = {
    "": ("memory.max", "anon"),
    "memory": ("memory.limit_in_bytes", "total_rss"),
}


def _room_in_cgroups() -> Iterator[int]:
    """What a container or a cluster's scheduler still allows, at each level that sets a limit."""
    if not _MEMBERSHIPS.exists():
        return
    for line in _MEMBERSHIPS.read_text().splitlines():
        _, controller, path = line.split(":", 2)
        if controller not in _CGROUP_LAYOUTS:
            continue
        limit, used = _CGROUP_LAYOUTS[controller]
        cgroup = Path(path.lstrip("/"))
        for level in (cgroup, *cgroup.parents):
            folder = _CGROUPS / controller / level
            with suppress(OSError, ValueError, KeyError):  # no such level, or a limit of "max"
                usage = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield int((folder / limit).read_text()) - int(usage[used])


def _room_in_address_space() -> Iterator[int]:
    """What `ulimit -v` still allows, on the systems that enforce it."""
    process = psutil.Process()
    if hasattr(process, "rlimit"):
        limit = process.rlimit(psutil.RLIMIT_AS)[0]
        if limit != psutil.RLIM_INFINITY:
            yield limit - process.memory_info().vms


def available_memory() -> int:
    return min([psutil.virtual_memory().available, *_room_in_cgroups(), *_room_in_address_space()])


def memory_error(n_bytes: int, what: str, ways_out: str) -> MemoryError:
    return MemoryError(
        f"{what} would take {n_bytes / 1e9:,.1f} GB, more than the memory available. {ways_out}"
    )


def check_memory(n_bytes: int, what: str, ways_out: str) -> None:
    if n_bytes > available_memory():
        raise memory_error(n_bytes, what, ways_out)
