# Sum of correlations against the number of dimensions
title: "Figure 4: sum of correlations against dimensions"
dataset: MNIST
figure: lines
overrides: [task=mnist_correlation]
axis: {label: Dimensions, setting: model.n_components, values: [5, 10, 20, 50, 80]}
columns:
  Sum Correlation: {metric: sum_correlation, quantity: Sum of correlations}
  Canonical sum: {metric: canonical_correlation, quantity: Sum of canonical correlations}
rows:
  CCA: {overrides: [model=cca]}
  KCCA: {overrides: [model=nkcca]}
  MAE: {overrides: [model=mae]}
  CorrNet: {overrides: [model=corrnet, model.corr_weight=5]}
  "CorrNet, lambda 2": {overrides: [model=corrnet], extra: true}
claims:
  - says: CorrNet has the highest sum at every size
    above: [[CorrNet, CCA], [CorrNet, KCCA], [CorrNet, MAE]]
    columns: [Sum Correlation]
notes:
  - As in the paper, every size uses the settings chosen for 50 dimensions. The paper prints no values for this figure.
  - "CorrNet has lambda 5, which is inferred from the published values: the paper states none, and its authors' code uses 2."
  - "KCCA is its Nystrom form, with 1,000 landmarks. CCA and KCCA are tuned on validation data."
