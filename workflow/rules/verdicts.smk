rule judge:
    """A conclusion on every claim, from the targets whose data can be had."""
    input:
        expand("<results>/{target}.csv", target=plan.judged_targets()),
    output:
        for_the_report(jobs.judgement_files(plan), "Conclusions"),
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


rule choices_figure:
    """The specification curve."""
    input:
        "<results>/claims.csv",
        "<results>/set_ups.csv",
    output:
        for_the_report(plan.figure_files("choices"), "Conclusions"),
    log:
        "<results>/logs/figure/choices.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=lambda _: jobs.choices_figure_job(plan.config),
    script:
        "../scripts/choices_figure.py"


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
