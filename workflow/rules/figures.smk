for targets in plan.job_groups():

    rule:
        """Figures, from their tables."""
        name:
            f"figure_{group_name(targets)}"
        input:
            [file for name in targets for file in plan.figure_inputs(name)],
        output:
            for_the_report(
                [file for name in targets for file in plan.picture_files(name)], "Figures"
            ),
        log:
            f"<results>/logs/figure/{group_name(targets)}.log",
        priority: 2 if len(targets) > 1 else 0  # a long job, which should not be left until last
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            job=lambda _, names=targets: [job for n in names for job in jobs.figure_jobs(plan, n)],
        script:
            "../scripts/figure.py"


rule sample_photos:
    """Fig. 14."""
    input:
        plan.data.receipt(config["pictures"]["fig14"]["dataset"]),
    output:
        plan.figure_files("fig14"),
    log:
        "<results>/logs/figure/fig14.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=lambda _: jobs.picture_job(plan, "fig14", "ldfa._suite.plots.sample_photos"),
    script:
        "../scripts/sample_photos.py"


rule face_map:
    """RLGS's map of the Frey faces."""
    input:
        plan.data.feature_files(config["pictures"]["frey"]["dataset"], "pixels"),
    output:
        plan.figure_files("frey"),
    log:
        "<results>/logs/figure/frey.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        job=lambda _: jobs.picture_job(plan, "frey", "ldfa._suite.plots.face_map", "ldfa._rlgs"),
    script:
        "../scripts/face_map.py"
