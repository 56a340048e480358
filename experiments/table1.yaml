# Self and cross reconstruction error
title: "Table 1: reconstruction error, from the left half"
dataset: MNIST
overrides: [task=mnist_reconstruction]
tolerance: 0.3
quantity: Reconstruction error
columns:
  MSE for self reconstruction: self_norm
  MSE for cross reconstruction: cross_norm
  "Per-pixel MSE, self": self_mse
  "Per-pixel MSE, cross": cross_mse
decimals: {"Per-pixel MSE, self": 4, "Per-pixel MSE, cross": 4}
rows:
  CorrNet:
    overrides: [model=corrnet, model.corr_weight=5]
    paper: [3.6, 4.3]
    fitted: &both [MSE for self reconstruction, MSE for cross reconstruction]
  MAE: {overrides: [model=mae], paper: [2.1, 4.2], fitted: *both}
  "CorrNet, lambda 2": {overrides: [model=corrnet], extra: true}
notes:
  - The first two columns are the mean Euclidean norm of a half-image's error. We chose that measure because it matches the four published values, which a mean squared error does not.
  - "CorrNet has lambda 5, which is inferred from the published values: the paper states none, and its authors' code uses 2."
