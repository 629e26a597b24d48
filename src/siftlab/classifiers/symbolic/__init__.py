"""C4.5, RIPPER and Ridor on numeric features, for any number of classes."""
