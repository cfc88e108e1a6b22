"""A sheet on which to review the images that the scores single out, and to list what to do."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from PIL import Image

from ldfa._io.images import thumbnail
from ldfa._tool.writing.page import read_part

_SIDE, _MOST_ENTRIES = 160, 300
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';
  script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>Images to review</title>
<style>
body { font: 14px system-ui, sans-serif; margin: 0 16px 16px; }
header { position: sticky; top: 0; padding: 8px 0; background: white; }
h1 { margin: 0; font-size: 20px; }
section, figure { display: flex; flex-wrap: wrap; gap: 6px; }
figure { margin: 0; padding: 6px; border: 1px solid #ccc; overflow-wrap: anywhere; }
figcaption { width: 0; min-width: 100%; font-weight: bold; }
fieldset { width: 150px; min-width: 0; margin: 0; padding: 0; border: none; }
label { display: inline-block; padding: 4px 0; }
img { width: 150px; height: 150px; object-fit: contain; }
[list] { width: 80px; }
[list]:invalid { outline: 2px solid #b3261e; }
</style>
<header><h1>Images to review</h1>Choose what to do with each image, then download your
choices. This page changes none of your files.
<button id="download">Download the list</button> <span id="count" role="status"></span></header>
"""


class Entry(NamedTuple):
    name: str
    remark: str
    beside: str = ""  # the name of another row that shows the same picture
    move_to: str = ""  # the label that it seems to have


class Section(NamedTuple):
    title: str
    entries: Sequence[Entry]


def _markable(name: str, folder: Path, move_to: str, number: int) -> str:
    """The HTML of one image, with its name and size, and its buttons to keep, delete or move it."""
    path = folder / name
    with Image.open(path) as image:
        size = f"{image.width} &times; {image.height}, {path.stat().st_size / 1000:,.1f} kB"
    choices = "".join(
        f'<label><input type="radio" name="{number}" value="{action}">{action}</label> '
        for action in ("keep", "delete", "move")
    )
    return (
        f'<fieldset data-file="{escape(name)}" aria-label="{escape(name)}">'
        f'<img src="data:image/jpeg;base64,{thumbnail(path, _SIDE)}" alt="">'
        f"<div>{escape(name)}<br>{size}</div>{choices}"
        f'<input list="labels" value="{escape(move_to)}" placeholder="folder" pattern=".*\\S.*" '
        'aria-label="The folder to move it to"></fieldset>'
    )


def _figures(entries: Sequence[Entry], folder: Path, numbers: Iterator[int]) -> Iterator[str]:
    """A figure for each entry. Copies share one, in which none is called the original.

    The order of the files' names doesn't tell which was copied from which.
    """
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.beside or entry.name, []).append(entry)
    for name, (first, *others) in groups.items():
        names = dict.fromkeys([name, first.name, *(entry.name for entry in others)])
        images = "".join(_markable(n, folder, first.move_to, next(numbers)) for n in names)
        caption = f"{len(names)} files show one picture" if first.beside else first.remark
        yield f"<figure><figcaption>{escape(caption)}</figcaption>{images}</figure>"


def write_review(
    sections: Sequence[Section], folder: Path, labels: Sequence[str], path: Path
) -> None:
    parts = [_HEAD]
    numbers = count()
    for title, entries in sections:
        cut = f" (the first {_MOST_ENTRIES} are shown)" if len(entries) > _MOST_ENTRIES else ""
        figures = "".join(_figures(entries[:_MOST_ENTRIES], folder, numbers))
        parts.append(f"<h2>{title}: {len(entries):,}{cut}</h2><section>{figures}</section>")
    options = "".join(f'<option value="{escape(label)}">' for label in sorted(set(labels)))
    parts.append(f'<datalist id="labels">{options}</datalist>')
    # The browser keeps the marks under this key, so that no other sheet takes them for its own.
    key = crc32(ascii([folder.resolve(), *parts]).encode())
    scripts = read_part("files.js") + read_part("review.js")
    parts.append(f'<script data-key="ldfa review {key}">{scripts}</script>')
    path.write_text("\n".join(parts), "utf-8", errors="replace")
