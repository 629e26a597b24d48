# Lets `snakemake` run from the top of a clone.


include: "workflow/Snakefile"


rule everything:
    default_target: True
    input:
        rules.all.input,
