"""The flags of each command. Nothing heavy is imported, so that the help comes at once."""

from pathlib import Path
from typing import Any

from ldfa import __version__
from ldfa._tool.cli.parsing import Command, OnOrOff, Parser, whole_number

_SWITCH = {"action": "store_true"}
_COLUMNS = {"metavar": "COLUMN", "action": "append", "default": []}
_FILE = {"metavar": "FILE", "type": Path}
_NUMBER = {"metavar": "X", "type": float}
_METRICS = "euclidean cosine correlation manhattan jaccard braycurtis precomputed"

_INPUT = (
    "a table (CSV, TSV, workbook or Parquet), an array (.npy, .npz or .mat), single cells "
    "(.h5ad or 10x), or a folder of images or of .txt files"
)
_PICTURE = "draw the map as .png, .pdf, .svg or interactive .html"
_FEATURES = (
    "for images: pixels (default), lbp, hog or pretrained; for text: words (default), all-words "
    "or pretrained; or a network's folder, or its owner/name on the hub"
)


def _add_file_reading(command: Command) -> None:
    """Add the flags that say how to read a file."""
    add = command.section("input")
    add("--label", "the column of classes, which is never a feature", metavar="COLUMN")
    add("--decimal", "a table's decimal mark, if it is unclear", choices=["point", "comma"])
    add("--header", "whether a table has column names, if it is unclear", choices=["yes", "no"])
    add("--encoding", "a table's text encoding (default: UTF-8, or else Windows-1252)")
    add("--sheet", "which sheet of a workbook to read (default: the first)", metavar="NAME")
    add("--array", "which array of a .npz, .mat or .h5ad file to read", metavar="NAME")
    fill = "a number or word for a missing value, or `none` (default: a repeated, far-out number)"
    add("--fill-value", fill, **_COLUMNS | {"metavar": "N"})
    command.section("output")("-q --quiet", "show no progress bars", **_SWITCH)


def _add_input(command: Command) -> None:
    """Add the input, and the flags that say which of its cells are data."""
    add = command.section("input")
    add("input", _INPUT, metavar="INPUT", type=Path)
    _add_file_reading(command)
    add("--id", "a column to copy and not to map (repeatable)", **_COLUMNS)
    add("--transpose", "each column is a sample, or an array's last axis is", action=OnOrOff)
    add("--keep-summaries", "keep the rows that look like totals", **_SWITCH)
    missing = "what to do with missing values (default: impute them from similar rows)"
    add("--missing", missing, choices=["impute", "zero", "drop", "refuse"])


def _add_fitting(command: Command) -> None:
    """Add the flags that choose the features and prepare them for a fit."""
    add = command.section("input")
    use = "also map this column, or with `all` every column of categories (repeatable)"
    add("--use", use, **_COLUMNS)
    add("--text", "map this column of free text", metavar="COLUMN")
    ignored = "more words to ignore, as a,b,c or in a .txt file"
    add("--stop-words", ignored, **_COLUMNS | {"metavar": "WORDS"})
    add("--features", _FEATURES, metavar="KIND")
    add("--size", "resize images to N x N pixels", **whole_number(2, 1024))

    add = command.section("fitting")
    add("--standardize", "scale the columns alike (default: if units differ)", action=OnOrOff)
    add("--tame-tails", "shrink extreme values (default: in long-tailed columns)", action=OnOrOff)
    add("--scale-flags", "also standardise the columns that have only two values", **_SWITCH)
    add("--counts", "normalise and log counts (default: for raw single cells)", action=OnOrOff)
    add("--tfidf", "treat the features as word counts, and weight them by TF-IDF", **_SWITCH)
    metric = "default: euclidean. With precomputed, INPUT holds distances or a neighbour graph"
    add("--metric", metric, choices=_METRICS.split(), default="euclidean")
    add("--graph", "what precomputed values are, if unclear", choices=["distances", "similarities"])
    add("--dims", "the map's dimensions (default: 2)", default=2, **whole_number(1))
    add("--seed", "the random seed (default: 0)", default=0, **whole_number(0))


def _add_colours(command: Command) -> None:
    add = command.section("output")
    add("--color", "colour by this column, score or gene (repeatable)", **_COLUMNS)
    add("--hover", "put this column, or `all`, in an .html map (repeatable)", **_COLUMNS)


