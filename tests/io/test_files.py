import errno
import stat
import subprocess
import sys

import pytest

from ldfa._io.files import atomic_path


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_overwriting_keeps_the_mode(tmp_path, mode):
    path = tmp_path / "out.csv"
    path.touch()
    path.chmod(mode)
    with atomic_path(path) as partial:
        assert partial.stat().st_mode & 0o077 & ~mode == 0
        partial.write_text("new")
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, "new")


def test_what_a_killed_writer_left_is_cleared_but_a_live_ones_is_not(tmp_path):
    script = "import os; from ldfa._io.files import *\nwith atomic_path('out.csv'): os._exit(0)"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert len(list(tmp_path.iterdir())) == 1
    with atomic_path(tmp_path / "out.csv") as first, atomic_path(tmp_path / "out.csv") as second:
        assert set(tmp_path.iterdir()) == {first, second}


def test_a_full_disk_names_the_file_that_was_being_written(tmp_path):
    def write_the_first_of_two():
        with atomic_path(tmp_path / "a") as a, atomic_path(tmp_path / "b"), atomic_path(a):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space") as caught:
        write_the_first_of_two()
    assert caught.value.filename == str(tmp_path / "a")
    assert list(tmp_path.iterdir()) == []
