# What each ingredient of CorrNetPlus adds
title: "CorrNetPlus without each ingredient"
dataset: MNIST
overrides: [model=corrnet_plus]
columns:
  MNIST transfer:
    metric: transfer
    overrides: [task=mnist_transfer, model.epochs=15]
    only: [All, No walk, No masking, No hidden layers, No unit length]
  MNIST canonical sum:
    metric: canonical_correlation
    overrides: [task=mnist_correlation, model.epochs=15]
    only: [All, No masking, No correlation term]
  Look-alike F1:
    metric: look_alike_f1
    overrides: [task=transliteration, model.n_components=50]
    only: [All, No masking, No hidden layers]
rows:
  All: {}
  No walk: {overrides: [model.walk=0]}
  No masking: {overrides: [model.masking=0]}
  No hidden layers: {overrides: ["model.hidden=[]"]}
  No unit length: {overrides: [model.unit_length=false]}
  No correlation term: {overrides: [model.corr_weight=0]}
notes:
  - Each row changes one setting of the leaderboard's model, and is not tuned again. On MNIST all train for 15 epochs.
  - Transfer is the mean of both directions. The transliteration data is a stand-in.
