"""Downloads, from a server on loopback."""

import gzip
import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from zlib import crc32

import pytest

from ldfa._suite.data import transfer
from ldfa._suite.data.downloads import obtain, why_unobtainable
from ldfa._suite.sources import File, Source
from ldfa._suite.sources.photos import NABIRDS

CONTENT = b"real data " * 100_000
DIGEST = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def no_waiting(server, monkeypatch):
    server.files["data"] = CONTENT
    monkeypatch.setattr(transfer, "FIRST_WAIT", 0)


def file_at(server, *paths, name="toy/data.bin", kind="sha256"):
    urls = tuple(f"http://127.0.0.1:{server.server_port}/{path}/data" for path in paths)
    return File(name, urls, (f"{kind}:{DIGEST}",))


def toy(*choices):
    return Source(name="Toy", needs=(choices,))


def test_bad_mirrors_are_passed_over(server, tmp_path):
    (path,) = obtain(toy(file_at(server, "short", "html", "gone", "good")), tmp_path)
    assert path.read_bytes() == CONTENT
    tried = [path.split("/")[1] for path, _ in server.requests]
    assert list(dict.fromkeys(tried)) == ["short", "html", "gone", "good"]
    assert transfer.TRIES <= tried.count("short") <= transfer.TRIES + 1
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("behaviour", ["flaky", "forgetful"])
def test_a_cut_download_is_carried_on_or_begun_again_as_the_server_allows(
    server, tmp_path, behaviour
):
    (path,) = obtain(toy(file_at(server, behaviour)), tmp_path)
    assert path.read_bytes() == CONTENT
    assert server.requests[-1][1] > len(CONTENT) / 3


def test_sets_that_need_one_file_at_once_fetch_it_once(server, tmp_path):
    source = toy(file_at(server, "dropping"))
    with ThreadPoolExecutor(3) as jobs:
        found = list(jobs.map(lambda _: obtain(source, tmp_path)[0].read_bytes(), range(3)))
    assert found == [CONTENT] * 3
    assert len(server.requests) == len(set(server.requests))


def test_the_waits_between_tries_grow(server, tmp_path, monkeypatch):
    monkeypatch.setattr(transfer, "FIRST_WAIT", 1)
    monkeypatch.setattr("time.sleep", (waits := []).append)
    obtain(toy(file_at(server, "busy", "good")), tmp_path)
    assert waits == [1, 2, 4, 8]


def test_when_all_fail_nothing_counts_as_data_and_the_message_says_where_to_put_it(
    server, tmp_path
):
    with pytest.raises(FileNotFoundError, match=f"Put it at {tmp_path}/toy/data.bin"):
        obtain(toy(file_at(server, "short", "html")), tmp_path)
    assert {path.suffix for path in (tmp_path / "toy").iterdir()} - {".lock"} == {".part"}


def test_content_is_checked_whatever_its_compression(server, tmp_path):
    (path,) = obtain(toy(file_at(server, "html", "gz", kind="gunzipped")), tmp_path)
    assert gzip.decompress(path.read_bytes()) == CONTENT


def test_another_form_of_the_data_is_tried_last_and_aloud(server, tmp_path, capfd):
    other = replace(file_at(server, "good", name="toy/other.bin"), caveat="It differs.")
    assert obtain(toy(file_at(server, "gone"), other), tmp_path) == [tmp_path / "toy/other.bin"]
    assert "Warning: Toy is read from toy/other.bin. It differs." in capfd.readouterr().err


def test_a_file_supplied_by_hand_is_checked_and_never_changed(server, tmp_path):
    source, path = toy(file_at(server, "good", name="data.bin")), tmp_path / "data.bin"
    path.write_bytes(CONTENT)
    assert obtain(source, tmp_path) == [path]
    path.write_bytes(b"mine")
    with pytest.raises(ValueError, match="wrong checksum"):
        obtain(source, tmp_path)
    assert obtain(source, tmp_path, verify=False) == [path]
    assert path.read_bytes() == b"mine"
    assert server.requests == []


def test_a_read_only_folder_is_only_read(server, tmp_path):
    (folder := tmp_path / "shared").mkdir(mode=0o555)
    with pytest.raises(FileNotFoundError, match="Put it at"):
        obtain(toy(file_at(server, "good")), folder)
    assert server.requests == []


def test_nabirds_says_where_to_get_it_and_where_to_put_it(tmp_path):
    message = why_unobtainable(NABIRDS, tmp_path)
    assert "dl.allaboutbirds.org" in message
    assert str(tmp_path / "nabirds/nabirds.tar.gz") in message


def test_each_try_that_gets_further_renews_the_tries(server, tmp_path):
    (path,) = obtain(toy(file_at(server, "dropping")), tmp_path)
    assert path.read_bytes() == CONTENT
    assert len(server.requests) > transfer.TRIES


def test_a_server_may_name_the_date_at_which_to_try_again(server, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", (waits := []).append)
    obtain(toy(file_at(server, "later", "good")), tmp_path)
    assert 55 < waits[0] <= 60


def test_an_error_page_left_by_an_earlier_run_is_thrown_away(server, tmp_path):
    file = file_at(server, "good", name="data.bin")
    (tmp_path / f"data.bin.{crc32(file.urls[0].encode()):08x}.part").write_text("<html>")
    assert obtain(toy(file), tmp_path)[0].read_bytes() == CONTENT


def test_a_gzipped_file_that_is_served_as_encoded_stays_gzipped(server, tmp_path):
    (path,) = obtain(toy(file_at(server, "encoded", kind="gunzipped")), tmp_path)
    assert gzip.decompress(path.read_bytes()) == CONTENT
