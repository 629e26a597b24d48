# Every method but dinov2, on the splits of caltech101.yaml, whose finished work it shares.
# With the extra `dinov2` installed, add that name to `run`.
experiment: caltech101
shards: 4

datasets:
  caltech101: {source: caltech101}

protocol:
  train_per_class: [15, 30]
  repeats: 10
  dictionary: shared

run: [fscspm, scspm, random_atoms, llc, soft_assignment, spm, fisher, fusion]

methods:
  fscspm:
    classifier: {C: 5, class_weight: none}
