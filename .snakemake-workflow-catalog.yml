usage:
  mandatory-flags:
    desc: >-
      The Snakefile imports the `siftlab` package, so install that beside Snakemake first, by
      `pip install .` in a clone. Without `--configfile` the workflow runs the demo.
  software-stack-deployment:
    conda: false  # environment.yml is for the whole workflow, Snakemake included
  report: true
