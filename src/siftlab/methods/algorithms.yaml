# Every algorithm, by stage and kind. A new one is a module and an entry here.
#
#   code          its function (see coding/interface.py) or module (classifiers/interface.py)
#   takes, gives  a stage can follow another that gives what it takes
#   settings      JSON schema for each setting, with its default
#   colour        features that want RGB rather than grey
#   milliseconds  rough CPU time an image at the default settings, for cost and cluster estimates
#   kernel        the Gram matrix that a classifier can work from
#   most_rows     the training images that a classifier takes, where its memory grows with their square
#   views         the simulated photos that a classifier wants of a catalogue

features:
  dense_sift:
    code: siftlab.features.dense_sift:describe
    description: SIFT descriptors on a regular grid
    gives: descriptors
    milliseconds: 3
    settings:
      max_side: &max_side {type: integer, minimum: 16, default: 300, description: Larger images are shrunk to this side}
      patches: &patches {type: array, items: {type: integer, minimum: 4}, minItems: 1, default: [16], description: Patch side in pixels at each scale}
      step: &step {type: integer, minimum: 1, default: 6, description: Pixels between patches}
      root: {type: boolean, default: false, description: RootSIFT}
  contours:
    code: siftlab.features.contours:describe_colour
    description: Histograms of the orientation of colour edges, without sign
    gives: descriptors
    colour: true
    milliseconds: 1
    settings: &maps
      max_side: *max_side
      min_side: {type: integer, minimum: 0, maximum: 4096, default: 300, description: Smaller images are enlarged to this side}
      shrink: &shrink {type: number, minimum: 1, maximum: 16, default: 3, description: The image is reduced this many times before it is filtered}
      patches: {<<: *patches, default: [72, 108]}
      step: *step
      cells: &cells {type: integer, minimum: 1, maximum: 8, default: 6, description: Cells along each side of a patch}
  texture:
    code: siftlab.features.contours:describe_texture
    description: Histograms of the directions in which each orientation's energy changes
    gives: descriptors
    colour: true
    milliseconds: 2.5
    settings:
      <<: *maps
      shrink: {<<: *shrink, default: 2}
      patches: {<<: *patches, default: [24, 42]}
      cells: {<<: *cells, default: 3}
  self_similarity:
    code: siftlab.features.self_similarity:describe
    description: How much each cell of a patch resembles the places around it
    gives: descriptors
    colour: true
    milliseconds: 2.5
    settings:
      <<: *maps
      shrink: {<<: *shrink, default: 4}
      patches: {<<: *patches, default: [36, 60, 96]}
      step: {<<: *step, default: 8}
      cells: {<<: *cells, default: 3}
      radii: {type: array, items: {type: integer, minimum: 1, maximum: 512}, minItems: 1, maxItems: 8, default: [8, 20, 40], description: The distances in pixels at which a cell is compared}
      directions: {type: integer, minimum: 1, maximum: 16, default: 8, description: The comparisons at each distance}
  colour:
    code: siftlab.features.colour:describe
    description: The mean and spread of CIELAB colour in each cell of a patch
    gives: descriptors
    colour: true
    milliseconds: 1.5
    settings:
      <<: *maps
      shrink: {<<: *shrink, default: 2}
      patches: {<<: *patches, default: [24, 48]}
      cells: {<<: *cells, default: 4}
  region_graph:
    code: siftlab.graphs.arsrg:describe
    description: The ARSRG, a graph of regions and their SIFT keypoints
    gives: graph
    colour: true
    milliseconds: 100
    settings:
      max_side: {<<: *max_side, default: 384}
      keypoints: {type: integer, minimum: 1, maximum: 5000, default: 400, description: "Keypoints kept, by response × size"}
      contrast: {type: number, minimum: 0, default: 0.004, description: SIFT's contrast threshold}
      segmenter: {type: string, enum: [felzenszwalb, slic, none], default: felzenszwalb, description: How regions are found}
      min_region: {type: number, minimum: 0.001, maximum: 1, default: 0.02, description: "The smallest region, as a share of the image"}
      leaves: {type: string, enum: [snng, loose], default: snng, description: Whether keypoints are joined by edges}
      edge_scope: {type: string, enum: [region, adjacent], default: region, description: Whether an edge may enter an adjacent region}
      tau_rule: {type: string, enum: [diagonal, neighbour], default: diagonal, description: What `tau` is measured in}
      tau: {type: number, exclusiveMinimum: 0, default: 0.1, description: "The longest edge: a share of the diagonal, or the median distance to the neighbour of this rank"}
  dinov2:
    code: siftlab.features.dinov2:describe
    description: The class token of a frozen DINOv2 network
    gives: vector
    colour: true
    milliseconds: 250
    settings:
      max_side: {<<: *max_side, default: 512}
      model: {type: string, default: facebook/dinov2-small, description: A Hugging Face name or a folder}

vocabulary:
  kmedoids:
    code: siftlab.dictionaries.kmedoids:fit
    description: k-medoids with distance-weighted seeding (FScSPM's Table 1)
    takes: descriptors
    gives: atoms
    settings:
      size: &size {type: integer, minimum: 1, maximum: 16384, default: 1024, description: The number of atoms}
      samples: &samples {type: integer, minimum: 1, default: 200000, description: The number of descriptors to learn from}
      metric: {type: string, enum: [manhattan, euclidean], default: manhattan, description: The distance}
  learned:
    code: siftlab.dictionaries.learned:fit
    description: Atoms learned by alternating sparse coding and least squares (ScSPM)
    takes: descriptors
    gives: atoms
    settings:
      size: *size
      samples: *samples
      alpha: &alpha {type: number, exclusiveMinimum: 0, default: 0.15, description: The weight of the L1 penalty}
      iterations: &iterations {type: integer, minimum: 1, default: 10, description: The most passes over the sample}
  kmeans:
    code: siftlab.dictionaries.kmeans:fit
    description: k-means
    takes: descriptors
    gives: atoms
    settings:
      size: *size
      samples: *samples
      iterations: {<<: *iterations, default: 20}
  random:
    code: siftlab.dictionaries.random_atoms:fit
    description: Descriptors drawn at random
    takes: descriptors
    gives: atoms
    settings:
      size: *size
      samples: *samples
  mixture:
    code: siftlab.dictionaries.mixture:fit
    description: A diagonal Gaussian mixture on the descriptors' principal axes
    takes: descriptors
    gives: mixture
    settings:
      size: {<<: *size, maximum: 1024, default: 32, description: The number of components}
      samples: {<<: *samples, default: 50000}
      dimensions: {type: integer, minimum: 1, maximum: 1024, default: 48, description: The principal axes that are kept}
      whitening: {type: number, minimum: 0, maximum: 1, default: 0.5, description: Each axis is divided by its standard deviation to this power}
      on_sphere: {type: boolean, default: true, description: Scale projected descriptors to unit length}
      iterations: {<<: *iterations, description: Steps of EM}
  prototypes:
    code: siftlab.graphs.prototypes:fit
    description: The graphs of the model images
    takes: graph
    gives: prototypes
    settings:
      dimensions: {type: integer, minimum: 8, maximum: 128, default: 64, description: Principal axes of the descriptors that matching uses}
  none:
    code: siftlab.features.whole:fit
    description: No vocabulary
    takes: vector
    gives: nothing

encoding:
  lasso:
    code: siftlab.coding.lasso:encoder
    description: Exact sparse codes, pooled over a pyramid
    takes: atoms
    milliseconds: 15
    settings:
      alpha: *alpha
      pooling: &pooling {type: string, enum: [max, mean], default: max, description: How a cell pools its codes}
      grids: &grids
        type: array
        items: {type: [integer, array], minimum: 1, items: {type: integer, minimum: 1}, minItems: 2, maxItems: 2}
        minItems: 1
        default: [1, 2, 4]
        description: The pyramid's levels, each `n` for n × n cells or `[rows, columns]`
      scales_apart: &scales_apart {type: boolean, default: false, description: Pool each patch size by itself}
  llc:
    code: siftlab.coding.neighbours:llc_encoder
    description: Locality-constrained linear codes, pooled over a pyramid
    takes: atoms
    milliseconds: 10
    settings:
      neighbours: &neighbours {type: integer, minimum: 1, default: 5, description: The nearest words that a descriptor uses}
      regularisation: {type: number, exclusiveMinimum: 0, default: 1.0e-4, description: "Added to the local Gram matrix, times its trace"}
      pooling: *pooling
      grids: *grids
      scales_apart: *scales_apart
  soft:
    code: siftlab.coding.neighbours:soft_encoder
    description: Gaussian weights of the nearest words, pooled over a pyramid
    takes: atoms
    milliseconds: 10
    settings:
      neighbours: *neighbours
      beta: {type: number, minimum: 0, default: 10, description: A word's weight is exp(−beta · distance²)}
      pooling: *pooling
      grids: *grids
      scales_apart: *scales_apart
  histogram:
    code: siftlab.coding.neighbours:histogram_encoder
    description: Counts of the nearest word over a pyramid
    takes: atoms
    milliseconds: 3
    settings:
      grids: *grids
      level_weights: {type: array, items: {type: number, exclusiveMinimum: 0}, default: [0.25, 0.25, 0.5], description: One weight for each grid}
  fisher:
    code: siftlab.coding.fisher:FisherEncoder
    description: Fisher vectors of the cells of some grids
    takes: mixture
    milliseconds: 2
    settings:
      grids: {<<: *grids, default: [3]}
      soft_cells: {type: boolean, default: true, description: Share a descriptor among the four nearest cells}
      temperature: {type: number, minimum: 0.1, default: 2, description: "Above 1, posteriors are softer than the mixture's own"}
      normalisation: {type: string, enum: [blocks, root], default: blocks, description: "Scale each component's block by itself, or take signed square roots"}
  graph_kernel:
    code: siftlab.graphs.embedding:encoder
    description: A graph kernel's value with each prototype
    takes: prototypes
    milliseconds: 100
    settings:
      kernel: {type: string, enum: [shortest_path, geometric, edge_path, match_count], default: shortest_path, description: The graph kernel}
      ratio: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.8, description: The ratio test of a match}
      region_matches: {type: integer, minimum: 1, default: 2, description: The matches that two regions must share; 1 keeps all}
      tolerance: {type: number, exclusiveMinimum: 0, default: 3, description: "The difference in path length that scores 0: hops, or a log ratio for `geometric`"}
      rotation_tolerance: {type: number, exclusiveMinimum: 0, default: 30, description: The disagreement in degrees that scores 0 for `geometric`}
      max_edges: {type: integer, minimum: 1, maximum: 4, default: 3, description: The longest path of `edge_path`}
      shortlist: {type: integer, minimum: 0, default: 48, description: "The prototypes that an image is compared with, if there are over four times as many; 0 is all"}
  none:
    code: siftlab.features.whole:encoder
    description: The vector as it is
    takes: nothing

classifier:
  linear_svm:
    code: siftlab.classifiers.linear_svm
    description: One-vs-all linear SVM with the squared hinge
    kernel: linear
    views: &training_views {per_work: 4, limit: null}
    settings:
      C: &C {type: number, exclusiveMinimum: 0, default: 5, description: The cost of a training error}
      class_weight: &class_weight {type: string, enum: [balanced, none], default: balanced, description: Whether images of rare classes count for more}
  least_squares:
    code: siftlab.classifiers.least_squares
    description: One-vs-all least-squares SVM (ridge regression on the labels)
    kernel: linear
    views: *training_views
    settings:
      C: {<<: *C, default: 100}
      class_weight: *class_weight
  intersection_svm:
    code: siftlab.classifiers.intersection_svm
    description: One-vs-all SVM on the histogram-intersection kernel
    kernel: intersection
    most_rows: &most_rows 20000
    views: *training_views
    settings:
      C: *C
      class_weight: *class_weight
  nearest:
    code: siftlab.classifiers.nearest
    description: The class of the most similar prototype or training image
    views: {per_work: 16, limit: 96}
  aks:
    code: siftlab.classifiers.aks
    description: Gaussian SVM with asymmetric kernel scaling (KGEARSRG's Eq. 13 to 15)
    kernel: linear
    most_rows: *most_rows
    views: *training_views
    settings:
      C: {<<: *C, default: 10}
      gamma: &gamma {type: number, exclusiveMinimum: 0, default: 0.5, description: The kernel is exp(−gamma · distance²)}
      k1: {type: number, minimum: 0, default: 0, description: The scaling on the positive side of the first boundary}
      k2: {type: number, minimum: 0, default: 0, description: The scaling on the negative side}
      class_weight: &sides {<<: *class_weight, default: none}
      folds: &folds {type: integer, minimum: 2, default: 5, description: The folds that tuning uses}
      tune: &tune
        type: object
        default: {k1: [0, 0.1, 0.5, 2.5], k2: [0, 0.1, 0.5, 2.5]}
        description: The values to try within the training images, by setting
  gaussian_svm:
    code: siftlab.classifiers.gaussian_svm
    description: The plain Gaussian SVM
    kernel: linear
    most_rows: *most_rows
    views: *training_views
    settings:
      C: {<<: *C, default: 10}
      gamma: *gamma
      class_weight: *sides
      folds: *folds
      tune: {<<: *tune, default: {gamma: [0.5, 0.125, 2, 8], C: [10, 1, 100, 1000]}}
  l2_svm:
    code: siftlab.classifiers.l2_svm
    description: The L2-loss linear SVM, tuned for each class
    views: *training_views
    settings: &linear
      C: {<<: *C, default: 1}
      class_weight: *sides
      folds: *folds
      tune: {<<: *tune, default: {C: [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192]}}
  logistic:
    code: siftlab.classifiers.logistic
    description: L2-regularised logistic regression
    views: *training_views
    settings: *linear
  c45:
    code: siftlab.classifiers.c45
    description: The C4.5 decision tree
    views: *training_views
    settings:
      confidence: {type: number, exclusiveMinimum: 0, maximum: 0.5, default: 0.25, description: A lower one prunes more}
      min_leaf: {type: integer, minimum: 1, default: 2, description: The fewest rows on each side of a split}
      folds: *folds
      tune: {<<: *tune, default: {min_leaf: [2, 1, 4, 8], confidence: [0.25, 0.5, 0.1, 0.02]}}
  ripper:
    code: siftlab.classifiers.ripper
    description: The RIPPER rule learner
    views: *training_views
    settings:
      min_cover: &min_cover {type: integer, minimum: 1, default: 2, description: The fewest rows that a rule covers}
      prune_folds: &prune_folds {type: integer, minimum: 2, default: 3, description: One row in this many is held back for pruning}
      passes: {type: integer, minimum: 0, default: 2, description: Optimisation passes}
      folds: *folds
      tune: &tune_rules {<<: *tune, default: {min_cover: [2, 1, 4, 8], prune_folds: [3, 2, 4, 5]}}
  ridor:
    code: siftlab.classifiers.ridor
    description: The Ridor ripple-down rule learner
    views: *training_views
    settings:
      min_cover: *min_cover
      prune_folds: *prune_folds
      folds: *folds
      tune: *tune_rules
