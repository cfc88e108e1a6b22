"""A fit leaves the process as it found it."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ldfa import FastLDFA, embed
from ldfa._compute.threads import library_threads, thread_count
from ldfa._neighbours import index


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_calls_that_overlap_restore_the_callers_limits():
    entered, may_leave = Event(), Event()

    def leaves_last():
        with library_threads(1):
            entered.set()
            may_leave.wait()

    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        before = blas_threads()
        with library_threads(1):
            pool.submit(leaves_last)
            entered.wait()
        may_leave.set()
        pool.shutdown()
        assert blas_threads() == before


def test_the_callers_limits_are_never_raised(monkeypatch):
    with threadpool_limits(1), library_threads(8):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert (thread_count(-1), thread_count(3)) == (1, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_places_rows_as_its_parent_does(digits, monkeypatch):
    monkeypatch.setattr(index, "EXACT_SEARCH_LIMIT", 100)
    model = FastLDFA(n_jobs=2, random_state=0).fit(digits[0][:300])
    expected = model.transform(digits[0][300:])
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_array_equal(model.transform(digits[0][300:]), expected)
    )
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


@pytest.mark.parametrize("is_terminal", [True, False])
@pytest.mark.parametrize("quiet", [True, False])
def test_progress_goes_to_a_terminal_and_never_to_a_log(
    digits, is_terminal, quiet, capsys, monkeypatch
):
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    monkeypatch.setattr("ldfa._compute.threads._SECONDS_UNSHOWN", 0)
    embed(digits[0][:100], quiet=quiet).transform(digits[0][100:110], quiet=quiet)
    shown = capsys.readouterr().err
    if is_terminal and not quiet:
        for stage in "Finding neighbours", "Laying out", "Judging the map", "Placing rows":
            assert stage in shown
    else:
        assert shown == ""
