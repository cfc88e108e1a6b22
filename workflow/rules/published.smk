# These declare no output, so that they run whatever times a checkout gave the files.


rule redraw:
    """The published figures, verdicts and the manual's tables, from the published tables alone."""
    log:
        "<results>/logs/redraw.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 4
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


onsuccess:
    folders = Path(plan.results), plan.published_folder
    print(compare_with_published(*folders, built_tables()))
