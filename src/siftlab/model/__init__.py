"""A trained method: training it, applying it, its file, and `ImageClassifier`."""
