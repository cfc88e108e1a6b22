"""What a job must ask a scheduler for."""

import re

from ldfa._suite.methods import all_parameters
from ldfa._suite.planning.plan import Plan
from ldfa._suite.records import Run


def _gpus(run: Run) -> int:
    """The GPUs that a run needs. They are numbered from 0, so `cuda:1` needs two."""
    device = re.fullmatch(r"cuda(?::(\d+))?", str(all_parameters(run).get("device")))
    return int(device[1] or 0) + 1 if device else 0


def embed_gpus(plan: Plan, batch: str) -> int:
    return max((_gpus(cells[0].run) for cells, _ in plan.to_compute(batch)), default=0)
