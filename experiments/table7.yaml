# Deep CorrNet against DCCA
title: "Table 7: deep models, 10,000 training images"
dataset: MNIST
tune: 12
overrides: [task=mnist_transfer, dataset=mnist_10k]
fixed: [dataset.n_train, model.n_components]
tolerance: 1.5
quantity: Accuracy on MNIST (%)
columns:
  Sum Correlation: {metric: sum_correlation, quantity: Sum of correlations}
  Left to Right: left_to_right
  Right to Left: right_to_left
  Canonical sum: {metric: canonical_correlation, quantity: Sum of canonical correlations}
rows:
  CorrNet-500-50:
    overrides: [model=deep_corrnet, "model.hidden=[500]", model.epochs=10, model.learning_rate=0.01, tuned=off]
    paper: [47.21, 77.68, 77.95]
  DCCA-500-50:
    overrides: [model=dcca, "model.hidden=[500]", model.epochs=50, tuned=rows/dcca_500_50]
    paper: [33.00, 66.41, 64.65]
  CorrNet-500-300-50:
    overrides: [model=deep_corrnet, "model.hidden=[500,300]", model.epochs=10, model.learning_rate=0.01, tuned=off]
    paper: [45.634, 80.46, 80.47]
  DCCA-500-500-50:
    overrides: [model=dcca, "model.hidden=[500,500]", model.epochs=50, tuned=rows/dcca_500_500_50]
    paper: [33.77, 70.06, 72.43]
claims:
  - says: each deep CorrNet beats its DCCA
    above: [[CorrNet-500-50, DCCA-500-50], [CorrNet-500-300-50, DCCA-500-500-50]]
    columns: [Sum Correlation, Left to Right, Right to Left]
notes:
  - The CorrNets train for 10 epochs a stage and the DCCAs for 50. The DCCAs are tuned on validation data. The paper gives no settings for the CorrNets, which have those of its authors' shallow model.
