from siftlab.jobs.launch import launch

launch(snakemake)
