"""Reading a folder of text files, whose subfolders are their labels."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from ldfa._tool.reading.delimited import read_text
from ldfa._tool.reading.folders import SampleFiles
from ldfa._tool.reading.samples import ReadOptions, Samples, Schema
from ldfa._tool.reading.table import read_table

SUFFIXES = (".txt",)


def read_documents(folder: Path, options: ReadOptions) -> Samples:
    files = SampleFiles(folder, SUFFIXES, "texts")
    texts = list(files.each(lambda path: read_text(path, options)))
    fitted = options.fitted or Schema("table")
    text = options.text or fitted.text or "text"
    columns = files.columns() | {text: texts}
    label = options.label or ("label" if "label" in columns else None)
    samples = read_table(pd.DataFrame(columns), replace(options, text=text, label=label))
    return replace(samples, ids=["file"])
