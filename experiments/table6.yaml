# Transfer accuracy for each set of loss terms
title: "Table 6: transfer accuracy for each set of loss terms"
dataset: MNIST
overrides: [task=mnist_transfer, model=corrnet]
header: [Loss function used for training]
tolerance: 1.5
quantity: Accuracy with other loss terms (%)
columns:
  Left to Right: left_to_right
  Right to Left: right_to_left
rows:
  L1: {overrides: ["model.terms=[L1]"], paper: [24.59, 22.56]}
  L1 + L4: {overrides: ["model.terms=[L1,L4]"], paper: [65.9, 67.54]}
  L2 + L3: {overrides: ["model.terms=[L2,L3]"], paper: [71.54, 75]}
  L2 + L3 + L4: {overrides: ["model.terms=[L2,L3,L4]"], paper: [76.54, 80.57]}
  L1 + L2 + L3: {overrides: ["model.terms=[L1,L2,L3]"], paper: [67.82, 72.13]}
  L1 + L2 + L3 + L4: {overrides: ["model.terms=[L1,L2,L3,L4]"], paper: [77.05, 78.81]}
  L5 + L6: {overrides: ["model.terms=[L5,L6]"], paper: [35.62, 32.26]}
  L5 + L6 + L4: {overrides: ["model.terms=[L5,L6,L4]"], paper: [62.05, 63.49]}
  L7 + L8: {overrides: ["model.terms=[L7,L8]"], paper: [10.26, 10.33]}
  L7 + L8 + L4: {overrides: ["model.terms=[L7,L8,L4]"], paper: [73.03, 76.08]}
claims:
  - says: adding L4 helps in all five pairs
    above:
      - [L1 + L4, L1]
      - [L2 + L3 + L4, L2 + L3]
      - [L1 + L2 + L3 + L4, L1 + L2 + L3]
      - [L5 + L6 + L4, L5 + L6]
      - [L7 + L8 + L4, L7 + L8]
notes:
  - Accuracy in percent, with lambda 2 in every row that has L4.
