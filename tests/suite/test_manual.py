"""Every `snakemake`, `make` and `ldfa` command that the manual prints is accepted."""

import re
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
import yaml
from snakemake.cli import get_argument_parser, parse_config
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config, validate

from ldfa._suite.planning.config import from_the_command_line, read_config
from ldfa._suite.planning.plan import Plan
from ldfa._tool.cli.main import build_parser

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]
TEXT = "\n".join(page.read_text() for page in PAGES).replace("\\\n", " ")
OTHER_TARGETS = {
    "table1",
    "claims",
    "report",
    "redraw",
    "search",
    "verify",
    "publish",
    "publish_run",
}


def commands(program):
    shown = re.findall(rf"(?m)(?:^ *|&& |`)({program} [^`#\n&]*)", TEXT)
    return sorted({" ".join(command.split()) for command in shown if "..." not in command})


def check_config(config):
    validate(config, ROOT / "workflow/schemas/config.schema.yaml")
    return Plan(config)


@cache
def names_under(files, settings):
    config = read_config(ROOT / "config", *files)
    update_config(config, from_the_command_line(parse_config(settings)))
    return {*check_config(config).declared, *config["pictures"], *OTHER_TARGETS}


@pytest.mark.parametrize("command", commands("snakemake"))
def test_a_snakemake_command_has_valid_flags_config_and_targets(command):
    flags = get_argument_parser().parse_args(shlex.split(command)[1:])
    ours = (Path(file).stem for file in flags.configfile or [] if Path(file).parent.name)
    assert set(flags.targets) <= names_under(tuple(ours), tuple(flags.config or []))


@pytest.mark.parametrize(
    ("setting", "name"),
    [
        ("datasets={mnist: {per_clas: 3}}", "per_clas"),
        ("methods={LDFA: {parameters: {n_step: 3}}}", "n_step"),
        ("structures={maps: {mnsit: [2]}}", "mnsit"),
    ],
)
def test_a_mistyped_key_is_refused_by_name(setting, name):
    config = read_config(ROOT / "config")
    update_config(config, from_the_command_line(parse_config([setting])))
    with pytest.raises((ValueError, WorkflowError), match=f"'{name}'"):
        check_config(config)


@pytest.mark.parametrize("overlay", re.findall(r"(?s)```yaml\n(.*?)```", TEXT))
def test_a_config_in_the_manual_is_valid(overlay, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(re.search(r"(?s)`mine.py`:\s*```python(.*?)```", TEXT)[1])
    update_config(config := read_config(ROOT / "config"), yaml.safe_load(overlay))
    assert check_config(config).targets


@pytest.mark.parametrize("command", commands("make"))
def test_a_make_command_has_a_rule(command, tmp_path):
    for name in ("Makefile", "requirements.lock", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    assert subprocess.check_output([*shlex.split(command), "--dry-run"], cwd=tmp_path)


@pytest.mark.parametrize("command", [c for c in commands("ldfa") if " -o " in c and "[" not in c])
def test_an_ldfa_command_has_valid_flags(command):
    assert build_parser().parse_args(shlex.split(command)[1:]).output
