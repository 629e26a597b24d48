command: python -m benchmarks.imbalance --repeats 5 --out FOLDER
data: Glass Identification (B. German, 1987), glass.arff in Debian's weka
sha256: db7a3d381da2ef74c228fc4e910e2169b8a0dca0507c2dfdde782fd2f5347829
scaling: mean 0 and variance 1 in the training folds
seeds: [0, 1, 2, 3, 4]
methods:
  AKS:
    kind: aks
    C: 10
    gamma: 0.5
    k1: 0
    k2: 0
    class_weight: none
    folds: 5
    tune:
      k1: [0, 0.1, 0.5, 2.5]
      k2: [0, 0.1, 0.5, 2.5]
  SVM, fixed:
    kind: gaussian_svm
    C: 10
    gamma: 0.5
    class_weight: none
    folds: 5
    tune: {}
  SVM, tuned:
    kind: gaussian_svm
    C: 10
    gamma: 0.5
    class_weight: none
    folds: 5
    tune: &id001
      gamma: [0.5, 0.125, 2, 8]
      C: [10, 1, 100, 1000]
  SVM, balanced:
    kind: gaussian_svm
    C: 10
    gamma: 0.5
    class_weight: balanced
    folds: 5
    tune: *id001
  C4.5:
    kind: c45
    confidence: 0.25
    min_leaf: 2
    folds: 5
    tune:
      min_leaf: [2, 1, 4, 8]
      confidence: [0.25, 0.5, 0.1, 0.02]
  RIPPER:
    kind: ripper
    min_cover: 2
    prune_folds: 3
    passes: 2
    folds: 5
    tune: &id003
      min_cover: [2, 1, 4, 8]
      prune_folds: [3, 2, 4, 5]
  L2-loss SVM:
    kind: l2_svm
    C: 1
    class_weight: none
    folds: 5
    tune: &id002
      C: [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192]
  Logistic:
    kind: logistic
    C: 1
    class_weight: none
    folds: 5
    tune: *id002
  Ridor:
    kind: ridor
    min_cover: 2
    prune_folds: 3
    folds: 5
    tune: *id003
versions: {siftlab: 0.1.0, python: 3.11.7, machine: Linux x86_64, numba: 0.68.1, numpy: 2.4.6,
  opencv-python-headless: 5.1.0.95, pillow: 13.0.0, scikit-image: 0.26.0, scikit-learn: 1.9.1,
  scipy: 1.17.1, snakemake: 9.27.2, torch: 2.13.0+cpu, transformers: 5.27.1}
