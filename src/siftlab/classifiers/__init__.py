"""The classifier stage: from vectors to scores."""
