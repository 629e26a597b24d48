# The FScSPM paper's Tables 4 and 5.
experiment: uiuc_sports
# local: path/to/event_dataset.rar  # or the unpacked folder, in place of the download

datasets:
  uiuc_sports: {source: uiuc_sports}

protocol:
  train_per_class: [70]
  test_per_class: 60
  repeats: 10
  dictionary: shared  # as in the published rows

run: [fscspm]

methods:
  fscspm:
    classifier: {C: 5, class_weight: none}
