rule shrink:
    """Decode one shard's large images once, for the dense features."""
    input:
        manifest=plan.upstream("manifest"),
    output:
        pictures=directory(plan.output("shrink")),
    log:
        plan.log("shrink"),
    priority: 2
    conda:
        "../../environment.yml"
    threads: needs.whole_machine
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.task,
    script:
        "../scripts/job.py"


rule features:
    """Extract one shard's region graphs or deep features."""
    input:
        manifest=plan.upstream("manifest"),
    output:
        features=plan.output("features"),
    log:
        plan.log("features"),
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


rule sample:
    """Extract dense descriptors, and keep a sample of them."""
    input:
        manifest=plan.upstream("manifest"),
        pictures=plan.upstream("pictures"),
    output:
        sample=plan.output("sample"),
    log:
        plan.log("sample"),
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


rule dictionary:
    """Learn a dictionary from the sample."""
    input:
        sample=plan.upstream("sample"),
    output:
        vocabulary=plan.output("dictionary"),
    log:
        plan.log("dictionary"),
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


rule prototypes:
    """Gather the prototype graphs."""
    input:
        manifest=plan.upstream("manifest"),
        features=plan.upstream("features"),
    output:
        vocabulary=plan.output("prototypes"),
    log:
        plan.log("prototypes"),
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
