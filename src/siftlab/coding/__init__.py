"""The encoding stage for dense descriptors: codes, pooled over a pyramid."""
