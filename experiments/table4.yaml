# Transfer accuracy, 10,000 training images
title: "Table 4: transfer accuracy, 10,000 training images"
dataset: MNIST
tune: 12
overrides: [task=mnist_transfer, dataset=mnist_10k]
fixed: [dataset.n_train]
tolerance: 1.5
quantity: Accuracy on MNIST (%)
columns:
  Left to Right: left_to_right
  Right to Left: right_to_left
rows:
  CCA: {overrides: [model=cca, model.n_components=50], paper: [66.13, 66.71]}
  KCCA: {overrides: [model=nkcca, model.n_components=50], paper: [70.68, 70.83]}
  MAE: {overrides: [model=mae, tuned=off], paper: [68.69, 72.54]}
  CorrNet: {overrides: [model=corrnet, tuned=off], paper: [76.6, 79.51]}
  # It learns nothing from the training images, so Table 3's run serves.
  Single view:
    overrides: [model=raw, dataset=mnist]
    metrics: [left_to_left, right_to_right]
    paper: [81.62, 80.06]
    fitted: [Left to Right, Right to Left]
claims:
  - says: CorrNet transfers better than CCA, KCCA and MAE
    above: [[CorrNet, CCA], [CorrNet, KCCA], [CorrNet, MAE]]
notes:
  - Accuracy in percent. Single view is the same SVM on raw pixels, trained and tested on one half, so it does not compete for the best value. The paper does not say which features it has; we inferred raw pixels from its values.
  - "KCCA is its Nystrom form, with 1,000 landmarks. CorrNet and MAE are not tuned."
