experiment: caltech101_train_dictionary
output: null
seed: 0
shards: 1
agf_form: standard
methods:
  fscspm:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16]
        step: 6
        root: false
      vocabulary: {kind: kmedoids, size: 1024, samples: 200000, metric: manhattan}
      encoding:
        kind: lasso
        alpha: 0.15
        pooling: max
        grids: [1, 2, 4]
        scales_apart: false
      weight: 1.0
    classifier: {kind: linear_svm, C: 5.0, class_weight: none}
    views: {per_work: 4, limit: null}
datasets:
  caltech101:
    path: null
    test: null
    source: caltech101
    local: path/to/caltech101
    url: null
    label_from: folder
    skip_bad: false
    simulate: null
    run: [fscspm]
    protocol:
      kind: holdout
      train_per_class: [30]
      test_per_class: null
      leave_out: 0.0
      repeats: 10
      dictionary: train
versions: {siftlab: 0.1.0, python: 3.11.7, machine: Linux x86_64, numba: 0.68.1, numpy: 2.4.6,
  opencv-python-headless: 5.1.0.95, pillow: 13.0.0, scikit-image: 0.26.0, scikit-learn: 1.9.1,
  scipy: 1.17.1, snakemake: 9.27.2, torch: 2.13.0+cpu, transformers: 5.27.1}
