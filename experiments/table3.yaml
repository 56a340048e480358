# Transfer accuracy, 50,000 training images
title: "Table 3: transfer accuracy, 50,000 training images"
dataset: MNIST
tune: 12
overrides: [task=mnist_transfer]
tolerance: 1.5
quantity: Accuracy on MNIST (%)
columns:
  Left to Right: left_to_right
  Right to Left: right_to_left
rows:
  CCA: {overrides: [model=cca, model.n_components=50], paper: [65.73, 65.44]}
  KCCA: {overrides: [model=nkcca, model.n_components=50], paper: [68.1, 75.71]}
  MAE: {overrides: [model=mae, tuned=off], paper: [64.14, 68.88]}
  CorrNet: {overrides: [model=corrnet, tuned=off], paper: [77.05, 78.81]}
  Single view:
    overrides: [model=raw]
    metrics: [left_to_left, right_to_right]
    paper: [81.62, 80.06]
    fitted: [Left to Right, Right to Left]
  DCCA: {overrides: [model=dcca], extra: true}
  CorrNetPlus (ours): {overrides: [model=corrnet_plus], extra: true}
claims:
  - says: CorrNet transfers better than CCA, KCCA and MAE
    above: [[CorrNet, CCA], [CorrNet, KCCA], [CorrNet, MAE]]
notes:
  - Accuracy in percent. Single view is the same SVM on raw pixels, trained and tested on one half, so it does not compete for the best value. The paper does not say which features it has; we inferred raw pixels from its values.
  - "KCCA is its Nystrom form, with 1,000 landmarks. CorrNet and MAE are not tuned."
  - The searches are ranked by transfer accuracy, so a tuned row is not the fit of Table 2. No row has shifts or neighbours as partners; the leaderboard offers them to all.
