# Counterparts of the KGEARSRG paper's Tables 1 to 4 and Figures 1 to 3. Its own images are not
# published; whoever holds them can give `path` (the models) and `test` (the targets) for `source`.
experiment: paintings
# local: path/to/museum_paintings  # in place of the download

datasets:
  # Tables 2 and 4: train on simulated views of the references, and test on the real photos.
  catalogue:
    source: museum_paintings
    run: [kgearsrg, kgearsrg_geometric, aks, svm, c45, ripper, l2_svm, logistic, ridor,
          geometric_aks, geometric_svm, no_regions, geometric_no_regions, match_counts, edge_paths]

  # Photos of the works that are left out should get "none of these".
  two_thirds:
    source: museum_paintings
    protocol: {leave_out: 0.333, repeats: 3}
    run: [kgearsrg_geometric]

  # Tables 1 and 3: the paper's cross-validation, on simulated photos in its class sizes.
  simulated:
    source: museum_paintings
    simulate: {photos: [3, 3, 12, 3, 2, 3, 1, 2, 3, 8, 4, 9, 7, 9, 5], other: 26}
    protocol: {kind: models_and_targets, folds: 5}
    run: [aks, svm, c45, ripper, l2_svm, logistic, ridor]

methods:
  # The paper's classifier and its rivals. Each tunes 16 settings within the training images.
  aks: {extends: kgearsrg, classifier: {kind: aks, gamma: 0.5, C: 10}}
  svm: {extends: kgearsrg, classifier: {kind: gaussian_svm}}
  c45: {extends: kgearsrg, classifier: {kind: c45}}
  ripper: {extends: kgearsrg, classifier: {kind: ripper}}
  l2_svm: {extends: kgearsrg, classifier: {kind: l2_svm}}
  logistic: {extends: kgearsrg, classifier: {kind: logistic}}
  ridor: {extends: kgearsrg, classifier: {kind: ridor}}

  # Ablations.
  geometric_aks: {extends: kgearsrg_geometric, classifier: {kind: aks, gamma: 0.5, C: 10}}
  geometric_svm: {extends: kgearsrg_geometric, classifier: {kind: gaussian_svm}}
  no_regions: {extends: kgearsrg, features: {segmenter: none}}
  geometric_no_regions: {extends: kgearsrg_geometric, features: {segmenter: none}}
  match_counts: {extends: no_regions, encoding: {kernel: match_count, region_matches: 1}}
  edge_paths: {extends: kgearsrg, encoding: {kernel: edge_path}}
