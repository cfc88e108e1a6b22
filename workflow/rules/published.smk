# These keep no output, so that they run whatever times a checkout gave the files.


rule redraw_figure:
    """One target's published pictures, from its published table."""
    input:
        plan.published_folder / "{target}.csv",
    output:
        temp(touch("<results>/redrawn/{target}")),
    log:
        "<results>/logs/redraw/{target}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        job={"root": workflow.basedir},
    script:
        "../scripts/redraw_figure.py"


rule redraw:
    """The published verdicts, report and the manual's tables, from the published tables alone."""
    input:
        expand("<results>/redrawn/{target}", target=plan.published_targets()),
    log:
        "<results>/logs/redraw.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        job={"root": workflow.basedir},
    script:
        "../scripts/redraw.py"


rule publish:
    """Replace the published tables of the targets in `only`."""
    input:
        lambda _: jobs.table_inputs(jobs.publish_jobs(plan).values()),
        census=rules.census.output if "table1" in config["only"] else [],
    log:
        "<results>/logs/publish.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        job=lambda _: {"tables": jobs.publish_jobs(plan), "folder": str(plan.published_folder)},
    script:
        "../scripts/publish.py"


rule publish_run:
    """Publish the tables and the times of a plain run that has finished."""
    log:
        "<results>/logs/publish_run.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        job=lambda _: jobs.publish_run_job(plan),
    script:
        "../scripts/publish_run.py"


rule verify:
    """One seed of every published setting, computed again and set beside its published scores."""
    input:
        lambda _: jobs.table_inputs(jobs.verify_job(plan)["tables"].values()),
    log:
        "<results>/logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        job=lambda _: jobs.verify_job(plan),
    script:
        "../scripts/verify.py"


rule publish_verify:
    """Add what the last `verify` found to the published table."""
    input:
        "<results>/verify.csv",
    log:
        "<results>/logs/publish_verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job={"folder": str(plan.published_folder)},
    script:
        "../scripts/publish_verify.py"
