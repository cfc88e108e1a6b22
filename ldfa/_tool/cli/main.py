"""Arguments and error reporting. Nothing heavy is imported until a command runs."""

import argparse
import signal
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ldfa import __version__
from ldfa._tool.cli import commands
from ldfa._tool.cli.messages import plain_messages, say

_INPUT_HELP = (
    "a table (CSV, TSV, workbook, Parquet), .h5ad, a 10x folder or .h5, .npy, .npz, .mat, "
    "or a folder of images or of .txt files"
)
_PLOT_HELP = "draw the first two dimensions: .png, .pdf, .svg, or .html to search and select"
_COLOUR_HELP = "colour the plot by a column, score or gene (repeatable, for panels)"
_HOVER_HELP = "another column for an HTML map to hold, or all (repeatable)"
_REPEATABLE: dict[str, Any] = {"metavar": "COLUMN", "action": "append", "default": []}


class _Once(argparse.Action):
    """Keeps a flag's value. A second one is refused, since argparse would drop the first."""

    given: Any = None

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: Any = None) -> None:
        if self.given not in (None, value):
            parser.error(f"{self.option_strings[0]} takes one value, and was given two")
        setattr(namespace, self.dest, value)
        self.given = value


class _EitherWay(_Once, argparse.BooleanOptionalAction):
    """With neither of its two flags, the data or the model decides."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: Any = None) -> None:
        super().__call__(parser, namespace, not flag.startswith("--no-"))


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        say(f"ldfa: error: {message} (see {self.prog} --help)")
        raise SystemExit(2)


def _whole_number(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {least} to {most}"
            )
        return int(text)

    return parse


def _add_reading(command: argparse.ArgumentParser) -> Callable[..., Any]:
    command.add_argument("-q", "--quiet", action="store_true", help="no progress bars")
    add = command.add_argument_group("reading the input").add_argument
    add("--label", metavar="COLUMN", help="the column or array of classes; never a feature")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, where a table is unclear")
    add("--header", choices=["yes", "no"], help="whether a table has column names, where unclear")
    add("--encoding", help="a table's text encoding (default: UTF-8, or else Windows-1252)")
    add("--sheet", metavar="NAME", help="which sheet of a workbook (default: the first)")
    add("--array", metavar="NAME", help="which array of a .npz, .mat or .h5ad file to read")
    return add


def _add_input(command: argparse.ArgumentParser, fitting: bool) -> None:
    command.add_argument("input", metavar="INPUT", type=Path, help=_INPUT_HELP)
    add = _add_reading(command)
    add("--id", **_REPEATABLE, help="copy this column to the output, and don't use it (repeatable)")
    add("--transpose", action=_EitherWay, help="the samples are columns, or an array's last axis")
    add("--keep-summaries", action="store_true", help="rows that look like totals are samples")
    add(
        "--fill-value",
        **_REPEATABLE | {"metavar": "N"},
        help="a number that means missing, or none (default: -999 and its like, if far out)",
    )
    add(
        "--missing",
        choices=["impute", "drop", "refuse"],
        help="what to do with gaps (default: impute, from similar rows)",
    )
    if not fitting:
        add("--features", metavar="FOLDER", help="the model's pretrained network, if it has moved")
        return
    add(
        "--use",
        **_REPEATABLE,
        help="one more feature, or all for every column of categories (repeatable)",
    )
    add("--text", metavar="COLUMN", help="map this column of free text")
    add(
        "--stop-words",
        **_REPEATABLE | {"metavar": "WORDS"},
        help="more words to ignore: a,b,c or a .txt file",
    )
    add(
        "--features",
        metavar="KIND",
        help="of images: pixels (default), lbp, hog, or pretrained, which is best for photographs; "
        "of --text: words (default), all-words, or pretrained, the best for short English texts; "
        "or another network's folder, or its owner/name on the model hub",
    )
    add("--size", type=_whole_number(2, 1024), metavar="N", help="resize images to N x N")
    add = command.add_argument_group("fitting").add_argument
    add(
        "--standardize",
        action=_EitherWay,
        help="scale the columns alike (default: if units differ)",
    )
    add("--tame-tails", action=_EitherWay, help="draw in long tails (default: where there are any)")
    add("--scale-flags", action="store_true", help="standardise columns of two values too")
    add(
        "--counts",
        action=_EitherWay,
        help="normalise and log counts (default: raw ones in cell files)",
    )
    add(
        "--graph",
        choices=["distances", "similarities"],
        help="what precomputed values are, if unclear",
    )
    add("--tfidf", action="store_true", help="the features are counts: weight them by TF-IDF")
    add(
        "--metric",
        choices=[
            "euclidean",
            "cosine",
            "correlation",
            "manhattan",
            "jaccard",
            "braycurtis",
            "precomputed",
        ],
        default="euclidean",
        help="with precomputed, INPUT holds distances or a neighbour graph (default: euclidean)",
    )
    add("--dims", type=_whole_number(1), default=2, metavar="N", help="dimensions (default: 2)")
    add("--seed", type=_whole_number(0), default=0, metavar="N", help="random seed (default: 0)")


def _add_outputs(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    formats = "the coordinates: .csv, .tsv, .xlsx, .parquet or .h5ad"
    add("-o", "--output", metavar="OUT.csv", type=Path, required=True, help=formats)
    add("--scores", action="store_true", help="score each row, and list the doubtful ones")
    add(
        "--review", metavar="SHEET.html", type=Path, help="score images, and show the doubtful ones"
    )
    add("--batch", **_REPEATABLE, help="remove the differences between these batches (repeatable)")
    add("--plot", metavar="MAP.png", type=Path, help=_PLOT_HELP)
    add("--color", **_REPEATABLE, help=_COLOUR_HELP)
    add("--hover", **_REPEATABLE, help=_HOVER_HELP)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="ldfa", description="Embed a table or a folder of images.")
    parser.add_argument("--version", action="version", version=f"ldfa {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        # Abbreviated flags would stop working when a later release adds a similar one.
        return subparsers.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    embed = command("embed", "Fit a model, and write each row's coordinates.")
    _add_outputs(embed)
    embed.add_argument(
        "--method",
        choices=["fast", "ldfa", "rlgs"],
        default="fast",
        help="default: fast (FastLDFA)",
    )
    embed.add_argument("--save", metavar="MODEL", type=Path, help="keep the model for `transform`")
    embed.add_argument("--neighbors", type=_whole_number(2), metavar="N", help="of each sample")
    embed.add_argument(
        "--exaggeration",
        type=float,
        metavar="X",
        help="more gives tighter clusters (default: 2, or 1 where there are no gaps)",
    )
    embed.add_argument(
        "--supervision",
        type=float,
        nargs="?",
        const=1.0,
        default=0.0,
        metavar="X",
        help="from 0 to 1: how far the labels draw their rows together (alone: 1)",
    )
    embed.add_argument("--init", metavar="MODEL", type=Path, help="stay close to this earlier map")
    embed.add_argument("--clusters", action="store_true", help="find clusters, and name them")
    embed.add_argument(
        "--resolution", type=float, metavar="X", help="more gives more clusters (default: 0.3)"
    )
    _add_input(embed, fitting=True)

    transform = command("transform", "Place new rows on a saved model's map.")
    transform.add_argument("model", metavar="MODEL", type=Path, help="from `ldfa embed --save`")
    _add_outputs(transform)
    _add_input(transform, fitting=False)

    plot = command("plot", "Draw a map that `embed` or `transform` wrote.")
    add = plot.add_argument
    add("input", metavar="MAP", type=Path, help="a table with dim1 and dim2, or an .h5ad file")
    add("-o", "--output", metavar="MAP.png", type=Path, required=True, help=_PLOT_HELP)
    add("--color", **_REPEATABLE, help=_COLOUR_HELP)
    add("--hover", **_REPEATABLE, help=_HOVER_HELP)
    add("--images", metavar="FOLDER", type=Path, help="the map's images, for an HTML map to show")
    add("--data", metavar="INPUT", type=Path, help="the map's input, to colour by a feature of it")
    _add_reading(plot)

    compare = command("compare", "Compare the methods on your data: maps, box plots and tables.")
    add = compare.add_argument
    add(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="the folder for the results"
    )
    add("--methods", metavar="A,B", help="names or importable classes (default: all installed)")
    add("--repeats", type=_whole_number(1, 1000), default=5, metavar="N", help="default: 5")
    add(
        "--max-rows",
        type=_whole_number(20),
        default=2000,
        metavar="N",
        help="a draw (default: 2000)",
    )
    _add_input(compare, fitting=True)
    return parser


def _describe(error: Exception, source: Path) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    message = str(error) or type(error).__name__
    if isinstance(error, MemoryError) and " GB, " not in message:
        return f"{source}: the memory ran out. Fit on a sample of the rows, or allow more memory."
    too_large = isinstance(error, MemoryError) and str(source) not in message
    return f"{source}: {message}" if too_large else message


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    # As an exception, a request to stop lets the temporary files be removed. `nohup` still holds.
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    heeded = (stop for stop in stops if signal.getsignal(stop) != signal.SIG_IGN)
    previous = {stop: signal.signal(stop, signal.default_int_handler) for stop in heeded}
    try:
        with plain_messages():
            getattr(commands, options.command)(options)
    except (ValueError, OSError, MemoryError, ImportError, RuntimeError) as error:
        say(f"ldfa: error: {_describe(error, options.input)}")
        return 1
    except KeyboardInterrupt:
        say("ldfa: interrupted")
        return 130
    finally:
        for stop, handler in previous.items():
            signal.signal(stop, handler)
    return 0
