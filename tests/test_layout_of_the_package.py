"""The methods, the suite and the tool stay apart, and imports point one way."""

import ast
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "ldfa"


def nodes(file, kind):
    return [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, kind)]


def module_file(name):
    """The file, within the package, of the longest beginning of a dotted name that is a module."""
    stem = PACKAGE.parent.joinpath(*name.split("."))
    for file in stem.with_suffix(".py"), stem / "__init__.py":
        if file.is_file():
            return file.relative_to(PACKAGE).as_posix()
    return module_file(name.rpartition(".")[0])


@cache
def imports():
    """For each of the package's files, the others that it imports, even within a function."""
    found = {}
    for file in PACKAGE.rglob("*.py"):
        names = []
        for node in nodes(file, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names += [start + alias.name for alias in node.names]
        ours = (name for name in names if name.partition(".")[0] == "ldfa")
        found[file.relative_to(PACKAGE).as_posix()] = set(map(module_file, ours))
    return found


def importers_of(folder):
    """The files outside a folder that import from it."""
    return {
        file
        for file, imported in imports().items()
        if not file.startswith(folder) and any(name.startswith(folder) for name in imported)
    }


def test_only_the_comparison_uses_the_suite():
    assert importers_of("_suite/") == {"_tool/comparison.py"}


def test_only_the_public_names_and_a_users_data_reach_into_the_tool():
    for_users_data = {"_suite/sources/by_path.py", "_suite/data/prepared_draws.py"}
    assert importers_of("_tool/") == {"__init__.py", "__main__.py"} | for_users_data
    # Whatever imported one of these would depend on the tool too. The plan loads them by name.
    for file in for_users_data:
        assert not importers_of(file)
    assert all(file.startswith("_tool/cli/") for file in importers_of("__init__.py"))


@pytest.mark.parametrize("folder", ["", "_suite/", "_io/"])
def test_no_import_cycle_joins_a_folders_parts(folder):
    def part(file):
        return file.removeprefix(folder).partition("/")[0]

    parts = defaultdict(set)
    for file, imported in imports().items():
        # The tests above say how the three parts may use each other.
        if file.startswith(folder) and not file.startswith("_tool/"):
            within = {part(name) for name in imported if name.startswith(folder)}
            parts[part(file)] |= within - {part(file)}
    assert len(list(TopologicalSorter(parts).static_order())) > 3  # It raises on a cycle.


def test_no_import_cycle_joins_the_tools_files():
    tool = {file: imported for file, imported in imports().items() if file.startswith("_tool/")}
    order = list(TopologicalSorter(tool).static_order())  # It raises on a cycle.
    assert order.index("_tool/reading/table.py") < order.index("_tool/embedding.py")


def test_the_command_touches_no_private_member():
    files = (PACKAGE / "_tool/cli").rglob("*.py")
    attributes = (node for file in files for node in nodes(file, ast.Attribute))
    names = {node.attr for node in attributes if ast.unparse(node.value) != "self"}
    assert "embed" in names
    assert not {name for name in names if name.startswith("_") and not name.endswith("__")}
