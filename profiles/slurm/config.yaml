# Submits the jobs to SLURM; see docs/cluster.md. Each rule works out its own threads, memory and time.
executor: slurm
jobs: 100
cores: 8  # the most that one job, or one group of jobs, asks for
local-cores: 2  # for downloads
retries: 2  # each with twice the memory and time
latency-wait: 60

# Short jobs share a submission, rather than each waiting in the queue.
groups:
  sample: dictionary
  dictionary: dictionary
  classify: classify
  scores: results
  tables: results
  report: results
group-components:
  classify: 8

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
