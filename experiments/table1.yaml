# Self and cross reconstruction error
title: "Table 1: reconstruction error, from the left half"
dataset: MNIST
overrides: [task=mnist_reconstruction]
tolerance: 0.3
columns:
  MSE for self reconstruction: self_norm
  MSE for cross reconstruction: cross_norm
  "Per-pixel MSE, self": self_mse
  "Per-pixel MSE, cross": cross_mse
decimals: {"Per-pixel MSE, self": 4, "Per-pixel MSE, cross": 4}
rows:
  CorrNet: {overrides: [model=corrnet, model.corr_weight=5], paper: [3.6, 4.3]}
  MAE: {overrides: [model=mae], paper: [2.1, 4.2]}
  "CorrNet, lambda 2": {overrides: [model=corrnet], extra: true}
notes:
  - The published "MSE" matches the mean Euclidean norm of a half-image's error, so the first two columns measure that.
  - "CorrNet has lambda 5, which is inferred from the published values: the paper states none, and its authors' code uses 2."
