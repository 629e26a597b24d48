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


rule tables:
    """Set the scores beside the published ones, as CSV, Markdown and LaTeX."""
    input:
        rules.scores.output,
    output:
        tables=directory(plan.result("tables")),
    log:
        plan.log("tables"),
    conda:
        "../../environment.yml"
    params:
        task=plan.results_task("tables"),
    script:
        "../scripts/job.py"


rule report:
    """Draw the figures, and write one page that holds everything."""
    input:
        rules.scores.output,
        rules.tables.output,
    output:
        report=plan.result("report.html"),
        figures=directory(plan.result("figures")),
    log:
        plan.log("report"),
    conda:
        "../../environment.yml"
    params:
        task=plan.results_task("report"),
    script:
        "../scripts/job.py"
