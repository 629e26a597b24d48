"""From decisions to scores: metrics and the tables of an experiment's results."""
