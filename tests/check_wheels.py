"""Checks that every pin of a lock file has a wheel on each platform. `make check-wheels` runs it.

pip judges a marker by the machine that it runs on, whatever --platform says, so that is done here.
"""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement

OLDEST_GLIBC, OLDEST_MACOS = 28, 14  # glibc's is its minor version.
PYTHONS = ("3.11", "3.12", "3.13")
MACHINES = (("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "arm64"))
PLAIN_PYTHON = {"connection_pool"}  # It has no wheel, and nothing to compile.


def platform_tags(system, machine):
    """pip adds the tags of an older macOS itself, but not all those of an older glibc."""
    if system == "darwin":
        return [f"macosx_{OLDEST_MACOS}_0_{machine}"]
    numbered = [f"manylinux_2_{minor}_{machine}" for minor in range(OLDEST_GLIBC, 4, -1)]
    return [*numbered, f"manylinux2014_{machine}"]


def pins_for(lock, system, machine, python):
    environment = {
        "sys_platform": system,
        "platform_system": system.capitalize(),
        "platform_machine": machine,
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    pins = (Requirement(line) for line in lock.splitlines() if not line.startswith("#"))
    return [
        f"{pin.name}{pin.specifier}"
        for pin in pins
        if pin.name not in PLAIN_PYTHON and (not pin.marker or pin.marker.evaluate(environment))
    ]


def has_wheels(pins, tags, python):
    """It chooses files as `pip download` does, but fetches only their metadata."""
    with tempfile.TemporaryDirectory() as unused:
        command = [sys.executable, "-m", "pip", "install", "-qq", "--dry-run", "--no-deps"]
        command += ["--use-feature=fast-deps", "--only-binary=:all:", f"--target={unused}"]
        command += [f"--python-version={python}", *(f"--platform={tag}" for tag in tags)]
        return subprocess.run([*command, *pins]).returncode == 0


if __name__ == "__main__":
    lock, results = Path(sys.argv[1]).read_text(), []
    for (system, machine), python in product(MACHINES, PYTHONS):
        pins, tags = pins_for(lock, system, machine, python), platform_tags(system, machine)
        results.append(has_wheels(pins, tags, python))
        outcome = f"all {len(pins)} pins have a wheel" if results[-1] else "a pin has no wheel"
        print(f"{tags[0]}, Python {python}: {outcome}", flush=True)
    sys.exit(not all(results))
