"""How long plain `snakemake` has taken, summed over the sittings of a run that was stopped."""

import json
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

from ldfa._suite.origin import origin
from ldfa._suite.scoring.provenance import write_json

RUN_RECORD = "run.json"
_SECONDS_BETWEEN_WRITES = 10  # which is the most that a killed run leaves uncounted


def _processor_seconds(process: psutil.Process) -> float:
    """The processor time of this process and of all that it has started, finished or not."""
    seconds = 0.0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):  # It may have ended meanwhile.
            times = member.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return seconds


class Sitting:
    """Keeps this process's times in the run's record, after those of the earlier sittings."""

    def __init__(self, results: Path, config: Mapping[str, Any], cores: int) -> None:
        self._path = results / RUN_RECORD
        self._process = psutil.Process()
        stored = json.loads(self._path.read_text()) if self._path.is_file() else {}
        self._earlier = stored.get("sittings", [])
        started = datetime.fromtimestamp(self._process.create_time(), UTC)
        self._facts = origin() | {
            "started": started.isoformat(timespec="seconds"),
            "cores": cores,
            **{key: config[key] for key in ("extras", "reuse", "repeats", "first_seed")},
            "stored_runs": len(list(results.glob("runs/*.json"))),
        }
        self._ended = threading.Event()
        self._writer = threading.Thread(target=self._keep_writing, daemon=True)
        results.mkdir(parents=True, exist_ok=True)
        self._write(finished=False)
        self._writer.start()

    def end(self, finished: bool) -> None:
        self._ended.set()
        self._writer.join()
        self._write(finished)

    def _keep_writing(self) -> None:
        while not self._ended.wait(_SECONDS_BETWEEN_WRITES):
            self._write(finished=False)

    def _write(self, finished: bool) -> None:
        times = {
            "wall_seconds": round(time.time() - self._process.create_time()),
            "core_seconds": round(_processor_seconds(self._process)),
        }
        sittings: list[dict[str, Any]] = [*self._earlier, self._facts | times]
        totals = {key: sum(sitting[key] for sitting in sittings) for key in times}
        record = {key: self._facts[key] for key in ("commit", "cores")} | totals
        write_json(record | {"finished": finished, "sittings": sittings}, self._path)
