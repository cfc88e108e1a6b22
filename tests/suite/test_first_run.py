"""A stranger's first plain `snakemake`: nothing on disk, poor mirrors, and no NABirds."""

import gzip
import hashlib
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image
from scipy.io import savemat

from ldfa._suite.planning.config import read_config

ROOT = Path(__file__).parents[2]
RNG = np.random.default_rng(0)
# The real loaders and file names, with the addresses and checksums of this test's server.
REDIRECTED = """
from dataclasses import replace
from ldfa._suite.data import transfer
from ldfa._suite.sources import digits, faces, photos

transfer.FIRST_WAIT = 0.01
MIRRORS, DIGESTS = {mirrors!r}, {digests!r}

def served(source):
    files = [choices[0] for choices in source.needs]
    return replace(source, needs=tuple(
        (replace(f, urls=[m + f.path for m in MIRRORS], digests=[DIGESTS[f.path]]),) for f in files
    ))

MNIST, USPS = map(served, (digits.MNIST, digits.USPS))
OLIVETTI, UMIST, FREY = map(served, (faces.OLIVETTI, faces.UMIST, faces.FREY))
STANFORD_DOGS, CALTECH_256 = map(served, (photos.STANFORD_DOGS, photos.CALTECH_256))
"""


def pixels(*shape):
    return RNG.integers(0, 255, shape, np.uint8)


def idx(array):
    return gzip.compress(
        bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()
    )


def matlab(**arrays):
    savemat(content := io.BytesIO(), arrays)
    return content.getvalue()


def photographs(pattern, kind, mode="w"):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode=mode) as archive:
        for number in range(32):
            Image.fromarray(pixels(24, 20)).save(image := io.BytesIO(), kind)
            member = tarfile.TarInfo(pattern.format(label=number % 4, number=number))
            member.size = image.tell()
            archive.addfile(member, io.BytesIO(image.getvalue()))
    return content.getvalue()


def upstream_files():
    files = {
        "usps/usps_all.mat": matlab(data=pixels(256, 8, 10)),
        "olivetti/olivettifaces.mat": matlab(faces=pixels(4096, 40)),
        "frey/frey_rawface.mat": matlab(ff=pixels(560, 40)),
        "umist/cropped.tar.gz": photographs("1{label}/face/{number}.pgm", "PPM", "w:gz"),
        "dogs/images.tar": photographs("Images/n{label}-Shih-Tzu/n_{number}.jpg", "JPEG"),
        "caltech256/256_ObjectCategories.tar": photographs(
            "256_ObjectCategories/00{label}.thing/00{label}_{number}.jpg", "JPEG"
        ),
    }
    for part in ("train", "t10k"):
        files[f"mnist/{part}-images-idx3-ubyte.gz"] = idx(pixels(20, 28, 28))
        files[f"mnist/{part}-labels-idx1-ubyte.gz"] = idx(np.arange(20, dtype=np.uint8) % 4)
    return files


def tiny_settings():
    """Every data set is used, by the targets that cover them all. The rest have nothing to do."""
    paper = read_config(ROOT / "config")
    draw = {"classes": 4, "per_class": 8, "train_per_class": 6}
    datasets = {
        name: draw | {"source": "served." + described["source"].partition(".")[2]}
        for name, described in paper["datasets"].items()
        if "classes" in described
    }
    datasets |= {"birds": draw, "frey": {"source": "served.FREY"}}
    datasets["caltech"]["hog_side"] = 32
    used = {"methods": ["PCA"], "additions": [], "metrics": ["purity"]}
    targets = {
        name: {"studies": {study: {"datasets": []} for study in target["studies"]}}
        for name, target in paper["targets"].items()
    }
    targets |= {
        name: {"studies": {"main": used}, "stated": False} for name in ("fig13", "fig15", "fig18")
    }
    return {"repeats": 1, "batch_by": "method", "datasets": datasets, "targets": targets}


@pytest.mark.slow
def test_plain_snakemake_downloads_everything_and_succeeds_without_nabirds(server, tmp_path):
    for name in ("ldfa", "workflow", "config", "profiles", "results/published"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(tiny_settings()))
    server.files = upstream_files()
    digests = {n: f"sha256:{hashlib.sha256(c).hexdigest()}" for n, c in server.files.items()}
    with socket.socket() as dead:  # bound, so that nothing else answers, but not listening
        dead.bind(("127.0.0.1", 0))
        ports = dead.getsockname()[1], server.server_port
        mirrors = [f"http://127.0.0.1:{port}/flaky/" for port in ports]
        source = REDIRECTED.format(mirrors=mirrors, digests=digests)
        (tmp_path / "ldfa/_suite/sources/served.py").write_text(source)
        run = subprocess.run(
            [sys.executable, "-m", "snakemake", "--configfile", "tiny.yaml"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    assert run.returncode == 0, run.stdout
    assert re.search(r"(?s)Leaving out birds.*dl\.allaboutbirds\.org.*Finished", run.stdout)
    assert "Against the published scores" in run.stdout
    for name, content in server.files.items():
        assert (tmp_path / "data" / name).read_bytes() == content
        assert [path for path, _ in server.requests].count(f"/flaky/{name}") == 3

    results = tmp_path / "results/paper"
    assert set(pd.read_csv(results / "fig15.csv")["source"]) == {"Stanford Dogs", "Caltech-256"}
    assert len(pd.read_csv(results / "table1.csv")) == 6
    report = (results / "report.html").read_text()
    assert re.findall(r'id="(C\d+)"', report) == [f"C{number}" for number in range(1, 20)]
    assert report.count('class="conclusion untested"') == report.count("Whether this is so") == 19
    assert "never saw its plots" in report
    assert "extras=True" in report
    record = json.loads((results / "run.json").read_text())
    assert record["finished"]
    assert 0 < record["core_seconds"] <= record["cores"] * record["wall_seconds"]
    assert report.count("data:image/png") == 4  # the choices, Figs 13 and 15, the Frey faces
    assert "Run in part. NABirds needs a file" in report
    assert "Not run. NABirds needs a file" in report
    purity = pd.read_csv(results / "fig13.csv")["value"].iloc[0]
    assert f"<td>{purity:.3f}</td>" in report
