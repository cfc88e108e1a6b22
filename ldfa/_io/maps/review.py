"""A sheet on which to review the images that the scores single out."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ldfa._io.images import thumbnail

_SIDE, _MOST_ENTRIES = 160, 300
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>Images to review</title>
<style>
body { font: 14px system-ui, sans-serif; margin: 16px; }
section { display: flex; flex-wrap: wrap; gap: 12px; }
figure { margin: 0; padding: 6px; border: 1px solid #ccc; overflow-wrap: anywhere; }
figcaption { width: 0; min-width: 100%; }
img { width: 150px; height: 150px; object-fit: contain; }
</style>
<h1>Images to review</h1>
"""


class Entry(NamedTuple):
    name: str
    remark: str
    beside: str = ""  # the name of another row to show with it


class Section(NamedTuple):
    title: str
    entries: Sequence[Entry]


def _figure(entry: Entry, folder: Path) -> str:
    pictures = "".join(
        f'<img src="data:image/jpeg;base64,{thumbnail(folder / name, _SIDE)}" '
        f'alt="{html.escape(name)}">'
        for name in filter(None, [entry.name, entry.beside])
    )
    caption = f"<b>{html.escape(entry.name)}</b><br>{html.escape(entry.remark)}"
    return f"<figure>{pictures}<figcaption>{caption}</figcaption></figure>"


def write_review(sections: Sequence[Section], folder: Path, path: Path) -> None:
    parts = [_HEAD]
    for title, entries in sections:
        cut = f", of which the first {_MOST_ENTRIES}" if len(entries) > _MOST_ENTRIES else ""
        figures = "".join(_figure(entry, folder) for entry in entries[:_MOST_ENTRIES])
        parts.append(f"<h2>{title}: {len(entries):,}{cut}</h2><section>{figures}</section>")
    path.write_text("\n".join(parts), "utf-8", errors="replace")
