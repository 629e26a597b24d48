# A target for each stage whose files are named by a key. `splits`, `scores`, `tables` and `report`
# are targets as they are. Each includes the splits, which is where bad input shows.


rule all_downloads:
    """Fetch the data sets, and no more."""
    input:
        plan.files("download"),


rule all_features:
    """Stop after the stored features and the samples of descriptors."""
    input:
        rules.splits.output,
        plan.files("features", "sample"),


rule all_vocabularies:
    """Stop after the dictionaries and the prototypes."""
    input:
        rules.splits.output,
        plan.files("dictionary", "prototypes"),


rule all_vectors:
    """Stop after every image has its vectors."""
    input:
        rules.splits.output,
        plan.files("encode"),


rule all_kernels:
    """Stop after the Gram matrices."""
    input:
        rules.splits.output,
        plan.files("encode", "kernel"),


rule all_outcomes:
    """Stop after every split is classified."""
    input:
        rules.splits.output,
        plan.files("classify"),
