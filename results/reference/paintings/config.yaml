experiment: paintings
output: null
seed: 0
shards: 2
agf_form: standard
methods:
  aks:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: aks
      C: 10.0
      gamma: 0.5
      k1: 0.0
      k2: 0.0
      class_weight: none
      folds: 5
      tune:
        k1: [0.0, 0.1, 0.5, 2.5]
        k2: [0.0, 0.1, 0.5, 2.5]
    views: {per_work: 4, limit: null}
  svm:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: gaussian_svm
      C: 10.0
      gamma: 0.5
      class_weight: none
      folds: 5
      tune:
        gamma: [0.5, 0.125, 2.0, 8.0]
        C: [10.0, 1.0, 100.0, 1000.0]
    views: {per_work: 4, limit: null}
  c45:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: c45
      confidence: 0.25
      min_leaf: 2
      folds: 5
      tune:
        min_leaf: [2, 1, 4, 8]
        confidence: [0.25, 0.5, 0.1, 0.02]
    views: {per_work: 4, limit: null}
  ripper:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: ripper
      min_cover: 2
      prune_folds: 3
      passes: 2
      folds: 5
      tune:
        min_cover: [2, 1, 4, 8]
        prune_folds: [3, 2, 4, 5]
    views: {per_work: 4, limit: null}
  l2_svm:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: l2_svm
      C: 1.0
      class_weight: none
      folds: 5
      tune:
        C: [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0,
          1024.0, 2048.0, 4096.0, 8192.0]
    views: {per_work: 4, limit: null}
  logistic:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: logistic
      C: 1.0
      class_weight: none
      folds: 5
      tune:
        C: [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0,
          1024.0, 2048.0, 4096.0, 8192.0]
    views: {per_work: 4, limit: null}
  ridor:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: ridor
      min_cover: 2
      prune_folds: 3
      folds: 5
      tune:
        min_cover: [2, 1, 4, 8]
        prune_folds: [3, 2, 4, 5]
    views: {per_work: 4, limit: null}
  geometric_aks:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: adjacent,
        tau_rule: neighbour, tau: 16.0}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: geometric, ratio: 0.9, region_matches: 1,
        tolerance: 0.3, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: aks
      C: 10.0
      gamma: 0.5
      k1: 0.0
      k2: 0.0
      class_weight: none
      folds: 5
      tune:
        k1: [0.0, 0.1, 0.5, 2.5]
        k2: [0.0, 0.1, 0.5, 2.5]
    views: {per_work: 4, limit: null}
  geometric_svm:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: adjacent,
        tau_rule: neighbour, tau: 16.0}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: geometric, ratio: 0.9, region_matches: 1,
        tolerance: 0.3, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier:
      kind: gaussian_svm
      C: 10.0
      gamma: 0.5
      class_weight: none
      folds: 5
      tune:
        gamma: [0.5, 0.125, 2.0, 8.0]
        C: [10.0, 1.0, 100.0, 1000.0]
    views: {per_work: 4, limit: null}
  no_regions:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: none, min_region: 0.02, leaves: snng, edge_scope: region, tau_rule: diagonal,
        tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier: {kind: nearest}
    views: {per_work: 16, limit: 96}
  geometric_no_regions:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: none, min_region: 0.02, leaves: snng, edge_scope: adjacent, tau_rule: neighbour,
        tau: 16.0}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: geometric, ratio: 0.9, region_matches: 1,
        tolerance: 0.3, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier: {kind: nearest}
    views: {per_work: 16, limit: 96}
  match_counts:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: none, min_region: 0.02, leaves: snng, edge_scope: region, tau_rule: diagonal,
        tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: match_count, ratio: 0.8, region_matches: 1,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier: {kind: nearest}
    views: {per_work: 16, limit: 96}
  edge_paths:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: edge_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier: {kind: nearest}
    views: {per_work: 16, limit: 96}
  kgearsrg:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: region,
        tau_rule: diagonal, tau: 0.1}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: shortest_path, ratio: 0.8, region_matches: 2,
        tolerance: 3.0, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier: {kind: nearest}
    views: {per_work: 16, limit: 96}
  kgearsrg_geometric:
    representations:
    - features: {kind: region_graph, max_side: 384, keypoints: 400, contrast: 0.004,
        segmenter: felzenszwalb, min_region: 0.02, leaves: snng, edge_scope: adjacent,
        tau_rule: neighbour, tau: 16.0}
      vocabulary: {kind: prototypes, dimensions: 64}
      encoding: {kind: graph_kernel, kernel: geometric, ratio: 0.9, region_matches: 1,
        tolerance: 0.3, rotation_tolerance: 30.0, max_edges: 3, shortlist: 48}
      weight: 1.0
    classifier: {kind: nearest}
    views: {per_work: 16, limit: 96}
datasets:
  catalogue:
    path: null
    test: null
    source: museum_paintings
    local: path/to/museum_paintings
    url: null
    label_from: folder
    skip_bad: false
    simulate: null
    run: [kgearsrg, kgearsrg_geometric, aks, svm, c45, ripper, l2_svm, logistic, ridor,
      geometric_aks, geometric_svm, no_regions, geometric_no_regions, match_counts,
      edge_paths]
    protocol:
      kind: holdout
      train_per_class: [all]
      test_per_class: null
      leave_out: 0.0
      repeats: 1
      dictionary: train
  two_thirds:
    path: null
    test: null
    source: museum_paintings
    local: path/to/museum_paintings
    url: null
    label_from: folder
    skip_bad: false
    simulate: null
    run: [kgearsrg_geometric]
    protocol:
      kind: holdout
      train_per_class: [all]
      test_per_class: null
      leave_out: 0.333
      repeats: 3
      dictionary: train
  simulated:
    path: null
    test: null
    source: museum_paintings
    local: path/to/museum_paintings
    url: null
    label_from: folder
    skip_bad: false
    simulate:
      other: 26
      photos: [3, 3, 12, 3, 2, 3, 1, 2, 3, 8, 4, 9, 7, 9, 5]
    run: [aks, svm, c45, ripper, l2_svm, logistic, ridor]
    protocol: {kind: models_and_targets, folds: 5, repeats: 1, dictionary: train}
versions: {siftlab: 0.1.0, python: 3.11.7, machine: Linux x86_64, numba: 0.68.1, numpy: 2.4.6,
  opencv-python-headless: 5.1.0.95, pillow: 13.0.0, scikit-image: 0.26.0, scikit-learn: 1.9.1,
  scipy: 1.17.1, snakemake: 9.27.2, torch: 2.13.0+cpu, transformers: 5.27.1}
