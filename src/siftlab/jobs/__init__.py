"""One module for each rule: `run` reads the rule's files, calls a stage and writes the result."""
