"""The short help of each command, and the full one."""

import re
import shlex

import pytest

from ldfa._tool.cli.flags import build_parser
from ldfa._tool.cli.main import main

pytestmark = pytest.mark.parametrize("command", ["embed", "transform", "plot", "compare"])


@pytest.fixture
def shown(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def show(flag):
        with pytest.raises(SystemExit, match="0"):
            main([command, flag])
        return capsys.readouterr().out

    return show


def flags_in(text):
    return set(re.findall(r"^  (?:-\w(?: \w+)?, )?--([\w-]+)", text, re.MULTILINE))


def examples_in(text):
    return [shlex.split(line) for line in re.findall(r"^  ldfa (.*)", text, re.MULTILINE)]


def test_the_help_fits_one_screen_and_points_to_the_rest(command, shown):
    text = shown("--help")
    assert len(text.splitlines()) <= 35
    assert max(map(len, text.splitlines())) <= 80
    assert {"output", "label"} < flags_in(text)
    assert len(flags_in(text)) <= 12
    assert f"ldfa {command} --help-all" in text
    assert shown("-h") == text


def test_the_help_has_two_examples_that_use_only_its_flags(command, shown):
    text = shown("--help")
    examples = examples_in(text)
    assert [build_parser().parse_args(words).command for words in examples] == [command] * 2
    used = {word[2:] for words in examples for word in words if word.startswith("--")}
    assert used <= flags_in(text)


def test_the_full_help_lists_every_flag_that_the_command_takes(command, shown):
    short = shown("--help")
    taken = vars(build_parser().parse_args(examples_in(short)[0])).keys()
    expected = {name.replace("_", "-") for name in taken - {"command", "input", "model"}}
    assert flags_in(short) < flags_in(shown("--help-all")) == expected
