from siftlab.bundle import BUNDLE

experiment = {
    "output": "classified",
    "datasets": {"tiles": {"source": "demo_classes"}},
    "protocol": {"train_per_class": [5]},
    "methods": {"fscspm": {"vocabulary": {"size": 64}}},
}


module siftlab:
    snakefile:
        str(BUNDLE / "workflow/Snakefile")
    config:
        experiment


use rule * from siftlab as siftlab_*


rule accuracy:
    default_target: True
    input:
        rules.siftlab_scores.output.scores,
    output:
        "accuracy.csv",
    shell:
        "grep ,accuracy, {input:q} > {output:q}"
