# The demo: tiny data sets made from pictures that scikit-image ships. It shows that the workflow
# runs, and its figures say nothing about the methods.
experiment: demo
shards: 1

datasets:
  demo_classes:
    source: demo_classes
    run: [fscspm]
    protocol: {train_per_class: [5], repeats: 2}
  demo_catalogue:
    source: demo_catalogue
    run: [kgearsrg_geometric]

methods:
  fscspm:
    vocabulary: {size: 256, samples: 20000}
  kgearsrg_geometric:
    views: {per_work: 4}
