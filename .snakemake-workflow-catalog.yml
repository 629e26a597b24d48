usage:
  mandatory-flags:
    desc: >-
      The workflow needs the `siftlab` package beside Snakemake: run `pip install .` in a clone.
      Without `--configfile` it runs the demo.
  software-stack-deployment:
    conda: true
  report: true
