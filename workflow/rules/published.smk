rule redraw:
    """The published figures, verdicts and the manual's tables, from the published tables alone.

    It declares no files, so that it runs whatever times a checkout gave them.
    """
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


onsuccess:
    print(compare_with_published(Path(plan.results), config["targets"], Path(workflow.basedir)))
