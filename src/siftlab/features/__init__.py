"""The features stage: from one picture to its local descriptors."""
