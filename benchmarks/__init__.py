"""Timings of siftlab beside its peers: `python -m benchmarks --help`."""
