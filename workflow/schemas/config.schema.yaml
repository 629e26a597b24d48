$schema: https://json-schema.org/draft/2020-12/schema
description: An experiment. Methods are checked against src/siftlab/methods/algorithms.yaml.
type: object
additionalProperties: false
properties:
  experiment:
    description: Its name; the results go to `results/<experiment>/`.
    type: string
    pattern: "^[^/{}]+$"
    default: experiment
  output:
    description: Another folder for the results.
    type: [string, "null"]
    pattern: "^[^{}]+$"
    default: null
  seed:
    description: Seeds the splits and everything that is fitted.
    type: integer
    minimum: 0
    maximum: 4294967295
    default: 0
  shards:
    description: How many jobs share the encoding of a data set. Results do not depend on it.
    type: integer
    minimum: 1
    default: 2
  agf_form:
    description: The form of AGF that tables show. `scores.csv` holds both.
    type: string
    enum: [standard, exchanged]
    default: standard
  local:
    description: An archive or folder that holds the experiment's `source`, in place of its download.
    type: [string, "null"]
    default: null
  run:
    description: The methods to run, built in or declared under `methods`.
    type: array
    items: {type: string}
    minItems: 1
    default: [fscspm]
  methods:
    description: Methods of your own, and changes to the built-in ones, by name.
    type: object
    additionalProperties: {type: object}
    default: {}
  protocol:
    description: How the images are split.
    type: object
    additionalProperties: false
    default: {}
    properties:
      kind:
        description: >-
          `holdout` trains on some images and tests on others. `cross_validation` tests each image
          once. `models_and_targets` cross-validates over the test images, with the training images
          as prototypes.
        type: string
        enum: [holdout, cross_validation, models_and_targets]
        default: holdout
      train_per_class:
        description: Holdout's training sizes. `all` needs a given split.
        type: array
        items: {type: [integer, string], minimum: 1, pattern: "^all$"}
        minItems: 1
        default: [all]
      test_per_class:
        description: Holdout's test size; `null` tests all the rest.
        type: [integer, "null"]
        minimum: 1
        default: null
      leave_out:
        description: The fraction of a catalogue's works to leave out, whose photos should be refused.
        type: number
        minimum: 0
        exclusiveMaximum: 1
        default: 0
      folds:
        description: The number of folds, for the other two kinds.
        type: integer
        minimum: 2
        default: 5
      repeats:
        description: How many times the split, or the folds, are drawn.
        type: integer
        minimum: 1
        default: 1
      dictionary:
        description: >-
          `train` learns a dictionary from each split's training images. `shared` learns one, without
          labels, from all images, test images included.
        type: string
        enum: [train, shared]
        default: train
  datasets:
    description: The data sets, by name.
    type: object
    minProperties: 1
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        path:
          description: Your images, as a folder or a sheet.
          type: [string, "null"]
          default: null
        test:
          description: Test images for `path`, which is then all for training.
          type: [string, "null"]
          default: null
        source:
          description: A known data set, in place of `path`.
          type: [string, "null"]
          enum: [caltech101, uiuc_sports, museum_paintings, demo_classes, demo_catalogue, null]
          default: null
        local:
          description: This data set's archive or folder, in place of the experiment's.
          type: [string, "null"]
          default: null
        url:
          description: Another address for the source.
          type: [string, "null"]
          default: null
        label_from:
          description: Whether an image in nested folders is labelled by its top folder or its file name.
          type: string
          enum: [folder, stem]
          default: folder
        skip_bad:
          description: Leave out unreadable images, and list them in the report, instead of stopping.
          type: boolean
          default: false
        simulate:
          description: Replace a catalogue's photos with simulated ones.
          type: [object, "null"]
          additionalProperties: false
          required: [photos]
          default: null
          properties:
            photos:
              description: The number of photos of each model.
              type: array
              items: {type: integer, minimum: 1}
              minItems: 1
            other:
              description: The number of photos in the class "Other", of works with no model.
              type: integer
              minimum: 0
              default: 0
        run:
          description: This data set's methods, in place of the experiment's.
          type: [array, "null"]
          items: {type: string}
          default: null
        protocol:
          description: This data set's changes to the experiment's protocol.
          type: object
          default: {}
  versions:
    description: Recorded in a run's resolved config. It changes nothing.
    type: object
    default: {}
