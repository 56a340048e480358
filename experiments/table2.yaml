# Sum of correlations in 50 dimensions
title: "Table 2: sum of correlations in 50 dimensions"
dataset: MNIST
tune: 12
overrides: [task=mnist_correlation, model.n_components=50]
tolerance: 1
columns:
  Sum Correlation: {metric: sum_correlation, quantity: Sum of correlations}
  Canonical sum: canonical_correlation
  Effective dimension: effective_dimension
rows:
  CCA: {overrides: [model=cca], paper: [17.05]}
  KCCA: {overrides: [model=nkcca], paper: [30.58]}
  MAE: {overrides: [model=mae, tuned=off], paper: [24.40]}
  CorrNet: {overrides: [model=corrnet, model.corr_weight=5, tuned=off], paper: [45.47], fitted: [Sum Correlation]}
  "CorrNet, lambda 2": {overrides: [model=corrnet, tuned=off], extra: true}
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
  - "KCCA is its Nystrom form, with 1,000 landmarks. CorrNet and MAE are not tuned."
  - The searches are ranked by the canonical sum, so a tuned row is not the fit of Table 3. No row has shifts or neighbours as partners; the leaderboard offers them to all.
