"""The stand-ins' download, from a tiny repository of the real layout on a server on loopback."""

import hashlib
import io
import json
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ldfa._io.images import decode_colour
from ldfa._suite.data.checksums import current_checksums
from ldfa._suite.data.downloads import obtain, why_unobtainable
from ldfa._suite.data.features import write_features
from ldfa._suite.data.manifest import describe
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.sources import stand_ins

ROOT = Path(__file__).parents[2]
# The repository's folders sort in another order than the classes do.
FOLDERS = {"n1-Maltese_dog": "n1-Maltês", "n2-Shih-Tzu": "a/n2-Shi-Tzu"}


def saved(image, kind):
    image.save(content := io.BytesIO(), kind)
    return content.getvalue()


def packed(files, top="dogs-abc"):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.fixture(scope="module")
def forms():
    """The repository's files, in colours vivid enough to be clipped, and some of them in grey."""
    rng, theirs, ours = np.random.default_rng(0), {"README.md": b"Dogs"}, {}
    for label, folder in FOLDERS.items():
        for number in (7, 10, 11, 200):
            colours = Image.fromarray(255 * rng.integers(0, 2, (24, 20, 3), np.uint8))
            theirs[f"data/{folder}/n_{number}.jpg"] = content = saved(colours, "JPEG")
            image = Image.open(io.BytesIO(content))
            image.draft("YCbCr", image.size)
            if number != 11:
                ours[f"{label}/n_{number}.jpg"] = saved(image.getchannel("Y"), "PNG")
    return theirs, ours


@pytest.fixture
def dogs(forms, server, tmp_path):
    """The source, whose list was made from the two archives in the folder `first`."""
    (first := tmp_path / "first/stand-ins").mkdir(parents=True)
    paths = first / "dogs-abc.tar.gz", first / "ours.tar.gz"
    for path, files in zip(paths, forms, strict=True):
        path.write_bytes(packed(files))
    lists = {"ours.tar.gz": describe(*reversed(paths))}
    source = stand_ins.stand_in("Dogs", "", "ours.tar.gz", "someone/dogs", "abc", lists)
    ((archive, download),) = source.needs
    assert download.urls == ("https://codeload.github.com/someone/dogs/tar.gz/abc",)
    urls = (f"http://127.0.0.1:{server.server_port}/good/dogs",)
    return replace(source, needs=((archive, replace(download, urls=urls)),))


def features(source, data_dir, kind):
    outputs = [data_dir / name for name in ("values.npy", "labels.npy", "facts.json")]
    write_features(source, obtain(source, data_dir), {"features": kind, "hog_side": 16}, *outputs)
    return [output.read_bytes() for output in outputs]


def checksums(source, data_dir):
    return current_checksums(source, data_dir, str(data_dir / "receipt.json"))


def test_a_download_packed_anew_gives_the_archives_features_and_checksum(
    forms, dogs, server, tmp_path
):
    server.files["dogs"] = packed(dict(reversed(forms[0].items())) | {"new": b"1"}, top="other")
    first, fresh = tmp_path / "first", tmp_path / "fresh"
    for kind in ("lbp", "hog"):
        assert features(dogs, fresh, kind) == features(dogs, first, kind)
    assert len(server.requests) == 1
    digest = hashlib.sha256((first / "stand-ins/ours.tar.gz").read_bytes()).hexdigest()
    assert checksums(dogs, fresh) == checksums(dogs, first) == {"ours.tar.gz": f"sha256:{digest}"}
    # This is what a pretrained network is given, and in this order.
    paths = obtain(dogs, fresh)
    given = list(dogs.read(paths, set(dogs.index(paths))))
    assert [name for name, _ in given] == sorted(forms[1])
    for name, content in given:
        expected = Image.open(io.BytesIO(forms[1][name])).convert("RGB")
        np.testing.assert_array_equal(decode_colour(content, name), expected)


@pytest.mark.parametrize("fault", ["lacking", "swapped"])
def test_other_photographs_are_refused_and_never_pass_for_the_published_ones(
    forms, dogs, server, tmp_path, fault
):
    files, fresh = dict(forms[0]), tmp_path / "fresh"
    del files["data/n1-Maltês/n_7.jpg"]
    if fault == "swapped":
        files["data/n1-Maltês/n_7.jpg"] = files["data/n1-Maltês/n_11.jpg"]
    server.files["dogs"] = packed(files)
    with pytest.raises(FileNotFoundError, match="wrong checksum"):
        obtain(dogs, fresh)
    (by_hand := fresh / "stand-ins/dogs-abc.tar.gz").write_bytes(packed(files))
    assert obtain(dogs, fresh, verify=False) == [by_hand]
    assert list(checksums(dogs, fresh)) == [by_hand.name]
    with pytest.raises(ValueError, match=r"name and pixels of .*n_7\.jpg"):
        describe(tmp_path / "first/stand-ins/ours.tar.gz", by_hand)


def test_the_advice_names_the_place_for_the_download_alone(tmp_path):
    (folder := tmp_path / "read-only").mkdir(mode=0o555)
    advice = why_unobtainable(stand_ins.CUB, folder)
    assert "codeload.github.com/serizba/vision" in advice
    assert f"Put it at {folder}/stand-ins/vision-" in advice


def test_a_stranger_reuses_the_published_scores_but_not_for_other_photographs(tmp_path):
    def reused():
        changes = {"reuse": "published", "data_dir": str(tmp_path)}
        plan = Plan(read_config(ROOT / "config", "stand-ins") | changes, ["fig15"], ROOT)
        return {cell.dataset for cell in plan.cells["fig15"] if plan.reused(cell, 0)}

    assert reused() == {"birds", "dogs", "caltech"}
    (tmp_path / "stand-ins").mkdir()
    for file in stand_ins.CUB.needs[0][0], stand_ins.CROPPED_DOGS.needs[0][1]:
        (tmp_path / file.path).write_bytes(packed({"a/1.jpg": b"another photograph"}))
    assert reused() == {"caltech"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["CUB", "CROPPED_DOGS", "CALTECH_101"])
def test_the_list_has_the_names_classes_and_checksum_of_the_real_archive(data_dir, name):
    source = getattr(stand_ins, name)
    archive, download = (data_dir / file.path for file in source.needs[0])
    if not archive.exists():
        pytest.skip("no stand-ins in this data folder")
    held = {name.partition("/")[2]: label for name, label in source.index([archive]).items()}
    assert source.index([download]) == held
    listed = json.loads(stand_ins.MANIFEST.read_bytes())[archive.name]
    assert listed["checksum"] == f"sha256:{hashlib.sha256(archive.read_bytes()).hexdigest()}"
