# These rules go first, so that bad input stops a run before its long stages. Later rules draw
# their own split again, since one more repeat would rerun all that read the file of all splits.


rule download:
    """Fetch a known data set into the shared cache, or take it from a local copy."""
    output:
        folder=directory(plan.output("download")),
    log:
        plan.log("download"),
    priority: 4
    localrule: True  # a cluster's nodes often have no network
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.task,
    script:
        "../scripts/job.py"


rule manifest:
    """List the images and check each one."""
    input:
        download=plan.upstream("download"),
    output:
        manifest=plan.output("manifest"),
    log:
        plan.log("manifest"),
    priority: 3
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


rule simulate:
    """Simulate photos of a catalogue's works."""
    input:
        manifest=plan.upstream("manifest"),
    output:
        manifest=plan.output("simulate"),
        photos=directory(plan.work("simulate/{key}/photos")),
    log:
        plan.log("simulate"),
    priority: 3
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


rule splits:
    """Draw and save every split, and say what the run will cost."""
    input:
        manifests=plan.files("manifest", "simulate"),
    output:
        splits=plan.work("splits.csv"),
    log:
        plan.log("splits"),
    priority: 3
    conda:
        "../../environment.yml"
    threads: needs.whole_machine
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.splits_task,
    script:
        "../scripts/job.py"
