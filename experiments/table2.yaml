# Sum of correlations in 50 dimensions
title: "Table 2: sum of correlations in 50 dimensions"
dataset: MNIST
overrides: [task=mnist_correlation, model.n_components=50]
tolerance: 1
columns:
  Sum Correlation: {metric: sum_correlation, quantity: Sum of correlations}
  Canonical sum: canonical_correlation
  Effective dimension: effective_dimension
rows:
  CCA: {overrides: [model=cca], paper: [17.05]}
  KCCA: {overrides: [model=nkcca], paper: [30.58]}
  MAE: {overrides: [model=mae], paper: [24.40]}
  CorrNet: {overrides: [model=corrnet, model.corr_weight=5], paper: [45.47], fitted: [Sum Correlation]}
  "CorrNet, lambda 2": {overrides: [model=corrnet], extra: true}
  DCCA: {overrides: [model=dcca], extra: true}
  CorrNetPlus (ours): {overrides: [model=corrnet_plus], extra: true}
claims:
  - says: CorrNet has the highest sum of the paper's four models, with either lambda,
    above:
      - [CorrNet, CCA]
      - [CorrNet, KCCA]
      - [CorrNet, MAE]
      - ["CorrNet, lambda 2", CCA]
      - ["CorrNet, lambda 2", KCCA]
      - ["CorrNet, lambda 2", MAE]
    columns: [Sum Correlation]
notes:
  - The paper's sum adds up each unit's correlation, so it counts a copied unit again. The canonical sum does not.
  - "CorrNet has lambda 5, which is inferred from the published values: the paper states none, and its authors' code uses 2."
  - "KCCA is its Nystrom form, with 1,000 landmarks. CCA and KCCA are tuned on validation data."
  - CorrNetPlus is fitted with its correlation term and without its walk. It is not the fit of Table 3.
