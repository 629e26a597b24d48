experiment: caltech101
output: null
seed: 0
shards: 4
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
  scspm:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16]
        step: 6
        root: false
      vocabulary: {kind: learned, size: 1024, samples: 200000, alpha: 0.15, iterations: 10}
      encoding:
        kind: lasso
        alpha: 0.15
        pooling: max
        grids: [1, 2, 4]
        scales_apart: false
      weight: 1.0
    classifier: {kind: linear_svm, C: 5.0, class_weight: balanced}
    views: {per_work: 4, limit: null}
  random_atoms:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16]
        step: 6
        root: false
      vocabulary: {kind: random, size: 1024, samples: 200000}
      encoding:
        kind: lasso
        alpha: 0.15
        pooling: max
        grids: [1, 2, 4]
        scales_apart: false
      weight: 1.0
    classifier: {kind: linear_svm, C: 5.0, class_weight: balanced}
    views: {per_work: 4, limit: null}
  llc:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16]
        step: 6
        root: false
      vocabulary: {kind: kmeans, size: 1024, samples: 200000, iterations: 20}
      encoding:
        kind: llc
        neighbours: 5
        regularisation: 0.0001
        pooling: max
        grids: [1, 2, 4]
        scales_apart: false
      weight: 1.0
    classifier: {kind: linear_svm, C: 10.0, class_weight: balanced}
    views: {per_work: 4, limit: null}
  soft_assignment:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16]
        step: 6
        root: false
      vocabulary: {kind: kmeans, size: 1024, samples: 200000, iterations: 20}
      encoding:
        kind: soft
        neighbours: 5
        beta: 10.0
        pooling: max
        grids: [1, 2, 4]
        scales_apart: false
      weight: 1.0
    classifier: {kind: linear_svm, C: 10.0, class_weight: balanced}
    views: {per_work: 4, limit: null}
  spm:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16]
        step: 8
        root: false
      vocabulary: {kind: kmeans, size: 200, samples: 200000, iterations: 20}
      encoding:
        kind: histogram
        grids: [1, 2, 4]
        level_weights: [0.25, 0.25, 0.5]
      weight: 1.0
    classifier: {kind: intersection_svm, C: 5.0, class_weight: balanced}
    views: {per_work: 4, limit: null}
  fisher:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16, 24, 32, 48]
        step: 6
        root: true
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 64, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 1.0
    classifier: {kind: linear_svm, C: 100.0, class_weight: balanced}
    views: {per_work: 4, limit: null}
  fusion:
    representations:
    - features:
        kind: dense_sift
        max_side: 300
        patches: [16, 24, 32, 48]
        step: 6
        root: true
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 64, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 1.0
    - features:
        kind: contours
        max_side: 300
        min_side: 300
        shrink: 3.0
        patches: [72, 108]
        step: 6
        cells: 6
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 48, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 1.0
    - features:
        kind: texture
        max_side: 300
        min_side: 300
        shrink: 2.0
        patches: [24, 42]
        step: 6
        cells: 3
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 48, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 1.0
    - features:
        kind: texture
        max_side: 300
        min_side: 300
        shrink: 5.0
        patches: [80, 120]
        step: 5
        cells: 4
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 48, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 1.0
    - features:
        kind: self_similarity
        max_side: 300
        min_side: 300
        shrink: 2.0
        patches: [18, 36]
        step: 6
        cells: 3
        radii: [3, 6]
        directions: 8
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 48, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 1.0
    - features:
        kind: self_similarity
        max_side: 300
        min_side: 300
        shrink: 4.0
        patches: [36, 60, 96]
        step: 8
        cells: 3
        radii: [8, 20, 40]
        directions: 8
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 48, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 1.0
    - features:
        kind: colour
        max_side: 300
        min_side: 300
        shrink: 2.0
        patches: [24, 48]
        step: 6
        cells: 4
      vocabulary: {kind: mixture, size: 32, samples: 50000, dimensions: 48, whitening: 0.5,
        on_sphere: true, iterations: 10}
      encoding:
        kind: fisher
        grids: [3]
        soft_cells: true
        temperature: 2.0
        normalisation: blocks
      weight: 0.5
    classifier: {kind: least_squares, C: 100.0, class_weight: balanced}
    views: {per_work: 4, limit: null}
  dinov2:
    representations:
    - features: {kind: dinov2, max_side: 512, model: facebook/dinov2-small}
      vocabulary: {kind: none}
      encoding: {kind: none}
      weight: 1.0
    classifier: {kind: linear_svm, C: 10.0, class_weight: balanced}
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
    run: [fscspm, scspm, random_atoms, llc, soft_assignment, spm, fisher, fusion,
      dinov2]
    protocol:
      kind: holdout
      train_per_class: [15, 30]
      test_per_class: null
      leave_out: 0.0
      repeats: 10
      dictionary: shared
versions: {siftlab: 0.1.0, python: 3.11.7, machine: Linux x86_64, numba: 0.68.1, numpy: 2.4.6,
  opencv-python-headless: 5.1.0.95, pillow: 13.0.0, scikit-image: 0.26.0, scikit-learn: 1.9.1,
  scipy: 1.17.1, snakemake: 9.27.2, torch: 2.13.0+cpu, transformers: 5.27.1}
