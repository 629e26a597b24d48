"""What a method is, and the one set of stages that runs it."""
