rule encode:
    """Turn one shard of images into vectors: pooled codes, or kernel values to the prototypes."""
    input:
        manifest=plan.upstream("manifest"),
        pictures=plan.upstream("pictures"),
        features=plan.upstream("features"),
        vocabulary=plan.upstream("vocabulary"),
    output:
        vectors=plan.output("encode"),
    log:
        plan.log("encode"),
    priority: needs.priority
    conda:
        "../../environment.yml"
    threads: needs.threads
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.task,
    script:
        "../scripts/job.py"


rule kernel:
    """The Gram matrix that all splits of those vectors share."""
    input:
        vectors=plan.upstream("vectors"),
    output:
        gram=plan.output("kernel"),
    log:
        plan.log("kernel"),
    priority: needs.priority
    conda:
        "../../environment.yml"
    threads: needs.threads
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.task,
    script:
        "../scripts/job.py"


rule classify:
    """Train on one split and classify its test images."""
    input:
        manifest=plan.upstream("manifest"),
        vectors=plan.upstream("vectors"),
        gram=plan.upstream("gram"),
    output:
        outcome=plan.output("classify"),
    log:
        plan.log("classify"),
    priority: needs.priority
    group:
        needs.group
    conda:
        "../../environment.yml"
    threads: needs.threads
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.task,
    script:
        "../scripts/job.py"
