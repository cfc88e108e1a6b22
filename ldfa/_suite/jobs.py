"""Setting up a workflow job."""

import gc
import sys
from typing import Any


def begin_job(snakemake: Any) -> Any:
    """Send the job's messages to its log, and return its settings."""
    sys.stderr = sys.stdout = open(snakemake.log[0], "w", buffering=1)  # noqa: SIM115, PTH123
    gc.freeze()  # spares scanning all that was imported, at every collection and at the exit
    return snakemake.params.job


def say_aloud(message: str) -> None:
    """Print on the user's terminal, as well as in the job's log."""
    for stream in {sys.stderr, sys.__stderr__}:
        print(message, file=stream, flush=True)
