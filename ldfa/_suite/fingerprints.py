"""Fingerprints of the code behind a job, so that a change redoes what depends on it and no more.

Imports are followed through this package and a user's own files. An installed package counts by
its version, and by those of the packages that it requires.
"""

import ast
import hashlib
import json
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ldfa._suite.loading import file_of, load_object

_PACKAGE = Path(__file__).parents[1]
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
_DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef
_IMPORTING_CALLS = ("import_module", "require")
# No number depends on these, so upgrading one need not redo hours of work.
_COMPUTE_NOTHING = {
    "filelock", "fsspec", "huggingface-hub", "jinja2", "joblib", "packaging", "psutil",
    "requests", "setuptools", "tenacity", "threadpoolctl", "tqdm", "typing-extensions",
}  # fmt: skip


class Dependencies(NamedTuple):
    code: str  # a fingerprint of the source files
    packages: dict[str, str]  # their versions


def fingerprint(value: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _is_installed(spec: ModuleSpec) -> bool:
    places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
    return all(any(map(Path(place).is_relative_to, _INSTALLED)) for place in places)


def _package_file(module: str) -> Path:
    """The file of the longest beginning of this name that is one of this package's modules."""
    stem = _PACKAGE.parent.joinpath(*module.split("."))
    for file in stem.with_suffix(".py"), stem / "__init__.py":
        if file.is_file():
            return file
    return _package_file(module.rpartition(".")[0])


def _files_along(parts: list[str], spec: ModuleSpec | None) -> Iterator[Path]:
    """The files that importing a dotted name runs, from its first part's spec on."""
    while spec is not None:
        if spec.origin:
            yield Path(spec.origin)
        folders, parts = spec.submodule_search_locations, parts[1:]
        spec = PathFinder.find_spec(parts[0], list(folders)) if folders and parts else None


@cache
def _locate(name: str, folder: Path | None) -> set[Path | str]:
    """The source files, or the installed module, that a file in `folder` gets by this import."""
    parts = name.lstrip(".").split(".")
    if folder is not None and name.startswith("."):
        dots = len(name) - len(name.lstrip("."))
        home = [folder, *folder.parents][dots - 1]
        spec = PathFinder.find_spec(home.name, [str(home.parent)])
        return set(_files_along([home.name, *parts], spec))
    if parts[0] == _PACKAGE.name:
        return {_package_file(name)}
    if parts[0] in sys.stdlib_module_names or parts[0] == "__main__":
        return set()
    is_users_file = folder is not None and not folder.is_relative_to(_PACKAGE)
    beside = PathFinder.find_spec(parts[0], [str(folder)]) if is_users_file else None
    spec = beside if beside and beside.origin else find_spec(parts[0])
    if spec is None:
        return set()
    return {parts[0]} if _is_installed(spec) else set(_files_along(parts, spec))


def _imported_names(node: ast.AST) -> list[str]:
    """The dotted names that a statement imports, or that a call imports by a literal name."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        start = "." * node.level + (f"{node.module}." if node.module else "")
        return [start + alias.name for alias in node.names]
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))
        return [str(node.args[0].value)] if called in _IMPORTING_CALLS else []
    return []


@cache
def _read(path: Path) -> tuple[str, set[Path | str]]:
    """The file without comments, docstrings or layout, and what it imports."""
    if path.suffix != ".py":  # a compiled extension
        return hashlib.sha256(path.read_bytes()).hexdigest(), set()
    tree = ast.parse(path.read_bytes())
    imported = set()
    for node in ast.walk(tree):
        for name in _imported_names(node):
            imported |= _locate(name, path.parent)
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree), imported


@cache
def _release(name: str) -> tuple[str, list[str]]:
    """An installed distribution's version, and the names of those that it always requires."""
    try:
        found = metadata.metadata(name)
    except metadata.PackageNotFoundError:
        return "", []
    required = map(Requirement, found.get_all("Requires-Dist") or [])
    return found["Version"], [
        requirement.name
        for requirement in required
        if not requirement.marker or requirement.marker.evaluate({"extra": ""})
    ]


_distributions_by_module = cache(metadata.packages_distributions)


def _versions(modules: set[str]) -> dict[str, str]:
    """The versions of the packages behind these modules, and of all that those require."""
    waiting = {name for module in modules for name in _distributions_by_module().get(module, [])}
    versions: dict[str, str] = {}
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in versions and name not in _COMPUTE_NOTHING:
            versions[name], required = _release(name)
            waiting.update(required)
    return {name: version for name, version in sorted(versions.items()) if version}


@cache
def dependencies(*starts: str | Path) -> Dependencies:
    """The code and the packages that these modules and files import, directly or not."""
    waiting: set[Path | str] = set()
    for start in starts:
        found: set[Path | str] = {start} if isinstance(start, Path) else _locate(start, None)
        if isinstance(start, str) and not _exists(start, found):
            raise ValueError(f"There is no module {start!r} to take a fingerprint of.")
        waiting |= found
    sources = {}
    installed = set()
    while waiting:
        reached = waiting.pop()
        if isinstance(reached, str):
            installed.add(reached)
        elif reached not in sources:
            sources[reached], imported = _read(reached)
            waiting |= imported
    return Dependencies(fingerprint(sorted(sources.values())), _versions(installed))


def _exists(module: str, found: set[Path | str]) -> bool:
    """Whether `found` is the module itself, and not just a package that would hold it."""
    last = module.rpartition(".")[2]
    return any(
        isinstance(place, str) or last in (place.name.partition(".")[0], place.parent.name)
        for place in found
    )


def code_fingerprint(*starts: str | Path) -> str:
    return fingerprint(dependencies(*starts))


def homes_of(reference: str, kind: str) -> list[str | Path]:
    """Where an estimator or a metric is defined and, if that is a user's, where it is named."""
    module = sys.modules[load_object(reference, kind).__module__]
    if file := file_of(reference):
        return [file]
    named = reference.replace(":", ".").rpartition(".")[0]
    is_ours = named.partition(".")[0] == _PACKAGE.name
    return [module.__name__] if is_ours or named not in sys.modules else [module.__name__, named]
