"""The cache of compiled code, in a copy of the package with two small kernels added."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ldfa

KERNEL = "from ldfa._compute.kernels import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"

pytestmark = pytest.mark.slow


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(Path(ldfa.__file__).parent, tmp_path / "ldfa", ignore=ignored)
    (copy / "inner.py").write_text(KERNEL.format("", "inner", 1))
    (copy / "outer.py").write_text(
        KERNEL.format("from ldfa.inner import inner", "outer", "inner()")
    )
    return copy


def call(package, first=""):
    script = first + "from ldfa.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    unset = ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment["HOME"] = str(package / "home")
    command = [sys.executable, "-B", "-c", script]
    return subprocess.run(
        command, cwd=package.parent, env=environment, capture_output=True, text=True, check=True
    )


def test_editing_a_kernel_recompiles_its_callers_in_other_files(package):
    assert [call(package).stdout for _ in range(2)] == ["1 0\n", "1 1\n"]
    (package / "inner.py").write_text(KERNEL.format("", "inner", 2))
    assert call(package).stdout == "2 0\n"


def test_only_the_files_behind_kernels_make_the_cache_stale(package):
    call(package)
    (package / "listener.py").write_text("import numba\nfrom numba.core import event\n")
    assert call(package).stdout == "1 1\n"
    with (package / "_compute/simd.py").open("a") as file:
        file.write("# An edit.\n")
    assert call(package).stdout == "1 0\n"


def test_with_nowhere_to_write_it_compiles_and_warns_once(package):
    for name in ("__pycache__", "home"):  # a file where a folder should be stops even root
        (package / name).touch()
    run = call(package)
    assert run.stdout == "1 0\n"
    assert run.stderr.count("Set NUMBA_CACHE_DIR") == 1


def test_damaged_files_are_compiled_and_written_again(package):
    call(package)
    (index,), (code,) = (package.glob(f"*/{name}") for name in ("inner*.nbi", "outer*.nbc"))
    os.truncate(index, index.stat().st_size // 2)
    content = code.read_bytes()
    code.write_bytes(content[:1000] + bytes(500) + content[1500:])  # It still unpickles.
    assert [call(package).stdout for _ in range(2)] == ["1 0\n", "1 1\n"]


def test_a_full_cache_costs_a_warning_and_never_revives_older_code(package):
    call(package)
    (package / "inner.py").write_text(KERNEL.format("", "inner", 2))
    # There is room for the new index, which then points at the old code.
    run = call(package, "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (3000, 3000)); ")
    assert run.stdout == "2 0\n"
    assert run.stderr.count("Set NUMBA_CACHE_DIR") == 1
    assert call(package).stdout == "2 0\n"
