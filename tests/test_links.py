"""Every link, anchor and file name in the Markdown files leads somewhere."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FENCED = r"(?ms)^```.*?^```"
PROJECT_SUFFIXES = "py md yaml yml smk toml lock js css"
OUTPUT_SUFFIXES = "csv tsv xlsx json tex html png pdf npy npz mat gz tgz tar h5ad ldfa pickle"
SUFFIXES = "|".join([*PROJECT_SUFFIXES.split(), *OUTPUT_SUFFIXES.split()])
FILE_NAME = rf"[\w*<>./-]*[\w*>](?:\.(?:{SUFFIXES})|/)|(?:\.ci/run|Snakefile|Makefile)"
# A run puts these names together as it goes, or the reader makes the files.
MADE_ELSEWHERE = [
    *("<target>.*", "<top>/*", "results/<name>/*", "figures/<name>/*", "*/paper/*"),
    *("runs/", "logs/", "fields/", "stand-ins/", "fashion-mnist/"),
    *("map.csv", "map.clusters.csv", "flower/*", "china/*", "mine.*", "file.py"),
    *("faithfulness.csv", "claims.png"),  # The changelog says what replaced them.
]


def project_paths():
    """Each file and folder, but not those that an install or a run has left."""
    for folder, subfolders, files in os.walk(ROOT):
        place = Path(folder).relative_to(ROOT)
        if place.as_posix() in ("data", "figures", "results"):
            subfolders[:] = set(subfolders) & {"published"}
        subfolders[:] = [
            name
            for name in subfolders
            if name in (".ci", ".github") or not name.startswith((".", "__", "build", "dist"))
        ]
        yield from (f"/{(place / name).as_posix()}/" for name in subfolders)
        yield from (f"/{(place / name).as_posix()}" for name in files)


PATHS = sorted(project_paths())
PAGES = [path[1:] for path in PATHS if path.endswith(".md")]
SOURCE = "\n".join(
    (ROOT / path[1:]).read_text("utf-8")
    for path in PATHS
    if path.startswith(("/ldfa/", "/workflow/")) and path.endswith((".py", ".smk"))
)


def anchors(page):
    """Those that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(FENCED, "", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page):
    text = re.sub(FENCED, "", page.read_text("utf-8"))
    dead = []
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', text):
        if link.startswith("https://"):
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append(link)
    return dead


def leads_somewhere(name, examples):
    """Whether it is in the project, or is made by the code or by one of the page's examples."""
    if any(fnmatchcase(path, f"*/{name}") for path in PATHS):
        return True
    if any(fnmatchcase(name, pattern) for pattern in MADE_ELSEWHERE):
        return True
    is_output = name.rpartition(".")[2] in OUTPUT_SUFFIXES.split()
    whole_name = rf"(?<![\w.-]){re.escape(Path(name).name)}"
    return is_output and bool(re.search(whole_name, examples + SOURCE))


def dead_names(page):
    text = page.read_text("utf-8")
    trees = re.findall(r"(?s)```text\n(.*?)```", text)
    names = [*re.findall(r"`([^`\n]+)`", re.sub(FENCED, "", text)), *" ".join(trees).split()]
    examples = "\n".join([*re.findall(FENCED, text), *re.findall(r"(?m)^    .*", text)])
    files = [name for name in names if re.fullmatch(FILE_NAME, name)]
    return [name for name in files if not leads_somewhere(name, examples)]


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_and_file_names_lead_somewhere(page):
    assert dead_links(ROOT / page) + dead_names(ROOT / page) == []


def test_what_leads_nowhere_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        '# It\'s `here`\n[a](#its-here) [b](page.md#gone) [c](gone.md) <img src="gone.png">\n'
        "`_alignment/phi.py` `_layout/phi.py` `hi.py` `_gone/` `gone.csv` `ours.csv` `run.json`\n"
        "    ldfa embed ours.csv\n```text\n_networks/ gone.py\n```\n"
    )
    assert dead_links(page) == ["page.md#gone", "gone.md", "gone.png"]
    assert dead_names(page) == ["_layout/phi.py", "hi.py", "_gone/", "gone.csv", "gone.py"]


def test_the_readme_lists_every_page_of_the_manual():
    listed = re.findall(r"(?m)^\| \[[^]]+\]\((docs/[^)]+)", (ROOT / "README.md").read_text("utf-8"))
    assert sorted(listed) == [page for page in PAGES if page.startswith("docs/")]


def test_each_step_of_the_algorithm_is_in_the_file_that_the_manual_names():
    page = (ROOT / "docs/method.md").read_text("utf-8")
    steps = re.findall(r"(?m)\(\.\./(ldfa/\S+\.py)\).*\| `(?:\w+\.)?(\w+)` \|$", page)
    assert len(steps) >= 7
    for file, function in steps:
        assert f"def {function}(" in (ROOT / file).read_text("utf-8")
