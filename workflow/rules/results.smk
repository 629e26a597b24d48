rule scores:
    """Gather the outcomes into long tables."""
    input:
        outcomes=plan.files("classify"),
        splits=rules.splits.output.splits,
    output:
        scores=report(plan.result("scores.csv"), caption="../report/scores.rst", category="Scores"),
        predictions=plan.result("predictions.csv"),
        problems=plan.result("problems.csv"),
        timings=plan.result("timings.csv"),
        splits=plan.result("splits.csv"),
        config=report(
            plan.result("config.yaml"), caption="../report/config.rst", category="Overview"
        ),
        embeddings=directory(plan.result("embeddings")),
    log:
        plan.log("scores"),
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.results_task("scores"),
    script:
        "../scripts/job.py"


rule tables:
    """Set the scores beside the published ones, as CSV, Markdown and LaTeX."""
    input:
        rules.scores.output,
    output:
        tables=report(
            directory(plan.result("tables")),
            patterns=["{table}.{format,csv|md|tex}"],
            caption="../report/table.rst",
            category="Tables",
            labels={"table": "{table}", "format": "{format}"},
        ),
    log:
        plan.log("tables"),
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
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
        report=report(
            plan.result("report.html"), caption="../report/report.rst", category="Overview"
        ),
        figures=report(
            directory(plan.result("figures")),
            patterns=["{figure}.png"],
            caption="../report/figure.rst",
            category="Figures",
            labels={"figure": "{figure}"},
        ),
    log:
        plan.log("report"),
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=needs.mem_mb,
        runtime=needs.runtime,
    params:
        task=plan.results_task("report"),
    script:
        "../scripts/job.py"
