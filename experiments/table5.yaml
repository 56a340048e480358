# MAE against CorrNet without its correlation term
title: "Table 5: MAE against CorrNet without its correlation term"
dataset: MNIST
tune: 12
overrides: [task=mnist_transfer]
header: [Model, Optimization]
tolerance: 1.5
quantity: Accuracy on MNIST (%)
columns:
  Left to Right: left_to_right
  Right to Left: right_to_left
rows:
  MAE | SGD:
    overrides: [model=mae, model.optimizer=sgd, model.activation=sigmoid, tuned=rows/mae_sgd]
    paper: [63.9, 67.98]
  CorrNet(123) | SGD:
    overrides:
      [model=corrnet, "model.terms=[L1,L2,L3]", model.optimizer=sgd, model.activation=sigmoid, model.corr_weight=2,
       tuned=rows/corrnet123_sgd]
    paper: [63.89, 67.93]
  MAE | RMSProp:
    overrides: [model=mae, tuned=off]
    paper: [64.14, 68.88]
  CorrNet(123) | RMSProp:
    overrides: [model=corrnet, "model.terms=[L1,L2,L3]", tuned=off]
    paper: [67.82, 72.13]
claims:
  - says: CorrNet(123) beats MAE under RMSProp
    above: [[CorrNet(123) | RMSProp, MAE | RMSProp]]
notes:
  - Transfer accuracy in percent. The paper gives no rate for SGD; it is tuned on validation data, alike for both models.
