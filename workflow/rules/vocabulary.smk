rule features:
    """Extract one shard's region graphs or deep features."""
    input:
        manifest=plan.upstream("manifest"),
    output:
        features=plan.output("features"),
    log:
        plan.log("features"),
    conda:
        "../../environment.yml"
    threads: needs.threads
    priority: needs.priority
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
    output:
        sample=plan.output("sample"),
    log:
        plan.log("sample"),
    conda:
        "../../environment.yml"
    threads: needs.threads
    priority: needs.priority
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
    conda:
        "../../environment.yml"
    threads: needs.threads
    priority: needs.priority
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
    conda:
        "../../environment.yml"
    threads: needs.threads
    priority: needs.priority
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.task,
    script:
        "../scripts/job.py"
