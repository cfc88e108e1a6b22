import sys

import pytest

from ldfa._compute import memory


@pytest.mark.parametrize(
    ("membership", "folder", "limit", "used"),
    [
        ("0::/jobs/mine", "jobs", "memory.max", "anon"),
        ("4:memory:/jobs/mine", "memory/jobs", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_a_limit_on_a_parent_cgroup_counts(tmp_path, monkeypatch, membership, folder, limit, used):
    (tmp_path / folder / "mine").mkdir(parents=True)
    for level, allowed in (("", "3000"), ("mine", "max")):
        (tmp_path / folder / level / limit).write_text(allowed)
        (tmp_path / folder / level / "memory.stat").write_text(f"cache 900\n{used} 1000\n")
    (tmp_path / "cgroup").write_text(f"1:cpu:/other\n{membership}\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_MEMBERSHIPS", tmp_path / "cgroup")
    assert memory.available_memory() == 2000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_a_limit_on_the_address_space_counts(monkeypatch):
    process = memory.psutil.Process
    limit = process().memory_info().vms + 10**8
    monkeypatch.setattr(process, "rlimit", lambda *_: (limit, limit))
    assert memory.available_memory() == pytest.approx(1e8, rel=0.5)
