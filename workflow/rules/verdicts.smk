rule judge:
    """A conclusion on every claim, from the targets whose data can be had."""
    input:
        expand("<results>/{target}.csv", target=plan.judged_targets()),
    output:
        jobs.judgement_files(plan),
    log:
        "<results>/logs/claims.log",
    priority: 1  # or it and its picture would wait for the figures, and then leave a core idle
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=lambda _: jobs.judge_job(plan),
    script:
        "../scripts/judge.py"


rule claims_figure:
    """All the claims in one picture."""
    input:
        "<results>/claims.csv",
        "<results>/comparisons.csv",
    output:
        plan.figure_files("claims"),
    log:
        "<results>/logs/figure/claims.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job={"note": config["note"], "code": code_fingerprint("ldfa._suite.plots.claims")},
    script:
        "../scripts/claims_figure.py"


rule page:
    """The report."""
    input:
        lambda _: report_inputs(report_job(plan)),
    output:
        "<results>/report.html",
    log:
        "<results>/logs/report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=lambda _: report_job(plan),
    script:
        "../scripts/page.py"
