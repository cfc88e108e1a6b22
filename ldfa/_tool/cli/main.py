"""Running a command, and reporting its errors. Nothing heavy is imported until it runs."""

import gc
import signal
from collections.abc import Sequence
from pathlib import Path

from ldfa._tool.cli import commands
from ldfa._tool.cli.flags import build_parser
from ldfa._tool.cli.messages import plain_messages, say


def _describe(error: Exception, source: Path) -> str:
    """The error in one line. A lack of memory names the input that was too large."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    message = str(error) or type(error).__name__
    if not isinstance(error, MemoryError):
        return message
    if " GB, " not in message:  # Our own estimates give the sizes, and advice.
        return f"{source}: the memory ran out. Fit on a sample of the rows, or allow more memory."
    return message if str(source) in message else f"{source}: {message}"


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    # A request to stop becomes an exception, so that the temporary files are removed.
    # A signal that is being ignored, as under `nohup`, stays ignored.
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


def run() -> int:
    """`main` as a whole program, in which the collector would take a fifth of a short run."""
    gc.set_threshold(500_000)  # The libraries make many objects as they load, and none is garbage.
    status = main()
    gc.freeze()  # Nor need they be searched on the way out.
    return status
