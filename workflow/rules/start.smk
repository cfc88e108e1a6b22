# What is said, or refused, before the first job, and what is recorded and said after the last.

import re
import sys

# Snakemake starts each script with this path unquoted (snakemake#2645).
if re.search(r"""[\s'"()&;$<>|]""", sys.executable):
    raise WorkflowError(
        f"Snakemake cannot run jobs with {sys.executable!r}, whose path holds a space or a special "
        "character. Clone into a folder without one, or use an environment that lies elsewhere."
    )

if any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
    raise WorkflowError(
        "--use-conda is not supported, since the jobs need this checkout's own package. "
        "Run `micromamba create -f environment.yml`, activate ldfa, and leave the flag out."
    )

if workflow.output_settings.dryrun and left_out_notice(plan):
    print(left_out_notice(plan), file=sys.stderr)


SITTINGS = []  # Only a plain run has one.


def built_tables():
    """The targets whose tables this run makes or uses."""
    files = {file for job in workflow.dag.jobs for file in job.output}
    return [name for name in plan.targets if plan.table_files(name)[0] in files]


onstart:
    covers_all_data = any(job.rule.name in ("census", "judge") for job in workflow.dag.jobs)
    waiting = [
        job.wildcards.batch for job in workflow.dag.needrun_jobs() if job.rule.name == "embed"
    ]
    cores = workflow.resource_settings.nodes or workflow.cores
    lenient = {
        name for name in built_tables() if plan.config["targets"][name].get("skips_missing")
    }
    notices = [
        left_out_notice(plan, lenient) if lenient else "",
        left_out_notice(plan) if covers_all_data else "",
        extras_notice(plan) if waiting else "",
        time_notice(plan, waiting, cores),
    ]
    for notice in filter(None, notices):
        print(notice, file=sys.stderr)
    if plan.is_plain:
        SITTINGS.append(Sitting(Path(plan.results), plan.config, cores))


onerror:
    for sitting in SITTINGS:
        sitting.end(finished=False)


onsuccess:
    for sitting in SITTINGS:
        sitting.end(finished=True)
    print(compare_with_published(Path(plan.results), plan.published_folder, built_tables()))
