# The built-in methods, written as in a config. algorithms.yaml holds the defaults.

fscspm:
  features: {kind: dense_sift}
  vocabulary: {kind: kmedoids}
  encoding: {kind: lasso}
  classifier: {kind: linear_svm}

scspm:
  extends: fscspm
  vocabulary: {kind: learned}

random_atoms:
  extends: fscspm
  vocabulary: {kind: random}

llc:
  extends: fscspm
  vocabulary: {kind: kmeans}
  encoding: {kind: llc}
  classifier: {C: 10}

soft_assignment:
  extends: llc
  encoding: {kind: soft}

spm:
  features: {kind: dense_sift, step: 8}
  vocabulary: {kind: kmeans, size: 200}
  encoding: {kind: histogram}
  classifier: {kind: intersection_svm}

fisher:
  features: {kind: dense_sift, patches: [16, 24, 32, 48], step: 6, root: true}
  vocabulary: {kind: mixture, dimensions: 64}
  encoding: {kind: fisher}
  classifier: {kind: linear_svm, C: 100}

fusion:
  representations:
    - {extends: fisher}
    - &fisher_vectors
      features: {kind: contours}
      vocabulary: {kind: mixture}
      encoding: {kind: fisher}
    - <<: *fisher_vectors
      features: {kind: texture}
    - <<: *fisher_vectors
      features: {kind: texture, shrink: 5, patches: [80, 120], step: 5, cells: 4}
    - <<: *fisher_vectors
      features: {kind: self_similarity, shrink: 2, patches: [18, 36], step: 6, radii: [3, 6]}
    - <<: *fisher_vectors
      features: {kind: self_similarity}
    - <<: *fisher_vectors
      features: {kind: colour}
      weight: 0.5
  classifier: {kind: least_squares}

kgearsrg:
  features: {kind: region_graph}
  vocabulary: {kind: prototypes}
  encoding: {kind: graph_kernel}
  classifier: {kind: nearest}

kgearsrg_geometric:
  extends: kgearsrg
  features: {edge_scope: adjacent, tau_rule: neighbour, tau: 16}
  encoding: {kernel: geometric, ratio: 0.9, region_matches: 1, tolerance: 0.3}

dinov2:
  features: {kind: dinov2}
  vocabulary: {kind: none}
  encoding: {kind: none}
  classifier: {kind: linear_svm, C: 10}
