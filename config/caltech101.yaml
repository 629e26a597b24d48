# The FScSPM paper's Tables 2 and 3. caltech101_all.yaml adds the other methods.
experiment: caltech101
shards: 4
# local: path/to/caltech-101.zip  # or the unpacked folder, in place of the download

datasets:
  caltech101: {source: caltech101}

protocol:
  train_per_class: [15, 30]
  repeats: 10
  dictionary: shared  # as in the published rows

run: [fscspm]

methods:
  fscspm:
    classifier: {C: 5, class_weight: none}
