"""From an experiment's config to the files that the workflow makes."""
