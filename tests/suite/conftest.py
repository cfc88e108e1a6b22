import gzip
import os
import shutil
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Mirror(BaseHTTPRequestHandler):
    """Serves `server.files` at /BEHAVIOUR/name. "flaky" is busy, then cut off, then well."""

    def do_GET(self):
        behaviour, _, name = self.path[1:].partition("/")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append((self.path, start))
        tries = sum(path == self.path for path, _ in self.server.requests)
        if behaviour == "flaky":
            behaviour = {1: "busy", 2: "short"}.get(tries, "good")
        body = self.server.files[name]
        body = gzip.compress(body) if behaviour in ("gz", "encoded") else body
        body = b"<html>Moved</html>" if behaviour == "html" else body
        start = 0 if behaviour in ("html", "forgetful") else start
        self.send_response(
            {"gone": 404, "busy": 429, "later": 503}.get(behaviour, 206 if start else 200)
        )
        if behaviour == "later":
            self.send_header("Retry-After", formatdate(time.time() + 60, usegmt=True))
        if behaviour == "encoded":
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        cut = behaviour == "short" or (behaviour == "forgetful" and tries == 1)
        end = start + len(body) // 8 if behaviour == "dropping" else None
        self.wfile.write(body[start : len(body) // 2 if cut else end])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as running:
        running.requests, running.files = [], {}
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture(scope="session")
def copy_of_the_project(tmp_path_factory):
    def copy():
        folder = tmp_path_factory.mktemp("project") / "My Papers"
        for name in ("ldfa", "workflow", "config", "profiles"):
            shutil.copytree(ROOT / name, folder / name)
        for name in ("Snakefile", "environment.yml"):
            shutil.copy(ROOT / name, folder)
        return folder

    return copy


class Snakemake:
    """Runs the workflow in a copy of the project, on the quick config and its `tiny.yaml`."""

    def command(self, *arguments):
        configs = ["--configfile", "config/quick.yaml", "tiny.yaml"]
        return [sys.executable, "-m", "snakemake", *configs, "--cores", "2", *arguments]

    def environment(self, folder):
        return os.environ | {"PYTHONPATH": str(folder)}

    def __call__(self, folder, *arguments, succeeds=True):
        command, environment = self.command(*arguments), self.environment(folder)
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert (run.returncode == 0) == succeeds, run.stdout + run.stderr
        return run.stdout + run.stderr


@pytest.fixture(scope="session")
def snakemake():
    return Snakemake()
