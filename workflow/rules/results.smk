rule scores:
    """Gather the outcomes into long tables."""
    input:
        outcomes=plan.files("classify"),
        splits=rules.splits.output.splits,
    output:
        scores=plan.result("scores.csv"),
        predictions=plan.result("predictions.csv"),
        problems=plan.result("problems.csv"),
        timings=plan.result("timings.csv"),
        splits=plan.result("splits.csv"),
        config=plan.result("config.yaml"),
        embeddings=directory(plan.result("embeddings")),
    log:
        plan.log("scores"),
    conda:
        "../../environment.yml"
    params:
        task=plan.results_task("scores"),
    script:
        "../scripts/job.py"
