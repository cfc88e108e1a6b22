"""What a run says before it starts: what it leaves out, and how long it may take."""

from collections.abc import Collection, Iterable

from ldfa._suite.planning.plan import Plan

_WORTH_SAYING = 600  # core seconds
_SECONDS_A_JOB = 3.0


def left_out_notice(plan: Plan, requested: Collection[str] = ()) -> str:
    """Say which of the `requested` targets lack data. By default those are a plain run's."""
    names = sorted([*plan.declared, *plan.config["pictures"]])
    wanted = requested or set(names) - plan.on_request
    lines = []
    for dataset, reason in plan.data.left_out.items():
        affected = [
            f"part of {name}" if name in plan.targets else name
            for name in names
            if name in wanted and dataset in plan.left_out_of(name)
        ]
        if affected:
            lines.append(f"Leaving out {dataset}, and so {', '.join(affected)}. {reason}")
    return "\n".join(lines)


def extras_notice(plan: Plan) -> str:
    if plan.config["extras"]:
        return ""
    return (
        "This runs the paper's experiment alone. To add the other set-ups, UMAP, FastLDFA and our "
        "studies, use --config extras=True."
    )


def core_seconds(plan: Plan, batch: str) -> float:
    """How long a batch's runs took when they were published. Unpublished runs count as zero."""
    runs = (cells[0].run for cells, _ in plan.to_compute(batch))
    return _SECONDS_A_JOB + sum(plan.published.seconds(run) or 0 for run in runs)


def time_notice(plan: Plan, batches: Iterable[str], cores: int) -> str:
    """Say how long these batches took us, if that was long."""
    jobs = [core_seconds(plan, batch) for batch in batches]
    if sum(jobs) < _WORTH_SAYING:
        return ""
    minutes = max(sum(jobs) / cores, *jobs) / 60
    time = f"{minutes / 60:.0f} hours" if minutes > 100 else f"{minutes:.0f} minutes"
    return (
        f"Going by the published times, this will take about {time} on {cores} "
        f"{'core' if cores == 1 else 'cores'}. Downloads and unpublished runs add to that. "
        "If you stop, the same command carries on where it left off."
    )
