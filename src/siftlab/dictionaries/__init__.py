"""The vocabulary stage for dense descriptors: from a sample to a dictionary."""
