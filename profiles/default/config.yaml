# Applies to every run, and overrides a site's profile key by key: keep cores and resources out.
rerun-incomplete: true
scheduler: greedy  # the default one starts a solver for each choice of jobs
nolock: true  # the workflow takes a lock of its own, which a killed run does not leave behind
