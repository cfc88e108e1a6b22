from ldfa._suite.data.damage import discard_damaged

if not workflow.remote_exec:
    discard_damaged(Path(plan.results))


rule download:
    """Fetch a data set's missing files, and check them all."""
    input:
        lambda w: plan.data.change_marker(w.dataset),
    output:
        "<results>/sources/{dataset}.json",
    log:
        "<results>/logs/download/{dataset}.log",
    localrule: True  # a cluster's nodes may have no network
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=240,
    params:
        job=lambda w: plan.data.download_job(w.dataset),
    script:
        "../scripts/download.py"


rule refuse:
    """Fail, with the advice, because a target that was named lacks a data set."""
    output:
        plan.refusal("{dataset}"),
    log:
        "<results>/logs/refuse/{dataset}.log",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=lambda w: {"reason": plan.data.left_out[w.dataset]},
    script:
        "../scripts/refuse.py"


rule features:
    """Pixels, LBP, HOG or a pretrained network's features, for every image."""
    input:
        "<results>/sources/{dataset}.json",
    output:
        plan.data.feature_files("{dataset}", "{features}"),
    log:
        "<results>/logs/features/{dataset}.{features}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: lambda w: plan.data.threads(w.dataset, 1 if w.features == "pixels" else 8)
    resources:
        mem_mb=6000,
        runtime=180,
    params:
        job=lambda w: plan.data.features_job(w.dataset, w.features),
    script:
        "../scripts/features.py"


rule reduce:
    """One draw of HOG, through a PCA of its training rows."""
    input:
        lambda w: plan.data.feature_files(plan.draws[w.draw]["dataset"], "hog"),
    output:
        "<results>/draws/{draw}/{seed}.npz",
    log:
        "<results>/logs/reduce/{draw}/{seed}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: lambda w: plan.data.threads(plan.draws[w.draw]["dataset"], 2)
    resources:
        mem_mb=6000,
        runtime=60,
    params:
        job=lambda w: {
            "draw": plan.draws[w.draw],
            "code": code_fingerprint("ldfa._suite.data.draws"),
        },
    script:
        "../scripts/reduce.py"


rule census:
    """Table 1."""
    input:
        [row["files"] for row in plan.data.census_job()["rows"]],
    output:
        "<results>/table1.csv",
    log:
        "<results>/logs/table1.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=lambda _: plan.data.census_job(),
    script:
        "../scripts/census.py"
