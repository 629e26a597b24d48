# Submits the jobs to SLURM; see docs/cluster.md. Each rule works out its own threads, memory and time.
executor: slurm
jobs: 100
cores: 8  # the most that one job, or one group of jobs, asks for
local-cores: 2  # for downloads
retries: 2  # each with twice the memory and time
latency-wait: 60

# Short jobs share a submission, rather than each waiting in the queue.
groups:
  manifest: checks
  simulate: checks
  splits: checks
  sample: dictionary
  dictionary: dictionary
  scores: results
  tables: results
  report: results
group-components:
  short: 8  # the rule `classify` says which of its jobs are short

# Within a submission they take turns, so that it asks for no more cores than one of them.
resources:
  turns: 1
set-resource-scopes:
  turns: local
set-resources:
  manifest: {turns: 1}
  classify: {turns: 1}

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
