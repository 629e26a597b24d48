"""One module for each rule: its `run` reads the rule's files, calls a stage and writes the result."""
