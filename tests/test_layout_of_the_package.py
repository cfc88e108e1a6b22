"""Imports point one way, and the command stays a thin layer."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "ldfa"


def nodes(folder, kind):
    for file in folder.rglob("*.py"):
        found = (node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, kind))
        yield from ((file, node) for node in found)


@pytest.mark.parametrize("folder", ["", "_suite", "_io"])
def test_no_import_cycle_joins_a_folders_parts(folder):
    top, imports = PACKAGE / folder, defaultdict(set)
    prefix = ".".join(top.relative_to(PACKAGE.parent).parts) + "."
    for file, node in nodes(top, ast.ImportFrom):
        own = Path(file.relative_to(top).parts[0]).stem
        for name in (f"{node.module}.{alias.name}" for alias in node.names):
            if name.startswith(prefix):
                imports[own] |= {name.removeprefix(prefix).partition(".")[0]} - {own}
    assert len(list(TopologicalSorter(imports).static_order())) > 3  # it raises on a cycle


def test_the_command_touches_no_private_member():
    names = {node.attr for _, node in nodes(PACKAGE / "_tool/cli", ast.Attribute)}
    assert "embed" in names
    assert not {name for name in names if name.startswith("_") and not name.endswith("__")}
