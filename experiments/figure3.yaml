# Right halves rebuilt from left halves
title: "Figure 3: right halves rebuilt from left halves"
dataset: MNIST
figure: reconstructions
overrides: [task=mnist_reconstruction, task.examples=true]
seeds: [0]
columns:
  MSE for cross reconstruction: cross_norm
rows:
  CorrNet: {overrides: [model=corrnet, model.corr_weight=5]}
  MAE: {overrides: [model=mae]}
  "CorrNet, lambda 2": {overrides: [model=corrnet], extra: true}
notes:
  - The first test image of each digit (MNIST, by LeCun, Cortes and Burges), from the fits with seed 0. The errors are over all test images, in Table 1's measure. The paper prints no values for this figure.
  - "CorrNet has lambda 5, which is inferred from the published values: the paper states none, and its authors' code uses 2."
