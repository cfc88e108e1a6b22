from ldfa._suite.planning.resources import embed_gpus


rule compile:
    """Compile kernels once, ahead of the jobs that would all do it at the same time."""
    output:
        touch("<results>/compiled/{method}"),
    log:
        "<results>/logs/compile/{method}.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        job=lambda w: {"method": w.method},
    script:
        "../scripts/compile.py"


rule embed:
    """A batch of embeddings, and their scores."""
    input:
        lambda w: jobs.embed_inputs(plan, w.batch),
        ancient(lambda w: jobs.compiled_parts(plan, w.batch)),
    output:
        "<results>/scores/{batch}.json",
    log:
        "<results>/logs/embed/{batch}.log",
    priority: lambda w: jobs.embed_priority(plan, w.batch)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=6000,
        runtime=300,
        gpu=lambda w: embed_gpus(plan, w.batch),
    params:
        job=lambda w: jobs.embed_job(plan, w.batch),
    script:
        "../scripts/embed.py"


for targets in plan.job_groups():

    rule:
        """Tidy tables of scores, what made them, and their summaries."""
        name:
            f"table_{group_name(targets)}"
        input:
            lambda _, names=targets: jobs.table_inputs(jobs.table_job(plan, n) for n in names),
        output:
            [file for name in targets for file in plan.table_files(name)],
        log:
            f"<results>/logs/table/{group_name(targets)}.log",
        priority: 2
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            job=lambda _, names=targets: [jobs.table_job(plan, name) for name in names],
        script:
            "../scripts/table.py"


rule choose:
    """The winner of each method's search."""
    input:
        expand("<results>/{target}.csv", target=plan.searches),
    output:
        jobs.winners_file(plan),
    log:
        "<results>/logs/choose.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=lambda _: jobs.choose_job(plan),
    script:
        "../scripts/choose.py"
