"""What the command says while it works, on standard error."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_MISSING_GLYPH = "missing from font"


def say(message: object) -> None:
    """Print one line, with any control characters from the user's files made plain."""
    text = " ".join(str(message).split("\n"))
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in text), file=sys.stderr)


@contextmanager
def plain_messages() -> Iterator[None]:
    """Print the package's notes, each of its warnings once, and a notice when it compiles."""
    from numba.core import event

    said: set[str] = set()

    def say_once(text: str) -> None:
        if text not in said:
            said.add(text)
            say(text)

    def show(message: object, *_: Any, **__: Any) -> None:
        if _MISSING_GLYPH in str(message):  # Matplotlib warns of each character.
            message = "The plot's font lacks some characters, which are drawn as boxes."
        say_once(f"Warning: {message}")

    class Compiling(event.Listener):
        def on_start(self, event: Any) -> None:
            say_once("Compiling for this machine, which can take a minute. Later runs reuse it.")

        def on_end(self, event: Any) -> None:
            pass

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            say(record.getMessage())

    log, notes = logging.getLogger("ldfa"), Notes()
    with (
        ExitStack() as restoring,
        warnings.catch_warnings(),
        event.install_listener("numba:compile", Compiling()),
    ):
        restoring.callback(log.setLevel, log.level)
        restoring.callback(log.removeHandler, notes)
        log.setLevel(logging.INFO)
        log.addHandler(notes)
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = show
        yield
