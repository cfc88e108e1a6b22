"""The commands: each hands its flags to the package, and says what it wrote."""

from argparse import Namespace
from typing import Any

import ldfa
from ldfa._tool.cli.messages import say


def keywords(flags: Namespace, *left_out: str) -> dict[str, Any]:
    """The flags as the package's keyword arguments."""
    skipped = ("command", "input", *left_out)
    named = {name: value for name, value in vars(flags).items() if name not in skipped}
    return named | {"header": {"yes": True, "no": False}.get(flags.header)}


def _say_written(flags: Namespace) -> None:
    from ldfa._tool.writing.outputs import cluster_table_beside

    files = [getattr(flags, name, None) for name in ("output", "plot", "save", "review")]
    if getattr(flags, "clusters", False) or getattr(flags, "resolution", None):
        files.insert(1, cluster_table_beside(flags.output))
    say(f"Wrote {', '.join(map(str, filter(None, files)))}.")


def embed(flags: Namespace) -> None:
    ldfa.embed(flags.input, **keywords(flags), out_of_sample=flags.save is not None)
    _say_written(flags)


def transform(flags: Namespace) -> None:
    from ldfa._tool.writing.outputs import check_table_name

    check_table_name(flags.output)
    ldfa.Map.load(flags.model).transform(flags.input, **keywords(flags, "model"))
    _say_written(flags)


def plot(flags: Namespace) -> None:
    from ldfa._tool.reading import ReadOptions
    from ldfa._tool.writing.drawing import draw_written_map

    options = ReadOptions(**keywords(flags, "output", "images", "data", "color"))
    draw_written_map(flags.input, flags.output, options, flags.color, flags.images, flags.data)
    _say_written(flags)


def compare(flags: Namespace) -> None:
    from ldfa._tool.comparison import FILES, compare_methods

    methods = [name.strip() for name in flags.methods.split(",")] if flags.methods else None
    print(compare_methods(flags.input, **keywords(flags, "methods"), methods=methods))
    say(f"Wrote {', '.join(FILES)} in {flags.output}.")
