"""The base estimator, then a folder per family and a file per model."""
