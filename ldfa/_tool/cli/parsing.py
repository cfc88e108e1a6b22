"""How the command parses its flags, and shows a short help and a full one."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from ldfa._tool.cli.messages import say


class _Once(argparse.Action):
    """Keeps a flag's value. A second one is refused, since argparse would drop the first."""

    given: Any = None

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: Any = None) -> None:
        if self.given not in (None, value):
            parser.error(f"{self.option_strings[0]} takes one value, and was given two")
        setattr(namespace, self.dest, value)
        self.given = value


class OnOrOff(_Once, argparse.BooleanOptionalAction):
    """A pair such as --counts and --no-counts. With neither, the data or the model decides."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: Any = None) -> None:
        super().__call__(parser, namespace, not flag.startswith("--no-"))


class _ShortHelp(argparse.Action):
    """Prints a command's help without its less common flags."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: Any = None) -> None:
        for action in self.const:
            action.help = argparse.SUPPRESS
        parser.epilog += f"\n\nThese are the usual flags. `{parser.prog} --help-all` lists all."
        parser.print_help()
        parser.exit()


class Parser(argparse.ArgumentParser):
    """It refuses a repeated flag, and reports any error in one line."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        say(f"ldfa: error: {message} (see {self.prog} --help)")
        raise SystemExit(2)


class Command:
    """A subcommand, whose --help shows only the `usual` flags and whose --help-all shows all."""

    def __init__(
        self, commands: Any, usage: str, purpose: str, usual: str, examples: list[str]
    ) -> None:
        parser = commands.add_parser(
            usage.split()[0],
            usage=f"ldfa {usage} [flags]",
            help=purpose,
            description=purpose,
            epilog="\n  ldfa ".join(["examples:", *examples]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            add_help=False,
            allow_abbrev=False,  # An abbreviation would break when a release adds a similar flag.
        )
        self._usual = usual.split()
        self._unusual: list[argparse.Action] = []
        self._sections = {
            title: parser.add_argument_group(title) for title in ("input", "output", "fitting")
        }
        hidden = {"default": argparse.SUPPRESS, "help": argparse.SUPPRESS}
        parser.add_argument(
            "-h", "--help", action=_ShortHelp, nargs=0, const=self._unusual, **hidden
        )
        parser.add_argument("--help-all", action="help", **hidden)

    def section(self, title: str) -> Callable[..., None]:
        """A function that adds an argument under this title, given its names and its help."""

        def add(names: str, help: str, **settings: Any) -> None:
            action = self._sections[title].add_argument(*names.split(), help=help, **settings)
            if action.option_strings and not action.required and names not in self._usual:
                self._unusual.append(action)

        return add


def whole_number(least: int, most: int = 2**31 - 1) -> dict[str, Any]:
    """The settings of a flag that takes a whole number in this range."""

    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {least} to {most}"
            )
        return int(text)

    return {"type": parse, "metavar": "N"}