def _add_map_outputs(command: Command) -> None:
    """Add the flags that `embed` and `transform` share."""
    add = command.section("output")
    add(
        "-o --output",
        "the coordinates: .csv, .tsv, .xlsx, .parquet or .h5ad",
        required=True,
        **_FILE,
    )
    add("--plot", _PICTURE, **_FILE)
    _add_colours(command)
    add("--scores", "list duplicates, outliers and suspect labels", **_SWITCH)
    add("--review", "show the images that --scores lists on an .html page", **_FILE)
    batch = "remove the effect of this batch column (repeatable)"
    command.section("fitting")("--batch", batch, **_COLUMNS)


def _add_embed(commands: Any) -> None:
    command = Command(
        commands,
        "embed INPUT -o FILE",
        "Map your data, write each row's coordinates, and say how far to trust the map.",
        usual="--label --id --text --features --plot --color --scores --clusters --save --batch "
        "--method",
        examples=[
            "embed wines.csv -o map.csv --label grower --plot map.png",
            "embed tickets.csv -o map.csv --text message --clusters --plot map.html",
        ],
    )
    _add_input(command)
    _add_map_outputs(command)
    add = command.section("output")
    add("--clusters", "find clusters, and name them", **_SWITCH)
    add("--resolution", "a higher one gives more clusters (default: 0.3)", **_NUMBER)
    add("--save", "save the model, to place new rows with `transform`", metavar="MODEL", type=Path)

    add = command.section("fitting")
    method = "fast (the default, FastLDFA), ldfa or rlgs"
    add("--method", method, choices=["fast", "ldfa", "rlgs"], default="fast", metavar="NAME")
    add("--neighbors", "how many neighbours each row has", **whole_number(2))
    tighter = "a higher one gives tighter clusters (default: 2, or 1 if the data has no gaps)"
    add("--exaggeration", tighter, **_NUMBER)
    supervision = "how strongly to pull each class of --label together, from 0 to 1 (without X: 1)"
    add("--supervision", supervision, nargs="?", const=1.0, default=0.0, **_NUMBER)
    add("--init", "stay close to the map of this saved model", metavar="MODEL", type=Path)
    _add_fitting(command)


def _add_transform(commands: Any) -> None:
    command = Command(
        commands,
        "transform MODEL INPUT -o FILE",
        "Place new rows on the map of a saved model.",
        usual="--label --id --plot --color --scores --batch",
        examples=[
            "transform wines.ldfa new.csv -o new-map.csv",
            "transform wines.ldfa new.csv -o new-map.csv --scores --plot new.png",
        ],
    )
    add = command.section("input")
    add("model", "a file that `ldfa embed --save` wrote", metavar="MODEL", type=Path)
    _add_input(command)
    add("--features", "where the model's pretrained network is, if it has moved", metavar="FOLDER")
    _add_map_outputs(command)


def _add_plot(commands: Any) -> None:
    command = Command(
        commands,
        "plot MAP -o FILE",
        "Draw a map that `embed` or `transform` wrote.",
        usual="--label --images --data --color --hover",
        examples=[
            "plot map.csv -o map.html --color grower",
            "plot map.csv -o map.png --data wines.csv --color alcohol",
        ],
    )
    add = command.section("input")
    add("input", "a table with dim1 and dim2, or an .h5ad file", metavar="MAP", type=Path)
    add("--images", "the map's images, for an .html map to show", metavar="FOLDER", type=Path)
    add("--data", "the map's input, to colour by one of its features", metavar="INPUT", type=Path)
    command.section("output")("-o --output", _PICTURE, required=True, **_FILE)
    _add_colours(command)
    _add_file_reading(command)


def _add_compare(commands: Any) -> None:
    command = Command(
        commands,
        "compare INPUT -o FOLDER",
        "Compare several methods on your data, in maps, box plots and tables.",
        usual="--label --id --text --features --methods --repeats --max-rows",
        examples=[
            "compare wines.csv -o comparison --label grower",
            "compare wines.csv -o comparison --methods FastLDFA,PCA --repeats 10",
        ],
    )
    add = command.section("output")
    add("-o --output", "where to write the results", metavar="FOLDER", type=Path, required=True)
    _add_input(command)
    add = command.section("fitting")
    add("--methods", "names or importable classes (default: all installed)", metavar="A,B")
    add(
        "--repeats",
        "how many random draws of rows (default: 5)",
        default=5,
        **whole_number(1, 1000),
    )
    add("--max-rows", "the most rows in a draw (default: 2000)", default=2000, **whole_number(20))
    _add_fitting(command)


def build_parser() -> Parser:
    parser = Parser(
        prog="ldfa", description="Make a map of a table, texts, images or single cells."
    )
    parser.add_argument("--version", action="version", version=f"ldfa {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for add_command in _add_embed, _add_transform, _add_plot, _add_compare:
        add_command(commands)
    return parser
